# A separate alpha and beta for each matrix of a batch, stored `stride_c` and `stride_d` apart.
---
include: blas_common.yaml

Definitions:
  - &routines
    - {function: [axpy_batched, axpy_strided_batched, scal_batched, scal_strided_batched], precision: *floats}
    - function: [axpy_batched_ex, axpy_strided_batched_ex, scal_batched_ex, scal_strided_batched_ex]
      precision: [*f32, *c64, {a_type: f32_r, b_type: f16_r, c_type: f16_r}]
    - {function: [gemv_batched, gemv_strided_batched], precision: *floats, transA: [N, T]}
    - {function: [ger_batched, ger_strided_batched], precision: *reals}
    - {function: [geru_batched, geru_strided_batched, gerc_batched, gerc_strided_batched], precision: *complexes}
    - {function: [symv_batched, symv_strided_batched, syr_batched, syr_strided_batched], precision: *floats, uplo: L}
    - {function: [sbmv_batched, sbmv_strided_batched, spmv_batched, spmv_strided_batched], precision: *reals, uplo: U}
    - {function: [hemv_batched, hemv_strided_batched], precision: *complexes, uplo: U}

Tests:
- name: member_scalars
  category: quick
  form: *routines
  shape: {M: 9, N: 7, K: 2, lda: 10, batch_count: 5, stride_scale: 1.5}
  options: [{stride_c: 1, stride_d: 1}, {stride_c: 3, stride_d: 2, api: C_64}]
  scalars: *scalars
  alpha_beta_stride: true
