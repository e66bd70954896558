---
include: sparse_common.yaml

Definitions:
  - &variants
    - {transA: NT, fill_mode: L, diag_type: ND, dirA: row, baseA: 0b, block_dim: 2, solve_policy: use_level}
    - {transA: NT, fill_mode: U, diag_type: UD, dirA: column, baseA: 1b, block_dim: 3, solve_policy: no_level}
    - {transA: T, fill_mode: L, diag_type: UD, dirA: row, baseA: 1b, block_dim: 5, solve_policy: use_level}
    - {transA: T, fill_mode: U, diag_type: ND, dirA: column, baseA: 0b, block_dim: 17, solve_policy: no_level}

Tests:
- {category: quick, function: bsrsv2_bad_arg, precision: *floats}
- {category: quick, function: bsrsv2, precision: *floats, shape: [{M: 0}, {M: 40, block_dim: 1}]}
- name: bsrsv2
  category: quick
  function: bsrsv2
  precision: *floats
  shape: *quick_squares
  options: *variants
  scalars: *scalars
  initialization: *both_kinds
- name: zero pivots
  category: quick
  function: bsrsv2
  precision: *floats
  shape: {M: 30, block_dim: 3, pattern: half_full}
  options: [{fill_mode: L, baseA: 0b}, {fill_mode: U, baseA: 1b}]
  pivot: [structural_zero, numerical_zero]
- name: bsrsv2
  category: pre_checkin
  function: bsrsv2
  precision: *floats
  shape: *pre_checkin_squares
  scalars: *scalars
  block_dim: [4, 33]
  transA: [NT, T]
  fill_mode: [L, U]
  dirA: [row, column]
- {category: pre_checkin, function: bsrsv2, precision: *floats, M: 100, block_dim: 4, graph_test: true}
- {category: nightly, function: bsrsv2, precision: *floats, shape: *nightly_squares, options: *variants, arguments: {block_dim: 3}}
