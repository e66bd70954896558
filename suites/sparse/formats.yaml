# Conversions between formats.
---
include: sparse_common.yaml

Definitions:
  - &of_elements [csr2csc, csr2csc_ex2, csru2csr, csr2hyb, hyb2csr]
  - &of_blocks [csr2bsr, bsr2csr, csr2gebsr, gebsr2csr, gebsr2gebsr, gebsr2gebsc]
  - &of_dense [nnz, dense2csr, dense2csc, csr2dense, csc2dense]
  - &variants
    - {initialization: hpl, baseA: 0b, baseB: 1b, dirA: row, block_dim: 2,
       row_block_dimA: 2, col_block_dimA: 3, row_block_dimB: 5, col_block_dimB: 2}
    - {initialization: rand_int, baseA: 1b, baseB: 0b, dirA: column, block_dim: 5, lda: 70, csr2csc_alg: 1,
       row_block_dimA: 4, col_block_dimA: 2, row_block_dimB: 3, col_block_dimB: 7}
  - &other_blocks
    - {block_dim: 1, row_block_dimA: 1, col_block_dimA: 1, row_block_dimB: 1, col_block_dimB: 4}
    - {block_dim: 16, row_block_dimA: 8, col_block_dimA: 16, row_block_dimB: 1, col_block_dimB: 1}
    - {block_dim: 33, row_block_dimA: 33, col_block_dimA: 5, row_block_dimB: 17, col_block_dimB: 65}

Tests:
- category: quick
  function: [csr2csc_bad_arg, csr2csc_ex2_bad_arg, csru2csr_bad_arg, csr2hyb_bad_arg, hyb2csr_bad_arg, csr2bsr_bad_arg,
             bsr2csr_bad_arg, csr2gebsr_bad_arg, gebsr2csr_bad_arg, gebsr2gebsr_bad_arg, gebsr2gebsc_bad_arg,
             nnz_bad_arg, dense2csr_bad_arg, dense2csc_bad_arg, csr2dense_bad_arg, csc2dense_bad_arg]
  precision: *floats
- {category: quick, function: [*of_elements, *of_blocks, *of_dense], shape: *empty_shapes}
- {category: quick, function: [*of_elements, *of_blocks, *of_dense], precision: *floats, shape: *quick_shapes,
   options: *variants}
- {category: quick, function: *of_blocks, M: 70, N: 67, pattern: half_full, options: *other_blocks}
- {category: quick, function: [csr2csc, csr2csc_ex2, gebsr2gebsc], M: 31, N: 33, pattern: half_full, action: sym}
- {category: quick, function: csr2csc_ex2, M: 31, N: 33, pattern: half_full, csr2csc_alg: 2}
- name: widths of the ELL part, of which the last two are refused
  category: quick
  function: csr2hyb
  M: 31
  N: 33
  pattern: half_full
  options: [{part: max}, {part: user, ell_width: [0, 3, -33, -1, 40]}]

- {category: pre_checkin, function: [*of_elements, *of_blocks], precision: [*f32, *c64], shape: *pre_checkin_shapes,
   options: *variants}
- {category: pre_checkin, function: *of_blocks, precision: [*f64, *c32], M: 256, N: 300,
   pattern: [scattered, half_full], dirA: [row, column], options: *other_blocks}
- category: pre_checkin
  function: *of_dense
  precision: *floats
  shape: [{M: [32, 256], N: [64, 256], pattern: half_full}, {filename: wide}]
  options: *variants

- {category: nightly, function: [*of_elements, *of_blocks], precision: *floats, shape: *nightly_shapes,
   options: *variants}
- {category: nightly, function: *of_dense, precision: *floats,
   shape: [{M: 1500, N: 1400}, {M: 3, N: 300000, pattern: long_row}], options: *variants}
