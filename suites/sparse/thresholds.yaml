# Sizes and options at which rocSPARSE switches to another kernel. The thresholds come from its source code, for
# wavefronts of 32 and 64 lanes.
---
include: sparse_common.yaml

Definitions:
  # A half-full row has N / 2 entries. The kernel changes at each power of two of that mean, from 4 to 256.
  - &row_lengths {M: 11, N: [6, 12, 24, 48, 96, 192, 384, 600], pattern: half_full}
  # These are for matrix-matrix products, in which the sparse matrix is M by K.
  - &inner_lengths {M: 11, K: [6, 24, 48, 96, 192], N: 3, pattern: half_full}
  - &column_counts {M: 37, K: 35, N: [2, 4, 8, 16, 33, 64, 130, 200, 260], pattern: half_full}
  - &ends [*f32, *c64]
  - &triangles {fill_mode: [L, U], transA: [NT, T], diag_type: [ND, UD]}

Tests:
# Products
- {category: quick, function: [csrmv, spmv_csr], precision: *floats, shape: *row_lengths, transA: [NT, T],
   spmv_alg: csr_alg2, scalars: *scalars}
# If there are few rows, each row gets more lanes than its length needs.
- {category: quick, function: [csrmv, spmv_csr], precision: *floats, M: 520, N: [12, 24, 48], pattern: half_full,
   indextype: *both_widths, spmv_alg: csr_alg2, scalars: *scalars}
- {category: quick, function: csrmv, precision: *floats, M: [4000, 8000, 16000], N: 4, pattern: half_full, scalars: *scalars}
- {category: quick, function: [spmv_coo, spmv_coo_aos], precision: *floats, indextype: *both_widths, M: 70, N: 67,
   pattern: half_full, spmv_alg: [coo_alg1, coo_alg2], scalars: *scalars}
- {category: quick, function: hybmv, precision: *floats, M: 300, N: 310, pattern: [half_full, long_row],
   part: [auto, user, max], transA: [NT, CT], scalars: *scalars}
# The adaptive algorithm has four paths: a workgroup takes many short rows, a few rows, one row, or part of a row.
- name: several workgroups
  category: quick
  function: [spmv_csr, spmv_coo, spmv_coo_aos]
  precision: *floats
  indextype: *both_widths
  shape: [{M: 1500, N: 1500, pattern: band}, {M: 40, N: 500, pattern: half_full}, {M: 3, N: 7000, pattern: long_row}]
  scalars: *scalars
  initialization: rand_int
- name: each size of block that has a kernel
  category: quick
  function: [bsrmv, bsrxmv]
  precision: *floats
  shape: {M: 70, N: 100, pattern: half_full, block_dim: [4, 6, 8, 9, 16, 17, 24, 32, 33]}
  dirA: [row, column]
  scalars: *scalars
- name: each kernel must leave y unread when beta is 0
  category: quick
  function: [bsrmv, bsrxmv]
  precision: *ends
  # With 12 block rows, bsrxmv's mask has 8 entries, which fill whole workgroups.
  shape: [{M: 60, block_dim: 5}, {M: 96, block_dim: [4, 6, 8, 9, 16, 17, 33]}]
  N: 100
  pattern: half_full
  beta: 0
- {category: quick, function: bsrmv, M: 40, N: 100, pattern: half_full, block_dim: 18..31, scalars: *scalars}
- name: blocks in a row
  category: quick
  function: [bsrmv, bsrxmv]
  precision: *ends
  shape:
    - {block_dim: 2, M: 10, N: [24, 48, 96, 192, 300]}
    - {block_dim: 3, M: 15, N: [36, 72, 144, 288, 450]}
    - {block_dim: 4, M: 20, N: [48, 96, 192, 384, 600]}
  options: {pattern: half_full, dirA: [row, column]}
  scalars: *scalars
- {category: quick, function: bsrmm, precision: *floats, M: 70, K: 100, N: [5, 40], pattern: half_full,
   block_dim: [1, 4, 7, 16, 17, 33], options: [{dirA: row, transB: NT}, {dirA: column, transB: T}], scalars: *scalars}
- name: columns, and entries in a row
  category: quick
  function: [csrmm, spmm_csr, spmm_csc, spmm_coo]
  precision: *floats
  shape: [*column_counts, *inner_lengths]
  options: {transA: [NT, T], transB: [NT, T]}
  scalars: *scalars
- name: columns, by the other algorithms
  category: quick
  options: [{function: spmm_csr, spmm_alg: [csr_alg2, csr_alg3]}, {function: spmm_coo, spmm_alg: [coo_alg2, coo_alg3]}]
  shape: *column_counts
  transB: [NT, T]
  scalars: *scalars
- {category: quick, function: spmm_coo, precision: *floats, indextype: *both_widths, M: 37, K: 35, N: [1, 5, 9],
   pattern: half_full, spmm_alg: [coo_alg2, coo_alg3], transB: [NT, T], orderC: [col, row], scalars: *scalars}
- name: each order and index width, in each type
  category: quick
  function: [spmm_csr, spmm_csc, spmm_coo]
  precision: *floats
  indextype: [*wide, *wide_offsets]
  shape: [{M: 37, K: 35, N: 5, orderC: row}, {M: 37, K: 35, N: [5, 70]}]
  options: {transA: [NT, T], orderB: [col, row], pattern: half_full}
  scalars: *scalars
- {category: quick, function: [spmm_csr, spmm_csc, spmm_coo], precision: *complexes, M: 37, K: 35, N: 5,
   pattern: half_full, transA: [NT, CT], transB: [NT, CT], orderB: [col, row], orderC: row, beta: 0}
- {category: quick, function: [spmm_batched_csr, spmm_batched_csc, spmm_batched_coo], precision: *floats,
   indextype: *both_widths, M: 37, K: 35, N: 5, batch_count: 2, pattern: half_full, transA: [NT, T], transB: [NT, T],
   scalars: *scalars}
- {category: quick, function: [sddmm_csr, sddmm_csc, sddmm_coo, sddmm_coo_aos], precision: *floats,
   indextype: *both_widths, M: 37, N: 35, K: [2, 4, 70], pattern: half_full, scalars: *scalars}
- {category: quick, function: gemvi, precision: *floats, M: 70, N: 2500, nnz: [40, 2100], scalars: *scalars}
- {category: quick, function: gemmi, precision: *floats, M: 300, K: 70, N: 9, pattern: half_full,
   scalars: [*scalars, {alpha: 0, beta: [0, 2]}]}

# Products of two sparse matrices. A row's hash table is sized first by its number of terms, and then of entries.
- name: terms in a row
  category: quick
  options:
    - {function: [csrgemm, csrgemm2_a, spgemm_csr, spgemmreuse_csr], precision: *floats}
    - {function: [spgemm_csr, spgemmreuse_csr], precision: *f64, <<: *wide}
  shape: {M: 3, K: 4, N: [12, 30, 100, 250, 500, 1000, 2000, 4000, 12000], pattern: half_full}
  scalars: *scalars
- {category: quick, function: [csrgeam, csrgeam2, csrgemm2_b], precision: *ends, M: 11, N: [100, 600], pattern: half_full,
   scalars: *scalars}

# Solves and factorisations. In a band matrix each row depends on the previous one, across several workgroups.
- name: long chains
  category: quick
  function: [csrsv2, bsrsv2, csrsm2, bsrsm2, spsv_csr, spsv_coo, spsm_csr, spsm_coo]
  precision: *ends
  shape: {M: 300, N: 2, K: 2, block_dim: 3, pattern: band}
  options: *triangles
  initialization: rand_int
- {category: quick, function: [csrsv2, spsv_csr, spsv_coo], precision: *floats, M: 200, pattern: half_full,
   fill_mode: [L, U], transA: [NT, CT], indextype: *both_widths}
- {category: quick, function: [bsrsv2, bsrsm2], precision: *floats, M: 100, N: 3, pattern: half_full,
   block_dim: [2, 4, 8, 16, 32, 33], options: [{fill_mode: L, dirA: row}, {fill_mode: U, dirA: column, transA: T}]}
- name: right-hand sides
  category: quick
  function: [csrsm2, bsrsm2]
  N: [1, 20, 40, 70, 130, 260, 520]
  precision: *ends
  shape: {M: 12, pattern: half_full}
  options: [{fill_mode: L, transB: NT}, {fill_mode: U, transB: T}]
- {category: quick, function: csrsm2, M: 290, N: 41, fill_mode: [L, U], pattern: half_full, initialization: rand_int}
- name: more right-hand sides than a wave has lanes, with rows longer than a workgroup
  category: pre_checkin
  function: [csrsm2, bsrsm2, spsm_csr, spsm_coo]
  shape: {M: 600, pattern: half_full}
  options: {N: 70, K: 70, initialization: rand_int}
  fill_mode: [L, U]
- {category: quick, function: [spsm_csr, spsm_coo], precision: *floats, M: 12, K: [5, 70, 130], pattern: half_full,
   indextype: *both_widths, fill_mode: [L, U]}
- {category: quick, function: [csric02, csrilu02, bsric02, bsrilu02, csrilusv], precision: *floats, M: 300, block_dim: 3,
   pattern: band}
# A row's hash table is sized by the longest row.
- {category: quick, function: [csric02, csrilu02], precision: *floats, M: [50, 100, 200, 400, 800, 1100],
   pattern: long_row}
- {category: quick, function: [csric02, csrilu02], precision: *reals, M: 150, pattern: half_full}
- {category: quick, function: [bsric02, bsrilu02], precision: *floats, M: 70, pattern: half_full,
   block_dim: [3, 4, 6, 7, 8, 9, 16, 32, 33], dirA: column}
- {category: quick, function: [bsric02, bsrilu02], M: [100, 200, 400], pattern: long_row, block_dim: [2, 4]}
# Up to 512 rows, there is one kernel for each power of two, and another for the sizes just below it.
- {category: quick, function: [gtsv2_nopivot, gtsv2_strided_batch], precision: *ends, N: 2, batch_count: 2,
   M: [6, 8, 13, 16, 32, 50, 100, 128, 200, 256, 512, 513, 1024, 1100]}
- {category: quick, function: [gtsv2, gtsv2_nopivot, gtsv2_strided_batch, gtsv_interleaved_batch], precision: *floats,
   M: [512, 600], N: 8, batch_count: 8}
- {category: quick, function: gtsv2, precision: *ends, M: [1100, 2100, 4200, 8300], N: [1, 2, 4]}

# Conversions
- {category: quick, function: [csr2coo, coo2csr, csrsort, cscsort, csr2csc, csr2csc_ex2], shape: *row_lengths,
   permute: 1}
- {category: quick, function: [coo2csr, csr2coo, csr2csc], M: 300, N: 7, pattern: no_entries, baseA: *both_bases}
- {category: quick, function: {csr2csr_compress: *floats, prune_csr2csr: *reals, prune_csr2csr_by_percentage: *reals},
   shape: *row_lengths, alpha: 0.4, threshold: 0.4, percentage: 37.5}
# A small sort uses one workgroup, and a larger one merges the results of several.
- {category: quick, function: [csr2csc, csr2csc_ex2, csr2hyb, hyb2csr, gebsr2gebsc], precision: *floats, M: 150, N: 140,
   pattern: half_full}
- {category: quick, function: [csrsort, cscsort, coosort], pattern: half_full, permute: [0, 1],
   shape: [{M: 150, N: 140}, {M: 3, N: [3000, 20000]}, {M: 20000, N: 3}]}
- {category: quick, function: [csrsort, cscsort, coosort, csru2csr], transA: [NT, T], permute: [0, 1],
   shape: [{M: 4000, N: 4000, pattern: [band, long_row]}, {M: 500, N: 900}, {M: 10, N: 900}]}
- {category: quick, function: [csr2bsr, bsr2csr], precision: *floats, M: 70, N: 140, pattern: half_full,
   block_dim: [1, 3, 4, 6, 7, 8, 9, 17, 33, 65], dirA: [row, column]}
- {category: quick, function: csr2gebsr, precision: *floats, M: 70, N: 140, pattern: half_full,
   row_block_dimA: [1, 2, 5], col_block_dimA: [1, 5]}
- name: each shape of block
  category: quick
  function: [csr2gebsr, gebsr2csr]
  shape: {M: 70, N: 140, pattern: half_full}
  options: {row_block_dimA: [1, 2, 3, 7, 13, 17, 33], col_block_dimA: [2, 3, 7, 13, 17, 33]}
- {category: quick, function: gebsr2gebsr, precision: *floats, M: 70, N: 140, pattern: half_full, dirA: [row, column],
   row_block_dimB: [2, 3, 7, 13, 17, 33], col_block_dimB: [3, 7]}
- name: more rows, or columns, than one workgroup adds up
  category: quick
  function: [nnz, dense2csr, dense2csc, csr2csr_compress, prune_csr2csr, prune_csr2csr_by_percentage, prune_dense2csr,
             prune_dense2csr_by_percentage, csr2bsr, csr2gebsr, csrgeam, csrgemm, csrgemm2_a, spgemm_csr, csr2csc]
  precision: *reals
  shape: [{M: 17000, N: 2, K: 2}, {M: 3, N: 5000, K: 2}]
  options: {pattern: half_full, alpha: 0.4, threshold: 0.4, percentage: 37.5}
- {category: quick, function: [spgemm_csr, spgemmreuse_csr], indextype: *wide, M: 17000, N: 2, K: 2, pattern: half_full}
- name: dense matrices of several tiles
  category: quick
  function: [nnz, dense2csr, dense2csc, csr2dense, csc2dense]
  precision: *floats
  shape: {M: [270, 1100], N: 21, pattern: half_full}
- name: each index width in each type
  category: quick
  function: [sparse_to_dense_csr, sparse_to_dense_csc, sparse_to_dense_coo,
             dense_to_sparse_csr, dense_to_sparse_csc, dense_to_sparse_coo]
  precision: *floats
  indextype: [{index_type_I: i32, index_type_J: i32}, *wide, *wide_offsets]
  shape: {M: 70, N: 67, pattern: half_full}
  orderA: [col, row]

# Sparse vectors
- {category: quick, function: [axpby, gather, scatter, rot, spvv], precision: *floats, indextype: *both_widths, N: 3000,
   nnz: 1100, c: 0.6, s: -0.8, scalars: *scalars}
- {category: quick, function: spvv, precision: *complexes, indextype: *both_widths, N: 3000, nnz: 1100, transA: CT}
