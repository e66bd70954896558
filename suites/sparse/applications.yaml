# Calls made the way applications make them.
---
include: sparse_common.yaml

Definitions:
  - &every_algorithm
    - {function: spmv_csr, spmv_alg: [default, csr_alg1, csr_alg2]}
    - {function: [spmv_coo, spmv_coo_aos], spmv_alg: [default, coo_alg1, coo_alg2]}
    - {function: [spmm_csr, spmm_csc], spmm_alg: [default, csr_alg1, csr_alg2]}
    - {function: spmm_coo, spmm_alg: [default, coo_alg1]}
  # These formats and algorithms do not support a transposed sparse matrix.
  - &untransposed
    - {function: [spmv_bsr, spmv_sell, spmm_bsr, spmm_bell, spmm_batched_csr, spmm_batched_csc, spmm_batched_coo]}
    - {function: spmm_csr, spmm_alg: csr_alg3}
    - {function: spmm_coo, spmm_alg: [coo_alg2, coo_alg3, coo_alg4]}
    - {function: [sddmm_csr, sddmm_csc, sddmm_coo, sddmm_coo_aos, sddmm_batched_csr]}
    - {function: axpby, nnz: 9}
  - &every_operation
    - spmv_csr
    - spmv_coo
    - spmv_bsr
    - spmv_sell
    - spmm_csr
    - spmm_csc
    - spmm_coo
    - spmm_batched_csr
    - sddmm_csr
    - spsv_csr
    - spsm_csr
    - spgemm_csr
    - spgemmreuse_csr
    - spgeam_csr
    - sparse_to_dense_csr
    - dense_to_sparse_csr
    - axpby
    - gather
    - scatter
    - rot
    - spvv

Tests:
- name: the product as JAX calls it
  category: quick
  function: [spmv_csr_jax, spmv_coo_jax, spmm_csr_jax, spmm_coo_jax]
  precision: *floats
  shape: [{M: 4, N: 5, K: 6, pattern: half_full}, {M: 130, N: 70, K: 90}]
  transA: [NT, T]
  initialization: *both_kinds

- name: beta is 0 and the output holds NaN
  category: quick
  precision: *floats
  options: *every_algorithm
  shape: [{M: 33, N: 31, K: 17, pattern: empty_rows}]
  transA: [NT, T]
  alpha: 2
- name: beta is 0 and the output holds NaN
  category: quick
  precision: *floats
  options: *untransposed
  shape: [{M: 33, N: 31, K: 17, pattern: empty_rows}]
  alpha: 2
  initialization: rand_int
- name: beta is 0, conjugated
  category: quick
  precision: *complexes
  options: *every_algorithm
  shape: [{M: 33, N: 31, K: 17, pattern: empty_rows}]
  transA: CT
- name: beta is 0 and one row has thousands of entries
  category: quick
  precision: [*f32, *c64]
  options: *every_algorithm
  arguments: {M: 5, N: 6000, K: 6, pattern: long_row}
  transA: [NT, T]
  initialization: rand_int
- name: beta is 0 and one row has thousands of entries
  category: quick
  precision: [*f32, *c64]
  shape: {M: 5, N: 2, K: 6000, pattern: long_row}
  options:
    - {function: spmm_csr, spmm_alg: [default, csr_alg1, csr_alg2, csr_alg3]}
    - {function: spmm_coo, spmm_alg: [default, coo_alg1, coo_alg2, coo_alg3, coo_alg4]}
    - {function: [spmm_csc, spmm_bsr, spmm_bell]}
  initialization: rand_int

- name: one descriptor, plain and then transposed
  category: quick
  function: spmv_csr_both_ways
  precision: *floats
  shape: {M: 70, N: 130, pattern: half_full}
  scalars: *scalars
  transA: T
  call_preprocess: [true, false]
  initialization: *both_kinds

- name: one descriptor, lower and then upper
  category: quick
  function: [spsv_csr_reuse_descr, spsm_csr_reuse_descr]
  precision: *floats
  shape: {M: 70, K: 2, pattern: half_full}

- name: descriptors made anew between the analysis and the solve
  category: quick
  function: [spsv_csr_recreated, spsm_csr_recreated]
  precision: *floats
  shape: {M: 33, K: 3, pattern: half_full}
  options: [{transA: NT, fill_mode: L}, {transA: T, fill_mode: U}]
  initialization: *both_kinds

- name: empty shapes, where y becomes beta * y
  category: quick
  function: [spmv_csr, spmv_coo, spmv_coo_aos, spmv_bsr, spmv_sell]
  precision: *floats
  shape: *empty_shapes
  beta: [0, 2]
- name: empty shapes, where C becomes beta * C
  category: quick
  function: [spmm_csr, spmm_csc, spmm_coo, spmm_bsr, spmm_bell]
  precision: *floats
  shape: [{M: 0, K: 5, N: 3}, {M: 5, K: 0, N: 3}, {M: 5, K: 4, N: 0}, {M: 5, K: 4, N: 3, pattern: no_entries}]
  beta: [0, 2]

- name: a stream of the caller's own, offset outputs, and arrays that end with their pages
  category: quick
  function: [*every_operation, bsrsv2]
  precision: [*f32, *c64]
  shape: {M: 64, N: 48, K: 32, nnz: 20, pattern: half_full}
  options: [{own_stream: true}, {placement: [offset, page_end]}]
  scalars: *scalars

- name: 65,536 or more columns
  category: nightly
  function: [spmm_csr, spmm_csc, spmm_coo, spmm_bsr, spmm_bell]
  precision: *floats
  shape: {M: 8, K: 8, N: [65536, 70001], pattern: half_full}
  options: [{orderB: col, orderC: col}, {orderB: row, orderC: row}]
  scalars: *scalars
  initialization: rand_int
- name: 65,536 or more columns
  category: nightly
  options:
    - {function: spsm_csr, M: 8, K: [65536, 70001], orderB: [col, row], pattern: half_full}
    - {function: [sddmm_csr, sparse_to_dense_csr, dense_to_sparse_csr], M: 8, N: [65536, 70001], K: 3, pattern: long_row}
  precision: *floats
  scalars: *scalars
  initialization: rand_int
- name: 600,000 rows and small other sizes
  category: nightly
  function: [spmv_csr, spmv_coo, spmm_csr, spmm_coo, sddmm_csr, spgemm_csr, sparse_to_dense_csr, dense_to_sparse_csr]
  precision: *reals
  shape: {M: 600000, N: 3, K: 2, pattern: half_full}
  scalars: *scalars
  initialization: rand_int
- name: sums of one term in 8-bit types
  category: nightly
  function: [spmm_csr, spmm_coo]
  precision: {a_type: i8_r, b_type: i8_r, c_type: i32_r, compute_type: i32_r}
  shape: {M: [1, 4099], N: [1, 257], K: 1, pattern: half_full}
  scalars: {alpha: 2, beta: [0, -1]}
