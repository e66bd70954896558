# The shapes and entry counts of 13 grids of hipsparse-test 3.1.2, for timing one program against the other.
# Only cases that reach the GPU there on NVIDIA are listed: 4,068 in all.
---
include: sparse_common.yaml

Definitions:
  - &narrow {index_type_I: i32, index_type_J: i32, precision: [*f32, *c32]}
  - &wide {index_type_I: i64, index_type_J: i64, precision: [*f64, *c64]}
  - &algorithms [default, csr_alg1, csr_alg2]
  - &rows [10, 500, 872, 1000]
  - &columns [33, 242, 623, 1000]
  # There gebsr2csr has M times the block's height in rows of blocks, and likewise in columns. Here M and N count elements.
  - &block_heights
    - {row_block_dimA: 2, M: [3488, 85812]}
    - {row_block_dimA: 4, M: [13952, 343248]}
    - {row_block_dimA: 8, M: [55808, 1372992]}
  - &block_widths
    - {col_block_dimA: 2, N: [2492, 117140]}
    - {col_block_dimA: 4, N: [9968, 468560]}
    - {col_block_dimA: 8, N: [39872, 1874240]}
  - &common {category: quick, initialization: rand_int, baseA: *both_bases}

Tests:
- {<<: *common, function: spmv_csr, arguments: [*narrow, *wide], M: 50, N: 84, alpha: 2, beta: 1, spmv_alg: *algorithms}
- {<<: *common, function: spmm_csr, arguments: *narrow, M: 50, N: 5, K: 84, alpha: 2, beta: 1, transA: [NT, T], transB: [NT, T],
   spmm_alg: *algorithms}
- {<<: *common, function: coo2csr, M: *rows, N: *columns}
- {<<: *common, function: csrsort, M: *rows, N: *columns, permute: 1}
- {category: quick, function: identity, N: *columns}
- {<<: *common, function: prune_csr2csr_by_percentage, precision: *reals, M: [10, 872, 46532], N: [33, 623, 59264],
   percentage: 75, baseB: *both_bases}
- {<<: *common, function: bsrsv2, precision: *floats, M: 647, alpha: 2.3, block_dim: [3, 9], dirA: [row, column],
   transA: [NT, T], fill_mode: [L, U], solve_policy: [no_level, use_level]}
- {<<: *common, function: csric02, precision: *floats, M: [50, 426], solve_policy: [no_level, use_level]}
- {<<: *common, function: gebsr2csr, precision: *floats, shape: *block_heights, options: *block_widths,
   baseA: 1b, baseB: 0b, dirA: [row, column]}
- {<<: *common, function: bsr2csr, precision: *floats, M: [872, 21453], N: [12766, 29285], block_dim: [2, 4, 7, 16],
   baseB: *both_bases, dirA: [row, column]}
- {<<: *common, function: bsrmm, precision: *floats, M: [42, 2059], N: [7, 78], K: [50, 1375], block_dim: [4, 7, 16],
   alpha: -0.5, beta: 0.5, dirA: [row, column], transB: [NT, T]}
- {<<: *common, function: prune_csr2csr, precision: *reals, M: [10, 500, 872, 27463, 35327], N: [33, 242, 623, 29837, 22645],
   threshold: [0, 0.0012, 0.08736, 0.33333, 0.5, 1.7], baseB: *both_bases}
- {<<: *common, function: csr2csr_compress, precision: *floats, M: [10, 500, 872, 9375, 30327], N: [33, 242, 623, 9184, 30645],
   alpha: [0, 0.08736, 0.33333, 1.7]}
