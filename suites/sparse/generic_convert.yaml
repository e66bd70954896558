---
include: sparse_common.yaml

Definitions:
  - &plain [sparse_to_dense_csr, sparse_to_dense_csc, sparse_to_dense_coo,
            dense_to_sparse_csr, dense_to_sparse_csc, dense_to_sparse_coo]
  - &to_blocks [dense_to_sparse_bell, dense_to_sparse_bell_no_set_pointers]
  - &layouts [{orderA: col, baseA: 0b}, {orderA: row, baseA: 1b, lda: 70, <<: *wide}]
  - &shapes [{M: 1, N: 1, pattern: half_full}, {M: 31, N: 33, pattern: half_full}, {M: 65, N: 63, pattern: empty_rows}]
  - &block_shapes
    - {M: 1, N: 1, block_dim: 1, pattern: half_full}
    - {M: 32, N: 64, block_dim: 4}
    - {M: 31, N: 33, block_dim: 5, pattern: half_full}
    - {M: 66, N: 62, block_dim: 2, pattern: empty_rows}

Tests:
- category: quick
  function: [sparse_to_dense_csr_bad_arg, sparse_to_dense_csc_bad_arg, sparse_to_dense_coo_bad_arg,
             dense_to_sparse_csr_bad_arg, dense_to_sparse_csc_bad_arg, dense_to_sparse_coo_bad_arg,
             dense_to_sparse_bell_bad_arg, dense_to_sparse_bell_no_set_pointers_bad_arg]
  precision: *floats

- {category: quick, function: *plain, precision: *floats, shape: *shapes, options: *layouts, initialization: *both_kinds}
- category: quick
  function: *to_blocks
  precision: *floats
  shape: *block_shapes
  options: *layouts
  initialization: *both_kinds
- {category: quick, function: *plain, precision: [*f32, *c64], shape: *empty_shapes}
- {category: quick, function: *plain, precision: *f64, indextype: *wide_offsets, M: 5, N: 1200, pattern: long_row}
- {category: quick, function: *plain, precision: [*f16, *bf16], M: 31, N: 33, pattern: half_full, initialization: *both_kinds}

- name: conversions
  category: pre_checkin
  function: [*plain, *to_blocks]
  precision: *floats
  shape: [{M: [32, 256], N: [64, 256], pattern: half_full, block_dim: 16}, {M: 500, N: 1002}, {filename: [grid, wide]}]
  options: *layouts
- {category: nightly, function: [*plain, *to_blocks], precision: *floats, shape: [{M: 1500, N: 1400}, {M: 4, N: 300000, pattern: long_row}]}
