# ILU(0), and then a solve with each of its factors.
---
include: sparse_common.yaml

Definitions:
  - &variants
    - {baseA: 0b, solve_policy: use_level}
    - {baseA: 1b, solve_policy: no_level, alpha: -1.5, alphai: 0.5}

Tests:
- {category: quick, function: csrilusv_bad_arg, precision: *floats}
- {category: quick, function: csrilusv, precision: *floats, M: 0}
- {category: quick, function: csrilusv, precision: *floats, shape: *quick_squares, options: *variants,
   initialization: *both_kinds}
- name: zero pivots
  category: quick
  function: csrilusv
  precision: *floats
  shape: {M: 30, pattern: half_full, pivot: [structural_zero, numerical_zero]}
- {category: pre_checkin, function: csrilusv, precision: *floats, shape: *pre_checkin_squares, options: *variants}
- {category: nightly, function: csrilusv, precision: *floats, M: 200003, options: *variants}
