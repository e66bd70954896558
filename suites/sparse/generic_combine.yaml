---
include: sparse_common.yaml

Definitions:
  - &products [spgemm_csr, spgemmreuse_csr]
  # A is M by K, and B is K by N. If A comes from a file, B is its transpose.
  - &product_shapes
    - {M: 1, K: 1, N: 1, pattern: half_full}
    - {M: 31, K: 33, N: 17, pattern: half_full}
    - {M: 65, K: 63, N: 64, pattern: empty_rows}
    - {M: 255, K: 257, N: 256}
    - {M: 9, K: 300, N: 1200, pattern: long_row}
  - &bases [{baseA: 0b, baseB: 0b, baseC: 0b}, {baseA: 1b, baseB: 1b, baseC: 1b}]
  - &mixed_bases [{baseA: 1b, baseB: 0b, baseC: 1b}, {baseA: 0b, baseB: 1b, baseC: 1b}]

Tests:
- {category: quick, function: [spgemm_csr_bad_arg, spgemmreuse_csr_bad_arg, spgeam_csr_bad_arg], precision: *floats}

- name: products
  category: quick
  function: *products
  precision: *floats
  shape: *product_shapes
  options: *bases
  scalars: *scalars
  initialization: *both_kinds
- name: products with mixed bases, wide indices, each algorithm, and no entries
  category: quick
  function: *products
  precision: [*f32, *c64]
  shape: {M: 31, K: 33, N: 17, pattern: half_full}
  options:
    - {arguments: *mixed_bases}
    - *wide
    - *wide_offsets
    - {function: spgemmreuse_csr, spgemm_alg: [csr_alg_deterministic, csr_alg_nondeterministic]}
    - {function: spgemm_csr, spgemm_alg: alg1}
    - {pattern: no_entries}
    - {M: 0}
    - {K: 0}
  scalars: *scalars
- name: sums
  category: quick
  function: spgeam_csr
  precision: *floats
  shape: *quick_shapes
  options: [{baseA: 0b}, {baseA: 1b, baseB: 0b, baseC: 1b}]
  scalars: *scalars
  initialization: *both_kinds
- {category: quick, function: spgeam_csr, precision: [*f32, *c64], shape: *empty_shapes, scalars: *scalars}
- name: a zero scalar leaves its operand out
  category: quick
  function: spgeam_csr
  precision: [*f32, *c64]
  shape: {M: 31, N: 33, pattern: half_full}
  alpha: [0, 2]
  beta: [0, -1]

- name: products
  category: pre_checkin
  function: *products
  precision: *floats
  shape:
    - {M: [32, 64], K: 256, N: [32, 64], pattern: half_full}
    - {M: 1000, K: 999, N: 1001}
    - {M: 5003, K: 4999, N: 9001, pattern: long_row}
    - {filename: [grid, badly_scaled, wide]}
  options: *bases
  scalars: *scalars
- {category: pre_checkin, function: spgeam_csr, precision: *floats, shape: *pre_checkin_shapes, options: *bases, scalars: *scalars}

- name: products
  category: nightly
  function: *products
  precision: *floats
  shape: [{M: 200003, K: 199999, N: 200001}, {M: 300, K: 400, N: 350, pattern: half_full}]
  scalars: *scalars
  initialization: rand_int
- {category: nightly, function: spgeam_csr, precision: *floats, shape: *nightly_shapes, scalars: *scalars}
