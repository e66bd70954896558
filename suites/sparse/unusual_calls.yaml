# Kinds of call that have exposed bugs in released libraries, applied to every routine that allows them.
---
include: sparse_common.yaml

Definitions:
  - &vector_products [spmv_csr, spmv_csc, spmv_coo]
  - &matrix_products [spmm_csr, spmm_csc, spmm_coo]
  - &solves [spsv_csr, spsv_coo, spsm_csr, spsm_coo]
  - &to_dense [sparse_to_dense_csr, sparse_to_dense_csc, sparse_to_dense_coo]
  - &generic [
      *vector_products, *matrix_products, *solves, *to_dense, spmv_coo_aos, spmv_bsr, spmv_sell, spmm_bsr, spmm_bell,
      spmm_batched_csr, spmm_batched_csc, spmm_batched_coo, sddmm_csr, sddmm_csc, sddmm_coo, sddmm_coo_aos, spgemm_csr,
      spgemmreuse_csr, spgeam_csr, dense_to_sparse_csr, dense_to_sparse_csc, dense_to_sparse_coo]
  - &typed [
      csrmv, bsrmv, bsrxmv, hybmv, csrmm, bsrmm, gemmi, csrsv2, bsrsv2, csrsm2, bsrsm2, csrgeam, csrgeam2, csrgemm,
      csrgemm2_a, csrgemm2_b, csric02, bsric02, csrilu02, bsrilu02, csrcolor, coo2csr, csr2coo, csrsort, cscsort, coosort,
      csr2csc, csr2csc_ex2, csru2csr, csr2hyb, hyb2csr, csr2bsr, bsr2csr, csr2gebsr, gebsr2csr, gebsr2gebsr, gebsr2gebsc,
      nnz, dense2csr, dense2csc, csr2dense, csc2dense, prune_csr2csr, prune_csr2csr_by_percentage, prune_dense2csr,
      prune_dense2csr_by_percentage, csrilusv]
  - &of_vectors [axpyi, doti, gthr, gthrz, roti, sctr, gemvi, axpby, gather, scatter, rot, spvv]
  - &banded [gtsv2, gtsv2_nopivot, gtsv2_strided_batch, gtsv_interleaved_batch, gpsv_interleaved_batch]
  - &limits {threshold: 0.4, percentage: 50}

Tests:
- name: sides of 1 to 3
  category: quick
  function: [*generic, *typed]
  precision: *f64
  shape: [{M: 2, N: 3, K: 1}, {M: 3, N: 1, K: 2}, {M: 2, N: 2, K: 3, lda: 4, ldb: 4, ldc: 4}]
  options: {<<: *limits, pattern: half_full}
  scalars: *scalars
- name: one padded column
  category: quick
  function: [*matrix_products, spmm_bsr]
  precision: *floats
  shape: {M: 20, K: 10, N: 1, ldb: 2, ldc: 3, orderB: row, orderC: row, pattern: half_full}
  scalars: *scalars

# The 64 offsets of 63 rows and the 1,512 entries each fill a multiple of 16 bytes, so the next element is off the page.
- name: arrays with nothing after them
  category: quick
  function: [*generic, *typed, *of_vectors, *banded]
  precision: *f64
  shape: {M: 63, N: 48, K: 48, nnz: 20, batch_count: 4, block_dim: 9, pattern: half_full, placement: page_end}
  options: *limits
  scalars: *scalars
- name: offsets of blocks with nothing after them
  category: quick
  function: [bsrmv, bsrxmv, bsrmm, bsrsv2]
  shape: [{block_dim: 2, M: 14}, {block_dim: 3, M: 21}, {block_dim: 4, M: 28}, {block_dim: 5, M: [30, 35]},
     {block_dim: 8, M: [48, 56]}, {block_dim: 16, M: 48}]
  options: {N: 40, K: 40, pattern: half_full, placement: page_end}
  scalars: *scalars

- name: no array is aligned; or the runtime still remembers an error that the caller dealt with
  category: quick
  function: [*generic, *typed, *of_vectors, *banded]
  shape: {M: 36, N: 34, K: 32, nnz: 20, batch_count: 2, pattern: half_full}
  options: *limits
  arguments: [{placement: offset_all}, {after_refusal: true}]
  scalars: *scalars
- name: the same for the routine whose alpha is a tolerance
  category: quick
  function: csr2csr_compress
  shape: [{M: 2, N: 3}, {M: 63, N: 48, placement: [page_end, offset_all]}, {M: 36, N: 34, after_refusal: true}]
  options: {pattern: half_full, alpha: 0.4}
- name: a buffer where none was asked for
  category: quick
  function: [*generic, spvv]
  shape: {M: 36, N: 34, K: 32, nnz: 20, pattern: half_full}
  spare_buffer: true
  scalars: *scalars
- {name: one square descriptor plain and then transposed, category: quick, function: spmv_csr_both_ways, M: 36, N: 36,
   pattern: half_full, transA: T, spmv_alg: csr_alg2}
- name: columns out of order
  category: quick
  function: [*vector_products, *matrix_products, *solves, *to_dense]
  precision: [*f32, *c64]
  shape: {M: 36, N: 34, K: 32, pattern: [half_full, long_row]}
  unsorted: true
  scalars: *scalars
- name: a product that has no offsets until its size is known
  category: quick
  function: [spgemm_csr, spgemmreuse_csr]
  precision: [*f32, *c64]
  shape: {M: 36, N: 34, K: 32, pattern: half_full}
  null_offsets: true
  scalars: *scalars

- name: more members than a grid has in y or z
  category: nightly
  shape:
    - {function: [spmm_batched_csr, spmm_batched_csc, spmm_batched_coo], M: 2, N: 2, K: 2, pattern: half_full}
    - {function: [gtsv2_strided_batch, gtsv_interleaved_batch, gpsv_interleaved_batch], M: 4}
  batch_count: 65540
- name: more tiles of columns than a grid has in y or z
  category: nightly
  shape:
    - {function: [csrmm, bsrmm, *matrix_products], M: 2, K: 2, N: 1048600}
    - {function: spmm_csr, M: 2, K: 2, N: 1048600, spmm_alg: csr_alg1}
  pattern: half_full

- name: from a graph that is launched again with new values
  category: quick
  function: [*generic, *typed, *of_vectors, *banded]
  shape: {M: 12, N: 10, K: 8, nnz: 5, batch_count: 2, pattern: half_full}
  options: *limits
  scalars: *scalars
  graph_test: true

- name: objects that are created, used and destroyed again and again
  category: quick
  function: [*generic, *typed, *of_vectors, *banded, spmat_descr, spvec_descr, dnmat_descr, dnvec_descr]
  shape: {M: 12, N: 10, K: 8, nnz: 5, batch_count: 2, pattern: half_full}
  options: *limits
  scalars: *scalars
  leak_check: true
- name: the same with the analyses of transposed matrices, and of other algorithms
  category: pre_checkin
  arguments:
    - {function: [csrsv2, bsrsv2, csrsm2, bsrsm2, *solves, *vector_products, *matrix_products], transA: T}
    - {function: [csrsv2, bsrsv2, csrilu02, csric02], pivot: [structural_zero, numerical_zero]}
    - {function: spmv_csr, spmv_alg: [csr_alg1, csr_alg2], call_preprocess: [true, false]}
    - {function: spmv_coo, spmv_alg: [coo_alg1, coo_alg2]}
    - {function: spmm_csr, spmm_alg: [csr_alg1, csr_alg2, csr_alg3]}
    - {function: [spmv_csr_reuse_descr, spmm_csr_reuse_descr, spsv_csr_reuse_descr, spsm_csr_reuse_descr]}
  shape: {M: 12, N: 10, K: 8, pattern: half_full}
  scalars: *scalars
  leak_check: true

- name: the same calls again with new arrays, but with the info objects of the first time
  category: quick
  function: &with_info [*solves, hybmv, csr2hyb, hyb2csr, csrsv2, bsrsv2, csrsm2, bsrsm2, csric02, bsric02, csrilu02, bsrilu02,
    csrgemm2_a, csrgemm2_b, spgemm_csr, spgemmreuse_csr, spgeam_csr, csrcolor, csru2csr, prune_csr2csr_by_percentage,
    prune_dense2csr_by_percentage]
  shape: {M: 12, N: 10, K: 8, pattern: half_full}
  options: *limits
  scalars: *scalars
  reuse_objects: true
- name: the second use must free what the first has left in them
  category: pre_checkin
  function: *with_info
  shape: {M: 12, N: 10, K: 8, pattern: half_full}
  options: *limits
  scalars: *scalars
  reuse_objects: true
  leak_check: true
