# Sizes and options at which rocBLAS switches to another kernel. The thresholds come from its source code.
---
include: blas_common.yaml

Definitions:
  - &triangles {uplo: [L, U], transA: [N, T, C], diag: [N, U]}
  # These cover every value of each option, and every pair of triangle and transpose.
  - &some_triangles
    - {uplo: L, transA: N, diag: N}
    - {uplo: U, transA: N, diag: U}
    - {uplo: L, transA: C, diag: U}
    - {uplo: U, transA: T, diag: N}
  - &ends [*f32, *c64]

Tests:
# Level 1
- name: blocks
  category: quick
  function: [dot, asum, nrm2, iamax, iamin, axpy, scal, copy, swap]
  precision: *floats
  shape: [{N: 2050}, {N: 33001}, {N: 33001, incx: 2, incy: -1}]
  scalars: *scalars
- name: short_members
  category: quick
  function: [dot_batched, dot_strided_batched, nrm2_strided_batched, asum_batched, iamax_strided_batched]
  precision: *ends
  shape: {N: 70, batch_count: 257, stride_scale: 1}
- {name: short_members, category: quick, function: [axpy_batched, axpy_strided_batched], N: 3, batch_count: 8193,
   stride_scale: 1}

# Level 2. Each triangle, transpose and diagonal has its own kernel, and 200 rows span several of its blocks.
- name: triangles
  category: quick
  function: [trsv, trmv, tbsv, tbmv, tpsv, tpmv]
  precision: *ends
  shape: {M: 200, N: 200, K: 70}
  options: *triangles
- {name: whole_blocks, category: quick, function: trsv, shape: {M: 128, N: 128, incx: -1}, options: *triangles}
- {name: blocks, category: quick, function: [trsv, tbsv, tpsv], precision: *floats, shape: {M: 600, N: 600, K: 2},
   options: *some_triangles, initialization: hpl}
- {name: blocks, category: quick, function: [trmv, tbmv, tpmv], shape: {M: 1030, N: 1030, K: 520, incx: -1},
   options: *some_triangles}
- name: shapes
  category: quick
  function: gemv
  precision: *floats
  # The shapes are skinny, square in whole tiles, several tiles in each direction, and wide.
  shape: [{M: 8200, N: 4}, {M: 128, N: 128}, {M: 300, N: 260, lda: 301}, {M: 70, N: 1100}]
  transA: [N, T, C]
  scalars: *scalars
- name: short_members
  category: quick
  function: [gemv_batched, gemv_strided_batched]
  precision: *ends
  shape: [{M: 50, N: 70, batch_count: 9}, {M: 5, N: 7, batch_count: 257}]
  options: {transA: [N, C], stride_scale: 1}
  scalars: *scalars
- name: blocks
  category: quick
  function: {symv: *floats, sbmv: *reals, spmv: *reals, hemv: *complexes, hbmv: *complexes, hpmv: *complexes}
  shape: [{N: 128, K: 127}, {N: 300, K: 70}]
  uplo: [L, U]
  scalars: [*scalars, {alpha: 2, beta: 0}]
- {name: blocks, category: quick, function: gbmv, precision: *ends, M: 300, N: 270, KL: 80, KU: 70, transA: [N, T, C],
   scalars: [*scalars, {alpha: 2, beta: 0}]}
- name: blocks
  category: quick
  function: {ger: *reals, geru: *c32, gerc: *c64}
  shape: [{M: 128, N: 128}, {M: 1030, N: 35}, {M: 70, N: 140}]
  scalars: *scalars
- name: blocks
  category: quick
  function: {syr: *ends, syr2: *ends, spr: *ends, spr2: *f32, her: *c32, her2: *c32, hpr: *c32, hpr2: *c32}
  options: {N: 140, uplo: [L, U], incx: [1, -2]}
  scalars: *scalars

# Level 3. trsm has a kernel for each multiple of 4 up to order 32, and one more for orders up to 64.
- name: orders
  category: quick
  function: trsm
  precision: *ends
  shape:
    - {side: L, M: [4, 7, 12, 15, 20, 23, 28, 32], N: [9, 70]}
    - {side: R, N: [4, 7, 12, 15, 20, 23, 28, 32], M: 70}
    - {side: [L, R], M: 64, N: 61}
  options: *some_triangles
  alpha: -2
- {name: whole_orders, category: quick, function: trsm, side: [L, R], M: [12, 24, 32], N: [12, 24], options: *triangles,
   alpha: -2}
# Larger orders have paths for one column, block substitution, and inverted blocks with or without a remainder.
- name: methods
  category: quick
  function: trsm
  shape: [{side: L, M: 140, N: [1, 3, 40]}, {side: R, M: 3, N: 140}]
  options: *triangles
  alpha: -2
- name: methods
  category: quick
  function: trsm
  shape: [{side: L, M: 256, N: 130}, {side: R, M: 66, N: 256}, {side: L, M: 300, N: 5}, {side: R, M: 5, N: 300}]
  options: *some_triangles
  scalars: [{alpha: -2}, {alpha: 3, initialization: hpl}]
- name: methods
  category: quick
  function: [trsm, trsm_batched]
  precision: [*f64, *c32, *c64]
  shape: [{side: L, M: 140, N: [1, 3, 40]}, {side: R, M: 3, N: 140}]
  options: *some_triangles
  alpha: -2
- name: triangles
  category: quick
  function: trmm
  precision: *ends
  shape: [{side: L, M: 70, N: 37}, {side: R, M: 37, N: 70}]
  options: *triangles
  arguments: [{outofplace: false}, {outofplace: true, ldc: 71}]
  scalars: *scalars
- {name: blocks, category: quick, function: trtri, precision: *ends, N: [7, 16, 17, 32, 64, 100, 128, 150], uplo: [L, U],
   diag: [N, U]}
# A single problem is split into blocks for gemm, but a batch is not.
- name: blocks
  category: quick
  form:
    - {function: [syrk, syr2k, syrkx, syrk_batched, syr2k_batched, syrkx_batched], precision: *ends, transA: [N, T]}
    - {function: [syrk, syr2k, syrkx], precision: *f32, transA: C}
    - {function: [herk, her2k, herkx, herk_batched, her2k_batched, herkx_batched], precision: *c32, transA: [N, C]}
  shape: [{N: 32, K: 16}, {N: 48, K: 16}, {N: 100, K: 37}]
  uplo: [L, U]
  scalars: [*scalars, {alpha: 1, beta: 0}]
- {name: long_sums, category: quick, function: {syrk: *f32, herk: *c32}, N: 20, K: 520, uplo: [L, U], transA: N,
   scalars: *scalars}
- name: blocks
  category: quick
  function: {symm: *ends, hemm: *c32}
  shape: [{side: L, M: 130, N: 37}, {side: R, M: 37, N: 130}]
  uplo: [L, U]
  scalars: *scalars
# geam treats unpadded matrices as vectors. It also has kernels for a single operand, and for C aliasing A or B.
- name: operands
  category: quick
  function: geam
  precision: *ends
  shape: [{M: 70, N: 67, ldc: 70}, {M: 70, N: 67, ldc: 71}]
  options: {transA: [N, C], transB: [N, T]}
  scalars: [*scalars, {alpha: 0, beta: 2}, {alpha: 2, beta: 0}]
- {name: blocks, category: quick, function: dgmm, precision: *ends, M: 70, N: 140, side: [L, R], incx: [1, -2]}
# Tensile picks a tile size from the dimensions, and has separate code for whole tiles and for edge tiles.
- name: tiles
  category: quick
  function: gemm
  shape:
    - {M: [8, 64, 130], N: [8, 64, 130], K: [8, 67]}
    - {M: 256, N: 256, K: 16}
    - {M: [16, 33, 200], N: [16, 33, 200], K: 33}
    - {M: [1, 3], N: 130, K: 130}
    - {M: 130, N: [1, 3], K: 130}
  options: {transA: [N, T], transB: [N, T]}
  scalars: [*scalars, {alpha: 1, beta: 0}]
