# Single large cases, each with a smaller one to set it against.
---
include: sparse_common.yaml

Tests:
- {category: pre_checkin, function: spmv_csr, M: 50, N: 84, alpha: 2, beta: 1}
- {category: quick, function: spmv_csr, M: 200000, N: 200000}
- {category: nightly, function: spmv_csr, M: 2000000, N: 2000000}
- {category: quick, function: [csrilu02, csr2csc], M: 200000, N: 200000}
- {category: nightly, function: [csrilu02, csr2csc], M: 2000000, N: 2000000}
- {category: nightly, function: gebsr2csr, M: 343248, N: 1874240, row_block_dimA: 4, col_block_dimA: 8}
---
include: blas_common.yaml

Tests:
- {category: quick, function: gemm, transA: N, transB: N, M: 8, N: 8, K: 8}
- {category: nightly, function: gemm, transA: N, transB: N, M: 8192, N: 8192, K: 8192}
