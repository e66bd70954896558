# Rank-k updates with mixed types.
---
include: blas_common.yaml

Definitions:
  - &real_types
    - *f16_in_f32
    - *f16_to_f32
    - *bf16_in_f32
    - *bf16_to_f32
    - {a_type: f32_r, c_type: [f32_r, f64_r], compute_type: f64_r}
  - &complex_types {a_type: f32_c, c_type: [f32_c, f64_c], compute_type: f64_c}
  - &routines
    - {function: syrk_ex, precision: *real_types, transA: [N, T]}
    - {function: herk_ex, precision: *complex_types, transA: [N, C]}
  - &small {N: 33, K: 7, lda: 35, ldc: 36}

Tests:
- name: arguments
  category: quick
  form: [{function: syrk_ex_bad_arg, precision: *real_types}, {function: herk_ex_bad_arg, precision: *complex_types}]
- category: quick
  form: *routines
  # rocBLAS uses different kernels when n is a multiple of 32 and k is a multiple of 8.
  shape: [{N: 1, K: 1, lda: 1, ldc: 1}, *small, {N: 32, K: 8, lda: 32, ldc: 32}]
  uplo: [L, U]
  scalars: *scalars
  data: *both_kinds
- name: zeros
  category: quick
  form: *routines
  shape: *small
  uplo: U
  scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: [0, 1, 2]}, {K: 0, beta: 2}]
- name: edges
  category: quick
  form: *routines
  shape: [{N: [0, -1], K: 3, lda: 4, ldc: 4}, {N: 4, K: 4, lda: 3, ldc: 4}]
  uplo: U
- name: sizes
  category: pre_checkin
  form: *routines
  shape: [{N: 129, K: 257, lda: 260, ldc: 260}, {N: 128, K: 64, lda: 128, ldc: 128}]
  uplo: [L, U]
  scalars: *scalars
- {name: modes, category: pre_checkin, form: *routines, shape: *small, uplo: U, arguments: *modes}
- {name: large, category: nightly, form: *routines, shape: {N: 769, K: 513, lda: 770, ldc: 770}, uplo: [L, U],
   scalars: *scalars}
