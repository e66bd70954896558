---
include: sparse_common.yaml

Definitions:
  - &spsv [spsv_csr, spsv_csc, spsv_coo]
  - &spsm [spsm_csr, spsm_csc, spsm_coo, spsm_ex_csr, spsm_ex_coo]
  - &reusing [spsv_csr_reuse_descr, spsm_csr_reuse_descr]
  # K is the number of right-hand sides. SpSV ignores K, the orders and transB.
  - &variants
    - {transA: NT, fill_mode: L, diag_type: ND, baseA: 0b, K: 3, transB: NT, orderB: col, orderC: col}
    - {transA: NT, fill_mode: U, diag_type: UD, baseA: 1b, K: 5, transB: T, orderB: col, orderC: row, ldc: 8}
    - {transA: T, fill_mode: L, diag_type: UD, baseA: 1b, K: 2, transB: NT, orderB: row, orderC: row, <<: *wide}
    - {transA: T, fill_mode: U, diag_type: ND, baseA: 0b, K: 1, transB: T, orderB: row, orderC: col, <<: *wide}

Tests:
- category: quick
  function: [spsv_csr_bad_arg, spsv_csc_bad_arg, spsv_coo_bad_arg, spsv_csr_reuse_descr_bad_arg, spsm_csr_bad_arg,
             spsm_csc_bad_arg, spsm_coo_bad_arg, spsm_ex_csr_bad_arg, spsm_ex_coo_bad_arg, spsm_csr_reuse_descr_bad_arg]
  precision: *floats

- name: solve
  category: quick
  function: [*spsv, *spsm]
  precision: *floats
  shape: [{M: 33, pattern: half_full}, {M: 257, pattern: long_row}]
  options: *variants
  scalars: *scalars
  initialization: *both_kinds
- name: tiny systems, empty rows, conjugation, and offsets wider than indices
  category: quick
  function: [*spsv, *spsm]
  precision: [*f32, *c64]
  shape: [{M: 0}, {M: 1}, {M: 64, pattern: [empty_rows, no_entries], <<: *wide_offsets}]
  scalars: *scalars
  K: 2
- name: conjugated
  category: quick
  function: [*spsv, *spsm]
  precision: *complexes
  shape: {M: 31, K: 2, pattern: half_full}
  scalars: *scalars
  transA: CT
  fill_mode: [L, U]
- name: one descriptor for both triangles and both operations
  category: quick
  function: *reusing
  precision: *floats
  shape: [{M: 33, K: 3, pattern: half_full}, {M: 65, K: 2, pattern: long_row, baseA: 1b, <<: *wide}]
  scalars: *scalars
  initialization: *both_kinds

- name: solve
  category: pre_checkin
  function: [*spsv, *spsm]
  precision: *floats
  shape: [{M: [32, 63, 256], pattern: half_full}, {M: 5003}, {filename: [grid, badly_scaled]}]
  options:
    - {transA: NT, fill_mode: L, K: 33, orderB: row, orderC: row}
    - {transA: T, fill_mode: U, K: 7, ldb: 300, ldc: 300}
  scalars: *scalars
- {category: pre_checkin, function: [spsv_csr, spsm_csr], precision: *reals, filename: badly_scaled, diag_type: UD, K: 2}
- {category: pre_checkin, function: *reusing, precision: *floats, shape: *pre_checkin_squares, scalars: *scalars, K: 4}
- {category: pre_checkin, function: [spsv_csr, spsm_csr], precision: *floats, shape: [{M: 1, K: 1}, {M: 255, K: 4}], graph_test: true}
- {category: nightly, function: [*spsv, *spsm, *reusing], precision: *floats, shape: *nightly_squares, scalars: *scalars, K: 3}
