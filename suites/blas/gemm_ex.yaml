# gemm with mixed types, in place and out of place. Some 8-bit kernels need leading dimensions in multiples of 4.
---
include: blas_common.yaml

Definitions:
  - &types [*f16, *f16_in_f32, *f16_to_f32, *bf16_in_f32, *bf16_to_f32, *i8_to_i32, *f32, *f64, *c32, *c64]
  - &gemm_ex [gemm_ex, gemm_batched_ex, gemm_strided_batched_ex]
  - &gemm_ex_bad_arg [gemm_ex_bad_arg, gemm_batched_ex_bad_arg, gemm_strided_batched_ex_bad_arg]
  - &routines
    - {function: *gemm_ex, precision: *types}
  - &bad_arguments
    - {function: *gemm_ex_bad_arg, precision: *types}
  - &variants
    - {transA: N, transB: N}
    - {transA: T, transB: N}
    - {transA: N, transB: C, outofplace: true}
    - {transA: C, transB: T, api: C_64}
  - &plain {transA: T, transB: N}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  shape:
    - {M: 1, N: 1, K: 1, lda: 4, ldb: 4, ldc: 4, ldd: 8}
    - {M: 32, N: 8, K: 16}
    - {M: 33, N: 31, K: 12, lda: 36, ldb: 40, ldc: 36, ldd: 40}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *routines
  shape: {M: 33, N: 31, K: 12, lda: 36, ldb: 40, ldc: 36, ldd: 40}
  options: *plain
  scalars:
    - {alpha: 2, beta: 0, outofplace: [false, true]}
    - {alpha: 0, beta: [0, 1, 2]}
    - {alpha: 0, beta: [0, 1, 2], outofplace: true, category: pre_checkin}
    - {K: 0, beta: 2}
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  shape:
    - {M: [0, -1], N: 4, K: 4, lda: 4, ldb: 4, ldc: 4, ldd: 4}
    - {M: 4, N: 4, K: 4, ldd: 3}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: [{M: 128, N: 132, K: 256}, {M: 4, N: 8, K: 20000}]
  options: {transA: [N, T], transB: [N, T], outofplace: [false, true]}
  scalars: *scalars
  arguments: *batch
- name: modes
  category: pre_checkin
  form: *routines
  shape: {M: 33, N: 31, K: 12, lda: 36, ldb: 40, ldc: 36, ldd: 40}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {M: 1024, N: 516, K: 520}
  options: *variants
  scalars: *scalars
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {M: 4, N: 2, K: 4}, options: *plain, arguments: *many}
- name: zero_alpha
  category: quick
  form: *routines
  shape: {M: 33, N: 31, K: 12, lda: 36, ldb: 40, ldc: 36, ldd: 40}
  options: *plain
  scalars: {alpha: 0, beta: [0, 1, 2], outofplace: true}
  arguments: *batch
- name: every_solution
  form: *routines
  shape:
    - {category: quick, M: 33, N: 31, K: 12, lda: 36, ldb: 40, ldc: 36, ldd: 40, transA: T, transB: N}
    - {category: pre_checkin, M: 68, N: 36, K: 40, transA: N, transB: [N, T], outofplace: true}
  options: {algo: 1, solution_index: -2}
  scalars: *scalars
  arguments: *batch
# These cases run only if ROCBLAS_USE_HIPBLASLT equals their `use_hipblaslt`.
- name: hipblaslt
  category: pre_checkin
  function: gemm_ex
  precision: [*f16_in_f32, *bf16_in_f32, *f32]
  shape: {M: 68, N: 36, K: 40}
  options: *plain
  scalars: *scalars
  use_hipblaslt: [0, 1]
