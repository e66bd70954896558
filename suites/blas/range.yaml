# Norms and solves whose results fit their type, on data near the ends of its range. Each library's rules skip what it
# does not promise.
---
include: blas_common.yaml

Definitions:
  # The squares of the first two fit the type, and those of the others do not.
  - &single [{name: large, data_exponent: 40}, {name: small, data_exponent: -40},
             {name: huge, data_exponent: 70}, {name: tiny, data_exponent: -78}]
  - &double [{name: large, data_exponent: 480}, {name: small, data_exponent: -480},
             {name: huge, data_exponent: 900}, {name: tiny, data_exponent: -900}]
  - &routines [nrm2, asum, iamax, iamin, trsv, tbsv, tpsv, trsm]
  - &batched [nrm2_batched, nrm2_strided_batched, asum_strided_batched,
              trsv_batched, tbsv_strided_batched, tpsv_batched, trsm_batched, trsm_strided_batched]
  - &problem {initialization: hpl, K: 2, uplo: L, diag: N, side: L, transA: N}

Tests:
- {<<: *problem, category: quick, function: *routines, precision: [*f32, *c32], M: 9, N: 7, data: *single}
- {<<: *problem, category: quick, function: *routines, precision: [*f64, *c64], M: 9, N: 7, data: *double}
- {<<: *problem, category: pre_checkin, function: [*routines, *batched], precision: [*f32, *c32], M: 131, N: 130,
   options: [{transA: N}, {transA: C, side: R}], arguments: *batch, data: *single}
- {<<: *problem, category: pre_checkin, function: [*routines, *batched], precision: [*f64, *c64], M: 131, N: 130,
   options: [{transA: N}, {transA: C, side: R}], arguments: *batch, data: *double}
- {category: pre_checkin, function: [nrm2, asum], precision: [*f32, *c32], N: 70001, data: *single}
- {<<: *problem, category: pre_checkin, function: [trsv, tpsv], precision: [*f64, *c64], N: 400, data: *double}
- {category: quick, function: [nrm2_ex, nrm2_batched_ex], precision: *f32, N: 7, data: *single}
- {category: quick, function: [nrm2_ex, nrm2_strided_batched_ex], precision: *f64, N: 7, data: *double}
