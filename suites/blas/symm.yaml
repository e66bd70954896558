# Matrix-matrix products with a symmetric or Hermitian matrix.
---
include: blas_common.yaml

Definitions:
  - &symm [symm, symm_batched, symm_strided_batched]
  - &symm_bad_arg [symm_bad_arg, symm_batched_bad_arg, symm_strided_batched_bad_arg]
  - &hemm [hemm, hemm_batched, hemm_strided_batched]
  - &hemm_bad_arg [hemm_bad_arg, hemm_batched_bad_arg, hemm_strided_batched_bad_arg]
  - &routines
    - {function: *symm, precision: *floats}
    - {function: *hemm, precision: *complexes}
  - &bad_arguments
    - {function: *symm_bad_arg, precision: *floats}
    - {function: *hemm_bad_arg, precision: *complexes}
  - &variants
    - {side: L, uplo: L}
    - {side: L, uplo: U}
    - {side: R, uplo: L}
    - {side: R, uplo: U, api: C_64}
  - &plain {side: L, uplo: U}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  shape:
    - {M: 1, N: 1, lda: 1, ldb: 1, ldc: 1}
    - {M: 33, N: 31, lda: 35, ldb: 34, ldc: 36}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *routines
  shape: {M: 33, N: 31, lda: 35, ldb: 34, ldc: 36}
  options: *plain
  scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: [0, 1, 2]}]
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  shape:
    - {M: [0, -1], N: 3, lda: 4, ldb: 4, ldc: 4}
    - {M: 4, N: 3, lda: 3, ldb: 4, ldc: 4}
    - {M: 4, N: 3, lda: 4, ldb: 4, ldc: 3}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: {M: 257, N: 129, lda: 260, ldb: 257, ldc: 258}
  options: {side: [L, R], uplo: [L, U]}
  scalars: *scalars
  arguments: *batch
- name: modes
  category: quick
  form: *routines
  shape: {M: 33, N: 31, lda: 35, ldb: 34, ldc: 36}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {M: 769, N: 767, lda: 770, ldb: 770, ldc: 770}
  options: *variants
  scalars: *scalars
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {M: 2, N: 2, lda: 2, ldb: 2, ldc: 2}, options: *plain,
   arguments: *many}
