# Matrix products in which a minimum replaces the sum or the multiplication.
---
include: blas_common.yaml

Definitions:
  - &routine
    function: geam_ex
    precision: [*f16, *f32, *f64]
    geam_op: [rocblas_geam_ex_operation_min_plus, rocblas_geam_ex_operation_plus_min]
  - &operations {transA: [N, T], transB: [N, T]}
  - &plain {transA: N, transB: N}

Tests:
- {name: arguments, category: quick, form: *routine, arguments: {function: geam_ex_bad_arg}}
- category: quick
  form: *routine
  shape: [{M: 1, N: 1, K: 1}, {M: 33, N: 31, K: 5, lda: 35, ldb: 36, ldc: 37, ldd: 34}]
  options: *operations
  scalars: *scalars
  data: *both_kinds
- {name: zeros, category: quick, form: *routine, shape: {M: 9, N: 7, K: [0, 5]}, options: *plain, alpha: [0, 2],
   beta: [0, 2]}
- {name: edges, category: quick, form: *routine, options: *plain, arguments: [{M: 0}, {M: 4, ldd: 3}, {transA: C}]}
- {name: sizes, category: pre_checkin, form: *routine, shape: {M: 257, N: 129, K: 65}, options: *operations,
   scalars: *scalars}
- {name: large, category: nightly, form: *routine, shape: {M: 1025, N: 513, K: 128}, options: *plain, scalars: *scalars}
