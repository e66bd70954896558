# Kinds of call that have exposed bugs in released libraries, applied to every routine that allows them.
---
include: blas_common.yaml

Definitions:
  - &plain [
      axpy, copy, swap, scal, dot, nrm2, asum, iamax, iamin, rot, rotm, gemv, gbmv, symv, sbmv, spmv, ger, syr, syr2,
      spr, spr2, trmv, tbmv, tpmv, trsv, tbsv, tpsv, gemm, gemmt, symm, syrk, syr2k, syrkx, trmm, trsm, trtri, geam,
      dgmm, axpy_ex, scal_ex, dot_ex, nrm2_ex, rot_ex, gemm_ex, trsm_ex]
  - &plain_complex [
      dotc, hemv, hbmv, hpmv, geru, gerc, her, her2, hpr, hpr2, hemm, herk, her2k, herkx]
  - &batched [
      axpy_batched, copy_batched, swap_batched, scal_batched, dot_batched, nrm2_batched, asum_batched, iamax_batched,
      iamin_batched, rot_batched, rotm_batched, gemv_batched, gbmv_batched, symv_batched, sbmv_batched, spmv_batched,
      ger_batched, syr_batched, syr2_batched, spr_batched, spr2_batched, trmv_batched, tbmv_batched, tpmv_batched,
      trsv_batched, tbsv_batched, tpsv_batched, gemm_batched, gemmt_batched, symm_batched, syrk_batched, syr2k_batched,
      syrkx_batched, trmm_batched, trsm_batched, trtri_batched, geam_batched, dgmm_batched, axpy_batched_ex,
      scal_batched_ex, dot_batched_ex, nrm2_batched_ex, rot_batched_ex, gemm_batched_ex]
  - &batched_complex [
      dotc_batched, hemv_batched, hbmv_batched, hpmv_batched, geru_batched, gerc_batched, her_batched, her2_batched,
      hpr_batched, hpr2_batched, hemm_batched, herk_batched, her2k_batched, herkx_batched]
  - &strided [
      axpy_strided_batched, copy_strided_batched, swap_strided_batched, scal_strided_batched, dot_strided_batched,
      nrm2_strided_batched, asum_strided_batched, iamax_strided_batched, iamin_strided_batched, rot_strided_batched,
      rotm_strided_batched, gemv_strided_batched, gbmv_strided_batched, symv_strided_batched, sbmv_strided_batched,
      spmv_strided_batched, ger_strided_batched, syr_strided_batched, syr2_strided_batched, spr_strided_batched,
      spr2_strided_batched, trmv_strided_batched, tbmv_strided_batched, tpmv_strided_batched, trsv_strided_batched,
      tbsv_strided_batched, tpsv_strided_batched, gemm_strided_batched, gemmt_strided_batched, symm_strided_batched,
      syrk_strided_batched, syr2k_strided_batched, syrkx_strided_batched, trmm_strided_batched, trsm_strided_batched,
      trtri_strided_batched, geam_strided_batched, dgmm_strided_batched, axpy_strided_batched_ex,
      scal_strided_batched_ex, dot_strided_batched_ex, nrm2_strided_batched_ex, rot_strided_batched_ex,
      gemm_strided_batched_ex]
  - &strided_complex [
      dotc_strided_batched, hemv_strided_batched, hbmv_strided_batched, hpmv_strided_batched, geru_strided_batched,
      gerc_strided_batched, her_strided_batched, her2_strided_batched, hpr_strided_batched, hpr2_strided_batched,
      hemm_strided_batched, herk_strided_batched, her2k_strided_batched, herkx_strided_batched]
  - &single
    - {function: *plain, precision: *reals}
    - {function: *plain_complex, precision: *c32}
  - &batches
    - {function: [*batched, *strided], precision: *f32}
    - {function: [*batched_complex, *strided_complex], precision: *c32}
  - &every_form
    - {function: [*plain, *batched, *strided], precision: *f32}
    - {function: [*plain_complex, *batched_complex, *strided_complex], precision: *c32}
  - &left {transA: N, transB: N, side: L, uplo: L, diag: N}
  - &right {transA: N, transB: T, side: R, uplo: U, diag: U}
  - &tiny_shapes [{M: 1, N: 2, K: 2}, {M: 2, N: 3, K: 1, KL: 1}, {M: 3, N: 1, K: 3, KU: 1}]
  - &padded {lda: 4, ldb: 4, ldc: 4, ldd: 4}
  - &many_members {M: 2, N: 2, K: 1, lda: 2, ldb: 2, ldc: 2, ldd: 2, batch_count: 65540, stride_scale: 1}

Tests:
- name: tiny
  category: quick
  form: *single
  shape: *tiny_shapes
  options: [{<<: *left, incx: -1}, {<<: *right, incy: -1}, {<<: [*left, *padded], side: R}, {<<: [*right, *padded], side: L}]
  scalars: *scalars
- name: tiny
  category: quick
  form:
    - {function: gemm, precision: *floats_and_half}
    - {function: gemm_ex, precision: [*f16_in_f32, *bf16_in_f32, *f16_to_f32, *bf16_to_f32, *i8_to_i32]}
    - {function: gemv, precision: *floats}
  shape: [{M: 3, N: 1, K: 5}, {M: 1, N: 2, K: 2}, {M: 2, N: 3, K: 1}]
  options: {transA: [N, T], transB: [N, T]}
  scalars: {alpha: 2, beta: -1}
- {name: long_sum, category: pre_checkin, function: gemm, precision: *floats_and_half, M: 1024, N: 2, K: 7680,
   transA: N, transB: T}

# Either no array is aligned, or the runtime still holds an earlier error that the caller has handled.
- category: quick
  form:
    - {function: [*plain, *batched, *strided], precision: *f32}
    - {function: [*plain_complex, *batched_complex, *strided_complex], precision: *c32}
  shape: {M: 36, N: 36, K: 4, KL: 1, KU: 2, ldc: 36, batch_count: 2, stride_scale: 1}
  options: *left
  arguments:
    - {name: offset_all, placement: offset_all}
    - {name: after_refusal, after_refusal: true}
  scalars: *scalars
- name: last_page
  form:
    - {category: quick, function: *plain, precision: *f32}
    - {category: quick, function: *plain_complex, precision: *c32}
    - {category: pre_checkin, function: [*batched, *strided], precision: *f32}
    - {category: pre_checkin, function: [*batched_complex, *strided_complex], precision: *c32}
  shape: {M: 36, N: 36, K: 4, KL: 1, KU: 2, ldc: 36, batch_count: 2, stride_scale: 1, placement: page_end}
  options: *left
  scalars: *scalars
- {name: offset_all, category: quick, function: [gemm_ex, gemm_batched_ex], precision: [*f16_in_f32, *bf16_to_f32],
   M: [3, 64], N: 64, K: 64, options: *left, placement: offset_all, scalars: *scalars}

# batch_count exceeds a grid's limit in y or z. The 64-bit interface would split the batch.
- {name: members_past_16_bits, category: quick, function: [axpy_strided_batched, scal_batched], shape: *many_members,
   scalars: *scalars}
- {name: members_past_16_bits, category: nightly, form: *batches, shape: *many_members, options: *left, scalars: *scalars}
- name: members_past_16_bits
  category: nightly
  shape:
    - {function: dot_strided_batched, N: 1025, batch_count: 65540}
    - {function: trsm_batched, M: 6, N: 2, batch_count: 65540}
    - {function: syrk_strided_batched, N: 2, K: 512, batch_count: 65540}
    - {function: gemm_batched, M: 2, N: 2, K: 2, batch_count: 500000}
  options: {<<: *left, stride_scale: 1}

# The number of tiles along one dimension exceeds a grid's limit in y or z.
- name: tiles_past_16_bits
  category: nightly
  shape:
    - {function: [gemm, gemv, ger, geam, dgmm, symm, trmm, trsm], M: 3, N: 3000000, K: 3, side: L, ldc: 3}
    - {function: [gemm, gemv, ger, geam, dgmm, symm, trmm, trsm], M: 2200000, N: 2, K: 2, side: R, ldc: 2200000}
  precision: *f64
  options: {transA: N, transB: N, uplo: L, diag: N}
  alpha: 2

# Each graph is launched again with new values. Each routine's own suite does that for more types and sizes.
- name: graph
  category: quick
  form: *every_form
  shape: {M: 5, N: 4, K: 3, KL: 1, KU: 1}
  options: *left
  arguments: *batch
  scalars: *scalars
  graph_test: true

- name: leaks
  category: quick
  form: *single
  shape: {M: 5, N: 4, K: 3, KL: 1, KU: 1}
  options: *left
  scalars: *scalars
  leak_check: true
# At this size, the solvers and the reductions take a workspace.
- name: leaks
  category: pre_checkin
  form: *every_form
  shape: {M: 66, N: 65, K: 3, KL: 1, KU: 1}
  options: *left
  arguments: *batch
  scalars: *scalars
  leak_check: true
