# Tridiagonal and pentadiagonal solvers. N is the number of right-hand sides, and ldb is also the batch stride.
---
include: sparse_common.yaml

Definitions:
  - &routines
    - {function: [gtsv2, gtsv2_nopivot, gtsv2_strided_batch, gpsv_interleaved_batch]}
    - {function: gtsv_interleaved_batch, gtsv_alg: [0, 1, 2, 3]}
  # These solvers pivot or rotate rows in both vendors' libraries.
  - &pivoting [{function: [gtsv2, gpsv_interleaved_batch]}, {function: gtsv_interleaved_batch, gtsv_alg: 2}]

Tests:
- category: quick
  function: [gtsv2_bad_arg, gtsv2_nopivot_bad_arg, gtsv2_strided_batch_bad_arg, gtsv_interleaved_batch_bad_arg,
             gpsv_interleaved_batch_bad_arg]
  precision: *floats
- {category: quick, options: *routines, precision: *floats, shape: [{M: 5, N: 0, batch_count: 0}, {M: [1, 2]}]}
- category: quick
  options: *routines
  precision: *floats
  shape: [{M: [3, 4]}, {M: [31, 64], N: 3, batch_count: 3, ldb: 70}, {M: 257, N: 2, batch_count: 2},
     {M: 7, N: 65, batch_count: 65}]
  initialization: *both_kinds
- {category: quick, options: *pivoting, precision: *floats, M: [8, 65], N: 2, batch_count: 2, pivot: numerical_zero}
- {category: pre_checkin, options: *routines, precision: *floats, M: [32, 255, 256, 512, 513, 1025, 5003], N: 5,
   batch_count: 5}
- {category: pre_checkin, options: *routines, precision: *floats, M: 33, N: 257, batch_count: 257}
- {category: pre_checkin, options: *pivoting, precision: *floats, M: [512, 5003], N: 2, batch_count: 2,
   pivot: numerical_zero}
- {category: nightly, options: *routines, precision: *floats,
   shape: [{M: 300007, N: 2, batch_count: 2}, {M: 9, N: 70001, batch_count: 70001}]}
