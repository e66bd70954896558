# The products of levels 2 and 3.
---
include: sparse_common.yaml

Definitions:
  - &by_element
    - {transA: NT, baseA: 0b, initialization: hpl}
    - {transA: NT, baseA: 1b, initialization: rand_int, beta: 0, betai: 0}
    - {transA: T, baseA: 1b, initialization: hpl, beta: 0, betai: 0}
    - {transA: CT, baseA: 0b, initialization: rand_int}
  - &by_block
    - {block_dim: 2, dirA: row, baseA: 0b, initialization: hpl}
    - {block_dim: 3, dirA: column, baseA: 1b, initialization: rand_int}
    - {block_dim: 5, dirA: row, baseA: 1b, initialization: hpl, beta: 0, betai: 0}
  - &block_sizes [{block_dim: [4, 17], dirA: row}, {block_dim: [8, 16, 33], dirA: column, baseA: 1b}]
  - &block_shapes [{M: 255, N: 257, pattern: half_full}, {M: 70, N: 5003, pattern: long_row}, {filename: wide}]
  # The sparse matrix is M by K, or for gemmi K by N. A leading dimension that is too small is raised.
  - &empty_triples [{M: 0, N: 3, K: 5}, {M: 7, N: 0, K: 5}, {M: 7, N: 3, K: 0}, {M: 7, N: 3, K: 5, pattern: no_entries}]
  - &quick_triples
    - {M: 1, N: 1, K: 1, pattern: half_full}
    - {M: 31, N: 9, K: 33, pattern: half_full, lda: 40, ldb: 41, ldc: 42}
    - {M: 65, N: 33, K: 63, pattern: empty_rows}
    - {M: 9, N: 2, K: 1500, pattern: long_row}
  - &pre_checkin_triples [{M: 64, N: [32, 65], K: 256, pattern: half_full}, {M: 257, N: 255, K: 300},
     {M: 5, N: 7, filename: wide}]
  - &nightly_triples [{M: 20011, N: 17, K: 50}, {M: 1000, N: 300, K: 999}]

Tests:
- category: quick
  function: [csrmv_bad_arg, bsrmv_bad_arg, bsrxmv_bad_arg, hybmv_bad_arg, gemvi_bad_arg, csrmm_bad_arg, bsrmm_bad_arg,
             gemmi_bad_arg]
  precision: *floats

- {category: quick, function: [csrmv, hybmv, bsrmv, bsrxmv], precision: *floats, shape: *empty_shapes, <<: *scalars}
- {category: quick, function: [csrmv, hybmv], precision: *floats, shape: *quick_shapes, options: *by_element,
   <<: *scalars}
- {category: quick, function: hybmv, precision: *floats, M: 31, N: 33, pattern: half_full, part: [user, max],
   ell_width: 1}
- {category: quick, function: [bsrmv, bsrxmv], precision: *floats, shape: *quick_shapes, options: *by_block,
   <<: *scalars}
- {category: quick, function: bsrmv, precision: *floats, M: 31, N: 33, pattern: half_full, block_dim: 1}
- category: quick
  function: gemvi
  precision: *floats
  shape: [{M: 0, N: 7, nnz: 3}, {M: 7, N: 9, nnz: 0}, {M: 1, N: 1, nnz: 1}, {M: 33, N: 65, nnz: 31, lda: 40},
     {M: 257, N: 70, nnz: 70}]
  options: *by_element
  <<: *scalars
- {category: quick, function: [csrmm, bsrmm, gemmi], precision: *floats, shape: *empty_triples, <<: *scalars}
- category: quick
  function: csrmm
  precision: *floats
  shape: *quick_triples
  options: *by_element
  transB: [NT, T]
  <<: *scalars
- {category: quick, function: bsrmm, precision: *floats, shape: *quick_triples, options: *by_block, transB: [NT, T],
   <<: *scalars}
- {category: quick, function: gemmi, precision: *floats, shape: *quick_triples, initialization: *both_kinds,
   scalars: [*scalars, {beta: 0}]}

- {category: pre_checkin, function: [csrmv, hybmv], precision: *floats, shape: *pre_checkin_shapes,
   options: *by_element, <<: *scalars}
- {category: pre_checkin, function: [bsrmv, bsrxmv], precision: *floats, shape: *block_shapes, options: *block_sizes,
   <<: *scalars}
- {category: pre_checkin, function: gemvi, precision: *floats, M: [32, 256], N: 600, nnz: [64, 255],
   options: *by_element, <<: *scalars}
- {category: pre_checkin, function: csrmm, precision: *floats, shape: *pre_checkin_triples, options: *by_element,
   transB: [NT, CT], <<: *scalars}
- {category: pre_checkin, function: bsrmm, precision: *floats, shape: *pre_checkin_triples, options: *block_sizes,
   transB: [NT, T], <<: *scalars}
- {category: pre_checkin, function: gemmi, precision: *floats, shape: *pre_checkin_triples, <<: *scalars}
- {category: pre_checkin, function: [csrmv, bsrmv, csrmm, bsrmm], M: 100, N: 90, K: 80, graph_test: true}

- {category: nightly, function: [csrmv, hybmv], precision: *floats, shape: *nightly_shapes, options: *by_element,
   <<: *scalars}
- {category: nightly, function: [bsrmv, bsrxmv], precision: *floats, shape: *nightly_shapes, block_dim: [2, 3],
   <<: *scalars}
- {category: nightly, function: gemvi, precision: *floats, M: 2003, N: 1999, nnz: 1000, options: *by_element,
   <<: *scalars}
- {category: nightly, function: [csrmm, bsrmm, gemmi], precision: *floats, shape: *nightly_triples, <<: *scalars}
