# Several batches of products in one call. `stride_x` is the number of groups, whose sizes grow by up to 3.
---
include: blas_common.yaml

Definitions:
  - &types [*f16, *f16_in_f32, *f16_to_f32, *bf16_in_f32, *bf16_to_f32, *i8_to_i32, *f32, *f64, *c32, *c64]
  - &routines
    - {function: gemm_grouped_batched, precision: *reals}
    - {function: gemm_grouped_batched_ex, precision: *types, outofplace: [false, true]}
  - &small {M: 9, N: 7, K: 5, lda: 10, ldb: 11, ldc: 12, ldd: 13, batch_count: 2}
  - &plain {transA: N, transB: N, stride_x: 3}

Tests:
- name: arguments
  category: quick
  form:
    - {function: gemm_grouped_batched_bad_arg, precision: *reals}
    - {function: gemm_grouped_batched_ex_bad_arg, precision: *types}
  api: [C, C_64]
- category: quick
  form: *routines
  shape: *small
  options: [{transA: N, transB: N, stride_x: 1}, {transA: C, transB: T, stride_x: 5, api: C_64}]
  scalars: *scalars
  data: *both_kinds
- {name: zeros, category: quick, form: *routines, shape: *small, options: *plain,
   scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: 2}]}
- name: edges
  category: quick
  form: *routines
  shape: [{stride_x: [0, -1]}, {M: -1, stride_x: 2}, {M: 4, ldc: 3, stride_x: 2}]
  options: {transA: N, transB: N}
- {name: sizes, category: pre_checkin, form: *routines, shape: {M: 65, N: 63, K: 64, lda: 66, ldb: 66}, options: *plain,
   scalars: *scalars}
- {name: modes, category: pre_checkin, form: *routines, shape: *small, options: *plain, arguments: *modes}
- {name: many, category: nightly, form: *routines, shape: *small, transA: N, transB: T, stride_x: 500, scalars: *scalars}
