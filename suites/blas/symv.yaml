# Matrix-vector products with a symmetric or Hermitian matrix, in full, band or packed storage.
---
include: blas_common.yaml

Definitions:
  - &symv [symv, symv_batched, symv_strided_batched]
  - &symv_bad_arg [symv_bad_arg, symv_batched_bad_arg, symv_strided_batched_bad_arg]
  - &real [sbmv, sbmv_batched, sbmv_strided_batched, spmv, spmv_batched, spmv_strided_batched]
  - &real_bad_arg [
      sbmv_bad_arg, sbmv_batched_bad_arg, sbmv_strided_batched_bad_arg,
      spmv_bad_arg, spmv_batched_bad_arg, spmv_strided_batched_bad_arg]
  - &hermitian [
      hemv, hemv_batched, hemv_strided_batched,
      hbmv, hbmv_batched, hbmv_strided_batched,
      hpmv, hpmv_batched, hpmv_strided_batched]
  - &hermitian_bad_arg [
      hemv_bad_arg, hemv_batched_bad_arg, hemv_strided_batched_bad_arg,
      hbmv_bad_arg, hbmv_batched_bad_arg, hbmv_strided_batched_bad_arg,
      hpmv_bad_arg, hpmv_batched_bad_arg, hpmv_strided_batched_bad_arg]
  - &routines
    - {function: *symv, precision: *floats}
    - {function: *real, precision: *reals}
    - {function: *hermitian, precision: *complexes}
  - &bad_arguments
    - {function: *symv_bad_arg, precision: *floats}
    - {function: *real_bad_arg, precision: *reals}
    - {function: *hermitian_bad_arg, precision: *complexes}
  - &variants
    - {uplo: L, incx: 1, incy: 1}
    - {uplo: U, incx: -2, incy: 3}
    - {uplo: L, incx: 2, incy: -1, api: C_64}
  - &plain {uplo: U}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  shape:
    - {N: 1, K: 0, lda: 1}
    - {N: 33, K: 5, lda: 35}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *routines
  shape: {N: 33, K: 5, lda: 35}
  options: *plain
  scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: [0, 1, 2]}]
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  shape:
    - {N: [0, -1], K: 1, lda: 4}
    - {N: 4, K: 3, lda: 3}
    - {N: 4, K: 1, lda: 4, incx: 0}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: [{N: 64, K: 63, lda: 64}, {N: 257, K: 100, lda: 260}]
  options: {uplo: [L, U], incx: [1, -2], incy: [1, 3]}
  scalars: *scalars
  arguments: *batch
- name: modes
  category: quick
  form: *routines
  shape: {N: 33, K: 5, lda: 35}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {N: 2049, K: 700, lda: 2050}
  options: *variants
  scalars: *scalars
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {N: 2, K: 1, lda: 2}, options: *plain, arguments: *many}
