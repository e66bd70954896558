# Solves whose results fit their type, on data near the ends of its range. Each library's rules skip what it does not
# promise.
---
include: sparse_common.yaml

Definitions:
  # The squares of the first two fit the type, and those of the others do not.
  - &single [40, -40, 70, -78]
  - &double [480, -480, 900, -900]
  - &solvers [csrsv2, bsrsv2, csrsm2, bsrsm2, spsv_csr, spsv_coo, spsm_csr, spsm_coo, gtsv2, gtsv2_nopivot,
              gtsv2_strided_batch, gtsv_interleaved_batch, gpsv_interleaved_batch]
  - &problem {function: *solvers, N: 3, K: 3, batch_count: 3, pattern: half_full}

Tests:
- {<<: *problem, category: quick, M: 10, precision: [*f32, *c32], data_exponent: *single}
- {<<: *problem, category: quick, M: 10, precision: [*f64, *c64], data_exponent: *double}
- {<<: *problem, category: pre_checkin, M: 600, precision: [*f32, *c32], data_exponent: *single}
- {<<: *problem, category: pre_checkin, M: 600, precision: [*f64, *c64], data_exponent: *double}
