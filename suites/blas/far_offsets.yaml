# Offsets and batch counts that do not fit 32 or 16 bits. Each operand of each routine is far in turn.
#
# Only the touched elements are stored, so these cases cost little on the host. A device must hold the whole span:
#
#   Name          The last offsets pass  f16    f32     Complex f32
#   past_4_gib    2^32 bytes                    4 GiB   4 GiB
#   past_31_bits  2^31 elements          4 GiB  8 GiB   16 GiB
#   past_32_bits  2^32 elements                 16 GiB  32 GiB
---
include: blas_common.yaml

Definitions:
  # The routines that have each operand.
  - &y [axpy, copy, swap, dot, rot, rotm, axpy_ex, dot_ex, rot_ex, gemv, gbmv, symv, sbmv, spmv, ger, syr2, spr2]
  - &x [*y, scal, nrm2, asum, iamax, iamin, scal_ex, nrm2_ex, syr, spr, trmv, tbmv, tpmv, trsv, tbsv, tpsv, dgmm]
  - &a [gemv, gbmv, symv, sbmv, ger, syr, syr2, trmv, tbmv, trsv, tbsv, gemm, gemm_ex, gemmt, symm, syrk, syr2k, syrkx,
      trmm, trsm, geam, dgmm]
  - &b [gemm, gemm_ex, gemmt, symm, syr2k, syrkx, trmm, trsm, geam]
  - &c [gemm, gemmt, symm, syrk, syr2k, syrkx, geam, dgmm]
  - &complex_y [dotc, dotc_ex, hemv, hbmv, hpmv, geru, gerc, her2, hpr2]
  - &complex_x [*complex_y, her, hpr]
  - &complex_a [hemv, hbmv, geru, gerc, her, her2, hemm, herk, her2k, herkx]
  - &complex_b [hemm, her2k, herkx]
  - &complex_c [hemm, herk, her2k, herkx]
  - &strided_y [axpy_strided_batched, copy_strided_batched, swap_strided_batched, dot_strided_batched,
      rot_strided_batched, rotm_strided_batched, axpy_strided_batched_ex, dot_strided_batched_ex,
      rot_strided_batched_ex, gemv_strided_batched, gbmv_strided_batched, symv_strided_batched, sbmv_strided_batched,
      spmv_strided_batched, ger_strided_batched, syr2_strided_batched, spr2_strided_batched]
  - &strided_x [*strided_y, scal_strided_batched, nrm2_strided_batched, asum_strided_batched, iamax_strided_batched,
      iamin_strided_batched, scal_strided_batched_ex, nrm2_strided_batched_ex, syr_strided_batched, spr_strided_batched,
      trmv_strided_batched, tbmv_strided_batched, tpmv_strided_batched, trsv_strided_batched, tbsv_strided_batched,
      tpsv_strided_batched, dgmm_strided_batched]
  - &strided_a [gemv_strided_batched, gbmv_strided_batched, symv_strided_batched, sbmv_strided_batched,
      ger_strided_batched, syr_strided_batched, syr2_strided_batched, trmv_strided_batched, tbmv_strided_batched,
      trsv_strided_batched, tbsv_strided_batched, gemm_strided_batched, gemm_strided_batched_ex, gemmt_strided_batched,
      symm_strided_batched, syrk_strided_batched, syr2k_strided_batched, syrkx_strided_batched, trmm_strided_batched,
      trsm_strided_batched, geam_strided_batched, dgmm_strided_batched, trsm_strided_batched_ex, spmv_strided_batched,
      spr_strided_batched, spr2_strided_batched, tpmv_strided_batched, tpsv_strided_batched]
  - &strided_b [gemm_strided_batched, gemm_strided_batched_ex, gemmt_strided_batched, symm_strided_batched,
      syr2k_strided_batched, syrkx_strided_batched, trmm_strided_batched, trsm_strided_batched, geam_strided_batched,
      trsm_strided_batched_ex]
  - &strided_c [gemm_strided_batched, gemmt_strided_batched, symm_strided_batched, syrk_strided_batched,
      syr2k_strided_batched, syrkx_strided_batched, geam_strided_batched, dgmm_strided_batched]
  - &strided_complex_y [dotc_strided_batched, dotc_strided_batched_ex, hemv_strided_batched, hbmv_strided_batched,
      hpmv_strided_batched, geru_strided_batched, gerc_strided_batched, her2_strided_batched, hpr2_strided_batched]
  - &strided_complex_x [*strided_complex_y, her_strided_batched, hpr_strided_batched]
  - &strided_complex_a [hemv_strided_batched, hbmv_strided_batched, geru_strided_batched, gerc_strided_batched,
      her_strided_batched, her2_strided_batched, hemm_strided_batched, herk_strided_batched, her2k_strided_batched,
      herkx_strided_batched, hpmv_strided_batched, hpr_strided_batched, hpr2_strided_batched]
  - &strided_complex_b [hemm_strided_batched, her2k_strided_batched, herkx_strided_batched]
  - &strided_complex_c [hemm_strided_batched, herk_strided_batched, her2k_strided_batched, herkx_strided_batched]
  - &strided_level3 [gemm_strided_batched, gemm_strided_batched_ex, gemmt_strided_batched, symm_strided_batched,
      syrk_strided_batched, syr2k_strided_batched, syrkx_strided_batched, trmm_strided_batched, trsm_strided_batched,
      trsm_strided_batched_ex, geam_strided_batched]
  - &batched_x [axpy_batched, copy_batched, swap_batched, dot_batched, rot_batched, rotm_batched, axpy_batched_ex,
      dot_batched_ex, rot_batched_ex, gemv_batched, gbmv_batched, symv_batched, sbmv_batched, spmv_batched, ger_batched,
      syr2_batched, spr2_batched, scal_batched, nrm2_batched, asum_batched, iamax_batched, iamin_batched,
      scal_batched_ex, nrm2_batched_ex, syr_batched, spr_batched, trmv_batched, tbmv_batched, tpmv_batched,
      trsv_batched, tbsv_batched, tpsv_batched, dgmm_batched]
  - &batched_level3 [gemm_batched, gemm_batched_ex, gemmt_batched, symm_batched, syrk_batched, syr2k_batched,
      syrkx_batched, trmm_batched, trsm_batched, trsm_batched_ex, geam_batched]
  - &batched_complex_x [dotc_batched, dotc_batched_ex, hemv_batched, hbmv_batched, hpmv_batched, geru_batched,
      gerc_batched, her2_batched, hpr2_batched, her_batched, hpr_batched]
  - &batched_complex_level3 [hemm_batched, herk_batched, her2k_batched, herkx_batched]
  - &vector_copies {function: [set_get_vector, set_get_vector_async]}
  - &matrix_copies {function: [set_get_matrix, set_get_matrix_async]}
  - &grouped {function: [gemm_grouped_batched, gemm_grouped_batched_ex], stride_x: 1}
  - &mixed_updates
    - {function: geam_ex, precision: *f16}
    - {function: syrk_ex, precision: *f16_in_f32}
    - {function: herk_ex, a_type: f32_c, c_type: f32_c, compute_type: f64_c}

  - &with_x [{function: *x}, {function: *complex_x, precision: *c32}]
  - &with_y [{function: *y}, {function: *complex_y, precision: *c32}]
  # These two have no 64-bit interface.
  - &only_32_bits_a [{function: trsm_ex}, {function: trtri, ldinvA: 70}]
  - &with_a [{function: *a}, {function: *complex_a, precision: *c32}, *grouped]
  - &with_b [{function: *b}, {function: *complex_b, precision: *c32}, *grouped]
  - &with_c [{function: *c}, {function: *complex_c, precision: *c32}, {function: [trmm, gemm_ex], outofplace: true}]
  - &with_d [{function: gemm_ex, outofplace: true}]
  - &with_stride_x [{function: *strided_x}, {function: *strided_complex_x, precision: *c32}]
  - &with_stride_y [{function: *strided_y}, {function: *strided_complex_y, precision: *c32}]
  - &with_stride_a
    - {function: [*strided_a, rotg_strided_batched, rotmg_strided_batched]}
    - {function: *strided_complex_a, precision: *c32}
    - {function: trtri_strided_batched, stride_invA: 16}
  - &with_stride_b [{function: *strided_b}, {function: *strided_complex_b, precision: *c32}]
  - &with_stride_c
    - {function: *strided_c}
    - {function: *strided_complex_c, precision: *c32}
    - {function: [trmm_strided_batched, gemm_strided_batched_ex], outofplace: true}
  - &with_stride_d [{function: gemm_strided_batched_ex, outofplace: true}]
  - &half_y
    - {function: [axpy, dot], precision: *f16}
    - {function: [axpy_ex, dot_ex, rot_ex], precision: *f16_in_f32}
    - {function: gemv_batched, precision: *f16_in_f32}
  - &half_x_only {function: [scal_ex, nrm2_ex], precision: *f16_in_f32}
  - &half_products [{function: gemm, precision: *f16}, {function: gemm_ex, precision: *f16_in_f32, outofplace: true}]

  # With 3 lines, a step fits 32 bits where its double does not. 70 lines take the kernels that work in blocks.
  - &three {M: 3, N: 3, K: 3, KL: 1, KU: 1}
  - &seventy {M: 70, N: 70, K: 70, KL: 5, KU: 6}
  - &near {stride_a: 16, stride_b: 16, stride_c: 16, stride_d: 16, stride_x: 16, stride_y: 16}
  - &left {transA: N, transB: N, side: L, uplo: L, diag: N}
  - &right {transA: C, transB: T, side: R, uplo: U, diag: N}

Tests:
- name: past_31_bits
  category: quick
  shape: *three
  options: *left
  scalars: *scalars
  arguments:
    - {form: *half_y, incx: [1073741832, -1073741832]}
    - {form: *half_x_only, incx: 1073741832}
    - {form: *half_y, incy: 1073741832}
    - {form: *half_products, lda: 1073741832}
    - {form: *half_products, ldb: 1073741832}
    - {form: *half_products, ldc: 1073741832}
    - {function: dot, precision: *f16, incy: -1073741832, api: C_64}
    - {function: dot_strided_batched, precision: *f16, batch_count: 3, stride_x: 1073741832, stride_y: 3}
- name: past_4_gib
  category: quick
  shape: *three
  options: *left
  scalars: *scalars
  arguments:
    - {function: [copy, trsv], incx: -536870920, api: [C, C_64]}
    - {function: [gemv, trsm, syrk], lda: 536870920, api: [C, C_64]}

- name: past_4_gib
  category: pre_checkin
  shape: *three
  options: *left
  scalars: *scalars
  arguments:
    - {function: *x, incx: 536870920}
    - {function: *y, incy: 536870920}
    - {function: *a, lda: 536870920}
    - {function: *b, ldb: 536870920}
    - {function: *c, ldc: 536870920}
    - {<<: *near, function: *strided_x, batch_count: 3, stride_x: 536870920}
    - {<<: *near, function: *strided_y, batch_count: 3, stride_y: 536870920}
    - {<<: *near, function: *strided_a, batch_count: 3, stride_a: 536870920}
    - {<<: *near, function: *strided_b, batch_count: 3, stride_b: 536870920}
    - {<<: *near, function: *strided_c, batch_count: 3, stride_c: 536870920}
    - {function: *complex_x, precision: *c32, incx: 268435464}
    - {function: *complex_y, precision: *c32, incy: 268435464}
    - {function: *complex_a, precision: *c32, lda: 268435464}
    - {function: *complex_b, precision: *c32, ldb: 268435464}
    - {function: *complex_c, precision: *c32, ldc: 268435464}
- name: past_31_bits
  category: pre_checkin
  shape: *three
  options: *left
  scalars: *scalars
  arguments:
    - {form: *with_x, incx: [1073741832, -1073741832]}
    - {form: *with_y, incy: [1073741832, -1073741832]}
    - {form: *with_a, lda: 1073741832}
    - {form: *with_b, ldb: 1073741832}
    - {form: *with_c, ldc: 1073741832}
    - {form: *with_d, ldd: 1073741832}
    - {form: *only_32_bits_a, lda: 1073741832}
    - {function: trsm_ex, ldb: 1073741832}
- name: past_31_bits
  category: pre_checkin
  shape: *three
  options: *left
  scalars: *scalars
  batch_count: 3
  arguments:
    - {<<: *near, form: *with_stride_x, stride_x: 1073741832}
    - {<<: *near, form: *with_stride_y, stride_y: 1073741832}
    - {<<: *near, form: *with_stride_a, stride_a: 1073741832}
    - {<<: *near, form: *with_stride_b, stride_b: 1073741832}
    - {<<: *near, form: *with_stride_c, stride_c: 1073741832}
    - {<<: *near, form: *with_stride_d, stride_d: 1073741832}
- name: past_31_bits
  category: pre_checkin
  shape: *three
  options: *left
  scalars: *scalars
  arguments:
    - {function: *batched_x, incx: 1073741832}
    - {function: *batched_level3, lda: 1073741832}
    - {function: *batched_complex_x, precision: *c32, incx: 1073741832}
    - {function: *batched_complex_level3, precision: *c32, lda: 1073741832}
    - {form: *mixed_updates, lda: 1073741832}
    - {form: *mixed_updates, ldc: 1073741832}
    - {function: geam_ex, precision: *f16, ldb: 1073741832}
    - {function: geam_ex, precision: *f16, ldd: 1073741832}
    - {function: trtri, ldinvA: 1073741832}
- name: past_31_bits
  category: pre_checkin
  shape: *seventy
  options: [*left, *right]
  scalars: *scalars
  arguments:
    - {form: *with_a, lda: 33554440}
    - {form: *with_b, ldb: 33554440}
    - {form: *with_c, ldc: 33554440}
    - {form: *with_d, ldd: 33554440}
    - {form: *only_32_bits_a, lda: 33554440}
    - {function: trsm_ex, ldb: 33554440}
- name: past_32_bits
  category: pre_checkin
  shape: *seventy
  options: *right
  scalars: *scalars
  arguments:
    - {form: *with_x, incx: [67108872, -67108872]}
    - {form: *with_y, incy: [67108872, -67108872]}
    - {form: *with_a, lda: 67108872}
    - {form: *with_b, ldb: 67108872}
    - {form: *with_c, ldc: 67108872}
    - {form: *with_d, ldd: 67108872}
    - {form: *only_32_bits_a, lda: 67108872}
    - {function: trsm_ex, ldb: 67108872}
# These steps do not fit 32 bits themselves.
- name: past_32_bits
  category: pre_checkin
  shape: *three
  options: *left
  scalars: *scalars
  api: C_64
  arguments:
    - {form: *with_x, incx: [2147483656, -2147483656]}
    - {form: *with_y, incy: [2147483656, -2147483656]}
    - {form: *with_a, lda: 2147483656}
    - {form: *with_b, ldb: 2147483656}
    - {form: *with_c, ldc: 2147483656}
    - {form: *with_d, ldd: 2147483656}
- name: past_32_bits
  category: pre_checkin
  shape: *three
  options: *right
  scalars: *scalars
  batch_count: 3
  api: C_64
  arguments:
    - {<<: *near, form: *with_stride_x, stride_x: 2147483656}
    - {<<: *near, form: *with_stride_y, stride_y: 2147483656}
    - {<<: *near, form: *with_stride_a, stride_a: 2147483656}
    - {<<: *near, form: *with_stride_b, stride_b: 2147483656}
    - {<<: *near, form: *with_stride_c, stride_c: 2147483656}
    - {<<: *near, form: *with_stride_d, stride_d: 2147483656}
# Here the 64-bit interface may hand the call to the kernels of the 32-bit one.
- name: past_31_bits
  category: pre_checkin
  shape: *three
  options: *right
  scalars: *scalars
  api: C_64
  arguments:
    - {form: *with_x, incx: -1073741832}
    - {form: *with_y, incy: 1073741832}
    - {form: *with_a, lda: 1073741832}
    - {form: *with_b, ldb: 1073741832}
    - {form: *with_c, ldc: 1073741832}
    - {form: *with_d, ldd: 1073741832}
- name: past_31_bits
  category: pre_checkin
  shape: {M: 3, N: 3, lda: 3, ldb: 3}
  api: [C, C_64]
  form: [*vector_copies, *matrix_copies]
  ldd: 1073741832
- name: past_31_bits
  category: pre_checkin
  shape: {M: 3, N: 3, ldd: 3}
  api: [C, C_64]
  form:
    - {<<: *vector_copies, incx: 1073741832}
    - {<<: *vector_copies, incy: 1073741832}
    - {<<: *matrix_copies, lda: 1073741832, ldb: 3}
    - {<<: *matrix_copies, lda: 3, ldb: 1073741832}

# A batch count that does not fit 16 bits, through the 32-bit interface. Both batched forms share their kernels, and
# unusual_calls.yaml has nightly cases of both, in both pointer modes.
- name: batch_past_16_bits
  form:
    - category: pre_checkin
      function: [*strided_x, *strided_level3, trtri_strided_batched, rotg_strided_batched, rotmg_strided_batched]
    - {category: pre_checkin, function: [*strided_complex_x, *strided_complex_c], precision: *c32}
    - {category: nightly, function: [rotg_batched, rotmg_batched, trsm_batched_ex]}
    - {category: nightly, function: dotc_batched_ex, precision: *c32}
  shape: {M: 1, N: 1, K: 1, batch_count: 65539, stride_scale: 1, pointer_mode_host: false}
  options: *left
  scalars: *scalars
