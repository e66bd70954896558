---
include: blas_common.yaml

Definitions:
  - &forms [{function: trmm}, {function: [trmm_batched, trmm_strided_batched], batch_count: 2, stride_scale: 1.25}]
  - &variants
    - {side: L, uplo: L, transA: N, diag: N, outofplace: false}
    - {side: L, uplo: U, transA: T, diag: U, outofplace: true}
    - {side: R, uplo: L, transA: C, diag: U, outofplace: false}
    - {side: R, uplo: U, transA: N, diag: N, outofplace: true, api: C_64}
  - &left {side: L, uplo: L, transA: N, diag: N}

Tests:
- name: arguments
  category: quick
  function: [trmm_bad_arg, trmm_batched_bad_arg, trmm_strided_batched_bad_arg]
  precision: *floats
  outofplace: [false, true]
- category: quick
  form: *forms
  precision: *floats
  shape: [{M: 1, N: 1, lda: 1, ldb: 1, ldc: 1}, {M: 33, N: 31, lda: 35, ldb: 34, ldc: 36}]
  options: *variants
  scalars: *scalars
  data: *both_kinds
- name: edges
  category: quick
  form: *forms
  shape:
    - {M: [0, -1], N: 3, lda: 4, ldb: 4, ldc: 4}
    - {M: 4, N: 3, lda: 3, ldb: 4, ldc: 4}
    - {M: 4, N: 3, lda: 4, ldb: 5, ldc: 5, alpha: 0, outofplace: [false, true]}
  options: *left
- name: sizes
  category: pre_checkin
  form: *forms
  precision: *floats
  shape: {M: 129, N: 65, lda: 130, ldb: 131, ldc: 132}
  scalars: *scalars
  side: [L, R]
  uplo: [L, U]
  transA: [N, T, C]
  diag: [N, U]
  outofplace: [false, true]
- {name: large, category: nightly, form: *forms, precision: *floats, shape: {M: 1025, N: 1023, lda: 1030, ldb: 1025,
   ldc: 1026}, options: *variants, scalars: *scalars}
