---
include: blas_common.yaml

Definitions:
  - &forms [{function: trsv}, {function: [trsv_batched, trsv_strided_batched], batch_count: 2, stride_scale: 1.5}]
  # The size is N. M repeats it, because the case name shows M.
  - &shapes [{M: 1, N: 1, lda: 1}, {M: 33, N: 33, lda: 35}, {M: 129, N: 129, lda: 129}]
  - &variants
    - {uplo: L, transA: N, diag: N, incx: 1}
    - {uplo: U, transA: N, diag: U, incx: -2}
    - {uplo: L, transA: T, diag: U, incx: 3}
    - {uplo: U, transA: C, diag: N, incx: 1, api: C_64}
  - &lower {uplo: L, transA: N, diag: N}

Tests:
- name: bad_arg
  category: quick
  function: [trsv_bad_arg, trsv_batched_bad_arg, trsv_strided_batched_bad_arg]
  precision: *floats
  options: *lower
  api: [C, C_64]
- {category: quick, form: *forms, precision: *floats, shape: *shapes, options: *variants, data: *both_kinds}
- name: edges
  category: quick
  form: *forms
  shape: [{M: 0, N: 0, lda: 1}, {M: -1, N: -1, lda: 1}, {M: 4, N: 4, lda: 3}, {M: 4, N: 4, lda: 4, incx: 0}]
  options: *lower
- category: pre_checkin
  form: *forms
  precision: *floats
  shape: [{M: 64, N: 64, lda: 64}, {M: 257, N: 257, lda: 260}]
  data: *both_kinds
  uplo: [L, U]
  transA: [N, T, C]
  diag: [N, U]
- {category: nightly, form: *forms, precision: *floats, shape: {M: 2049, N: 2049, lda: 2050}, options: *variants,
   data: *both_kinds}
