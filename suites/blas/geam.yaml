# geam, which adds two matrices, and dgmm, which multiplies by a diagonal matrix.
---
include: blas_common.yaml

Definitions:
  - &elementwise [geam, geam_batched, geam_strided_batched, dgmm, dgmm_batched, dgmm_strided_batched]
  - &elementwise_bad_arg [
      geam_bad_arg, geam_batched_bad_arg, geam_strided_batched_bad_arg,
      dgmm_bad_arg, dgmm_batched_bad_arg, dgmm_strided_batched_bad_arg]
  - &routines
    - {function: *elementwise, precision: *floats}
  - &bad_arguments
    - {function: *elementwise_bad_arg, precision: *floats}
  - &variants
    - {transA: N, transB: N, side: L, incx: 1}
    - {transA: T, transB: N, side: R, incx: -2}
    - {transA: N, transB: C, side: L, incx: 0}
    - {transA: C, transB: T, side: R, incx: 3, api: C_64}
  - &plain {transA: N, transB: N, side: L}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  shape:
    - {M: 1, N: 1, lda: 1, ldb: 1, ldc: 1}
    - {M: 33, N: 31, lda: 35, ldb: 35, ldc: 35}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *routines
  shape: {M: 33, N: 31, lda: 35, ldb: 35, ldc: 35}
  options: *plain
  scalars: {alpha: [0, 2], beta: [0, 2]}
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  shape:
    - {M: [0, -1], N: 3, lda: 4, ldb: 4, ldc: 4}
    - {M: 4, N: 4, lda: 3, ldb: 4, ldc: 4}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: {M: 257, N: 129, lda: 260, ldb: 258, ldc: 260}
  options: {transA: [N, T, C], transB: [N, T], side: [L, R]}
  scalars: *scalars
  arguments: *batch
- name: modes
  category: quick
  form: *routines
  shape: {M: 33, N: 31, lda: 35, ldb: 35, ldc: 35}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {M: 1025, N: 1023, lda: 1030, ldb: 1030, ldc: 1030}
  options: *variants
  scalars: *scalars
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {M: 2, N: 2, lda: 2, ldb: 2, ldc: 2}, options: *plain,
   arguments: *many}
