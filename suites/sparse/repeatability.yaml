# The same calls must give the same bits, wherever AMD or NVIDIA promises that. Each library's rules skip the rest.
#
# The values have full significands and the rows are long, so that another order of summation shows.
---
include: sparse_common.yaml

Definitions:
  - &repeated {repeatability_check: true, precision: [*f32, *c64], scalars: *scalars}
  - &with_rows
    - {function: [csrmv, hybmv, bsrmv, bsrxmv, csrmm, bsrmm, gemmi, csrgeam, csrgeam2, spgemm_csr, spmm_bell]}
    - {function: [sddmm_csr, sddmm_csc, sddmm_coo]}
    - {function: spmv_csr, spmv_alg: csr_alg2}
    - {function: spmv_csc, spmv_alg: csr_alg2, transA: T}
    - {function: spmv_coo, spmv_alg: coo_alg2}
    - {function: spmm_csr, spmm_alg: [csr_alg1, csr_alg3]}
    - {function: spmm_coo, spmm_alg: coo_alg2}
  - &with_vectors [axpyi, doti, axpby, rot, spvv]
  - &banded [gtsv2, gtsv2_nopivot, gtsv2_strided_batch, gtsv_interleaved_batch, gpsv_interleaved_batch]

Tests:
- {<<: *repeated, category: quick, arguments: *with_rows, M: 70, N: 66, K: 68, pattern: half_full}
- {<<: *repeated, category: quick, function: *with_vectors, N: 3001, nnz: 1500}
- {<<: *repeated, category: quick, function: roti, precision: *f32, N: 3001, nnz: 1500}
- {<<: *repeated, category: quick, function: gemvi, M: 70, N: 301, nnz: 150}
- {<<: *repeated, category: quick, function: *banded, M: 70, N: 3, batch_count: 3}
- {<<: *repeated, category: pre_checkin, function: spmv_csr, spmv_alg: csr_alg2, M: 3001, N: 20011, pattern: long_row}
- {<<: *repeated, category: pre_checkin, function: spmv_coo, spmv_alg: coo_alg2, M: 3001, N: 20011, pattern: long_row}
- {<<: *repeated, category: pre_checkin, function: [csrmv, hybmv, bsrmv], M: 1001, N: 5003, pattern: long_row}
- {<<: *repeated, category: pre_checkin, function: spmm_csr, spmm_alg: [csr_alg1, csr_alg3], M: 301, N: 5, K: 20011,
   pattern: long_row}
- {<<: *repeated, category: pre_checkin, function: spmm_coo, spmm_alg: coo_alg2, M: 301, N: 5, K: 20011,
   pattern: long_row}
- {<<: *repeated, category: pre_checkin, function: [doti, spvv], N: 300007, nnz: 100003}
