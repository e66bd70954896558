# Calls made the way applications make them.
---
include: sparse_common.yaml

Definitions:
  - &every_algorithm
    - {function: spmv_csr, spmv_alg: [default, csr_alg1, csr_alg2]}
    - {function: spmv_coo, spmv_alg: [default, coo_alg1, coo_alg2]}
    - {function: spmm_csr, spmm_alg: [default, csr_alg1, csr_alg2]}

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
  function: spmm_csr
  precision: [*f32, *c64]
  shape: {M: 5, N: 2, K: 6000, pattern: long_row}
  spmm_alg: [default, csr_alg1, csr_alg2, csr_alg3]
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

- name: empty shapes, where y becomes beta * y
  category: quick
  function: [spmv_csr, spmv_coo]
  precision: *floats
  shape: *empty_shapes
  beta: [0, 2]
- name: empty shapes, where C becomes beta * C
  category: quick
  function: spmm_csr
  precision: *floats
  shape: [{M: 0, K: 5, N: 3}, {M: 5, K: 0, N: 3}, {M: 5, K: 4, N: 0}, {M: 5, K: 4, N: 3, pattern: no_entries}]
  beta: [0, 2]

- name: a stream of the caller's own, offset outputs, and arrays that end with their pages
  category: quick
  function: [spmv_csr, spmv_coo, spmm_csr, bsrsv2]
  precision: [*f32, *c64]
  shape: {M: 64, N: 48, K: 32, pattern: half_full}
  options: [{own_stream: true}, {placement: [offset, page_end]}]
  scalars: *scalars

- name: 65,536 or more columns
  category: nightly
  function: spmm_csr
  precision: *floats
  shape: {M: 8, K: 8, N: [65536, 70001], pattern: half_full}
  options: [{orderB: col, orderC: col}, {orderB: row, orderC: row}]
  scalars: *scalars
  initialization: rand_int
