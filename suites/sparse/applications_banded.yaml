# Tridiagonal systems as applications pass them.
---
include: sparse_common.yaml

Tests:
- name: garbage in the first entry of the sub-diagonal and the last of the super-diagonal
  category: quick
  function: [gtsv2_garbage, gtsv2_nopivot_garbage, gtsv2_strided_batch_garbage]
  precision: *floats
  shape: [{M: 4}, {M: [33, 600], N: 3, batch_count: 3}]
  initialization: *both_kinds

- {name: a system of four rows that needs pivoting, category: quick, function: gtsv2_pivoting, precision: *floats}

- name: a stream of its own, a right-hand side at an offset, and arrays that end with their page
  category: quick
  function: [gtsv2, gtsv2_nopivot, gtsv2_strided_batch]
  precision: *floats
  shape: {M: 37, N: 3, batch_count: 3}
  options: [{own_stream: true}, {placement: [offset, page_end]}]
