# Matrix-vector products with a general matrix, in full or band storage.
---
include: blas_common.yaml

Definitions:
  - &general [gemv, gemv_batched, gemv_strided_batched, gbmv, gbmv_batched, gbmv_strided_batched]
  - &general_bad_arg [
      gemv_bad_arg, gemv_batched_bad_arg, gemv_strided_batched_bad_arg,
      gbmv_bad_arg, gbmv_batched_bad_arg, gbmv_strided_batched_bad_arg]
  - &routines
    - {function: *general, precision: *floats}
  - &bad_arguments
    - {function: *general_bad_arg, precision: *floats}
  - &variants
    - {transA: N, incx: 1, incy: 1}
    - {transA: T, incx: -2, incy: 3}
    - {transA: C, incx: 2, incy: -1, api: C_64}
  - &plain {transA: N}

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  shape:
    - {M: 1, N: 1, lda: 1}
    - {M: 5, N: 70, KL: 0, KU: 3, lda: 5}
    - {M: 33, N: 31, KL: 7, KU: 2, lda: 35}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: zeros
  category: quick
  form: *routines
  shape: {M: 33, N: 31, KL: 7, KU: 2, lda: 35}
  options: *plain
  scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: [0, 1, 2]}]
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  shape:
    - {M: [0, -1], N: 3, lda: 4}
    - {M: 3, N: 0, lda: 4}
    - {M: 4, N: 4, KL: 2, KU: 1, lda: 3}
    - {M: 4, N: 4, lda: 4, incy: 0}
  options: *plain
- name: sizes
  category: pre_checkin
  form: *routines
  shape: [{M: 257, N: 129, KL: 64, KU: 100, lda: 260}, {M: 3, N: 5000, KL: 1, KU: 1, lda: 3}]
  options: {transA: [N, T, C], incx: [1, -2], incy: [1, 3]}
  scalars: *scalars
  arguments: *batch
- name: modes
  category: quick
  form: *routines
  shape: {M: 33, N: 31, KL: 7, KU: 2, lda: 35}
  options: *plain
  arguments: *modes
- name: large
  category: nightly
  form: *routines
  shape: {M: 2049, N: 2047, KL: 1000, KU: 300, lda: 2050}
  options: *variants
  scalars: *scalars
  arguments: *batch
- {name: many, category: nightly, form: *routines, shape: {M: 2, N: 2, lda: 2}, options: *plain, arguments: *many}
- name: arguments
  category: quick
  function: [gemv_batched_bad_arg, gemv_strided_batched_bad_arg]
  precision: &narrow [*f16_in_f32, *bf16_in_f32, *f16_to_f32, *bf16_to_f32]
- function: [gemv_batched, gemv_strided_batched]
  precision: *narrow
  shape:
    - {category: quick, M: 33, N: 31, lda: 35}
    - {category: pre_checkin, M: 256, N: 257, lda: 256}
    - {category: nightly, M: 2049, N: 2047, lda: 2056}
  options: *variants
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
