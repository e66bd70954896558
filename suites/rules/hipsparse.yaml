# The known bugs and limits of hipSPARSE over rocSPARSE. docs/rules.md describes the format.
#
# The two libraries are released together, so hipSPARSE's version stands for both:
#   ROCm       5.7    6.0    6.2    6.4    7.0    7.1    7.2    7.13   10.0   10.1
#   hipSPARSE  2.3.8  3.0.0  3.1.1  3.2.0  4.0.0  4.1.0  4.2.0  4.5.0  4.7.0  4.8.0
#
# Case names are numbered in the order of the examples, so add new examples after those of the same routine.
library: hipSPARSE

definitions:
- &c32 {a_type: f32_c, b_type: f32_c, c_type: f32_c, x_type: f32_c, y_type: f32_c, compute_type: f32_c}
- &c64 {a_type: f64_c, b_type: f64_c, c_type: f64_c, x_type: f64_c, y_type: f64_c, compute_type: f64_c}
- &complex [f32_c, f64_c]
- &sddmm [sddmm_csr, sddmm_csc, sddmm_coo, sddmm_coo_aos, sddmm_csr_reuse_descr]
- &descriptor_sequences [spmat_csr_sequence, spmat_coo_sequence]
# These sequences ask for a solve's analysis after one for another routine, operation or triangle.
- &second_analysis ["*spsv*spsm*", "*spsm*spsv*", "*sps*transpose*", "*sps*other_triangle*"]
- &transposed {not: NON_TRANSPOSE}
- &conjugates {any: [{arg.opA: CONJUGATE_TRANSPOSE}, {arg.opB: CONJUGATE_TRANSPOSE}]}
- &old_checks the argument checks in rocSPARSE's sources of ROCm 5.7.1
- &past_31_bits {at_least: 2147483648}

rules:

# Known bugs

- id: transposed-spmv
  kind: bug
  versions: ">=4.2.0, <4.5.0"
  when:
    any:
    - {function: [spmv_csr, spmv_csr_both_ways], transA: {not: NT}, spmv_alg: default}
    - {function: spmv_csc, transA: NT, spmv_alg: [default, csr_alg1]}
    - {function: spmv_csr_jax, transA: {not: NT}}
    - {function: [spmv_csr_reuse_descr, spmat_csc_sequence]}
    - {function: spmat_csr_sequence, sequence: "*transpose*"}
  expect:
    call: hipsparseSpMV
    status: not_supported
    when: {any: [{arg.opA: *transposed}, {arg.matA.format: csc}]}
  reason: SpMV's default algorithm refuses a transposed CSR matrix, and a plain CSC one
  source: hipsparse_spmv.h defines the product for all three operations
  grade: confirmed
  cause: the adaptive kernel refuses the operation, and the default has no fallback (rocsparse_csrmv_template_adaptive.cpp)
  workaround: ask for HIPSPARSE_SPMV_CSR_ALG2
  alternative: {spmv_alg: csr_alg2}
  example: {function: spmv_csr, pattern: half_full, transA: T}

- id: spmv-needs-preprocess
  kind: bug
  versions: ">=4.2.0"
  when: {function: [spmv_csr_both_ways, spmv_csr_reuse_descr, spmat_*_sequence], call_preprocess: false}
  expect: {call: hipsparseSpMV, status: invalid_value}
  reason: after a second query of the buffer size, SpMV on the same descriptor is refused unless it was preprocessed
  source: hipsparse_spmv.h calls that step optional
  grade: confirmed
  cause: the second query replaces the inner descriptor, but keeps its flags (rocsparse_v2_spmv.cpp)
  workaround: call hipsparseSpMV_preprocess
  alternative: {call_preprocess: true}
  example: {pattern: half_full, call_preprocess: false}

- id: spmv-second-preprocess
  kind: bug
  versions: ">=4.2.0"
  when: {function: spmv_csr_reuse_descr, call_preprocess: true}
  expect: {call: hipsparseSpMV_preprocess, status: invalid_value}
  reason: a descriptor that has served an SpMV cannot be preprocessed again
  source: hipsparse_spmv.h gives that status only for an invalid pointer, operation, type or algorithm
  grade: confirmed
  cause: the analysis stage refuses to follow a compute stage (rocsparse_v2_spmv.cpp)
  example: {pattern: no_entries}

- id: spmv-refuses-spare-buffer
  kind: bug
  versions: ">=4.2.0"
  when:
    function: [spmv_csr, spmv_csc, spmv_coo, spmv_coo_aos, spmv_csr_reuse_descr, spmv_csr_both_ways, spmat_*_sequence]
    spare_buffer: true
  expect: {call: [hipsparseSpMV_preprocess, hipsparseSpMV], status: invalid_value}
  reason: SpMV asks for a buffer of 0 bytes, and then refuses any that is not null
  source: hipsparse_spmv.h gives that status only for a buffer that is invalid
  grade: confirmed
  cause: an argument check wants a null buffer for a size of 0 (rocsparse_v2_spmv.cpp)
  workaround: pass a null buffer when the size is 0
  alternative: {spare_buffer: false}
  example: {pattern: half_full, spare_buffer: true}

- id: long-row-reads-y
  kind: bug
  versions: ">=2.3.8"
  when:
    any:
    # JAX always takes the default algorithm, with beta = 0.
    - {function: spmv_csr_jax, transA: NT, matrix.longest_row: &long {greater_than: 3072}}
    - {function: spmv_csr, <<: &adaptive {beta: 0, spmv_alg: [default, csr_alg1]}, transA: NT, matrix.longest_row: *long}
    - {function: [spmv_csr_both_ways, spmv_csr_reuse_descr], <<: *adaptive, matrix.longest_row: *long}
    - {function: spmv_csc, <<: *adaptive, transA: {not: NT}, matrix.longest_column: *long}
    - {function: spmat_cs?_sequence, beta: 0, any: [{matrix.longest_row: *long}, {matrix.longest_column: *long}]}
  expect: {output: y, holds: nan, elements: {any: [{row_nnz: *long}, {function: [spmv_csc, spmat_*_sequence]}]}}
  reason: with beta = 0, SpMV keeps a NaN of y in a row of over 3,072 entries
  source: BLAS's rule that beta = 0 needs no y, which rocSPARSE keeps in every shorter row
  grade: confirmed
  cause: the branch for rows that span several workgroups always reads y (csrmv_device.h)
  workaround: ask for HIPSPARSE_SPMV_CSR_ALG2
  alternative: {spmv_alg: csr_alg2}
  example: {function: spmv_csr, M: 1, N: 3073, pattern: long_row}

- id: sddmm-reads-c
  kind: bug
  versions: ">=2.3.8"
  when: {function: *sddmm, beta: 0}
  expect: {output: values, holds: nan}
  reason: with beta = 0, SDDMM keeps a NaN of C
  source: BLAS's rule that beta = 0 needs no C, which cuSPARSE's SDDMM keeps; hipSPARSE's header has only the formula
  grade: arguable
  cause: the kernels always multiply C by beta (rocsparse_sddmm_csx_kernel.hpp, rocsparse_sddmm_coox_kernel.hpp)
  workaround: give C finite values
  alternative: {beta: 1}
  example: {pattern: half_full}

- id: empty-bell-ignores-beta
  kind: bug
  versions: ">=2.3.8"
  when: {function: spmm_bell, beta: {not: 1}, matrix.nnz: 0}
  expect: {output: y, holds: old_contents}
  reason: SpMM with a blocked-ELL matrix that has no entries does not scale C by beta
  source: the formula in hipsparse_spmm.h, which every other format follows
  grade: confirmed
  cause: an early return (rocsparse_bellmm.cpp)
  example: {block_dim: 1, pattern: no_entries, beta: 2}

- id: spsm-second-analysis
  kind: bug
  versions: ">=2.3.8"
  when: {any: [{function: spsm_csr_reuse_descr}, {function: *descriptor_sequences, sequence: *second_analysis}]}
  expect: {call: hipsparseSpSM_solve, signal: [SIGSEGV, 0xc0000005*]}
  reason: SpSM dies when a matrix descriptor is analysed again
  source: hipsparse_spsm.h forbids no second analysis, and lists statuses for invalid calls
  grade: confirmed
  cause: one flag records the analysis for all operations (rocsparse_spsm.cpp)
  workaround: use a new matrix descriptor for each analysis
  example: {function: spsm_csr_reuse_descr, K: 2}

- id: one-side-not-conjugated
  kind: bug
  versions: ">=3.2.0"
  when:
    any: [{function: csrsm2, N: 1}, {function: [spsm_csr, spsm_coo], K: 1}]
    compute_type: *complex
    transB: CT
  expect: {output: [B, y], holds: unconjugated_right_hand_side}
  reason: with one right-hand side, csrsm2 and SpSM do not conjugate a B that they are told to
  source: the headers do not promise that operation, but the call reports success, and rocSPARSE's changelog lists a fix
  grade: confirmed
  cause: B is handed to csrsv as it is (rocsparse_csrsm_solve.cpp)
  workaround: conjugate B beforehand, and ask for the plain transpose
  alternative: {transB: T}
  example: {function: csrsm2, <<: *c32, transB: CT}

- id: spgemm-reuse-skips-rows
  kind: bug
  versions: ">=2.3.8, <4.2.0"
  when:
    function: spgemmreuse_csr
    any: [{compute_type: f64_c}, {compute_type: [f64_r, f32_c], index_type_J: i64}]
    matrix.longest_row: {greater_than: 2048}
  # The row is copied from a part of the workspace that nothing has written.
  expect: {output: values, holds: anything}
  reason: in wide types, SpGEMMreuse leaves a row of 2,049 to 4,096 entries unwritten
  source: the formula in hipsparse_spgemm_reuse.h, which every shorter and longer row follows
  example: {<<: *c64, N: 2049, pattern: long_row}

- id: repeats-earlier-refusal
  kind: bug
  versions: ">=4.2.0"
  when:
    after_refusal: true
    function: [bsric02, bsrilu02, bsrsm2, bsrsv2, coosort, cscsort, csr2bsr, csr2csc, csr2csc_ex2, csr2csr_compress,
      csr2gebsr, csr2hyb, csrcolor, csrgeam, csrgeam2, csrgemm, csrgemm2_a, csric02, csrilu02, csrilusv, csrsm2, csrsort,
      csrsv2, csru2csr, dense2csc, dense2csr, dense_to_sparse_coo, dense_to_sparse_csc, dense_to_sparse_csr, gebsr2gebsc,
      gebsr2gebsr, handle, hyb2csr, hybmv, nnz, prune_csr2csr, prune_csr2csr_by_percentage, prune_dense2csr,
      prune_dense2csr_by_percentage, spgemm_csr, spgemmreuse_csr, spsm_coo, spsm_csr, spsm_csr_recreated,
      spsm_csr_reuse_descr, spsm_ex_coo, spsm_ex_csr, spsv_coo, spsv_csr, spsv_csr_recreated, spsv_csr_reuse_descr,
      spmat_*_sequence]
  expect: {call: hipsparse*, status: invalid_value}
  reason: after the runtime has refused some other call, routines that sort or scan refuse valid arguments
  source: each function's header gives that status only for an invalid argument; AMD could answer that the caller left it
  grade: arguable
  cause: rocPRIM's sorts and scans return the thread's last error, which HIP 7 keeps until it is asked for
  workaround: call hipGetLastError first
  alternative: {after_refusal: false}
  example: {function: csr2csc, pattern: half_full, after_refusal: true}

- id: empty-dense-to-sparse
  kind: bug
  versions: ">=2.3.8"
  when:
    any: [{function: [dense_to_sparse_csr, dense_to_sparse_coo], M: 0}, {function: dense_to_sparse_csc, N: 0}]
  expect: {call: hipsparseDenseToSparse_analysis, status: invalid_value, when: {arg.buffer: null}}
  reason: DenseToSparse of a matrix with no rows (for CSC, no columns) asks for 0 bytes, then refuses a null buffer
  source: hipsparse_dense2sparse.h has the caller allocate the size reported, and hipMalloc of 0 bytes is null
  grade: confirmed
  cause: a null buffer is taken for a query of the size (rocsparse_dense_to_sparse.cpp)
  example: {function: dense_to_sparse_csr, M: 0, N: 0}

- id: empty-dense-writes-buffer
  kind: bug
  versions: ">=3.2.0"
  when: {function: [dense_to_sparse_coo, dense_to_sparse_csr], M: 0, spare_buffer: true}
  expect:
  - {stray_write: buffer, side: after}
  # So many indices reach beyond the guard.
  - {device_fault: hipsparseDenseToSparse_analysis, when: {N: {greater_than: 32}}}
  reason: DenseToSparse of a matrix with no rows asks for 0 bytes, then its analysis writes an index for each column
  source: hipsparse_dense2sparse.h has the caller allocate the size reported
  grade: confirmed
  cause: the case for rows falls through into the case for columns (rocsparse_nnz.cpp)
  example: {M: 0, N: 1, spare_buffer: true}

- id: empty-conversion-not-captured
  kind: bug
  versions: ">=3.2.0"
  when: {function: [csr2dense, csc2dense, gebsr2csr], graph_test: true, matrix.nnz: 0}
  expect:
    call: ["hipsparse?csr2dense", "hipsparse?csc2dense", "hipsparse?gebsr2csr"]
    status: internal_error
  reason: given the null arrays of a matrix with no entries, gebsr2csr, csr2dense and csc2dense break a capture
  source: rocSPARSE's header of each says that it can run in a graph; hipSPARSE's headers do not
  grade: arguable
  cause: they wait for the device to check that the matrix is empty (rocsparse_csx2dense_impl.hpp, rocsparse_gebsr2csr.cpp)
  workaround: make the call outside the graph
  alternative: {graph_test: false}
  example: {M: 1, N: 1, pattern: no_entries, graph_test: true}

- id: hyb-refuses-empty-row
  kind: bug
  versions: ">=3.2.0"
  when: {function: [hyb2csr, csr2hyb, hybmv], M: [1, 2], N: {greater_than: 0}, matrix.nnz: 0}
  expect: {call: "hipsparse?csr2hyb", status: invalid_value}
  reason: csr2hyb refuses a matrix of one or two rows and no entries
  source: hipsparse_csr2hyb.h gives that status only for an invalid argument, and three empty rows are taken
  grade: confirmed
  cause: its widest ELL part, 2 * (nnz - 1) / m + 1, is less than the width that it chooses (rocsparse_csr2hyb.cpp)
  example: {M: 1, N: 1, pattern: no_entries}

- id: bf16-axpby-ignores-beta
  kind: bug
  versions: ">=4.1.0"
  when: {function: axpby, y_type: bf16_r, beta: {not: [0, 1]}}
  expect: {output: y, holds: ignores_beta}
  reason: Axpby on bf16 ignores a beta other than 0
  source: the formula and the table of mixed precisions in hipsparse_axpby.h
  grade: confirmed
  cause: the compound assignments of bf16 take their left side by value (rocsparse_bfloat16.h)
  workaround: scale y beforehand, and pass beta = 1
  alternative: {beta: 1}
  example: {x_type: bf16_r, y_type: bf16_r, nnz: 1, beta: 2, initialization: rand_int}

- id: complex-ic0-conjugate
  kind: bug
  versions: ">=2.3.8"
  when: &complex_factor
    function: csric02
    compute_type: *complex
    matrix.is_real: false
    # It takes two entries left of a diagonal to form such a product.
    matrix.longest_row: {at_least: 3}
  expect: {output: valA, holds: conjugates_other_factor}
  reason: complex IC(0) conjugates the wrong factor of each product
  source: hipsparse_csric0.h has L times its transpose; the result is neither that factorisation nor the Hermitian one
  grade: confirmed
  cause: the kernels add L(j,k) * conj(L(i,k)) for entry (i,j) (csric0_device.h)
  example: {<<: *c32, M: 4, pattern: half_full}

- id: complex-block-ic0-conjugate
  kind: bug
  versions: ">=2.3.8, <4.5.0"
  when: {<<: *complex_factor, function: bsric02}
  expect: {output: valA, holds: conjugates_other_factor}
  reason: complex block IC(0) conjugates the wrong factor of each product
  source: hipsparse_bsric0.h has L times its transpose; the result is neither that factorisation nor the Hermitian one
  grade: confirmed
  cause: the kernels add L(j,k) * conj(L(i,k)) for entry (i,j) (bsric0_device.h)
  example: {<<: *c32, M: 4, pattern: half_full}

- id: bsric02-misses-breakdown
  kind: bug
  versions: ">=2.3.8"
  # Generated matrices are positive definite, or have a pivot of exactly 0, which it does report.
  when: {function: bsric02, matrix.from_file: true, pivot: sound}
  expect: {call: hipsparseXbsric02_zeroPivot, status: success}
  reason: block IC(0) reports no pivot for a matrix that is not positive definite
  source: the note on numerical zeros in hipsparse_bsric0.h
  grade: confirmed
  cause: the kernels take the root of a pivot's magnitude (bsric0_device.h)
  example: {filename: negative, block_dim: 2}

- id: empty-bsrxmv-faults
  kind: bug
  versions: ">=4.2.0"
  when: {function: bsrxmv, M: {greater_than: 0}, N: 0, matrix.from_file: false}
  expect: {device_fault: "hipsparse?bsrxmv"}
  reason: bsrxmv with no block columns hands a kernel the host's address of beta, and the device faults
  source: hipsparse_bsrxmv.h allows nb = 0, and beta on the host
  grade: confirmed
  cause: the branch for an empty matrix no longer tests the pointer mode (rocsparse_bsrxmv.cpp)
  example: {M: 1, N: 0, beta: 2}

- id: gpsv-writes-before-x
  kind: bug
  versions: ">=3.2.0"
  when: {function: gpsv_interleaved_batch, M: 3, compute_type: *complex}
  expect:
  - {stray_write: x, side: before}
  # A row of so many systems reaches beyond the guard.
  - {device_fault: "hipsparse?gpsvInterleavedBatch", when: {batch_count: {greater_than: 64}}}
  reason: the complex pentadiagonal solver writes before x when m = 3
  source: hipsparse_gpsv_interleaved_batch.h gives x m elements for each system, and its example has 3 rows
  grade: confirmed
  cause: the kernel writes row m - 4 (gpsv_interleaved_batch_device.h)
  example: {<<: *c32, M: 3}

- id: dense-offsets-wrap
  kind: bug
  versions: ">=2.3.8, <3.0.0"
  when:
    function: [gemvi, csrmm, bsrmm, gemmi, csrsm2, bsrsm2, nnz, dense2cs?, cs?2dense, prune_dense2csr*, spmm_*, spsm_*,
      sddmm_*, sparse_to_dense_*, dense_to_sparse_*]
    index_type_I: i32
    any:
    - {last_offset.M.lda: *past_31_bits}
    - {last_offset.N.lda: *past_31_bits}
    - {last_offset.K.lda: *past_31_bits}
    - {last_offset.M.ldb: *past_31_bits}
    - {last_offset.N.ldb: *past_31_bits}
    - {last_offset.K.ldb: *past_31_bits}
    - {last_offset.M.ldc: *past_31_bits}
    - {last_offset.N.ldc: *past_31_bits}
    - {last_offset.K.ldc: *past_31_bits}
    - {last_offset.batch_count.ldb: *past_31_bits}
    - {last_offset.batch_count.ldc: *past_31_bits}
  expect: {device_fault: "hipsparse*"}
  reason: with 32-bit indices, routines go outside a dense matrix whose offsets reach 2^31 elements
  source: &any_leading_dimension the headers, which give a leading dimension only a lower bound
  grade: confirmed
  cause: the kernels take leading dimensions in the index type, and as int64_t from ROCm 6.0 on (csrmm_device.h and others)
  workaround: use the generic routines with 64-bit indices
  example: {function: csrmm, M: 3, N: 3, K: 3, ldc: 1073741832, pattern: half_full}

- id: coo-sddmm-offsets-wrap
  kind: bug
  versions: ">=3.0.0"
  when:
    function: &coo_sddmm [sddmm_coo, sddmm_coo_aos]
    index_type_I: i32
    # The lines that a dot product crosses.
    any:
    - {last_offset.K.lda: *past_31_bits, any: [{orderA: col, transA: NT}, {orderA: row, transA: {not: NT}}]}
    - {last_offset.K.ldb: *past_31_bits, any: [{orderB: row, transB: NT}, {orderB: col, transB: {not: NT}}]}
  expect: {device_fault: hipsparseSDDMM}
  reason: SDDMM into COO with 32-bit indices goes outside a dense matrix whose offsets along k reach 2^31 elements
  source: *any_leading_dimension
  grade: confirmed
  cause: &narrow_sddmm the kernel multiplies by the leading dimension in the index type (rocsparse_sddmm_coox_kernel.hpp)
  workaround: use 64-bit indices, or CSR
  example: {M: 1, N: 1, K: 3, lda: 1073741832, beta: 2, pattern: half_full}

- id: coo-sddmm-lines-wrap
  kind: bug
  versions: ">=3.0.0, <4.2.0"
  when:
    function: *coo_sddmm
    index_type_I: i32
    any: [{last_offset.M.lda: *past_31_bits}, {last_offset.N.ldb: *past_31_bits}]
  expect: {device_fault: hipsparseSDDMM}
  reason: SDDMM into COO with 32-bit indices goes outside a dense matrix whose offsets along m or n reach 2^31 elements
  source: *any_leading_dimension
  grade: confirmed
  cause: *narrow_sddmm
  workaround: use 64-bit indices, or CSR
  example: {M: 18, N: 18, K: 1, ldb: 134217736, beta: 2, pattern: half_full}

- id: gtsv2-offsets-wrap
  kind: bug
  versions: ">=2.3.8"
  when:
    any:
    - {function: gtsv2, last_offset.N.ldb: *past_31_bits}
    - {function: gtsv2_strided_batch, last_offset.batch_count.ldb: *past_31_bits}
  expect: {device_fault: "hipsparse?gtsv2*"}
  reason: gtsv2 and gtsv2StridedBatch go outside their arrays if the offset of a system reaches 2^31 elements
  source: *any_leading_dimension
  grade: confirmed
  cause: the kernels compute that offset as an int (gtsv_device.h, gtsv_nopivot_strided_batch_device.h)
  workaround: solve fewer systems in each call
  example: {function: gtsv2, M: 3, N: 3, ldb: 1073741832}

- id: gtsv2-nopivot-offsets-wrap
  kind: bug
  versions: ">=3.2.0"
  when: {function: gtsv2_nopivot, last_offset.N.ldb: {at_least: 4294967296}}
  expect: [{stray_write: B, side: gaps}, {output: B, holds: old_contents, elements: {col: {greater_than: 0}}}]
  reason: gtsv2_nopivot solves in the wrong place if the offset of a column of B reaches 2^32 elements
  source: *any_leading_dimension
  grade: confirmed
  cause: the kernels compute that offset as an unsigned int (gtsv_nopivot_device.h)
  workaround: solve fewer columns in each call
  example: {M: 18, N: 17, ldb: 268435488}

- id: gtsv2-pivoting-nan
  kind: bug
  versions: ">=2.3.8"
  when: {function: gtsv2_pivoting}
  expect: {output: B, holds: nan}
  reason: gtsv2 gives NaN for a regular system of four rows that needs pivoting
  source: hipsparse_gtsv.h says that it pivots
  grade: confirmed
  cause: it cuts the system into pairs of rows, and the first pair of this one is singular (rocsparse_gtsv.cpp)
  example: {function: gtsv2_pivoting}

- id: sddmm-rounds-twice
  kind: bug
  versions: ">=4.2.0"
  when: {function: *sddmm, c_type: bf16_r}
  expect: {output: values, holds: truncates_result_to_bf16}
  reason: SDDMM with a bf16 result rounds it towards zero, and not to the nearest value
  source: hipSPARSE's changelog for 4.1.0 adds bf16 with f32 computation; no header says how to round
  grade: arguable
  cause: assigning a float to a bf16 drops its low 16 bits (rocsparse_bfloat16.h)
  example: {a_type: bf16_r, b_type: bf16_r, c_type: bf16_r, M: 8, N: 8, beta: -1.7, pattern: half_full}

- id: coosort-writes-past-rows
  kind: bug
  versions: ">=4.2.0"
  when:
    function: coosort
    matrix.nnz: {multiple_of: 64}
    all:
    - any: [{transA: NT, matrix.longest_row: 1}, {transA: {not: NT}, matrix.longest_column: 1}]
    # rocPRIM takes another way from these sizes on. A GPU that was not tried has the lowest.
    - any:
      - {matrix.nnz: {at_least: 15616}}
      - {matrix.nnz: {at_least: 7936}, architecture: gfx90a}
      - {matrix.nnz: {at_least: 7744}, architecture: gfx1100}
      - {matrix.nnz: {at_least: 3648}, architecture: gfx1151}
      - {matrix.nnz: {at_least: 2944}, architecture: {not: [gfx942, gfx90a, gfx1100, gfx1151]}}
  expect: {device_fault: hipsparseXcoosortBy*}
  reason: coosort writes past its arrays for some thousands of entries, a multiple of 64, that are each alone in their line
  source: hipsparse_coosort.h gives each array nnz elements
  grade: confirmed
  cause: it writes nnz indices from one past the start of an area of nnz (rocsparse_coosort.cpp)
  example:
  - {M: 6144, N: 1, pattern: half_full}
  - {M: 32768, N: 1, pattern: half_full}

- id: gemmi-ignores-ldc
  kind: bug
  versions: ">=3.2.0"
  when: {function: gemmi, ldc: {greater_than: M}, any: [{alpha: 0}, {K: 0}]}
  expect:
  - {stray_write: C, side: gaps}
  - {output: C, holds: ignores_leading_dimension}
  reason: with alpha = 0 or k = 0, gemmi scales the first m times n elements of C, whatever ldc is
  source: hipsparse_gemmi.h gives C a leading dimension
  grade: confirmed
  cause: the early exits treat C as one array (rocsparse_gemmi.cpp)
  workaround: store C without padding
  alternative: {ldc: 0}
  example: {M: 1, N: 2, ldc: 2, alpha: 0, beta: 2, pattern: half_full}

- id: spsv-second-analysis
  kind: bug
  versions: ">=2.3.8"
  # With one right-hand side, SpSM is SpSV.
  when:
    any:
    - {function: spsv_csr_reuse_descr}
    - {function: spsm_csr_reuse_descr, K: 1}
    - {function: *descriptor_sequences, sequence: *second_analysis}
  expect: {call: [hipsparseSpSV_solve, hipsparseSpSM_solve], status: invalid_value}
  reason: SpSV ignores a second analysis of a matrix descriptor, and then refuses to solve with the new operation
  source: hipsparse_spsv.h says that one analysis is enough for one op(A), and forbids no second one
  grade: confirmed
  cause: one flag records the analysis for all operations (rocsparse_spsv.cpp)
  workaround: use a new matrix descriptor for each analysis
  example: {function: spsv_csr_reuse_descr, M: 2, pattern: half_full}

- id: spmv-not-captured
  kind: bug
  versions: ">=4.2.0"
  when:
    graph_test: true
    any: [{function: spmv_csr_jax}, {function: [spmv_*, spmat_*_sequence], call_preprocess: false}]
  expect: {call: hipsparseSpMV, status: internal_error}
  reason: SpMV on a matrix that was not preprocessed breaks a capture
  source: hipsparse_spmv.h calls preprocessing optional, and says that hipsparseSpMV can be captured; 3.2.0 does that
  workaround: call hipsparseSpMV_preprocess before the capture
  alternative: {call_preprocess: true}
  example: {function: spmv_csr, pattern: half_full, call_preprocess: false, graph_test: true}

- id: wave64-bsrmv-reads-y
  kind: bug
  versions: ">=4.2.0"
  when: {wave_size: 64, function: [bsrmv, bsrxmv, spmv_bsr], compute_type: f32_r, block_dim: [5, 8], beta: 0}
  expect: {output: y, holds: nan}
  reason: with waves of 64 lanes and beta = 0, bsrmv and bsrxmv on f32 blocks of 5 or 8 keep a NaN of y
  source: BLAS's rule that beta = 0 needs no y, which rocSPARSE keeps for every other type and block size
  grade: confirmed
  cause: these two kernels always multiply y by beta (rocsparse_bsrxmv_spzl_5x5.cpp, rocsparse_bsrxmv_spzl_8x8.cpp)
  workaround: give y finite values
  alternative: {beta: 1}
  example:
  - {M: 5, N: 5, block_dim: 5, pattern: half_full}
  - {M: 8, N: 8, block_dim: 8, pattern: half_full}

- id: wave64-bsrxmv-overruns-mask
  kind: bug
  versions: ">=4.2.0"
  when: {wave_size: 64, function: bsrxmv, compute_type: f32_r, block_dim: [5, 8]}
  expect:
    device_fault: "hipsparse?bsrxmv"
    # A workgroup takes 8 or 4 entries of the mask.
    when:
      any:
      - {block_dim: 5, arg.sizeOfMask: {not: {multiple_of: 8}}}
      - {block_dim: 8, arg.sizeOfMask: {not: {multiple_of: 4}}}
  reason: with waves of 64 lanes, bsrxmv on f32 blocks of 5 or 8 reads past the end of its mask, and writes the rows that it finds there
  source: hipsparse_bsrxmv.h gives the mask sizeOfMask elements
  grade: confirmed
  cause: these two kernels index the mask with no test of its size (rocsparse_bsrxmv_spzl_5x5.cpp, rocsparse_bsrxmv_spzl_8x8.cpp)
  example: {M: 15, N: 5, block_dim: 5, beta: 2, pattern: half_full}

- id: bf16-axpby-truncates
  kind: bug
  versions: ">=4.1.0"
  when: {function: axpby, y_type: bf16_r}
  expect:
  - {output: y, holds: truncates_result_to_bf16}
  - {output: y, holds: [ignores_beta, truncates_result_to_bf16], elements: {beta: {not: [0, 1]}}}
  reason: Axpby on bf16 rounds its result towards zero, and not to the nearest value
  source: hipsparse_axpby.h lists bf16 with f32 computation; no header says how to round
  grade: arguable
  cause: assigning a float to a bf16 drops its low 16 bits (rocsparse_bfloat16.h)
  example: {x_type: bf16_r, y_type: bf16_r, N: 50, nnz: 30, alpha: 0.3}

- id: transposed-solve-overruns-buffer
  kind: bug
  versions: ">=3.2.0"
  when:
    any:
    - {function: [csrsv2, bsrsv2, spsv_csr, spsv_coo, spmat_*_sequence]}
    - {function: csrsm2, N: 1}
    - {function: [spsm_csr, spsm_coo], K: 1}
    compute_type: f64_c
    not: {transA: NT, sequence: {not: "*transpose*"}}
    matrix.longest_row: {at_most: 2}
  expect: {stray_write: buffer, side: after}
  reason: a transposed f64_c solve with a diagonal matrix of over 1,024 rows writes past the buffer that it asked for
  source: each solve's header has the caller allocate the size reported
  grade: confirmed
  cause: the size for the transposed values leaves out the flags that the solve puts before them (rocsparse_csrsv_buffer_size.cpp)
  example: {function: csrsv2, <<: *c64, M: 1025, transA: T, pattern: no_entries}

- id: empty-csc-to-dense-reads-past-offsets
  kind: bug
  versions: ">=3.2.0"
  when: {function: [csc2dense, sparse_to_dense_csc], M: {greater_than: N}, matrix.nnz: 0, placement: page_end}
  expect: {call: ["hipsparse?csc2dense", hipsparseSparseToDense], status: internal_error}
  reason: given a tall CSC matrix with no entries, the conversion to a dense one reads offset m of an array that has n + 1
  source: hipsparse_csc2dense.h gives the column offsets n + 1 elements
  grade: confirmed
  cause: the check for null arrays copies element m in both formats (rocsparse_csx2dense_impl.hpp)
  example: {M: 4, N: 1, pattern: no_entries, placement: page_end}

# Known bugs of ROCm 5.7 that 6.4 does not have. The versions between have not been run.

- id: beta-zero-keeps-nan
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when:
    any:
    - {function: [gemvi, axpby, spmv_csr_reuse_descr, spmm_csr_reuse_descr], beta: 0}
    - {function: [spmm_csc, spmm_batched_csc], beta: 0, transA: NT}
    - {function: [csrmv, hybmv, csrmm, spmv_csr, spmv_csr_both_ways, spmm_csr, spmm_batched_csr], beta: 0, transA: {not: NT}}
    - {function: [spmv_csr_jax, spmm_csr_jax], transA: {not: NT}}
    - {function: spmat_cs?_sequence, beta: 0}
  expect: {output: [y, C], holds: nan}
  reason: with beta = 0, transposed products, gemvi and Axpby keep a NaN of the output
  source: BLAS's rule that beta = 0 needs no output, which the plain products keep
  workaround: give the output finite values
  alternative: {beta: 1}
  example: {function: spmv_csr, pattern: half_full, transA: T, spmv_alg: csr_alg2}

- id: empty-product-ignores-beta
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when:
    function: [spmm_csr, spmm_csc, spmm_coo, spmv_csr, spmv_coo, spmv_coo_aos, bsrmv, bsrxmv, csrmm, bsrmm]
    beta: {not: 1}
    matrix.nnz: 0
  expect:
  - {output: [y, C], holds: old_contents}
  - {output: [y, C], holds: nan, elements: {beta: 0}}
  reason: a product with a matrix that has no entries leaves the output unscaled, or keeps its NaN
  source: the formulas in hipsparse.h
  example: {K: 0, beta: 2}

- id: empty-dot-unwritten
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when: {function: [doti, dotci, spvv], nnz: 0}
  expect: {output: result, holds: old_contents}
  reason: the dot product with a vector that has no entries is not written
  source: the formulas in hipsparse.h
  example: {nnz: 0}

- id: empty-gebsr2gebsr-bad-launch
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when: {function: gebsr2gebsr, M: 0}
  expect: {call: hipsparseXgebsr2gebsrNnz, status: leaves_error}
  reason: for a matrix with no rows, gebsr2gebsrNnz reports success, but leaves the status of an invalid launch in the runtime
  source: the call's own status, and 3.2.0, which leaves no error
  workaround: call hipGetLastError afterwards
  example: {M: 0, N: 1}

- id: csrsm2-conjugates-solution
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when: {function: csrsm2, transB: CT, compute_type: *complex}
  expect: {output: B, holds: conjugates_unknowns}
  reason: told to conjugate B, csrsm2 also conjugates the unknowns that it has found
  source: hipSPARSE's header does not promise that operation, but the call reports success, and 3.2.0 gets it right
  grade: confirmed
  cause: the kernel conjugates every element that it reads from B, which the solution overwrites (csrsm_device.h)
  workaround: conjugate B beforehand, and ask for the plain transpose
  alternative: {transB: T}
  example: {<<: *c32, M: 5, N: 2, transB: CT, pattern: half_full}

- id: unused-pivot-not-boosted
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when: {function: csrilu02, numericboost: {not: 0}}
  expect: {output: valA, holds: skips_boost}
  reason: ILU(0) boosts a small pivot only if a later row divides by it
  source: the description of csrilu02_numericBoost in hipsparse.h
  example: {numericboost: 1, boosttol: 100, boostval: 200}

- id: gemvi-ignores-base
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when: {function: gemvi, baseA: 1b, transA: NT}
  expect: {device_fault: "hipsparse?gemvi", when: {arg.m: {greater_than: 0}, arg.nnz: {greater_than: 0}}}
  reason: gemvi takes one-based indices for zero-based ones, so it uses the wrong columns and may read past the matrix
  source: hipsparse.h gives gemvi an index base
  grade: confirmed
  cause: the kernel never subtracts the base (gemvi_device.h)
  workaround: use zero-based indices
  alternative: {baseA: 0b}
  example: {M: 1, N: 2, nnz: 1, baseA: 1b, beta: 2}

- id: solve-after-product
  kind: bug
  versions: ">=2.3.8"
  # Only SpMV's analysis sets the flag, and a sequence starts with SpMV unless its first step names another routine.
  when: {function: *descriptor_sequences, any: [{sequence: "*spmv*sps*"}, {sequence: "*sps*", step1: {not: [spmm, spsv, spsm]}}]}
  expect:
  - {call: [hipsparseSpSV_solve, hipsparseSpSM_solve], status: [internal_error, invalid_value]}
  - {call: hipsparseSpSM_solve, signal: [SIGSEGV, 0xc0000005*]}
  reason: a solve is refused, or dies, on a matrix descriptor that has served an SpMV
  source: the headers tie no matrix descriptor to one routine
  grade: confirmed
  cause: SpMV sets the flag by which a solve skips its analysis (rocsparse_spmv.cpp, rocsparse_spsv.cpp)
  workaround: give the solves a matrix descriptor of their own
  example:
  - {function: spmat_coo_sequence, M: 2, pattern: half_full, step1: spmv, step2: spsv}
  - {function: spmat_csr_sequence, M: 2, pattern: half_full, step1: spmv, step2: spsv}
  # Before ROCm 6, the examples with SpSV cannot run.
  - {function: spmat_csr_sequence, M: 2, K: 2, pattern: half_full, step1: spmv, step2: spsm}

- id: coo-keeps-analysis
  kind: bug
  versions: ">=2.3.8"
  when: {function: spmat_coo_sequence, sequence: "*sps*new_pattern*"}
  # The solve waits for rows in the old order, and so may never end.
  expect: {device_fault: [hipsparseSpSV_solve, hipsparseSpSM_solve]}
  reason: after CooSetPointers, a solve ignores its new analysis and gives wrong values without a status
  source: hipsparse_spsv.h asks for one analysis of each matrix, which the case makes
  grade: confirmed
  cause: of the setters of pointers, only COO's leaves the descriptor marked as analysed (rocsparse_auxiliary.cpp)
  workaround: create a new matrix descriptor
  example: {M: 12, pattern: half_full, step1: spsv, step2: new_pattern}

- id: coo-solve-takes-empty-buffer
  kind: bug
  versions: ">=2.3.8, <4.2.0"
  when: {function: spmat_coo_sequence, sequence: ["*sps*analyse*", "*sps*new_values*", "*sps*move_*"]}
  # The solve takes whatever the buffer holds for its row offsets.
  expect: {device_fault: [hipsparseSpSV_solve, hipsparseSpSM_solve]}
  reason: a second analysis of a COO matrix leaves its new buffer unwritten, and the solve then gives wrong values
  source: hipsparse.h has each analysis take a buffer of the caller's, and forbids no second one
  grade: confirmed
  cause: one flag records the analysis, which would put the row offsets in the buffer (rocsparse_spsv.cpp)
  workaround: pass the first analysis's buffer again
  example: {M: 12, K: 2, pattern: half_full, step1: spsm, step2: analyse}

- id: spmv-second-operation
  kind: bug
  versions: ">=2.3.8, <4.2.0"
  when: {function: spmat_cs?_sequence, sequence: "*transpose*"}
  expect: {call: hipsparseSpMV, status: invalid_value}
  reason: SpMV's default algorithm refuses a descriptor that was first preprocessed for the other operation
  source: hipsparse.h ties no matrix descriptor to one operation
  grade: confirmed
  cause: one flag records the analysis for all operations (rocsparse_spmv.cpp)
  workaround: use one matrix descriptor for each operation
  example: {function: spmat_csc_sequence, M: 4, pattern: half_full, step1: spmv, step2: transpose}

- id: ilu0-misses-unused-pivot
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when: {function: csrilu02, any: [{pivot: numerical_zero}, {sequence: "*zero_pivot*"}]}
  expect: {call: hipsparseXcsrilu02_zeroPivot, status: success}
  reason: ILU(0) reports a zero pivot only if a later row divides by it
  source: hipsparse.h, by which the query reports a structural or a numerical zero
  example: {pivot: numerical_zero}

- id: zero-pivot-stays
  kind: bug
  versions: ">=2.3.8"
  when:
    function: [csric02_sequence, bsric02_sequence, csrilu02_sequence, bsrilu02_sequence]
    sequence: ["*zero_pivot*new_values*", "*zero_pivot*move_*"]
  expect: {call: "hipsparseX*02_zeroPivot", status: zero_pivot}
  reason: a factorisation's zero pivot is still reported after the same analysis has served a regular matrix
  source: hipsparse_csrilu0.h lets one analysis serve many matrices of the same pattern
  grade: confirmed
  cause: only the analysis resets the pivot (rocsparse_csrsv_analysis.cpp)
  workaround: analyse the matrix again after a zero pivot
  example: {function: csrilu02_sequence, M: 6, pattern: band, step1: zero_pivot, step2: new_values}

- id: spmv-keeps-last-operation
  kind: bug
  versions: ">=4.2.0"
  when: {function: spmat_*_sequence, sequence: "*transpose*transpose*"}
  expect: {output: y, holds: transposes_matrix}
  reason: SpMV ignores its opA, and computes with the operation that the descriptor was last prepared for
  source: hipsparse_spmv.h says that the preparation is needed only once for a given op(A)
  workaround: use one matrix descriptor for each operation
  example: {function: spmat_coo_sequence, M: 4, pattern: half_full, step1: spmv, step2: transpose, step3: transpose}

- id: ic0-fills-its-hash-table
  kind: bug
  versions: ">=2.3.8"
  when:
    function: csric02
    # A row that has every column lacks none that is looked up. A sequence also reflects its matrix.
    any:
    - matrix.longest_row: [64, 128, 256, 512]
      any: &not_full [{matrix.from_file: true}, {M: {greater_than: matrix.longest_row}}]
    - {wave_size: 32, matrix.longest_row: 32, any: *not_full}
    - {wave_size: 64, matrix.longest_row: 1024, any: *not_full}
    - {sequence: "*new_pattern*", matrix.longest_column: [32, 64, 128, 256, 512, 1024], M: {greater_than: matrix.longest_column}}
  # The time runs out in the query, which waits for the kernel.
  expect: {endless_kernel: ["hipsparse?csric02", hipsparseXcsric02_zeroPivot]}
  reason: IC(0) may never end if the longest row has exactly 32, 64, 128, 256, 512 or 1,024 entries
  source: hipsparse_csric0.h sets no limit on a row's length
  grade: confirmed
  cause: such a row fills its hash table, where a search ends only at an empty slot (rocsparse_csric0.cpp, csric0_device.h)
  workaround: add an explicit zero to the longest row
  example: {M: 105, initialization: rand_int, pattern: half_full, data_seed: 7}

- id: spmv-leaks
  kind: bug
  versions: ">=4.2.0"
  when: {function: [spmv_*, spmat_*_sequence], leak_check: true}
  # No bound holds: the analysis grows with the matrix, and the runtime's record of it is lost on the host too.
  expect: {leak: [device, host]}
  reason: destroying a matrix descriptor does not free what SpMV has allocated for it
  source: hipsparse-generic-auxiliary.h, by which hipsparseDestroySpMat releases all resources of the descriptor
  grade: confirmed
  cause: the destructor of hipsparseSpMVDescr_st frees its buffer, but not its rocSPARSE descriptor
  workaround: keep one descriptor for each matrix, and do not create one for each product
  example: {function: spmv_csr, pattern: half_full, leak_check: true}

- id: handle-leaks
  kind: bug
  versions: ">=3.2.0, <4.0.0"
  when: {function: handle, leak_check: true}
  # The case creates two handles.
  expect: {leak: host, at_most: 64}
  reason: each handle loses 32 bytes of host memory
  source: hipsparse.h, by which hipsparseDestroy releases the handle's resources
  grade: confirmed
  cause: the handle's wrapper of a rocBLAS handle is not freed (rocSPARSE's pull request 531, which ROCm 7.0 has)
  workaround: keep one handle for each thread
  example: {M: 2, N: 2, leak_check: true}

- id: percentage-sorts-on-null-stream
  kind: bug
  versions: ">=2.3.8, <3.2.0"
  when: {function: prune_dense2csr_by_percentage, any: [{own_stream: true}, {graph_test: true}]}
  # The threshold is whatever the sort has or has not yet written.
  expect: {output: "*", holds: anything}
  reason: on a non-blocking stream, pruning a dense matrix by percentage takes a wrong threshold
  source: hipsparseSetStream, by which every routine runs on that stream
  grade: confirmed
  cause: its sort is not given the handle's stream (rocsparse_prune_dense2csr_by_percentage.cpp)
  workaround: leave the handle on the null stream
  alternative: {own_stream: false, graph_test: false}
  example: {M: 12, N: 10, percentage: 50, pattern: half_full, own_stream: true}

# Limits of objects that are used again

- id: spmv-keeps-its-arrays
  kind: unsupported
  calls: hipsparseSpMV
  when: {sequence: "*move_arrays*", arg.matA.format: [csr, csc]}
  expect: {status: invalid_value}
  reason: SpMV must be prepared again after its descriptor is pointed at other arrays
  source: hipsparse_spmv.h promises the preprocessing only for a given matrix

# Limits of the range

- id: rocsparse-squares-complex-divisors
  kind: unsupported
  calls: ["hipsparse?*sv2_solve", "hipsparse?*sm2_solve", hipsparseSpSV_solve, hipsparseSpSM_solve*]
  when: {compute_type: *complex, data.max_power: {less_than: 2}}
  expect: undefined
  reason: rocSPARSE's complex division overflows or underflows if the square of a pivot does
  source: its headers promise no range; rocsparse-complex-types.h divides by the squared modulus

- id: rocsparse-multiplies-diagonals
  kind: unsupported
  when:
    function: [gtsv*, gpsv*]
    any:
    - {data.max_power: {less_than: 2}}
    - {function: [gtsv2_nopivot*, gtsv2_strided_batch*], compute_type: *complex, data.max_power: {less_than: 4}}
  expect: undefined
  reason: rocSPARSE's banded solvers overflow or underflow if a product of their entries does
  source: its headers promise no range; observed under the simulator

# Limits of graphs

- id: rocsparse-waits-in-graph
  kind: unsupported
  calls: [hipsparseXcoosortByRow, hipsparseXcoosortByColumn, hipsparseXcscsort, hipsparseXcsrsort, "hipsparse?csru2csr",
    "hipsparse?csr2csr_compress", "hipsparse?pruneCsr2csr", "hipsparse?pruneCsr2csrByPercentage", "hipsparse?pruneDense2csr",
    "hipsparse?pruneDense2csrByPercentage", "hipsparse?nnz", "hipsparse?csr2bsr", "hipsparse?csr2gebsr", "hipsparse?dense2csc",
    "hipsparse?dense2csr", "hipsparse?gebsr2gebsr", "hipsparse?csrgeam", "hipsparse?csrgeam2", "hipsparse?csrgemm",
    "hipsparse?csrgemm2", "hipsparse?csrcolor", hipsparseSpGEMMreuse_compute, hipsparseSpGEMM_copy, hipsparseSpVV,
    hipsparseSparseToDense, hipsparseDenseToSparse_convert]
  when: {graph: true}
  expect: undefined
  reason: rocSPARSE waits for the device in this routine, which a graph cannot hold
  source: the note on hipGraph in each of rocSPARSE's headers

- id: spmv-has-no-stages
  kind: unsupported
  versions: "<3.2.0"
  calls: hipsparseSpMV
  when: {graph: true, arg.matA.format: [csr, csc]}
  expect: {status: internal_error}
  reason: before ROCm 6, SpMV's adaptive algorithm cannot be captured
  source: rocSPARSE promises that only of its compute stage, and hipSPARSE 2.3.8 asks for the automatic one

- id: hipsparse-waits-in-graph
  kind: unsupported
  calls: ["hipsparse?csr2csc", "hipsparse?hyb2csr", "hipsparse?doti", "hipsparse?dotci"]
  when: {graph: true}
  expect: undefined
  reason: hipSPARSE allocates or waits in this routine, which a graph cannot hold
  source: hipSPARSE's headers, which promise no capture of these; observed under the simulator

# Limits of the typed API

- id: no-transposed-a
  kind: unsupported
  calls: ["hipsparse?bsrmv", "hipsparse?bsrxmv", "hipsparse?bsrmm", hipsparseXcsrgemmNnz]
  when: {arg.opA: *transposed}
  expect: {status: not_supported}
  reason: &no_transposed_a rocSPARSE does not transpose A in this routine
  source: the notes in hipsparse_bsrmv.h, _bsrxmv.h, _bsrmm.h and _csrgemm.h

- id: no-transposed-gemvi
  kind: unsupported
  calls: hipsparse?gemvi
  when: {arg.opA: *transposed}
  # It checks lda against the transposed matrix first.
  expect: {status: [not_supported, invalid_value]}
  reason: *no_transposed_a
  source: the notes in hipsparse_gemvi.h

- id: no-empty-transposed-gemvi
  kind: unsupported
  calls: hipsparse?gemvi
  # With nothing to multiply it scales m elements of y, before it looks at the operation.
  when: {arg.opA: *transposed, any: [{arg.m: 0}, {arg.nnz: 0}]}
  expect: undefined
  reason: *no_transposed_a
  source: the notes in hipsparse_gemvi.h

- id: no-transposed-b
  kind: unsupported
  calls: hipsparseXcsrgemmNnz
  when: {arg.opB: *transposed}
  expect: {status: not_supported}
  reason: rocSPARSE does not transpose B in this routine
  source: the notes in hipsparse_csrgemm.h

- id: bsrxmv-blocks-of-one
  kind: unsupported
  calls: hipsparse?bsrxmv
  when: {arg.blockDim: 1}
  expect: {status: not_supported}
  reason: rocSPARSE's bsrxmv needs blocks larger than 1
  source: the statuses in hipsparse_bsrxmv.h

- id: no-conjugated-blocks
  kind: unsupported
  calls: ["hipsparse?bsrsv2_bufferSize", "hipsparse?bsrmm", "hipsparse?bsrsm2_bufferSize"]
  when: *conjugates
  expect: undefined
  reason: rocSPARSE has no conjugate transpose for blocks
  source: the notes in hipsparse_bsrsv.h, _bsrmm.h and _bsrsm.h

- id: gtsv-needs-two-rows
  kind: unsupported
  calls: hipsparse?gtsv*_bufferSizeExt
  when: {arg.m: 1}
  expect: {status: invalid_value}
  reason: rocSPARSE's tridiagonal solvers need two rows
  source: "`m` in hipsparse_gtsv.h and its relatives; for the interleaved solver, rocSPARSE's argument checks"

- id: gpsv-needs-three-rows
  kind: unsupported
  calls: hipsparse?gpsvInterleavedBatch_bufferSizeExt
  when: {arg.m: [1, 2]}
  expect: {status: invalid_value}
  reason: rocSPARSE's pentadiagonal solver needs three rows
  source: the argument checks in rocSPARSE's rocsparse_gpsv_interleaved_batch.cpp

- id: strided-gtsv-reads-corners
  kind: unsupported
  calls: hipsparse?gtsv2StridedBatch
  when: {function: gtsv2_strided_batch_garbage}
  expect: undefined
  reason: rocSPARSE's strided tridiagonal solver reads the two entries that lie outside the matrix
  source: hipsparse_gtsv_strided_batch.h, by which they must be zero

- id: nopivot-gtsv-reads-corners
  kind: unsupported
  calls: hipsparse?gtsv2_nopivot
  when: {function: gtsv2_nopivot_garbage}
  expect: undefined
  reason: rocSPARSE's tridiagonal solver without pivoting reads the two entries that lie outside the matrix
  source: hipsparse_gtsv_nopivot.h, by which they must be zero

# Limits of the generic API

- id: needs-sorted-entries
  kind: unsupported
  calls: [hipsparseSpMV_bufferSize, hipsparseSpMM_bufferSize, hipsparseSpSV_bufferSize, hipsparseSpSM_bufferSize,
    hipsparseSparseToDense_bufferSize]
  when: {unsorted: true}
  expect: undefined
  reason: rocSPARSE needs the entries of each row or column in order
  source: the storage formats in rocSPARSE's manual

- id: no-16-bit-spmv-result
  kind: unsupported
  versions: "<4.5.0"
  calls: hipsparseSpMV
  when: {arg.vecY.valueType: [R_16F, R_16BF]}
  expect: {status: invalid_value}
  reason: hipSPARSE's SpMV takes a 16-bit matrix only with an f32 result
  source: the table of mixed precisions in hipsparse_spmv.h; rocSPARSE's changelog lifts it in 4.4.0

- id: no-16-bit-spmm-result
  kind: unsupported
  versions: "<4.5.0"
  calls: hipsparseSpMM*
  when: {arg.matC.valueType: [R_16F, R_16BF]}
  expect: {status: not_supported}
  reason: hipSPARSE's SpMM takes a 16-bit matrix only with an f32 result
  source: the table of mixed precisions in hipsparse_spmm.h; rocSPARSE's changelog lifts it in 4.4.0

- id: no-csc-solve
  kind: unsupported
  versions: "<4.7.0"
  calls: [hipsparseSpSV_bufferSize, hipsparseSpSM_bufferSize]
  when: {arg.matA.format: csc}
  expect: {status: not_supported}
  reason: hipSPARSE solves with no CSC matrix
  source: hipsparse_spsv.h and hipsparse_spsm.h, which name CSR and COO; the release notes of 4.7.0 add it

- id: spsv-needs-analysed-descriptor
  kind: unsupported
  calls: hipsparseSpSV_solve
  when: {function: spsv_csr_recreated}
  expect: {status: invalid_value}
  reason: &needs_analysed hipSPARSE keeps a solve's analysis in the matrix descriptor, so a new descriptor has none
  source: hipsparse_spsv.h, which lets only x and y change after the analysis

- id: spsm-needs-analysed-descriptor
  kind: unsupported
  calls: hipsparseSpSM_solve
  when: {function: spsm_csr_recreated}
  expect: undefined
  reason: *needs_analysed
  source: hipsparse_spsm.h, which promises no solve with a descriptor that was not analysed
  example: {K: 2}

- id: no-dense-to-blocked-ell
  kind: unsupported
  versions: "<4.7.0"
  calls: hipsparseDenseToSparse_analysis
  when: {arg.sparse_matrix.format: blocked_ell}
  expect: {status: not_supported}
  reason: &no_dense_to_bell hipSPARSE converts no dense matrix to blocked ELL
  source: &dense_to_bell_source hipsparse_dense2sparse.h, which names CSR, CSC and COO; the release notes of 4.7.0 add it

- id: no-dense-to-blocked-ell-buffer
  kind: unsupported
  versions: "<4.7.0"
  calls: hipsparseDenseToSparse_analysis
  # The query of the size reports success and writes nothing.
  when: {arg.sparse_matrix.format: blocked_ell, arg.buffer: null}
  expect: {status: invalid_value}
  reason: *no_dense_to_bell
  source: *dense_to_bell_source

- id: no-batched-sddmm
  kind: unsupported
  versions: "<4.8.0"
  calls: hipsparseSDDMM_bufferSize
  when: {arg.sparse_matrix.batchCount: {at_least: 1}}
  # It reports success, and computes only the first matrix of the batch.
  expect: undefined
  reason: hipSPARSE's SDDMM takes no batches
  source: hipsparse_sddmm.h, which has no word of batches; the release notes of 4.8.0 add them

- id: no-conjugated-sddmm
  kind: unsupported
  calls: hipsparseSDDMM*
  when: *conjugates
  expect: {status: not_supported}
  reason: hipSPARSE's SDDMM does not conjugate
  source: the statuses in hipsparse_sddmm.h

- id: no-transposed-blocked-ell
  kind: unsupported
  calls: hipsparseSpMM*
  when: {arg.matA.format: blocked_ell, arg.opA: *transposed}
  expect: {status: not_supported}
  reason: rocSPARSE does not transpose a blocked-ELL matrix
  source: the notes in rocsparse_spmm.h

- id: no-transposed-spvv
  kind: unsupported
  calls: hipsparseSpVV*
  when: {transA: T}
  expect: {status: not_supported}
  reason: hipSPARSE's SpVV takes x as it is or conjugated, but not transposed
  source: op(x) in hipsparse_spvv.h

- id: no-i8-dense-conversion
  kind: unsupported
  calls: [hipsparseSparseToDense_bufferSize, hipsparseDenseToSparse_bufferSize]
  when: {arg.sparse_matrix.valueType: R_8I}
  expect: {status: invalid_value}
  reason: hipSPARSE converts no i8 matrix to or from a dense one
  source: the tables of precisions in hipsparse_sparse2dense.h and hipsparse_dense2sparse.h

# Limits of ROCm 5.7 that 6.4 does not have

- id: old-spsv-solve
  kind: unsupported
  versions: "<3.0.0"
  calls: hipsparseSpSV_solve
  expect: undefined
  reason: before ROCm 6, hipsparseSpSV_solve has other parameters
  source: the changelog's entry for 3.0.0

- id: old-spsm-column-major
  kind: unsupported
  versions: "<3.1.1"
  calls: hipsparseSpSM_bufferSize
  when: {any: [{arg.matB.order: ROW}, {arg.matC.order: ROW}]}
  expect: undefined
  reason: before ROCm 6.2, SpSM takes only column-major matrices
  source: rocSPARSE's changelog for ROCm 6.2.0

- id: old-spmm-one-order
  kind: unsupported
  versions: "<3.2.0"
  calls: hipsparseSpMM
  when: {arg.matB.order: {differs_from: arg.matC.order}}
  expect: {status: invalid_value}
  reason: this version's SpMM takes B and C only in one order
  source: *old_checks

- id: old-spmv-one-type
  kind: unsupported
  versions: "<3.2.0"
  calls: [hipsparseSpMV_preprocess, hipsparseSpMV]
  when: {arg.matA.valueType: {differs_from: arg.computeType}}
  expect: {status: not_supported}
  reason: this version's SpMV does not widen a matrix
  source: hipsparse.h of 2.3.8, which lists no mixed precisions

- id: old-gpsv-needs-five-rows
  kind: unsupported
  versions: "<3.2.0"
  calls: hipsparse?gpsvInterleavedBatch_bufferSizeExt
  when: {arg.m: [3, 4]}
  expect: {status: invalid_value}
  reason: this version's pentadiagonal solver needs five rows
  source: *old_checks

- id: old-hybmv-null-arrays
  kind: unsupported
  versions: "<3.2.0"
  calls: hipsparse?hybmv
  when: {any: [{arg.x: null}, {arg.y: null}]}
  expect: {status: invalid_value}
  reason: &null_array this version refuses a null array here, even an empty one
  source: *old_checks

- id: old-prune-null-arrays
  kind: unsupported
  versions: "<3.2.0"
  calls: hipsparse?pruneDense2csr*_bufferSizeExt
  when: {any: [{arg.m: 0}, {arg.n: 0}]}
  expect: {status: invalid_value}
  reason: *null_array
  source: *old_checks

- id: old-empty-blocks
  kind: unsupported
  versions: "<3.2.0"
  when:
    any: [{arg.blockDim: 0}, {arg.rowBlockDimA: 0}, {arg.colBlockDimA: 0}, {arg.rowBlockDimC: 0}, {arg.colBlockDimC: 0}]
  expect: {status: success}
  reason: this version takes blocks of no size for an empty matrix
  source: *old_checks

- id: old-unchecked-threshold
  kind: unsupported
  versions: "<3.2.0"
  calls: hipsparse?pruneCsr2csr_bufferSizeExt
  when: {arg.threshold: null}
  expect: {status: success}
  reason: &unchecked_pointer this version does not check this pointer
  source: *old_checks

- id: old-unchecked-spgemm-descriptor
  kind: unsupported
  versions: "<3.2.0"
  calls: hipsparseSpGEMM*
  when: {arg.spgemmDescr: null}
  expect: undefined
  reason: *unchecked_pointer
  source: hipSPARSE's source of 2.3.8

- id: old-spgemm-needs-offsets
  kind: unsupported
  versions: "<3.2.0"
  calls: [hipsparseSpGEMM_compute, hipsparseSpGEMMreuse_nnz]
  when: {null_offsets: true}
  expect: {status: invalid_value}
  reason: this version's SpGEMM needs the offsets of its result from the start
  source: observed under the simulator

# Enum constants, by the version that added them

- id: hipsparse-types-of-4.0
  kind: unsupported
  versions: "<4.0.0"
  expect: {missing_constant: [HIP_R_16F, HIP_R_8I, HIP_R_32I]}
  reason: f16 and integer types came with ROCm 7.0
  source: each version's header, and the changelog's entry for 4.0.1

- id: hipsparse-types-of-4.1
  kind: unsupported
  versions: "<4.1.0"
  expect: {missing_constant: HIP_R_16BF}
  reason: bf16 came with ROCm 7.1
  source: the changelog's entry for 4.1.0

- id: hipsparse-algorithms-of-4.3
  kind: unsupported
  versions: "<4.3.0"
  expect: {missing_constant: HIPSPARSE_SPMV_SELL_ALG1}
  reason: sliced ELL came with 4.3.0
  source: the changelog's entry for 4.3.0

- id: hipsparse-algorithms-of-4.6
  kind: unsupported
  versions: "<4.6.0"
  expect: {missing_constant: [HIPSPARSE_SPMM_BSR_ALG1, HIPSPARSE_SPMV_BSR_ALG1]}
  reason: BSR came to the generic API with 4.6.0
  source: the release notes of 4.6.0

- id: hipsparse-algorithms-of-4.7
  kind: unsupported
  versions: "<4.7.0"
  expect: {missing_constant: HIPSPARSE_SPMV_CSR_ALG3}
  reason: the SpMV that splits a matrix by its entries came with 4.7.0
  source: the release notes of 4.7.0

# Functions, by the version that added them. Any other missing symbol is a failure.

- id: hipsparse-functions-before-2.3
  kind: unsupported
  versions: "<2.3.8"
  calls: "*"
  expect: missing_symbol
  reason: versions before ROCm 5.7 may lack any function
  source: none of them was examined

- id: hipsparse-functions-of-3.2
  kind: unsupported
  versions: "<3.2.0"
  calls: [hipsparseConst*, hipsparseCreateConst*, hipsparseCscGet]
  expect: missing_symbol
  reason: the const descriptors and CscGet came after ROCm 5.7
  source: the exports of 2.3.8 and 3.2.0

- id: hipsparse-functions-of-4.3
  kind: unsupported
  versions: "<4.3.0"
  calls: [hipsparseCreateSlicedEll, hipsparseSpSM_solve_ex]
  expect: missing_symbol
  reason: sliced ELL and SpSM_solve_ex came with 4.3.0
  source: the changelog's entry for 4.3.0

- id: hipsparse-functions-of-4.6
  kind: unsupported
  versions: "<4.6.0"
  calls: hipsparseCreateBsr
  expect: missing_symbol
  reason: BSR came to the generic API with 4.6.0
  source: the release notes of 4.6.0

- id: hipsparse-functions-of-4.7
  kind: unsupported
  versions: "<4.7.0"
  calls: hipsparseBlockedEllSetPointers
  expect: missing_symbol
  reason: the conversion from a dense matrix to blocked ELL, which needs this function, came with 4.7.0
  source: the release notes of 4.7.0

- id: hipsparse-functions-of-4.8
  kind: unsupported
  versions: "<4.8.0"
  calls: hipsparseSpGEAM*
  expect: missing_symbol
  reason: SpGEAM came with 4.8.0
  source: the release notes of 4.8.0

- id: hipsparse-not-repeatable
  kind: unsupported
  calls: hipsparse*
  when:
    repeatability_check: true
    any:
    - {function: ["?srsv2", "?srsm2", "*ic02", "*ilu*", csrgemm*, csrcolor, spsv*, spsm*, spgemm*, spgeam*]}
    - {function: spmat_*_sequence}
    - {function: [csrmv, hybmv, csrmm], transA: {not: NT}}
    - function: [spmv*, spmm*]
      not:
        any:
        - {function: spmv_csr, spmv_alg: csr_alg2, transA: NT}
        - {function: spmv_csc, spmv_alg: csr_alg2, transA: T}
        - {function: spmv_coo, spmv_alg: [coo_alg1, coo_alg2], transA: NT}
        - {function: spmm_csr, spmm_alg: [csr_alg1, csr_alg2], transA: NT}
        - {function: spmm_coo, spmm_alg: coo_alg2, transA: NT}
        - {function: [spmv_bsr, spmm_bsr, spmm_bell], transA: NT}
  expect: undefined
  reason: rocSPARSE does not promise the same bits from this routine or algorithm
  source: the page "Bitwise reproducibility" of rocSPARSE's manual
