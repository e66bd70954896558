# Updates of one triangle by a product of matrices.
---
include: blas_common.yaml

Definitions:
  - &symmetric [
      syrk, syrk_batched, syrk_strided_batched,
      syr2k, syr2k_batched, syr2k_strided_batched,
      syrkx, syrkx_batched, syrkx_strided_batched]
  - &symmetric_bad_arg [
      syrk_bad_arg, syrk_batched_bad_arg, syrk_strided_batched_bad_arg,
      syr2k_bad_arg, syr2k_batched_bad_arg, syr2k_strided_batched_bad_arg,
      syrkx_bad_arg, syrkx_batched_bad_arg, syrkx_strided_batched_bad_arg]
  - &hermitian [
      herk, herk_batched, herk_strided_batched,
      her2k, her2k_batched, her2k_strided_batched,
      herkx, herkx_batched, herkx_strided_batched]
  - &hermitian_bad_arg [
      herk_bad_arg, herk_batched_bad_arg, herk_strided_batched_bad_arg,
      her2k_bad_arg, her2k_batched_bad_arg, her2k_strided_batched_bad_arg,
      herkx_bad_arg, herkx_batched_bad_arg, herkx_strided_batched_bad_arg]
  - &gemmt [gemmt, gemmt_batched, gemmt_strided_batched]
  - &gemmt_bad_arg [gemmt_bad_arg, gemmt_batched_bad_arg, gemmt_strided_batched_bad_arg]
  # Each routine is listed with the transpose operations that it accepts.
  - &routines
    - &symmetric_forms {function: *symmetric, precision: *floats, transA: [N, T]}
    - &hermitian_forms {function: *hermitian, precision: *complexes, transA: [N, C]}
    - {function: *gemmt, precision: *floats, transA: [N, C], transB: [N, T]}
  - &quick_routines
    - *symmetric_forms
    - *hermitian_forms
    - {function: *gemmt, precision: *floats, transA: N, transB: T}
    - {function: *gemmt, precision: *floats, transA: C, transB: N}
  - &bad_arguments
    - {function: *symmetric_bad_arg, precision: *floats}
    - {function: *hermitian_bad_arg, precision: *complexes}
    - {function: *gemmt_bad_arg, precision: *floats}
  - &variants
    - {uplo: L}
    - {uplo: U, api: C_64}
  - &plain {uplo: U}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *quick_routines
  shape:
    - {N: 1, K: 1, lda: 1, ldb: 1, ldc: 1}
    - {N: 33, K: 7, lda: 35, ldb: 34, ldc: 36}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *quick_routines
  shape: {N: 33, K: 7, lda: 35, ldb: 34, ldc: 36}
  options: *plain
  scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: [0, 1, 2]}, {K: 0, beta: 2}]
  arguments: *batch
- name: edges
  category: quick
  form: *quick_routines
  shape:
    - {N: [0, -1], K: 3, lda: 4, ldb: 4, ldc: 4}
    - {N: 4, K: 4, lda: 3, ldb: 4, ldc: 4}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: [{N: 129, K: 257, lda: 260, ldb: 260, ldc: 260}, {N: 256, K: 64, lda: 256, ldb: 256, ldc: 256}]
  options: {uplo: [L, U]}
  scalars: *scalars
  arguments: *batch
- name: modes
  category: pre_checkin
  form: *routines
  shape: {N: 33, K: 7, lda: 35, ldb: 34, ldc: 36}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {N: 769, K: 513, lda: 770, ldb: 770, ldc: 770}
  options: *variants
  scalars: *scalars
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {N: 2, K: 2, lda: 2, ldb: 2, ldc: 2}, options: *plain,
   arguments: *many}
- name: wrong_transpose
  category: quick
  form: [{function: *symmetric, transA: C}, {function: *hermitian, transA: T}]
  precision: *c32
  shape: {N: 4, K: 4, lda: 4, ldb: 4, ldc: 4, uplo: L}
- name: transposes
  category: quick
  function: *gemmt
  precision: *floats
  form: [{transA: N, transB: N}, {transA: C, transB: T}]
  shape:
    - {N: 1, K: 1, lda: 1, ldb: 1, ldc: 1}
    - {N: 33, K: 7, lda: 35, ldb: 34, ldc: 36}
  options: *variants
  scalars: *scalars
  data: [{initialization: rand_int}, {initialization: hpl}]
  arguments: *batch
- name: transposed_zeros
  category: quick
  function: *gemmt
  precision: *floats
  form: [{transA: N, transB: N}, {transA: C, transB: T}]
  shape: {N: 33, K: 7, lda: 35, ldb: 34, ldc: 36}
  options: *plain
  scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: [0, 1, 2]}, {K: 0, beta: 2}]
  arguments: *batch
- name: transposed_edges
  category: quick
  function: *gemmt
  precision: *floats
  form: [{transA: N, transB: N}, {transA: C, transB: T}]
  shape:
    - {N: [0, -1], K: 3, lda: 4, ldb: 4, ldc: 4}
    - {N: 4, K: 4, lda: 3, ldb: 4, ldc: 4}
  options: *plain
- name: blocks
  category: quick
  function: *gemmt
  precision: *floats
  shape: {N: 65, K: 33, lda: 66, ldb: 67, ldc: 68, transA: T, transB: C, uplo: [L, U]}
  scalars: *scalars
  arguments: *batch
