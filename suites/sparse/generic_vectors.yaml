---
include: sparse_common.yaml

Definitions:
  - &all [axpby, gather, scatter, rot, spvv]
  - &sizes [{N: 1, nnz: 1}, {N: 65, nnz: 33}, {N: 300, nnz: 257}]
  - &indexing [{index_type_I: i32, baseA: 0b}, {index_type_I: i64, baseA: 1b}]
  - &coefficients {<<: *scalars, c: 0.75, s: -1.5}
  - &halves
    - {a_type: f16_r, x_type: f16_r, y_type: f16_r, compute_type: f32_r}
    - {a_type: bf16_r, x_type: bf16_r, y_type: bf16_r, compute_type: f32_r}

Tests:
- {category: quick, function: [axpby_bad_arg, gather_bad_arg, scatter_bad_arg, rot_bad_arg, spvv_bad_arg], precision: *floats}

- name: vectors
  category: quick
  function: *all
  precision: *floats
  shape: *sizes
  options: *indexing
  scalars: *coefficients
  initialization: *both_kinds
- {category: quick, function: *all, precision: [*f32, *c64], N: [0, 7], nnz: 0, scalars: *coefficients}
- {category: quick, function: spvv, precision: *complexes, shape: *sizes, transA: CT, initialization: *both_kinds}
- name: narrow types
  category: quick
  options:
    - {function: [gather, scatter], precision: [*i8, *f16, *bf16]}
    - {function: [axpby, spvv], precision: *halves}
    - {function: spvv, a_type: i8_r, x_type: i8_r, y_type: i8_r, compute_type: [i32_r, f32_r]}
  shape: {N: 65, nnz: 33}
  scalars: *coefficients
  initialization: *both_kinds

- name: vectors
  category: pre_checkin
  function: *all
  precision: *floats
  shape: [{N: 256, nnz: [31, 32, 64, 255, 256]}, {N: 50021, nnz: 10007}]
  options: *indexing
  scalars: *coefficients
- {category: pre_checkin, function: *all, precision: *floats, N: 1000, nnz: 333, scalars: *coefficients, graph_test: true}
- name: vectors
  category: nightly
  function: *all
  precision: *floats
  shape: {N: 2000003, nnz: 700001}
  options: *indexing
  scalars: *coefficients
  initialization: rand_int
