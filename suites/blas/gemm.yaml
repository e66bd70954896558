---
include: blas_common.yaml

Definitions:
  - &forms [{function: gemm}, {function: [gemm_batched, gemm_strided_batched], batch_count: 3}]
  - &operations [{transA: N, transB: N}, {transA: T, transB: N}, {transA: N, transB: C}, {transA: C, transB: T,
     api: C_64}]
  - &plain {transA: N, transB: N}

Tests:
- name: arguments
  category: quick
  function: [gemm_bad_arg, gemm_batched_bad_arg, gemm_strided_batched_bad_arg]
  precision: *floats_and_half
  api: [C, C_64]
- category: quick
  form: *forms
  precision: *floats_and_half
  shape: [{M: 1, N: 1, K: 1}, {M: 33, N: 31, K: 5, lda: 35, ldb: 36, ldc: 37}, {M: 64, N: 65, K: 32}]
  options: *operations
  scalars: *scalars
  data: *both_kinds
- name: zeros
  category: quick
  form: *forms
  precision: *floats_and_half
  shape: {M: 17, N: 9, K: 33, ldc: 18}
  options: *plain
  scalars: [{alpha: 2, beta: 0}, {alpha: 0, beta: [0, 1, 2]}, {K: 0, beta: [0, 2]}]
- name: edges
  category: quick
  form: *forms
  shape: [{M: 0}, {N: 0}, {M: -1, lda: 1, ldc: 1}, {K: -1, ldb: 1}, {M: 4, lda: 3}, {M: 4, ldc: 3}]
  options: *plain
- name: shared_input
  category: quick
  function: gemm_strided_batched
  precision: *floats
  shape: {M: 8, N: 8, K: 8, batch_count: 4, stride_a: 0}
  options: *plain
# These sizes are large enough for Freivalds's check, which takes quadratic time.
- {name: square, category: quick, form: *forms, precision: [*f32, *c32], shape: {M: 192, N: 193, K: 194, ldc: 195},
   options: {transA: N, transB: C}, scalars: *scalars}
- name: sizes
  category: pre_checkin
  form: *forms
  precision: *floats
  shape: [{M: 127, N: 129, K: 128}, {M: 256, N: 255, K: 257}, {M: 3, N: 2, K: 20000}]
  options: *operations
  scalars: *scalars
- name: modes
  category: pre_checkin
  form: *forms
  precision: *floats
  shape: {M: 65, N: 63, K: 64}
  options: *plain
  arguments: [{graph_test: true}, {repeatability_check: true, initialization: hpl}, {threads: 2, streams: 2}]
- {name: large, category: nightly, form: *forms, precision: *floats, shape: {M: 1025, N: 1023, K: 1024},
   options: *operations, scalars: *scalars}
