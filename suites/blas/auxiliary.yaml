# Copies between the host and the device, and the getters and setters of a handle's modes.
---
include: blas_common.yaml

Definitions:
  - &vectors [set_get_vector, set_get_vector_async]
  - &matrices [set_get_matrix, set_get_matrix_async]
  - &copies
    - {function: *vectors, incx: [1, 3], incy: [1, 2], ldd: [1, 5]}
    - {function: *matrices, M: 7, lda: [7, 9], ldb: [7, 8], ldd: [7, 12]}

Tests:
- name: arguments
  category: quick
  function: [set_get_vector_bad_arg, set_get_vector_async_bad_arg, set_get_matrix_bad_arg, set_get_matrix_async_bad_arg]
  api: [C, C_64]
- {category: quick, form: *copies, precision: *floats_and_half, N: 33, data: *both_kinds}
- {name: wide, category: quick, form: *copies, N: 33, api: C_64}
- name: own_stream
  category: quick
  function: [set_get_vector_async, set_get_matrix_async]
  shape: {M: 7, N: 33, lda: 8, ldb: 9, ldd: 10}
  own_stream: true
- {name: edges, category: quick, function: *vectors, shape: [{N: 0, ldd: 1}, {N: 4, ldd: 0}, {N: 4, ldd: 1, incy: 0}]}
- {name: edges, category: quick, function: *matrices, shape: [{M: 0, ldd: 4}, {M: 4, ldd: 3}], lda: 4, ldb: 4}
- {name: sizes, category: pre_checkin, form: *copies, precision: *reals, N: 70001}
- {name: large, category: nightly, form: *copies, precision: *c64, N: 300007}
- {name: modes, category: [quick, pre_checkin, nightly], function: [set_get_pointer_mode, set_get_atomics_mode]}
- function: atomics_mode
  precision: *floats
  shape: [{category: quick, K: 64}, {category: pre_checkin, K: 5000}, {category: nightly, K: 100000}]
  options: {M: 32, N: 16, transA: N, transB: N}
  scalars: *scalars
  data: *both_kinds
