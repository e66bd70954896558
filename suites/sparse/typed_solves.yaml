# The triangular solves of levels 2 and 3. The level 3 solves have N right-hand sides.
---
include: sparse_common.yaml

Definitions:
  - &solvers [{function: [csrsv2, bsrsv2]}, {function: [csrsm2, bsrsm2], N: 3}]
  - &variants
    - {transA: NT, transB: NT, fill_mode: L, diag_type: ND, dirA: row, baseA: 0b, block_dim: 2, solve_policy: use_level}
    - {transA: NT, transB: T, fill_mode: U, diag_type: UD, dirA: column, baseA: 1b, block_dim: 3,
       solve_policy: no_level}
    - {transA: T, transB: NT, fill_mode: L, diag_type: UD, dirA: row, baseA: 1b, block_dim: 5, solve_policy: use_level}
    - {transA: T, transB: T, fill_mode: U, diag_type: ND, dirA: column, baseA: 0b, block_dim: 17,
       solve_policy: no_level}

Tests:
- {category: quick, function: [csrsv2_bad_arg, bsrsv2_bad_arg, csrsm2_bad_arg, bsrsm2_bad_arg], precision: *floats}
- {category: quick, arguments: *solvers, precision: *floats, shape: [{M: 0}, {M: 40, block_dim: 1, ldb: 43, ldc: 47}]}
- {category: quick, function: [csrsm2, bsrsm2], precision: *floats, M: 6, N: 0}
- category: quick
  arguments: *solvers
  precision: *floats
  shape: *quick_squares
  options: *variants
  scalars: *scalars
  initialization: *both_kinds
- {category: quick, function: [csrsv2, csrsm2], precision: *complexes, M: 33, N: 3, pattern: half_full, transA: CT,
   transB: [NT, CT]}
- name: zero pivots
  category: quick
  arguments: *solvers
  precision: *floats
  shape: {M: 30, block_dim: 3, pattern: half_full}
  options: [{fill_mode: L, baseA: 0b}, {fill_mode: U, baseA: 1b}]
  pivot: [structural_zero, numerical_zero]

- {category: pre_checkin, arguments: *solvers, precision: *floats, shape: *pre_checkin_squares, options: *variants,
   scalars: *scalars}
- name: blocks larger than a wavefront
  category: pre_checkin
  function: [bsrsv2, bsrsm2]
  precision: *floats
  M: 200
  block_dim: [33, 65]
  transA: [NT, T]
  fill_mode: [L, U]
- {category: pre_checkin, function: [csrsm2, bsrsm2], precision: *floats, M: 70, N: [32, 65, 257], pattern: half_full,
   transB: [NT, T]}
- {category: pre_checkin, function: [csrsv2, bsrsv2], precision: *floats, M: 100, block_dim: 4, graph_test: true}

- {category: nightly, function: [csrsv2, bsrsv2, csrsm2, bsrsm2], precision: *floats, shape: *nightly_squares,
   options: *variants,
   arguments: {block_dim: 3, N: 3}}
