# Routines that drop small entries.
---
include: sparse_common.yaml

Definitions:
  # Each threshold lies within the range of its kind of data. The integer thresholds equal some of the values.
  - &limits
    - {initialization: hpl, alpha: 0.4, threshold: 0.4, percentage: 37.5, baseA: 0b, baseB: 1b}
    - {initialization: rand_int, alpha: 2, threshold: 2, percentage: 50, baseA: 1b, baseB: 0b}
  - &of_csr {csr2csr_compress: *floats, prune_csr2csr: *reals, prune_csr2csr_by_percentage: *reals}
  - &of_dense {prune_dense2csr: *reals, prune_dense2csr_by_percentage: *reals}
  - &dense_limits [{initialization: hpl, threshold: 0.4, percentage: 75, lda: 70},
     {initialization: rand_int, threshold: 2, percentage: 62.5, baseA: 1b}]

Tests:
- category: quick
  function: {csr2csr_compress_bad_arg: *floats, prune_csr2csr_bad_arg: *reals,
     prune_csr2csr_by_percentage_bad_arg: *reals,
             prune_dense2csr_bad_arg: *reals, prune_dense2csr_by_percentage_bad_arg: *reals}
  percentage: 50
- {category: quick, function: *of_csr, shape: *quick_shapes, options: *limits}
- {category: quick, function: *of_dense, shape: *quick_shapes, options: *dense_limits}
- {category: quick, function: *of_csr, shape: [{M: 7, N: 9}, {M: 0, N: 7}, {M: 7, N: 0}], pattern: no_entries}
- {category: quick, function: *of_dense, shape: *empty_shapes}
- {name: signed values, category: quick, function: *of_csr, filename: [negative, wide], options: *limits}
- name: nothing dropped, and everything
  category: quick
  function: {<<: [*of_csr, *of_dense]}
  shape: {M: 64, N: 32, pattern: half_full}
  options: [{alpha: 0, threshold: 0, percentage: 0}, {alpha: 10, threshold: 10, percentage: 100}]

- category: pre_checkin
  function: *of_csr
  shape: [{M: [32, 64, 256], N: [32, 64, 256], pattern: half_full}, {M: 1000, N: 999},
     {M: 20011, N: 19997, pattern: long_row}]
  options: *limits
- {category: pre_checkin, function: [prune_csr2csr, prune_csr2csr_by_percentage], precision: *reals,
   filename: [grid, badly_scaled], options: *limits}
- {category: pre_checkin, function: prune_csr2csr_by_percentage, precision: *reals, M: 500, N: 623,
   percentage: 10..90..10}
- {category: pre_checkin, function: *of_dense,
   shape: [{M: [32, 256], N: [64, 256], pattern: half_full}, {filename: wide}], options: *dense_limits}

- {category: nightly, function: *of_csr, shape: *nightly_shapes, options: *limits}
- {category: nightly, function: *of_dense, M: 1500, N: 1400, pattern: half_full, options: *dense_limits}
