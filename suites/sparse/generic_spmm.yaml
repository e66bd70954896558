---
include: sparse_common.yaml

Definitions:
  # M and K are the dimensions of op(A).
  - &shapes
    - {M: 1, K: 1, N: 1, pattern: half_full}
    - {M: 33, K: 31, N: 5, pattern: half_full, ldb: 40, ldc: 40}
    - {M: 65, K: 255, N: 33, pattern: empty_rows}
  - &larger_shapes
    - {M: 256, K: 256, N: [32, 65], pattern: half_full}
    - {M: 3001, K: 2999, N: 17}
    - {filename: [grid, wide], N: 7}
  - &layouts
    - {transA: NT, transB: NT, orderB: col, orderC: col, baseA: 0b}
    - {transA: NT, transB: T, orderB: col, orderC: row, baseA: 1b}
    - {transA: T, transB: NT, orderB: row, orderC: row, baseA: 0b}
    - {transA: T, transB: T, orderB: row, orderC: col, baseA: 1b}
  # Neither vendor supports transposing a block matrix.
  - &of_blocks
    - {function: [spmm_bsr, spmm_bell], block_dim: 2}
    - {function: [spmm_bsr, spmm_bell], block_dim: 16, transB: T, orderC: row, baseA: 1b}
    - {function: spmm_bsr, block_dim: 3, orderB: row, dirA: column, <<: *wide}
    - {function: spmm_bell, block_dim: 3, orderB: row, orderC: row, spmm_alg: bell_alg1}
  - &batched [spmm_batched_csr, spmm_batched_csc, spmm_batched_coo]
  - &mixed
    - {a_type: i8_r, b_type: i8_r, c_type: i32_r, x_type: i8_r, y_type: i32_r, compute_type: i32_r}
    - {a_type: i8_r, b_type: i8_r, c_type: f32_r, x_type: i8_r, y_type: f32_r, compute_type: f32_r}
    - {a_type: f16_r, b_type: f16_r, c_type: f32_r, x_type: f16_r, y_type: f32_r, compute_type: f32_r}
    - {a_type: bf16_r, b_type: bf16_r, c_type: f32_r, x_type: bf16_r, y_type: f32_r, compute_type: f32_r}

# Seen with cuSPARSE 12.6.3.
Tests:
- category: quick
  function: [spmm_csr_bad_arg, spmm_csc_bad_arg, spmm_coo_bad_arg, spmm_bsr_bad_arg, spmm_bell_bad_arg,
             spmm_batched_csr_bad_arg, spmm_batched_csc_bad_arg, spmm_batched_coo_bad_arg, spmm_csr_reuse_descr_bad_arg]
  precision: *floats

- name: spmm
  category: quick
  function: [spmm_csr, spmm_csc, spmm_coo]
  precision: *floats
  shape: *shapes
  options: *layouts
  scalars: *scalars
  initialization: *both_kinds
- name: spmm by blocks
  category: quick
  precision: *floats
  shape: *shapes
  options: *of_blocks
  scalars: *scalars
  initialization: *both_kinds
- name: the padding after a short row of C
  category: quick
  function: [spmm_bsr, spmm_bell]
  precision: *reals
  shape: {M: 4, K: 16, N: 1, block_dim: 4, orderC: row, ldc: 8, pattern: half_full}
  initialization: rand_int
- name: spmm by each algorithm
  category: quick
  precision: *complexes
  indextype: *both_widths
  shape: {M: 9, K: 1200, N: 3, pattern: long_row}
  options:
    - {function: [spmm_csr, spmm_csc], spmm_alg: [default, csr_alg1, csr_alg2], transA: [NT, CT]}
    - {function: spmm_csr, spmm_alg: csr_alg3}
    - {function: spmm_coo, spmm_alg: [coo_alg1, coo_alg2, coo_alg3, coo_alg4]}
    - {function: spmm_coo, transA: CT}
    - {function: [spmm_csr, spmm_csc, spmm_coo], transB: CT}
  scalars: *scalars
- name: spmm with offsets wider than indices
  category: quick
  function: [spmm_csr, spmm_csc, spmm_bsr]
  precision: [*f32, *c64]
  indextype: *wide_offsets
  shape: {M: 33, K: 31, N: 5, pattern: half_full}
  scalars: *scalars
- name: spmm in mixed precision
  category: quick
  function: [spmm_csr, spmm_coo]
  precision: *mixed
  shape: {M: 33, K: 31, N: 5, pattern: half_full}
  options: [{orderB: col, orderC: col, beta: 0}, {orderB: row, orderC: row, beta: -1}]
  alpha: 2
  initialization: *both_kinds
- name: batches, with either factor shared or neither
  category: quick
  function: *batched
  precision: *floats
  shape: [{M: 1, K: 1, N: 1, batch_count: 2, pattern: half_full}, {M: 33, K: 33, N: 5, batch_count: 3, pattern: half_full}]
  options: *layouts
  scalars: *scalars
  initialization: *both_kinds
- name: batches whose members differ in their offsets
  category: quick
  function: *batched
  precision: [*f32, *c64]
  shape: [{M: 3, K: 3, N: 1, batch_count: 2}, {M: 33, K: 35, N: 5}]
  pattern: long_row
  permute: 1
  initialization: rand_int
- name: one descriptor for every operation and algorithm
  category: quick
  function: spmm_csr_reuse_descr
  precision: *floats
  shape: {M: 33, K: 31, N: 5, pattern: half_full}
  options: [{orderB: col, orderC: col}, {orderB: row, orderC: row, baseA: 1b, <<: *wide}]
  scalars: *scalars
  initialization: *both_kinds

- name: spmm
  category: pre_checkin
  precision: *floats
  shape: *larger_shapes
  options: *layouts
  scalars: *scalars
  arguments:
    - {function: spmm_csr, spmm_alg: [default, csr_alg1, csr_alg2]}
    - {function: [spmm_csc, spmm_coo], <<: *wide}
- {category: pre_checkin, precision: *floats, shape: *larger_shapes, options: *of_blocks, scalars: *scalars}
- name: spmm
  category: pre_checkin
  function: [*batched, spmm_csr_reuse_descr]
  precision: *floats
  indextype: *both_widths
  shape: [{M: 64, K: 256, N: 32, pattern: empty_rows, batch_count: 5}, {filename: [grid, wide], N: 7, batch_count: 2}]
  scalars: *scalars
- name: spmm from a graph
  category: pre_checkin
  function: [spmm_csr, spmm_csc, spmm_coo, spmm_bsr, spmm_bell, *batched]
  precision: *floats
  shape: {M: 255, K: 257, N: 8}
  scalars: *scalars
  graph_test: true
  initialization: rand_int

- name: spmm
  category: nightly
  function: [spmm_csr, spmm_csc, spmm_coo]
  precision: *floats
  shape: {M: 50021, K: 49999, N: 33}
  options: *layouts
  scalars: *scalars
  initialization: rand_int
- name: spmm
  category: nightly
  function: [spmm_bsr, spmm_bell, *batched, spmm_csr_reuse_descr]
  precision: *floats
  shape: {M: 20011, K: 19997, N: 17, block_dim: 4}
  scalars: *scalars
  initialization: rand_int
