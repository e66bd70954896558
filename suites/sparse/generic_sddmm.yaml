---
include: sparse_common.yaml

Definitions:
  - &formats [sddmm_csr, sddmm_csc, sddmm_coo, sddmm_coo_aos]
  - &all [*formats, sddmm_batched_csr, sddmm_csr_reuse_descr]
  # C is M by N, and K is the length of each sum.
  - &shapes
    - {M: 1, N: 1, K: 1, pattern: half_full}
    - {M: 31, N: 33, K: 5, pattern: half_full, lda: 40, ldb: 40}
    - {M: 65, N: 63, K: 33, pattern: empty_rows}
  - &layouts
    - {transA: NT, transB: NT, orderA: col, orderB: col, baseC: 0b}
    - {transA: NT, transB: T, orderA: row, orderB: col, baseC: 1b}
    - {transA: T, transB: NT, orderA: row, orderB: row, baseC: 0b, <<: *wide}
    - {transA: T, transB: T, orderA: col, orderB: row, baseC: 1b, <<: *wide}

Tests:
- category: quick
  function: [sddmm_csr_bad_arg, sddmm_csc_bad_arg, sddmm_coo_bad_arg, sddmm_coo_aos_bad_arg, sddmm_batched_csr_bad_arg,
             sddmm_csr_reuse_descr_bad_arg]
  precision: *floats

- name: sddmm
  category: quick
  function: *formats
  precision: *floats
  shape: *shapes
  options: *layouts
  scalars: *scalars
  initialization: *both_kinds
- name: batches, and one descriptor for every operation
  category: quick
  function: [sddmm_batched_csr, sddmm_csr_reuse_descr]
  precision: *floats
  shape: {M: 31, N: 33, K: 5, pattern: half_full}
  options: [{orderA: col, orderB: col}, {orderA: row, orderB: row, baseC: 1b, batch_count: 2, <<: *wide}]
  scalars: *scalars
  initialization: *both_kinds
- name: batches whose members differ in their offsets
  category: quick
  function: sddmm_batched_csr
  precision: [*f32, *c64]
  shape: [{M: 3, N: 3, K: 1, batch_count: 2}, {M: 33, N: 35, K: 5}]
  pattern: long_row
  permute: 1
- name: nothing to sample, nothing to sum, one long row, and offsets wider than indices
  category: quick
  function: *formats
  precision: [*f32, *c64]
  shape:
    - {M: 0, N: 7, K: 3}
    - {M: 7, N: 9, K: 3, pattern: no_entries}
    - {M: 7, N: 9, K: 0, pattern: half_full}
    - {M: 9, N: 1200, K: 3, pattern: long_row, <<: *wide_offsets}
  scalars: *scalars
- name: sddmm in mixed precision
  category: quick
  function: sddmm_csr
  precision:
    - {a_type: f16_r, b_type: f16_r, c_type: f16_r, x_type: f16_r, y_type: f16_r, compute_type: f32_r}
    - {a_type: f16_r, b_type: f16_r, c_type: f32_r, x_type: f16_r, y_type: f32_r, compute_type: f32_r}
    - {a_type: bf16_r, b_type: bf16_r, c_type: f32_r, x_type: bf16_r, y_type: f32_r, compute_type: f32_r}
  shape: {M: 31, N: 33, K: 17, pattern: half_full}
  scalars: {alpha: 2, beta: [0, -1]}
  initialization: *both_kinds

- name: sddmm
  category: pre_checkin
  function: *all
  precision: *floats
  shape: [{M: 64, N: 256, K: [32, 257], pattern: empty_rows}, {M: 1000, N: 999, K: 8}, {filename: [grid, wide], K: 7}]
  options: *layouts
  scalars: *scalars
- name: sddmm from a graph
  category: pre_checkin
  function: *formats
  precision: *floats
  shape: {M: 255, N: 257, K: 8}
  scalars: *scalars
  graph_test: true
- name: sddmm
  category: nightly
  function: *all
  precision: *floats
  shape: [{M: 20011, N: 19997, K: 17}, {M: 17, N: 19, K: 5003, pattern: half_full}]
  scalars: *scalars
  initialization: rand_int
