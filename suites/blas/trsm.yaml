# Triangular solves with many right-hand sides, and the inverse of a triangular matrix.
---
include: blas_common.yaml

Definitions:
  - &solves [
      trsm, trsm_batched, trsm_strided_batched,
      trsm_ex, trsm_batched_ex, trsm_strided_batched_ex,
      trtri, trtri_batched, trtri_strided_batched]
  - &solves_bad_arg [
      trsm_bad_arg, trsm_batched_bad_arg, trsm_strided_batched_bad_arg,
      trsm_ex_bad_arg, trsm_batched_ex_bad_arg, trsm_strided_batched_ex_bad_arg,
      trtri_bad_arg, trtri_batched_bad_arg, trtri_strided_batched_bad_arg]
  - &routines
    - {function: *solves, precision: *floats}
  - &bad_arguments
    - {function: *solves_bad_arg, precision: *floats}
  - &variants
    - {side: L, uplo: L, transA: N, diag: N}
    - {side: L, uplo: U, transA: T, diag: U}
    - {side: R, uplo: L, transA: C, diag: U}
    - {side: R, uplo: U, transA: N, diag: N, api: C_64}
  # Results on integer data stay exact only if alpha is a power of two.
  - &alphas [*scalars, {alpha: -2}]
  - &plain {side: L, uplo: L, transA: N, diag: N}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  shape: {M: 33, N: 31, lda: 35, ldb: 34}
  options: *variants
  alpha: -2
  data: *both_kinds
  arguments: *batch
- form:
    - {category: quick, function: [trsm, trsm_batched, trsm_strided_batched]}
    - {category: pre_checkin, function: [trsm_ex, trsm_batched_ex, trsm_strided_batched_ex]}
    - {category: pre_checkin, function: [trtri, trtri_batched, trtri_strided_batched]}
  precision: *floats
  shape:
    - {M: 1, N: 1, lda: 1, ldb: 1}
    - {M: 33, N: 31, lda: 35, ldb: 34}
  options: *variants
  scalars: *alphas
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *routines
  shape: {M: 33, N: 31, lda: 35, ldb: 34}
  options: *plain
  scalars: {alpha: 0}
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  shape:
    - {M: 3, N: [0, -1], lda: 4, ldb: 4}
    - {M: 4, N: 4, lda: 3, ldb: 4}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: {M: 130, N: 129, lda: 131, ldb: 132}
  options: {side: [L, R], uplo: [L, U], transA: [N, C], diag: [N, U]}
  alpha: -2
  arguments: *batch
- name: modes
  category: pre_checkin
  form: *routines
  shape: {M: 33, N: 31, lda: 35, ldb: 34}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {M: 513, N: 511, lda: 520, ldb: 513}
  options: *variants
  alpha: -2
  arguments: *batch
# trsm_ex is left out, because its block inverses would take 128 rows for each matrix of the batch.
- {name: many, category: nightly, function: [trsm_batched, trsm_strided_batched, trtri_batched, trtri_strided_batched],
   precision: *floats, shape: {M: 2, N: 2, lda: 2, ldb: 2}, options: *plain, arguments: *many}
- name: two_blocks
  category: quick
  function: trsm_ex
  precision: *floats
  shape: [{side: L, M: 130, N: 2}, {side: R, M: 2, N: 130}]
  options: {lda: 130, ldb: 130, uplo: [L, U], transA: [N, C], diag: N}
  initialization: hpl
- name: scalars
  category: quick
  function: [trsm_ex, trsm_batched_ex, trsm_strided_batched_ex]
  precision: *floats
  shape:
    - {M: 1, N: 1, lda: 1, ldb: 1}
    - {M: 33, N: 31, lda: 35, ldb: 34}
  options: *variants
  scalars: *scalars
  initialization: [rand_int, hpl]
  arguments: *batch
# Above order 32, rocBLAS builds the inverse from the inverses of blocks.
- name: orders
  category: quick
  function: [trtri, trtri_batched, trtri_strided_batched]
  precision: *floats
  shape: [{N: 1, lda: 1}, {N: 33, lda: 35}, {N: 65, lda: 65}]
  options: {uplo: [L, U], diag: [N, U]}
  arguments: *batch
- {name: own_layout, category: quick, function: [trtri, trtri_batched, trtri_strided_batched], precision: [*f32, *c64],
   N: [7, 32], lda: 33, ldinvA: 40, stride_invA: 1300, uplo: [L, U], diag: N, arguments: *batch}
- name: workspace
  function: [trsm, trsm_batched, trsm_strided_batched, trsm_ex, trsm_batched_ex, trsm_strided_batched_ex]
  form: [{category: quick, precision: [*f32, *c64], N: 3}, {category: pre_checkin, precision: *floats, N: 129}]
  shape: {M: 130, lda: 131, ldb: 132}
  options: *plain
  alpha: -2
  arguments: *batch
  user_allocated_workspace: 4000000
