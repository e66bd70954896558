# Leading dimensions and batch strides whose offsets do not fit 32 bits. Each dense operand is far in turn.
#
# Only the touched elements are stored, so these cases cost little on the host. A device must hold the whole span.
---
include: sparse_common.yaml

Definitions:
  - &conversions [nnz, dense2csr, dense2csc, csr2dense, csc2dense, prune_dense2csr, prune_dense2csr_by_percentage]
  - &generic_conversions [
      sparse_to_dense_csr, sparse_to_dense_csc, sparse_to_dense_coo, dense_to_sparse_csr, dense_to_sparse_csc,
      dense_to_sparse_coo]
  - &sampled [sddmm_csr, sddmm_csc, sddmm_coo, sddmm_coo_aos]
  - &products [spmm_csr, spmm_csc, spmm_coo, spmm_bsr, spmm_bell, spsm_csr, spsm_coo]
  - &batches [spmm_batched_csr, spmm_batched_csc, spmm_batched_coo]
  - &with_a
    - {function: [*conversions, gemvi, gemmi]}
    - {function: [*generic_conversions, *sampled], orderA: [col, row], indextype: *both_widths}
  - &with_b
    - {function: [csrmm, bsrmm, csrsm2, bsrsm2], transB: [NT, T]}
    - {function: [gtsv2, gtsv2_nopivot]}
    - {function: [*products, *sampled], orderB: [col, row], indextype: *both_widths}
  - &with_c
    - {function: [csrmm, bsrmm, bsrsm2, gemmi]}
    - {function: *products, orderC: [col, row], indextype: *both_widths}
  # Each matrix has 18 lines in either order, so the last two lie beyond 16 steps.
  - &shape {M: 18, N: 18, K: 18, nnz: 18, pattern: half_full, threshold: 0.4, percentage: 50}

Tests:
# These take 4.3 GiB, and pass 2^32 bytes.
- {name: past 4 GiB, category: quick, function: [csrmm, spmm_csr], shape: *shape, scalars: *scalars,
   arguments: [{ldb: 67108872}, {ldc: 67108872}]}
- name: past 4 GiB
  category: pre_checkin
  shape: *shape
  scalars: *scalars
  arguments:
    - {options: *with_a, lda: 67108880}
    - {options: *with_b, ldb: 67108880}
    - {options: *with_c, ldc: 67108880}
# These take 8.5 GiB, and pass 2^31 elements.
- name: past 31 bits
  category: pre_checkin
  shape: *shape
  scalars: *scalars
  arguments:
    - {options: *with_a, lda: 134217736}
    - {options: *with_b, ldb: 134217736}
    - {options: *with_c, ldc: 134217736}
# These take 17 GiB, and pass 2^32 elements.
- name: past 32 bits
  category: pre_checkin
  shape: *shape
  scalars: *scalars
  arguments:
    - {options: *with_a, lda: 268435464}
    - {options: *with_b, ldb: 268435464}
    - {options: *with_c, ldc: 268435464}

# The stride of a batch passes the same three marks. For these products it is the leading dimension times N.
- name: far batches
  category: pre_checkin
  shape: {M: 5, N: 1, K: 5, batch_count: 3, pattern: half_full}
  scalars: *scalars
  arguments:
    - {function: *batches, indextype: *both_widths, ldb: &strides [536870920, 1073741832, 2147483640]}
    - {function: *batches, indextype: *both_widths, ldc: *strides}
    - {function: gtsv2_strided_batch, ldb: *strides}

- name: a batch count that does not fit 16 bits
  category: pre_checkin
  shape:
    - {function: *batches, M: 1, N: 1, K: 1, pattern: half_full}
    - {function: [gtsv2_strided_batch, gtsv_interleaved_batch, gpsv_interleaved_batch], M: 4}
  batch_count: 65539
