# One descriptor or info object serves several computations. Each step changes one thing, and its result is checked.
---
include: sparse_common.yaml

Definitions:
  - &descriptors [spmat_csr_sequence, spmat_csc_sequence, spmat_coo_sequence]
  - &solvers [csrsv2_sequence, bsrsv2_sequence, csrsm2_sequence, bsrsm2_sequence]
  - &factorisations [csric02_sequence, bsric02_sequence, csrilu02_sequence, bsrilu02_sequence]
  - &routines [spmv, spmm, spsv, spsm]
  - &changes [compute, analyse, refusal, new_values, move_values, move_arrays, new_pattern]
  - &descriptor_steps [*changes, transpose, other_triangle, other_algorithm, *routines]
  - &solver_steps [*changes, zero_pivot, transpose, other_triangle]
  - &factorisation_steps [*changes, zero_pivot]
  - &small {M: 12, N: 3, K: 3, pattern: half_full, scalars: *scalars}
  - &medium {M: 70, N: 5, K: 5, pattern: half_full, scalars: *scalars, precision: *c64, baseA: 1b}
  - &large {M: 5003, N: 2, K: 2, pattern: long_row, scalars: *scalars}

Tests:
- {<<: *small, category: quick, function: *descriptors, step1: *routines, step2: *descriptor_steps}
- {<<: *small, category: quick, function: *solvers, step1: [compute, zero_pivot], step2: *solver_steps}
- {<<: *small, category: quick, function: *factorisations, step1: [compute, zero_pivot], step2: *factorisation_steps}
- {<<: *small, category: quick, function: [*descriptors, *solvers, *factorisations], M: 9, precision: *floats,
   initialization: *both_kinds, step1: compute, step2: new_values}

# The third step goes back to an earlier routine, or undoes the second.
- {<<: *medium, category: pre_checkin, function: *descriptors, step1: *routines, step2: *descriptor_steps,
   step3: [*routines, transpose]}
- {<<: *medium, category: pre_checkin, function: *solvers, step1: compute, step2: *solver_steps, step3: *solver_steps}
- {<<: *medium, category: pre_checkin, function: *factorisations, step1: compute, step2: *factorisation_steps,
   step3: *factorisation_steps}
- {<<: *large, category: nightly, function: *descriptors, step1: *routines, step2: *descriptor_steps}
- {<<: *large, category: nightly, function: *solvers, step1: compute, step2: *solver_steps}
- {<<: *large, category: nightly, function: *factorisations, step1: compute, step2: *factorisation_steps}

# A second analysis must free the first.
- {<<: *small, category: pre_checkin, function: [*solvers, *factorisations], step1: compute, step2: [analyse, new_pattern],
   leak_check: true}
- {<<: *small, category: pre_checkin, function: *descriptors, step1: *routines, step2: [analyse, new_pattern],
   leak_check: true}
