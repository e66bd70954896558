# Rank-1 and rank-2 updates of general, symmetric and Hermitian matrices.
---
include: blas_common.yaml

Definitions:
  - &any [
      syr, syr_batched, syr_strided_batched,
      spr, spr_batched, spr_strided_batched,
      syr2, syr2_batched, syr2_strided_batched]
  - &any_bad_arg [
      syr_bad_arg, syr_batched_bad_arg, syr_strided_batched_bad_arg,
      spr_bad_arg, spr_batched_bad_arg, spr_strided_batched_bad_arg,
      syr2_bad_arg, syr2_batched_bad_arg, syr2_strided_batched_bad_arg]
  - &real [ger, ger_batched, ger_strided_batched, spr2, spr2_batched, spr2_strided_batched]
  - &real_bad_arg [
      ger_bad_arg, ger_batched_bad_arg, ger_strided_batched_bad_arg,
      spr2_bad_arg, spr2_batched_bad_arg, spr2_strided_batched_bad_arg]
  - &complex [
      geru, geru_batched, geru_strided_batched,
      gerc, gerc_batched, gerc_strided_batched,
      her, her_batched, her_strided_batched,
      hpr, hpr_batched, hpr_strided_batched,
      her2, her2_batched, her2_strided_batched,
      hpr2, hpr2_batched, hpr2_strided_batched]
  - &complex_bad_arg [
      geru_bad_arg, geru_batched_bad_arg, geru_strided_batched_bad_arg,
      gerc_bad_arg, gerc_batched_bad_arg, gerc_strided_batched_bad_arg,
      her_bad_arg, her_batched_bad_arg, her_strided_batched_bad_arg,
      hpr_bad_arg, hpr_batched_bad_arg, hpr_strided_batched_bad_arg,
      her2_bad_arg, her2_batched_bad_arg, her2_strided_batched_bad_arg,
      hpr2_bad_arg, hpr2_batched_bad_arg, hpr2_strided_batched_bad_arg]
  - &routines
    - {function: *any, precision: *floats}
    - {function: *real, precision: *reals}
    - {function: *complex, precision: *complexes}
  - &bad_arguments
    - {function: *any_bad_arg, precision: *floats}
    - {function: *real_bad_arg, precision: *reals}
    - {function: *complex_bad_arg, precision: *complexes}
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
    - {M: 1, N: 1, lda: 1}
    - {M: 31, N: 33, lda: 35}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *routines
  shape: {M: 31, N: 33, lda: 35}
  options: *plain
  scalars: {alpha: 0}
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  shape:
    - {M: 4, N: [0, -1], lda: 4}
    - {M: 4, N: 4, lda: 3}
    - {M: 4, N: 4, lda: 4, incx: 0}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: [{M: 64, N: 64, lda: 64}, {M: 129, N: 257, lda: 260}]
  options: {uplo: [L, U], incx: [1, -2], incy: [1, 3]}
  scalars: *scalars
  arguments: *batch
- name: modes
  category: quick
  form: *routines
  shape: {M: 31, N: 33, lda: 35}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {M: 1500, N: 1025, lda: 1501}
  options: *variants
  scalars: *scalars
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {M: 2, N: 2, lda: 2}, options: *plain, arguments: *many}
