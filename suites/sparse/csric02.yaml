---
include: sparse_common.yaml

Definitions:
  - &variants [{baseA: 0b, solve_policy: use_level}, {baseA: 1b, solve_policy: no_level}]

Tests:
- {category: quick, function: csric02_bad_arg, precision: *floats}
- {category: quick, function: csric02, precision: *floats, M: 0}
- {category: quick, function: csric02, precision: *floats, shape: *quick_squares, options: *variants, initialization: *both_kinds}
- name: zero pivots and a breakdown
  category: quick
  function: csric02
  precision: *floats
  shape: [{M: 30, pattern: half_full, pivot: [structural_zero, numerical_zero]}, {filename: indefinite}]
  options: *variants
- {category: pre_checkin, function: csric02, precision: *floats, shape: *pre_checkin_squares, options: *variants}
- {category: nightly, function: csric02, precision: *floats, shape: *nightly_squares, options: *variants}
