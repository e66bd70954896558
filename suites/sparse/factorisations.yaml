# IC(0) and ILU(0), and the colouring that reorders a matrix for them.
---
include: sparse_common.yaml

Definitions:
  - &routines [csric02, bsric02, csrilu02, bsrilu02]
  - &variants
    - {baseA: 0b, solve_policy: use_level, block_dim: 2, dirA: row}
    - {baseA: 1b, solve_policy: no_level, block_dim: 5, dirA: column}

Tests:
- category: quick
  function: [csric02_bad_arg, bsric02_bad_arg, csrilu02_bad_arg, bsrilu02_bad_arg, csrcolor_bad_arg]
  precision: *floats
- {category: quick, function: [*routines, csrcolor], precision: *floats, M: 0}
- {category: quick, function: [*routines, csrcolor], precision: *floats, shape: *quick_squares, options: *variants,
   initialization: *both_kinds}
- {category: quick, function: [bsric02, bsrilu02], precision: *floats, M: 40, pattern: half_full, block_dim: [1, 17]}
- name: zero pivots
  category: quick
  function: *routines
  precision: *floats
  shape: {M: 30, pattern: half_full, pivot: [structural_zero, numerical_zero]}
  options: *variants
- {name: a breakdown, category: quick, function: [csric02, bsric02], precision: *floats, filename: indefinite,
   options: *variants}
- name: a zero pivot is boosted, and so are small ones
  category: quick
  function: [csrilu02, bsrilu02]
  precision: *floats
  shape: [{M: 30, pattern: half_full, pivot: numerical_zero, boosttol: 0.25}, {M: 64, pattern: empty_rows, boosttol: 3}]
  options: *variants
  numericboost: 1
  boostval: 20
  boostvali: -4

- {category: pre_checkin, function: [*routines, csrcolor], precision: *floats, shape: *pre_checkin_squares,
   options: *variants}
- {category: pre_checkin, function: [bsric02, bsrilu02], precision: *floats, M: 130, block_dim: [8, 16, 33, 65],
   dirA: [row, column]}
# The work grows with the cube of a row's length, so the dense matrix is smaller here than for the solvers.
- category: nightly
  function: [*routines, csrcolor]
  precision: *floats
  shape: [{M: 200003}, {M: 520, pattern: half_full}]
  options: *variants
  arguments: {block_dim: 2}
