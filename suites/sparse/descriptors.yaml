# A descriptor holds no values, so these cases need only one kind of data.
---
include: sparse_common.yaml

Definitions:
  - &vectors [spvec_descr, const_spvec_descr, dnvec_descr, const_dnvec_descr]
  - &dense_matrices [dnmat_descr, const_dnmat_descr]
  - &sparse_matrices
    - {function: spmat_descr, formatA: [csr, csc, coo, coo_aos, bell]}
    - {function: const_spmat_descr, formatA: [csr, csc, coo, bell]}
  - &indexing [{baseA: 0b}, {baseA: 1b, <<: *wide}]

Tests:
- category: quick
  options:
    - function: [spvec_descr_bad_arg, const_spvec_descr_bad_arg, dnvec_descr_bad_arg, const_dnvec_descr_bad_arg,
                 dnmat_descr_bad_arg, const_dnmat_descr_bad_arg]
    - {function: spmat_descr_bad_arg, formatA: [csr, csc, coo, coo_aos, bell]}
    - {function: const_spmat_descr_bad_arg, formatA: [csr, csc, coo, bell]}

- {category: quick, function: *vectors, precision: *floats, N: 9, nnz: 4, arguments: *indexing}
- {category: quick, function: *dense_matrices, precision: *floats, M: 5, N: 7, lda: 9, orderA: [col, row], batch_count: [1, 3]}
- {category: quick, options: *sparse_matrices, precision: *floats, M: 6, N: 10, pattern: half_full, arguments: *indexing}

- {category: pre_checkin, function: *vectors, precision: *floats, shape: [{N: 1, nnz: 1}, {N: 70001, nnz: 257}]}
- {category: pre_checkin, function: *dense_matrices, precision: *floats, M: [1, 257], N: [1, 255], orderA: [col, row]}
- {category: pre_checkin, options: *sparse_matrices, precision: *floats, indextype: *wide_offsets, filename: [grid, wide]}

- {category: nightly, function: *vectors, N: 3000017, nnz: 70001}
- {category: nightly, function: *dense_matrices, M: 3, N: 70001, batch_count: 5}
- {category: nightly, options: *sparse_matrices, M: 70001, N: 90001}
