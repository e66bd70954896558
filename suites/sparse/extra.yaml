# Sums and products of two sparse matrices.
---
include: sparse_common.yaml

Definitions:
  - &sums [csrgeam, csrgeam2, csrgemm2_b]
  - &products [csrgemm, csrgemm2_a]
  - &variants
    - {baseA: 0b, baseB: 0b, baseC: 0b, baseD: 1b, initialization: hpl}
    - {baseA: 1b, baseB: 1b, baseC: 1b, baseD: 0b, initialization: rand_int}

Tests:
- category: quick
  function: [csrgeam_bad_arg, csrgeam2_bad_arg, csrgemm_bad_arg, csrgemm2_a_bad_arg, csrgemm2_b_bad_arg]
  precision: *floats
- {category: quick, function: [*sums, *products], precision: *floats, shape: *empty_shapes, K: 5, scalars: *scalars}
- {category: quick, function: *products, precision: *floats, M: 7, N: 9, K: 0}
- {category: quick, function: *sums, precision: *floats, shape: *quick_shapes, options: *variants, scalars: *scalars}
- {category: quick, function: *products, precision: *floats, shape: *quick_shapes, K: [1, 33], options: *variants,
   scalars: *scalars}
- name: mixed bases
  category: quick
  function: [csrgeam, csrgeam2, *products]
  shape: {M: 5, N: 6, K: 7, pattern: half_full}
  options: [{baseA: 1b}, {baseB: 1b}, {baseC: 1b}]
  scalars: *scalars
- name: a zero scalar keeps its operand's pattern
  category: quick
  function: [csrgeam, csrgeam2]
  precision: *floats
  shape: {M: 31, N: 33, pattern: half_full}
  scalars: [{alpha: 0, beta: 2}, {alpha: 2, beta: 0}]
- {category: pre_checkin, function: [*sums, *products], precision: *floats, shape: *pre_checkin_shapes, K: 65,
   options: *variants, scalars: *scalars}
- {category: nightly, function: *sums, precision: *floats, shape: *nightly_shapes, options: *variants,
   scalars: *scalars}
- {category: nightly, function: *products, precision: *floats,
   shape: [{M: 200003, N: 199999, K: 200009}, {M: 999, N: 1000, K: 998}],
   options: *variants, scalars: *scalars}
