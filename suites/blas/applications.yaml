# Calls made the way applications make them.
---
include: blas_common.yaml

Definitions:
  - &square {M: 32, N: 32, K: 31, KL: 3, KU: 4, lda: 32, ldb: 32, ldc: 32, ldd: 32}
  - &options {transA: N, transB: N, side: L, uplo: L, diag: N}
  - &products [gemv, gbmv, symv, gemm, gemm_ex, gemmt, symm, syrk, syr2k, syrkx, geam]
  - &extreme_shapes [{M: 600000, N: 4, K: 4}, {M: 4, N: [65536, 600000], K: 4}]

Tests:
- category: quick
  precision: [*f32, *c64]
  shape: *square
  options: *options
  function: [
    axpy, copy, swap, scal, dot, nrm2, asum, iamax, rot, gemv, symv, syr, syr2, spr, trmv, tpmv, trsv, tpsv,
    gemm, gemm_ex, symm, syrk, syr2k, trmm, trsm, trtri, geam, dgmm]
  arguments:
    - {name: own_stream, own_stream: true}
    - {name: offset_output, placement: offset}
    - {name: page_end, placement: page_end}
  scalars: *scalars
- name: nan_output
  category: quick
  precision: *floats
  shape: *square
  options: *options
  function: *products
  beta: 0
  arguments: {transA: [N, T]}
- {name: nan_output_long_row, category: quick, function: gemv, precision: *floats, M: 3, N: 5000, lda: 3, transA: N,
   beta: 0}
# With K = 0 the product has no terms, so C becomes beta * C.
- name: empty_sum
  category: quick
  precision: *floats
  shape: *square
  options: *options
  function: [gemm, gemm_ex, syrk, syr2k]
  arguments: {K: 0}
  scalars: *scalars
- name: one_term
  category: quick
  function: [gemm_ex, gemm_strided_batched_ex]
  precision: *i8_to_i32
  shape: [{M: 32, N: 32, K: 1}, {M: 32, N: 32, K: 1, lda: 32, ldb: 32}]
  options: {transA: [N, T], transB: [N, T]}
  scalars: *scalars
- name: extreme_shape
  category: nightly
  form:
    - {function: gemm, precision: *floats_and_half}
    - {function: gemm_ex, precision: [*bf16_in_f32, *i8_to_i32]}
  shape: *extreme_shapes
  options: [{transA: N, transB: N}, {transA: T, transB: N}, {transA: T, transB: T}]
  scalars: *scalars
- name: extreme_shape
  category: nightly
  function: gemm_ex
  precision: *i8_to_i32
  shape: [{M: 600000, N: 4, K: 1}, {M: 4, N: 65536, K: 1}]
  options: [{transA: N, transB: T}, {transA: T, transB: N, lda: 4, ldb: 4}]
  scalars: *scalars
- name: extreme_shape
  category: nightly
  function: [gemv, geam, dgmm]
  precision: [*f32, *c64]
  shape: [{M: 600000, N: 3, ldb: 600000}, {M: 3, N: [65536, 600000], ldb: 3}]
  options: {transA: N, transB: N, side: R}
  scalars: *scalars
