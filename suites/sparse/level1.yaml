# Operations on a sparse vector and a dense vector.
---
include: sparse_common.yaml

Definitions:
  - &routines {axpyi: *floats, doti: *floats, dotci: *complexes, gthr: *floats, gthrz: *floats, roti: *reals,
     sctr: *floats}
  - &variants [{baseA: 0b, initialization: hpl, c: 0.6, s: -0.8}, {baseA: 1b, initialization: rand_int, c: 2, s: 0.5}]

Tests:
- category: quick
  function: {axpyi_bad_arg: *floats, doti_bad_arg: *floats, dotci_bad_arg: *complexes, gthr_bad_arg: *floats,
             gthrz_bad_arg: *floats, roti_bad_arg: *reals, sctr_bad_arg: *floats}
- category: quick
  function: *routines
  shape: [{N: [0, 7], nnz: 0}, {N: 1, nnz: 1}, {N: 100, nnz: [31, 33, 65]}, {N: 257, nnz: 257}, {N: 9000, nnz: 3001}]
  options: *variants
  scalars: *scalars
- {category: pre_checkin, function: *routines, N: 70001, nnz: [32, 64, 255, 256, 65537], options: *variants,
   scalars: *scalars}
- {category: pre_checkin, function: [axpyi, gthr, gthrz, roti, sctr], N: 1000, nnz: 300, graph_test: true}
- {category: nightly, function: *routines, N: 3000017, nnz: [5, 1000003], options: *variants, scalars: *scalars}
