# Triangular products, and band and packed solves. The size is N. M repeats it, because some case names show M.
---
include: blas_common.yaml

Definitions:
  - &triangular [
      trmv, trmv_batched, trmv_strided_batched,
      tbmv, tbmv_batched, tbmv_strided_batched,
      tpmv, tpmv_batched, tpmv_strided_batched,
      tbsv, tbsv_batched, tbsv_strided_batched,
      tpsv, tpsv_batched, tpsv_strided_batched]
  - &triangular_bad_arg [
      trmv_bad_arg, trmv_batched_bad_arg, trmv_strided_batched_bad_arg,
      tbmv_bad_arg, tbmv_batched_bad_arg, tbmv_strided_batched_bad_arg,
      tpmv_bad_arg, tpmv_batched_bad_arg, tpmv_strided_batched_bad_arg,
      tbsv_bad_arg, tbsv_batched_bad_arg, tbsv_strided_batched_bad_arg,
      tpsv_bad_arg, tpsv_batched_bad_arg, tpsv_strided_batched_bad_arg]
  - &routines
    - {function: *triangular, precision: *floats}
  - &bad_arguments
    - {function: *triangular_bad_arg, precision: *floats}
  - &variants
    - {uplo: L, transA: N, diag: N, incx: 1}
    - {uplo: U, transA: N, diag: U, incx: -2}
    - {uplo: L, transA: T, diag: U, incx: 3}
    - {uplo: U, transA: C, diag: N, incx: 1, api: C_64}
  - &plain {uplo: L, transA: N, diag: N}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  shape:
    - {M: 1, N: 1, K: 0, lda: 1}
    - {M: 33, N: 33, K: 5, lda: 35}
    - {M: 65, N: 65, K: 9, lda: 66}
  options: *variants
  data: *both_kinds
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
  shape: {M: 257, N: 257, K: 70, lda: 260}
  options: {uplo: [L, U], transA: [N, T, C], diag: [N, U]}
  arguments: *batch
- name: modes
  category: quick
  form: *routines
  shape: {M: 33, N: 33, K: 5, lda: 35}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {M: 1537, N: 1537, K: 600, lda: 1540}
  options: *variants
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {M: 2, N: 2, K: 1, lda: 2}, options: *plain, arguments: *many}
