# Calls made the way applications make them.
---
include: blas_common.yaml

Tests:
- category: quick
  precision: [*f32, *c64]
  shape: {M: 32, N: 32, K: 32, lda: 32, ldb: 32, ldc: 32, transA: N, transB: N, side: L, uplo: L, diag: N}
  function: [axpy, trsv, trmm, gemm]
  options:
    - {name: own_stream, own_stream: true}
    - {name: offset_output, placement: offset}
    - {name: page_end, placement: page_end}
  scalars: *scalars
- name: extreme_shape
  category: nightly
  function: gemm
  precision: *floats_and_half
  shape: [{M: 600000, N: 3, K: 4}, {M: 3, N: [65536, 600000], K: 4}]
  options: [{transA: N, transB: N}, {transA: T, transB: T}]
  scalars: *scalars
