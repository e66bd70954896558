---
include: sparse_common.yaml

Definitions:
  # Each limit lies among the values of its kind of data; the integer ones equal some.
  - &limits
    - {initialization: hpl, alpha: 0.4, threshold: 0.4, percentage: 37.5, baseA: 0b, baseB: 1b}
    - {initialization: rand_int, alpha: 2, threshold: 2, percentage: 50, baseA: 1b, baseB: 0b}
  - &routines {csr2csr_compress: *floats, prune_csr2csr: *reals, prune_csr2csr_by_percentage: *reals}

Tests:
- category: quick
  function: {csr2csr_compress_bad_arg: *floats, prune_csr2csr_bad_arg: *reals, prune_csr2csr_by_percentage_bad_arg: *reals}
  percentage: 50
- {category: quick, function: *routines, shape: *quick_shapes, options: *limits}
- {category: quick, function: *routines, shape: {M: 7, N: 9, pattern: no_entries}}
- name: nothing dropped, and everything
  category: quick
  function: *routines
  shape: {M: 64, N: 32, pattern: half_full}
  options: [{alpha: 0, threshold: 0, percentage: 0}, {alpha: 10, threshold: 10, percentage: 100}]
- {category: pre_checkin, function: *routines, shape: *pre_checkin_shapes, options: *limits}
- {category: pre_checkin, function: prune_csr2csr_by_percentage, precision: *reals, M: 500, N: 623, percentage: 10..90..10}
- {category: nightly, function: *routines, shape: *nightly_shapes, options: *limits}
