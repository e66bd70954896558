---
include: sparse_common.yaml

Definitions:
  - &by_algorithm
    - {function: spmv_csr, spmv_alg: [default, csr_alg1, csr_alg2]}
    - {function: spmv_csc}
    - {function: [spmv_coo, spmv_coo_aos], spmv_alg: [default, coo_alg1, coo_alg2]}
  - &mixed
    - {a_type: i8_r, x_type: i8_r, y_type: i32_r, compute_type: i32_r}
    - {a_type: i8_r, x_type: i8_r, y_type: f32_r, compute_type: f32_r}
    - {a_type: f16_r, x_type: f16_r, y_type: [f16_r, f32_r], compute_type: f32_r}
    - {a_type: bf16_r, x_type: bf16_r, y_type: [bf16_r, f32_r], compute_type: f32_r}
    - {a_type: f32_r, x_type: f64_r, y_type: f64_r, compute_type: f64_r}
    - {a_type: f32_r, x_type: f32_c, y_type: f32_c, compute_type: f32_c}
    - {a_type: [f64_r, f32_c], x_type: f64_c, y_type: f64_c, compute_type: f64_c}
  # Neither vendor supports transposing a BSR matrix.
  - &grouped
    - {function: spmv_bsr, block_dim: 2, dirA: row}
    - {function: spmv_bsr, block_dim: 5, dirA: column, baseA: 1b, <<: *wide}
    - {function: spmv_sell, slice_size: 2}
    - {function: spmv_sell, slice_size: 32, spmv_alg: sell_alg1, baseA: 1b, <<: *wide}

Tests:
- category: quick
  function: [spmv_csr_bad_arg, spmv_coo_bad_arg, spmv_coo_aos_bad_arg, spmv_bsr_bad_arg, spmv_sell_bad_arg,
             spmv_csc_bad_arg, spmv_csr_reuse_descr_bad_arg]
  precision: *floats

- name: spmv
  category: quick
  function: [spmv_csr, spmv_csc, spmv_coo, spmv_coo_aos]
  precision: *floats
  shape: *quick_shapes
  options: [{transA: NT, baseA: 0b}, {transA: T, baseA: 1b, <<: *wide}]
  scalars: *scalars
  initialization: *both_kinds
- name: spmv by blocks and slices
  category: quick
  precision: *floats
  shape: *quick_shapes
  options: *grouped
  scalars: *scalars
  initialization: *both_kinds
- name: spmv by each algorithm
  category: quick
  precision: *complexes
  options: *by_algorithm
  shape: {M: 63, N: 65, pattern: half_full}
  scalars: *scalars
  transA: [NT, CT]
  call_preprocess: [true, false]
- name: spmv with offsets wider than indices
  category: quick
  function: [spmv_csr, spmv_bsr, spmv_sell]
  precision: [*f32, *c64]
  indextype: *wide_offsets
  shape: {M: 63, N: 65, pattern: half_full}
  scalars: *scalars
- name: spmv in mixed precision
  category: quick
  function: [spmv_csr, spmv_coo, spmv_coo_aos, spmv_bsr, spmv_sell, spmv_csr_reuse_descr]
  precision: *mixed
  shape: {M: 31, N: 33, pattern: half_full}
  scalars: {alpha: 2, beta: [0, -1]}
  initialization: *both_kinds
- name: one descriptor for every operation and algorithm
  category: quick
  function: spmv_csr_reuse_descr
  precision: *floats
  shape: [{M: 1, N: 1, pattern: half_full}, {M: 65, N: 63, pattern: empty_rows, baseA: 1b, <<: *wide}]
  scalars: *scalars
  initialization: *both_kinds

- name: spmv
  category: pre_checkin
  precision: *floats
  indextype: *both_widths
  options: *by_algorithm
  shape: *pre_checkin_shapes
  scalars: *scalars
  transA: [NT, T]
- name: spmv
  category: pre_checkin
  precision: *floats
  options:
    - {function: spmv_bsr, block_dim: [3, 8, 17], dirA: [row, column]}
    - {function: spmv_sell, slice_size: [1, 7, 64], transA: [NT, T]}
    - {function: spmv_csr_reuse_descr}
  shape: [{M: [64, 256], N: [32, 256], pattern: half_full}, {M: 1000, N: 999}, {filename: [grid, badly_scaled, wide]}]
  scalars: *scalars
- name: spmv from a graph
  category: pre_checkin
  function: [spmv_csr, spmv_coo, spmv_coo_aos, spmv_bsr, spmv_sell]
  precision: *floats
  shape: {M: 255, N: 257}
  scalars: *scalars
  graph_test: true

- name: spmv
  category: nightly
  precision: *floats
  options: *by_algorithm
  shape: *nightly_shapes
  scalars: *scalars
  transA: [NT, T]
  initialization: rand_int
- name: spmv
  category: nightly
  precision: *floats
  options: [{function: [spmv_bsr, spmv_csr_reuse_descr]}, {function: spmv_sell, slice_size: 8}]
  shape: *nightly_shapes
  scalars: *scalars
  initialization: rand_int

- name: spmv by the newer algorithms
  category: quick
  precision: [*f32, *c64]
  options: [{function: spmv_csr, spmv_alg: csr_alg3}, {function: spmv_bsr, spmv_alg: bsr_alg1, block_dim: 2}]
  shape: {M: 63, N: 65, pattern: half_full}
  scalars: *scalars
