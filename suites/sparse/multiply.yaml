---
include: sparse_common.yaml

Definitions:
  - &spmv_formats
    - {function: spmv_csr, spmv_alg: [default, csr_alg1, csr_alg2]}
    - {function: spmv_coo, spmv_alg: [default, coo_alg1, coo_alg2]}
  - &mixed
    - {a_type: i8_r, x_type: i8_r, y_type: i32_r, compute_type: i32_r}
    - {a_type: i8_r, x_type: i8_r, y_type: f32_r, compute_type: f32_r}
    - {a_type: f16_r, x_type: f16_r, y_type: [f16_r, f32_r], compute_type: f32_r}
    - {a_type: bf16_r, x_type: bf16_r, y_type: [bf16_r, f32_r], compute_type: f32_r}
    - {a_type: f32_r, x_type: f64_r, y_type: f64_r, compute_type: f64_r}
    - {a_type: f32_r, x_type: f32_c, y_type: f32_c, compute_type: f32_c}
    - {a_type: [f64_r, f32_c], x_type: f64_c, y_type: f64_c, compute_type: f64_c}
  # M and K are the sizes of op(A).
  - &spmm_shapes
    - {M: 1, K: 1, N: 1, pattern: half_full}
    - {M: 33, K: 31, N: 5, pattern: half_full, ldb: 40, ldc: 40}
    - {M: 65, K: 255, N: 33, pattern: empty_rows}
  - &spmm_layouts
    - {transA: NT, transB: NT, orderB: col, orderC: col, baseA: 0b}
    - {transA: NT, transB: T, orderB: col, orderC: row, baseA: 1b}
    - {transA: T, transB: NT, orderB: row, orderC: row, baseA: 0b}
    - {transA: T, transB: T, orderB: row, orderC: col, baseA: 1b}

Tests:
- {category: quick, function: [spmv_csr_bad_arg, spmv_coo_bad_arg, spmm_csr_bad_arg], precision: *floats}

- name: spmv
  category: quick
  function: [spmv_csr, spmv_coo]
  precision: *floats
  shape: *quick_shapes
  options:
    - {transA: NT, baseA: 0b}
    - {transA: T, baseA: 1b, index_type_I: i64, index_type_J: i64}
  scalars: *scalars
  initialization: *both_kinds
- name: spmv by each algorithm
  category: quick
  precision: *complexes
  options: *spmv_formats
  shape: {M: 63, N: 65, pattern: half_full}
  scalars: *scalars
  transA: [NT, CT]
  call_preprocess: [true, false]
- name: spmv in mixed precision
  category: quick
  function: [spmv_csr, spmv_coo]
  precision: *mixed
  shape: {M: 31, N: 33, pattern: half_full}
  scalars: {alpha: 2, beta: [0, -1]}
  initialization: *both_kinds
- name: spmv
  category: pre_checkin
  precision: *floats
  indextype: *both_widths
  options: *spmv_formats
  shape: *pre_checkin_shapes
  scalars: *scalars
  transA: [NT, T]
- name: spmv from a graph
  category: pre_checkin
  function: [spmv_csr, spmv_coo]
  precision: *floats
  shape: {M: 255, N: 257}
  scalars: *scalars
  graph_test: true
- name: spmv
  category: nightly
  precision: *floats
  options: *spmv_formats
  shape: *nightly_shapes
  scalars: *scalars
  transA: [NT, T]
  initialization: rand_int

- name: spmm
  category: quick
  function: spmm_csr
  precision: *floats
  shape: *spmm_shapes
  options: *spmm_layouts
  scalars: *scalars
  initialization: *both_kinds
- name: spmm by each algorithm
  category: quick
  function: spmm_csr
  precision: *complexes
  indextype: *both_widths
  shape: {M: 9, K: 1200, N: 3, pattern: long_row}
  options: [{spmm_alg: [default, csr_alg1, csr_alg2], transA: [NT, CT]}, {spmm_alg: csr_alg3}, {transB: CT}]
  scalars: *scalars
- name: spmm
  category: pre_checkin
  function: spmm_csr
  precision: *floats
  shape: [{M: 256, K: 256, N: [32, 65], pattern: half_full}, {M: 3001, K: 2999, N: 17}, {filename: [grid, wide], N: 7}]
  options: *spmm_layouts
  scalars: *scalars
  spmm_alg: [default, csr_alg1, csr_alg2]
- name: spmm from a graph
  category: pre_checkin
  function: spmm_csr
  precision: *floats
  shape: {M: 255, K: 257, N: 8}
  scalars: *scalars
  graph_test: true
- name: spmm
  category: nightly
  function: spmm_csr
  precision: *floats
  shape: {M: 50021, K: 49999, N: 33}
  options: *spmm_layouts
  scalars: *scalars
  initialization: rand_int
