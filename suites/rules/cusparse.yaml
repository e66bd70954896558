# The known bugs and limits of cuSPARSE. docs/rules.md describes the format. Version 12.6.3 is that of CUDA 13.0.
#
# Case names are numbered in the order of the examples, so add new examples after those of the same routine.
library: cuSPARSE

definitions:
- &c64 {a_type: f64_c, b_type: f64_c, c_type: f64_c, x_type: f64_c, y_type: f64_c, compute_type: f64_c}
- &spsm [spsm_csr, spsm_coo, spsm_ex_csr, spsm_ex_coo, spsm_csr_recreated, spsm_csr_reuse_descr]
- &complex [C_32F, C_64F]
- &transposed {not: NON_TRANSPOSE}
- &negative {less_than: 0}
- &conjugates {any: [{arg.opA: CONJUGATE_TRANSPOSE}, {arg.opB: CONJUGATE_TRANSPOSE}]}
- &observed observed with 12.6.3 on an H100; no promise of it was found
- &manual cuSPARSE's manual, or the diagnostic that the library prints
- &past_31_bits {at_least: 2147483648}
- &past_32_bits {at_least: 4294967296}

rules:

# Known bugs

- id: compress-loses-negatives
  kind: bug
  versions: ">=12.6.3"
  when: {function: csr2csr_compress, compute_type: [f32_r, f64_r], matrix.has_negative: true}
  expect: {output: [valC, colIndC], holds: drops_negative_entries}
  reason: csr2csr_compress counts a real entry by its magnitude, but copies it by its value
  source: its own count, from nnz_compress; CuPy's issue 7335 reports the same
  example: {filename: negative, alpha: 0}

- id: interleaved-writes-past-x
  kind: bug
  versions: ">=12.6.3"
  when: {any: [{function: gtsv_interleaved_batch, gtsv_alg: [1, 2]}, {function: gpsv_interleaved_batch}], M: 3}
  expect:
  - {stray_write: x, side: after}
  # A row of so many systems reaches beyond the guard.
  - {device_fault: "cusparse?g?svInterleavedBatch", when: {batch_count: {greater_than: 64}}}
  reason: the interleaved solvers that pivot write a fourth row of x when m = 3
  source: the manual gives x m elements for each system
  example: {function: gtsv_interleaved_batch, M: 3, gtsv_alg: 1}

- id: cusparse-offsets-wrap
  kind: bug
  versions: ">=12.6.3"
  when:
    any:
    - {function: [gemvi, nnz, prune_dense2csr*], last_offset.N.lda: *past_31_bits}
    - {function: [bsrmm, gtsv2], last_offset.N.ldb: *past_32_bits}
    - {function: bsrmm, last_offset.N.ldc: *past_32_bits}
    - {function: bsrmm, transB: {not: NT}, last_offset.K.ldb: *past_31_bits}
    - {function: gtsv2_strided_batch, last_offset.batch_count.ldb: *past_31_bits}
    - {function: bsrsm2, any: [{last_offset.N.ldb: *past_31_bits}, {last_offset.N.ldc: *past_31_bits}]}
    - function: spmm_bsr
      index_type_J: i32
      any:
      - {last_offset.N.ldb: *past_31_bits}
      - {last_offset.K.ldb: *past_31_bits}
      - {last_offset.N.ldc: *past_31_bits}
      - {last_offset.M.ldc: *past_31_bits}
    - function: *spsm
      any: [{orderB: col, last_offset.K.ldb: *past_31_bits}, {orderC: col, last_offset.K.ldc: *past_31_bits}]
    # Seen with three matrices that lie 2^31 elements apart.
    - function: spmm_batched_coo
      index_type_I: i32
      any: &far_batch
      - {last_offset.batch_count.ldb: {at_least: 4000000000}}
      - {last_offset.batch_count.ldc: {at_least: 4000000000}}
  expect: {device_fault: "cusparse*"}
  reason: several routines go outside a dense matrix whose offsets reach 2^31 or 2^32 elements
  source: &any_leading_dimension the manual, which gives leading dimensions and strides no upper bound
  example: {function: gemvi, M: 3, N: 3, nnz: 3, lda: 1073741832}

- id: batched-spmm-refuses-far-strides
  kind: bug
  versions: ">=12.6.3"
  when: {function: [spmm_batched_csr, spmm_batched_csc], index_type_J: i32, any: *far_batch}
  expect: {call: cusparseSpMM, status: internal_error}
  reason: with 32-bit indices, batched SpMM reports an internal fault if its dense matrices lie 2^31 elements apart
  source: *any_leading_dimension
  workaround: use 64-bit indices
  example: {M: 5, N: 1, K: 5, batch_count: 3, ldb: 2147483640, pattern: half_full}

- id: bell-writes-padding
  kind: bug
  versions: ">=12.6.3"
  when:
    # It is in the kernels for this GPU's tensor cores.
    architecture: sm_90*
    function: spmm_bell
    orderC: row
    compute_type: f32_r
    block_dim: {multiple_of: 4}
    ldc: {multiple_of: 4}
    N: {not: {multiple_of: 4}}
  expect: {stray_write: y, side: [gaps, after]}
  reason: blocked-ELL SpMM on f32 stores a row-major C in fours, past the end of each row
  source: the manual's dense matrix format, in which the padding is no part of the matrix
  workaround: store C by columns
  alternative: {orderC: col}
  example: {M: 4, K: 16, N: 1, block_dim: 4, orderC: row, ldc: 8, pattern: half_full, initialization: rand_int}

- id: spsm-from-a-graph
  kind: bug
  versions: ">=12.6.3"
  when: {graph_test: true, any: &uses_spsm [{function: *spsm}, {function: spmat_*_sequence, sequence: "*spsm*"}]}
  expect:
  - {output: y, holds: zero, pointer_mode: device}
  - {output: y, holds: nan, pointer_mode: device}
  # In some runs the values are neither, and differ from run to run.
  - {output: y, holds: anything, pointer_mode: device}
  reason: from a graph, with alpha on the device, SpSM gives zeros, NaN or arbitrary values
  source: the manual lists graph capture among SpSM's features
  workaround: pass alpha from the host
  example: {function: spsm_csr, graph_test: true}

- id: gemvi-divides-by-zero
  kind: bug
  versions: ">=12.6.3"
  when: {function: gemvi, any: [{transA: NT, M: 0}, {transA: {not: NT}, N: 0}]}
  expect: {call: "cusparse?gemvi_bufferSize", signal: [SIGFPE, 0xc0000094*]}
  reason: gemvi with an empty result divides by zero on the host
  source: the manual, by which a function reports a bad size by its status
  example: {M: 0, N: 1, nnz: 1}

- id: wide-spmm-gives-zeros
  kind: bug
  versions: ">=12.6.3"
  # 16 columns for each of the 65,535 tiles that a grid has on its second axis.
  when: {function: [spmm_csr, spmm_csc, spmm_coo], N: {greater_than: 1048560}}
  expect: {output: y, holds: omits_product}
  reason: SpMM with more than 1,048,560 columns reports success and adds no product
  source: the manual, which limits SpMM's batches but not its columns; CuPy's issue 9850 reports the same
  example: {N: 1048561, pattern: half_full}

- id: coo-misaligned
  kind: bug
  versions: ">=12.6.3"
  when:
    placement: offset_all
    function: [sparse_to_dense_coo, spmv_coo, spmv_coo_jax, spmm_coo, spmm_coo_jax, spmm_batched_coo, spmat_coo_sequence]
  expect: {device_fault: [cusparseSparseToDense*, cusparseSpMV*, cusparseSpMM*]}
  reason: SparseToDense, SpMV and SpMM make the device fault on COO arrays that are aligned only to their elements
  source: the manual's page of cusparseCreateCoo, which asks for no more alignment than that
  workaround: align the arrays as cudaMalloc does
  alternative: {placement: aligned}
  example: {M: 36, N: 34, pattern: half_full, placement: offset_all}

- id: gemvi-from-a-graph
  kind: bug
  versions: ">=12.6.3"
  when: {function: gemvi, graph_test: true}
  # The graph copies the scalars to variables on the stack, which are gone when it is launched.
  expect: {device_fault: "cusparse?gemvi", when: {pointer_mode: device}}
  reason: from a graph, with its scalars on the device, gemvi gives zeros and overwrites its caller's stack
  source: the manual lists graph capture among gemvi's properties
  workaround: pass the scalars from the host
  example: {nnz: 1, graph_test: true}

- id: csr2csc-from-a-graph
  kind: bug
  versions: ">=12.6.3"
  when: {function: csr2csc_ex2, graph_test: true}
  expect: {device_fault: cusparseCsr2cscEx2}
  reason: from a graph, Csr2cscEx2 makes the device fault
  source: the manual lists graph capture among Csr2cscEx2's features
  workaround: make the call outside the graph
  alternative: {graph_test: false}
  example: {M: 20, N: 20, pattern: half_full, graph_test: true}

- id: sorts-not-captured
  kind: bug
  versions: ">=12.6.3"
  when: {function: [cscsort, csrsort, coosort, gebsr2gebsc], graph_test: true}
  expect:
    call: [cusparseXcscsort, cusparseXcsrsort, cusparseXcoosortBy*, "cusparse?gebsr2gebsc"]
    status: [internal_error, breaks_capture]
  reason: the sorts and gebsr2gebsc cannot be captured into a graph
  source: the manual, by which they can where the stream-ordered allocator is available
  workaround: make the call outside the graph
  alternative: {graph_test: false}
  example: {M: 3, N: 3, permute: 1, pattern: half_full, graph_test: true}

- id: unit-blocks-ignore-base
  kind: bug
  versions: ">=12.6.3"
  when: {function: [csr2bsr, bsr2csr], block_dim: 1, baseA: {differs_from: baseB}}
  expect:
  - {output: [rowPtrC, colIndC], holds: other_index_base}
  # The count of blocks is off by that base too, and a case cannot go on after a wrong count.
  - {output: "*", holds: anything, elements: {function: csr2bsr}}
  reason: with blocks of 1, csr2bsr and bsr2csr give their result the input's index base
  source: the manual gives each matrix a descriptor of its own, which larger blocks follow
  workaround: give both matrices one index base
  alternative: {baseA: 0b, baseB: 0b}
  example: {block_dim: 1, baseB: 1b, pattern: half_full}

- id: bsrsm2-ignores-ldx
  kind: bug
  versions: ">=12.6.3"
  when:
    function: bsrsm2
    transB: T
    ldb: {differs_from: ldc}
    # A leading dimension is raised to N if it is less.
    any: [{ldb: {greater_than: N}}, {ldc: {greater_than: N}}]
  expect: {device_fault: "cusparse?bsrsm2_solve"}
  reason: with a transposed X, bsrsm2 takes ldb for the leading dimension of X
  source: the manual gives X a leading dimension of its own
  workaround: give B and X one leading dimension
  alternative: {ldb: 1, ldc: 1}
  example: {ldc: 32, transB: T, pattern: half_full}

- id: bsrsm2-pivot-of-unit-diagonal
  kind: bug
  versions: ">=12.6.3"
  when: {function: bsrsm2, diag_type: UD}
  expect: {call: cusparseXbsrsm2_zeroPivot, status: zero_pivot}
  reason: bsrsm2 reports a missing block of a unit diagonal as a zero pivot
  source: the manual, by which no structural zero is reported for a unit diagonal
  workaround: store every diagonal block
  alternative: {pivot: sound}
  example: {<<: *c64, M: 14, diag_type: UD, fill_mode: U, transA: CT, dirA: column, pattern: empty_rows,
    pivot: structural_zero}

- id: csrcolor-ignores-stream
  kind: bug
  versions: ">=12.6.3"
  when: {function: csrcolor, own_stream: true}
  expect: {device_fault: "cusparse?csrcolor"}
  reason: csrcolor reads its matrix without waiting for the handle's stream; this is a race, so its example usually passes
  source: cusparseSetStream, by which every routine runs on that stream
  workaround: leave the handle on the null stream
  alternative: {own_stream: false}
  example: {M: 65, pattern: half_full, own_stream: true}

- id: ilu-misses-boost
  kind: bug
  versions: ">=12.6.3"
  when: {function: csrilu02, numericboost: {not: 0}}
  expect:
  - {call: cusparseXcsrilu02_zeroPivot, status: zero_pivot}
  - {output: valA, holds: skips_boost}
  reason: csrilu02 leaves some pivots within the tolerance as they are
  source: the manual, by which a pivot is replaced if tol >= its magnitude
  example: {M: 1, numericboost: 1, initialization: rand_int, pattern: half_full, pivot: numerical_zero}

- id: spsm-of-one-row
  kind: bug
  versions: ">=12.6.3"
  when: {M: 1, K: {greater_than: 64}, any: *uses_spsm}
  expect: {output: y, holds: anything}
  reason: SpSM with one row and over 64 right-hand sides overwrites the first of its results
  source: the formula in the manual, which 64 right-hand sides follow
  workaround: solve for at most 64 right-hand sides in one call
  alternative: {K: 64}
  example: {function: spsm_csr, M: 1, K: 65, index_type_I: i64, index_type_J: i64, pattern: half_full}

- id: spmm-alg3-varies
  kind: bug
  versions: ">=12.6.3"
  when: {function: spmm_csr, spmm_alg: csr_alg3, repeatability_check: true, matrix.longest_row: {greater_than: 512}}
  expect: not_repeatable
  reason: with a row of a thousand entries or more, SpMM with CSR_ALG3 gives other bits from call to call
  source: the manual, by which this algorithm is deterministic
  example: {M: 301, N: 5, K: 20011, pattern: long_row, spmm_alg: csr_alg3, repeatability_check: true}

- id: spmm-sums-in-16-bits
  kind: bug
  versions: ">=12.6.3"
  when:
    c_type: [f16_r, bf16_r]
    function: [spmm_csr_reuse_descr, spmm_csr, spmm_csc, spmm_coo, spmm_batched_csr, spmm_batched_csc, spmm_batched_coo]
  expect: {output: y, holds: sums_in_output_type}
  reason: where it adds into C, SpMM rounds each partial sum to the 16 bits of C though told to use f32
  source: the manual, by which 16-bit types always imply mixed-precision computation
  workaround: give C the type f32
  alternative: {c_type: f32_r}
  example: {M: 1, N: 2, K: 1, a_type: bf16_r, b_type: bf16_r, c_type: bf16_r, beta: 1, pattern: half_full, turns: 1,
    data_seed: 3}

# Limits of the typed API

- id: cusparse-no-transposed-blocks
  kind: unsupported
  calls: ["cusparse?bsrmv", "cusparse?bsrmm"]
  when: {arg.opA: *transposed}
  expect: {status: [not_supported, invalid_value]}
  reason: cuSPARSE does not transpose A in this routine
  source: *manual

- id: cusparse-no-transposed-bsrxmv
  kind: unsupported
  calls: cusparse?bsrxmv
  when: {arg.opA: *transposed}
  expect: {status: not_supported}
  reason: cuSPARSE does not transpose A in this routine
  source: *manual

- id: cusparse-no-conjugated-dense-operand
  kind: unsupported
  calls: ["cusparse?bsrmm", "cusparse?bsrsm2_solve"]
  when: {transB: CT}
  expect: {status: invalid_value}
  reason: cuSPARSE does not conjugate the dense operand in this routine
  source: *manual

- id: cusparse-multiplies-no-triangle
  kind: unsupported
  calls: [cusparseSpMV*, cusparseSpMM*]
  when: {sequence: "*sps*"}
  expect: {status: not_supported}
  reason: cuSPARSE refuses a product with a descriptor whose triangle has been set for a solve
  source: cuSPARSE's own message, that the product does not support the properties of a triangular matrix

- id: cusparse-multiplies-diagonals
  kind: unsupported
  when: {function: [gtsv2_nopivot*, gtsv2_strided_batch*, gpsv*], data.max_power: {less_than: 2}}
  expect: undefined
  reason: these banded solvers of cuSPARSE overflow or underflow if a product of their entries does
  source: observed; the manual promises no range

- id: cusparse-waits-in-graph
  kind: unsupported
  calls: ["cusparse?csru2csr", "cusparse?nnz", "cusparse?csrcolor"]
  when: {graph: true}
  expect: undefined
  reason: cuSPARSE waits for the device in this routine, which a graph cannot hold
  source: the manual promises no capture of csru2csr; the other two give a count to the host

- id: cusparse-blocks-of-one
  kind: unsupported
  calls: ["cusparse?bsrmv", "cusparse?bsrxmv", "cusparse?bsrmm"]
  when: {arg.blockDim: 1}
  expect: {status: invalid_value}
  reason: cuSPARSE multiplies only by blocks larger than 1
  source: *manual

- id: cusparse-bsrmm-columns
  kind: unsupported
  calls: cusparse?bsrmm
  when: {any: [{arg.n: {greater_than: 524272}}, {arg.n: {greater_than: 262136}, arg.blockDim: {greater_than: 4}}]}
  expect: {status: invalid_value}
  reason: cuSPARSE's bsrmm takes at most 524,272 columns, and half as many for blocks over 4
  source: *manual

- id: cusparse-csr2csc-alignment
  kind: unsupported
  calls: cusparseCsr2cscEx2
  when: {placement: [offset, offset_all]}
  expect: undefined
  reason: cuSPARSE's Csr2cscEx2 needs arrays that are aligned beyond their element's size
  source: *observed

- id: cusparse-no-conjugated-gemvi
  kind: unsupported
  calls: cusparse?gemvi
  when: {arg.opA: CONJUGATE_TRANSPOSE}
  expect: {status: invalid_value}
  reason: cuSPARSE's gemvi has no conjugate transpose
  source: *manual

- id: cusparse-gtsv2-needs-three-rows
  kind: unsupported
  calls: cusparse?gtsv2*
  when: {arg.m: [0, 1, 2]}
  expect: {status: invalid_value}
  reason: cuSPARSE's gtsv2 needs three rows
  source: *manual

- id: cusparse-gtsv-algorithms
  kind: unsupported
  calls: cusparse?gtsvInterleavedBatch*
  when: {arg.algo: {greater_than: 2}}
  expect: {status: invalid_value}
  reason: cuSPARSE numbers its interleaved tridiagonal algorithms from 0 to 2
  source: *manual

- id: cusparse-gpsv-algorithms
  kind: unsupported
  calls: cusparse?gpsvInterleavedBatch*
  # It takes 1, with wrong results.
  when: {arg.algo: {greater_than: 0}}
  expect: undefined
  reason: cuSPARSE has only pentadiagonal algorithm 0
  source: *manual

- id: cusparse-sort-needs-permutation
  kind: unsupported
  calls: [cusparseXcsrsort, cusparseXcscsort, cusparseXcoosortByRow, cusparseXcoosortByColumn]
  when: {arg.P: null, arg.nnzA: {not: 0}}
  expect: undefined
  reason: cuSPARSE sorts only with a permutation
  source: *observed

- id: cusparse-csr2bsr-large-blocks
  kind: unsupported
  calls: cusparseXcsr2bsrNnz
  when:
    arg.m: {at_least: 0}
    arg.n: {at_least: 0}
    any: [{arg.m: {less_than: arg.blockDim}}, {arg.n: {less_than: arg.blockDim}}]
  expect: {status: invalid_value}
  reason: cuSPARSE's csr2bsr takes no block larger than the matrix
  source: *observed

- id: cusparse-csrgeam2-one-base
  kind: unsupported
  calls: cusparse?csrgeam2_bufferSizeExt
  when: {any: [{baseB: {differs_from: baseA}}, {baseC: {differs_from: baseA}}]}
  expect: undefined
  reason: cuSPARSE's csrgeam2 takes only matrices of one index base
  source: *observed

# Its pages promise no refusal of any one argument, and it goes on with some negative sizes.

- id: cusparse-unchecked-nnz
  kind: unsupported
  calls: ["cusparse?bsrmv", "cusparse?bsrxmv", "cusparse?bsrmm", "cusparse?csr2csr_compress"]
  when: {arg.nnzA: *negative}
  expect: undefined
  reason: &unchecked cuSPARSE does not check this size
  source: *observed

- id: cusparse-unchecked-n
  kind: unsupported
  calls: ["cusparse?bsrsm2_analysis", "cusparse?csr2csr_compress"]
  when: {arg.n: *negative}
  expect: undefined
  reason: *unchecked
  source: *observed

- id: cusparse-unchecked-gemvi
  kind: unsupported
  calls: cusparse?gemvi
  when: {any_size: *negative}
  expect: undefined
  reason: *unchecked
  source: *observed

- id: cusparse-unchecked-block-size
  kind: unsupported
  calls: ["cusparse?bsric02_analysis", "cusparse?bsric02", "cusparse?bsrilu02_analysis", "cusparse?bsrilu02"]
  when: {arg.blockDim: *negative}
  expect: undefined
  reason: *unchecked
  source: *observed

- id: cusparse-unchecked-leading-dimension
  kind: unsupported
  calls: ["cusparse?gemvi", "cusparse?bsrmm", "cusparse?bsrsm2_solve"]
  when: {any: [{arg.lda: *negative}, {arg.ldb: *negative}, {arg.ldc: *negative}, {arg.ldx: *negative}]}
  expect: undefined
  reason: *unchecked
  source: *observed

- id: cusparse-unchecked-batch-count
  kind: unsupported
  calls: cusparse?gpsvInterleavedBatch
  when: {arg.batchCount: *negative}
  expect: undefined
  reason: *unchecked
  source: *observed

# hipSPARSE defines the result for an empty operand. cuSPARSE does not.

- id: cusparse-refuses-empty
  kind: unsupported
  calls: ["cusparse?bsrxmv", "cusparse?bsrsv2_bufferSize", "cusparse?bsrsm2_bufferSize", "cusparse?bsrsm2_analysis",
    "cusparse?bsrsm2_solve", "cusparse?csric02_bufferSize", "cusparse?csrilu02_bufferSize", "cusparse?bsric02_bufferSize",
    "cusparse?bsrilu02_bufferSize", "cusparse?gtsv2StridedBatch*", "cusparse?gpsvInterleavedBatch_bufferSizeExt",
    "cusparse?csr2csru"]
  when: {any_size: 0}
  expect: {status: invalid_value}
  reason: &refuses_empty cuSPARSE refuses an empty operand in this routine
  source: *observed

- id: cusparse-refuses-empty-gpsv
  kind: unsupported
  calls: cusparse?gpsvInterleavedBatch
  when: {any_size: 0}
  expect: {status: execution_failed}
  reason: *refuses_empty
  source: *observed

- id: cusparse-empty-count
  kind: unsupported
  calls: ["cusparse?pruneCsr2csrNnz*", "cusparse?pruneDense2csrNnz*", "cusparse?nnz_compress", cusparseXcsr2gebsrNnz,
    cusparseXgebsr2gebsrNnz, "cusparse?nnz"]
  when: {any_size: 0}
  expect: undefined
  reason: &unwritten cuSPARSE leaves a count or the offsets unwritten for an empty operand
  source: *observed

- id: cusparse-empty-csrgeam2
  kind: unsupported
  calls: cusparseXcsrgeam2Nnz
  when: {any: [{arg.m: 0}, {arg.n: 0}]}
  expect: undefined
  reason: *unwritten
  source: *observed

- id: cusparse-empty-gebsr2gebsc
  kind: unsupported
  calls: cusparse?gebsr2gebsc
  when: {arg.nnzA: 0, arg.mb: {greater_than: 0}, arg.nb: {greater_than: 0}}
  expect: undefined
  reason: *unwritten
  source: *observed

- id: cusparse-empty-bsrmv
  kind: unsupported
  calls: cusparse?bsrmv
  when: {arg.mb: {greater_than: 0}, arg.nb: 0}
  expect: undefined
  reason: &unscaled cuSPARSE does not scale the output by beta when the inner size is 0
  source: *observed

- id: cusparse-empty-bsrmm
  kind: unsupported
  calls: cusparse?bsrmm
  when: {arg.kb: 0}
  expect: undefined
  reason: *unscaled
  source: *observed

- id: cusparse-empty-gemvi
  kind: unsupported
  calls: cusparse?gemvi
  when:
    any:
    - {arg.opA: NON_TRANSPOSE, arg.n: 0, arg.m: {greater_than: 0}}
    - {arg.opA: *transposed, arg.m: 0, arg.n: {greater_than: 0}}
  expect: undefined
  reason: *unscaled
  source: *observed

# Limits of the generic API

- id: cusparse-vector-alignment-of-outputs
  kind: unsupported
  calls: [cusparseGather, cusparseRot]
  # These write the vector's values, and this placement moves only outputs.
  when: {placement: offset}
  expect: {status: not_supported}
  reason: &aligned_vector cuSPARSE needs a sparse vector's arrays aligned to 16 bytes
  source: *manual

- id: cusparse-vector-alignment
  kind: unsupported
  calls: [cusparseAxpby, cusparseGather, cusparseScatter, cusparseRot, cusparseSpVV*]
  when: {placement: offset_all}
  expect: {status: not_supported}
  reason: *aligned_vector
  source: *manual

- id: cusparse-wide-offsets
  kind: unsupported
  calls: [cusparseCreateCsr, cusparseCreateCsc, cusparseCreateSlicedEll, cusparseCreateBsr, cusparseCreateConstCsr,
    cusparseCreateConstCsc]
  when: {arg.rowType: {differs_from: arg.colType}}
  expect: {status: not_supported}
  reason: cuSPARSE takes no offsets that are wider than the indices
  source: *manual

- id: cusparse-csc-batch-stride
  kind: unsupported
  calls: cusparseCsrSetStridedBatch
  when: {arg.sparse_matrix.format: csc, arg.offsetsBatchStride: {at_least: 1, at_most: arg.sparse_matrix.rows}}
  expect: {status: invalid_value}
  reason: cuSPARSE wants a batch of CSC offsets spaced as if they were CSR's
  source: *manual

- id: cusparse-blocked-ell-without-rows
  kind: unsupported
  calls: [cusparseCreateBlockedEll, cusparseCreateConstBlockedEll]
  when: {arg.rows: 0}
  expect: {status: invalid_value}
  reason: cuSPARSE takes no blocked-ELL matrix without rows
  source: *manual

- id: cusparse-no-widened-complex
  kind: unsupported
  calls: cusparseSpMV*
  when: {arg.matA.valueType: C_32F, arg.computeType: C_64F}
  expect: {status: not_supported}
  reason: cuSPARSE's SpMV does not widen a complex matrix
  source: *manual

- id: cusparse-no-conjugated-real
  kind: unsupported
  calls: [cusparseSpMV_bufferSize, cusparseSpMM_bufferSize, cusparseSpSV_bufferSize, cusparseSpSM_bufferSize]
  when: {<<: *conjugates, arg.matA.valueType: {not: *complex}}
  expect: {status: invalid_value}
  reason: cuSPARSE does not conjugate a real matrix
  source: *manual

- id: cusparse-spmm-batch-count
  kind: unsupported
  calls: cusparseSpMM_bufferSize
  when: {batch_count: {greater_than: 65535}}
  expect: {status: not_supported}
  reason: cuSPARSE's SpMM takes a batch of at most 65,535
  source: *manual

- id: cusparse-no-transposed-bsr
  kind: unsupported
  calls: [cusparseSpMV*, cusparseSpMM*]
  when: {arg.matA.format: bsr, arg.opA: *transposed}
  expect: {status: not_supported}
  reason: cuSPARSE does not transpose a BSR matrix
  source: *manual

- id: cusparse-row-major-bsr
  kind: unsupported
  calls: cusparseSpMM*
  when: {arg.matA.format: bsr, arg.matA.order: COL}
  expect: {status: not_supported}
  reason: cuSPARSE's SpMM takes only row-major BSR blocks
  source: *manual

- id: cusparse-csr-alg3
  kind: unsupported
  calls: cusparseSpMM*
  when:
    arg.alg: CSR_ALG3
    any:
    - {arg.matA.format: {not: csr}}
    - {arg.opA: *transposed}
    - {arg.matA.batchCount: {at_least: 1}}
    - {arg.opB: CONJUGATE_TRANSPOSE}
  expect: {status: not_supported}
  reason: cuSPARSE's CSR_ALG3 takes only one CSR matrix, not transposed, and no conjugated B
  source: *manual

- id: cusparse-csr-alg3-no-csc
  kind: unsupported
  calls: cusparseSpMM*
  when: {arg.alg: CSR_ALG3, arg.matA.format: csc}
  expect: {status: invalid_value}
  reason: cuSPARSE's CSR_ALG3 takes no CSC matrix
  source: *manual

- id: cusparse-blocked-ell-types
  kind: unsupported
  calls: cusparseSpMM*
  when: {arg.matA.format: blocked_ell, any: [{arg.computeType: *complex}, {arg.matA.rowType: 64I}]}
  expect: {status: not_supported}
  reason: cuSPARSE's blocked-ELL SpMM takes only real types and 32-bit indices
  source: *manual

- id: cusparse-no-transposed-blocked-ell
  kind: unsupported
  calls: cusparseSpMM*
  when: {arg.matA.format: blocked_ell, arg.opA: *transposed}
  expect: {status: not_supported}
  reason: cuSPARSE does not transpose a blocked-ELL matrix
  source: *manual

- id: cusparse-blocked-ell-host-scalars
  kind: unsupported
  calls: cusparseSpMM*
  when: {arg.matA.format: blocked_ell, pointer_mode: device}
  expect: undefined
  reason: cuSPARSE's blocked-ELL SpMM takes only host scalars
  source: *manual

- id: cusparse-blocked-ell-tensor-cores
  kind: unsupported
  calls: cusparseSpMM
  when: {arg.matA.format: blocked_ell, arg.matA.valueType: R_32F, any: [{data: fractions}, {matrix.from_file: true}]}
  expect: undefined
  reason: cuSPARSE's blocked-ELL SpMM runs on tensor cores, which keep 11 bits of an f32 factor
  source: NVIDIA's answer to issue 125 of CUDALibrarySamples

- id: cusparse-batch-of-one-pattern
  kind: unsupported
  calls: [cusparseSpMM_bufferSize, cusparseSDDMM_bufferSize]
  when: {function: [spmm_batched_csr, spmm_batched_csc, sddmm_batched_csr], permute: {not: 0}}
  expect: undefined
  reason: cuSPARSE's batches of CSR or CSC need equally long lines in every matrix
  source: NVIDIA's answer to issue 65 of CUDALibrarySamples

- id: cusparse-sddmm-formats
  kind: unsupported
  calls: cusparseSDDMM*
  when: {arg.sparse_matrix.format: {not: csr}}
  expect: {status: not_supported}
  reason: cuSPARSE's SDDMM takes neither CSC nor COO
  source: *manual

- id: cusparse-no-conjugated-sddmm
  kind: unsupported
  calls: cusparseSDDMM*
  # It refuses real types, and takes complex ones with wrong results.
  when: *conjugates
  expect: undefined
  reason: cuSPARSE's SDDMM does not conjugate
  source: *manual

- id: cusparse-sddmm-bf16
  kind: unsupported
  calls: cusparseSDDMM*
  when: {arg.matA.valueType: R_16BF}
  expect: {status: not_supported}
  reason: cuSPARSE's SDDMM takes bf16 only with BSR
  source: *manual

- id: cusparse-no-i8-gather
  kind: unsupported
  calls: cusparseGather
  when: {arg.vecX.valueType: R_8I}
  expect: {status: not_supported}
  reason: cuSPARSE's Gather takes no 8-bit integers
  source: *manual

- id: cusparse-no-csc-solve
  kind: unsupported
  calls: [cusparseSpSV_bufferSize, cusparseSpSM_bufferSize]
  when: {arg.matA.format: csc}
  expect: {status: not_supported}
  reason: cuSPARSE solves with no CSC matrix
  source: *manual

- id: cusparse-spgemm-one-base
  kind: unsupported
  calls: [cusparseSpGEMM_workEstimation, cusparseSpGEMMreuse_workEstimation]
  when:
    any:
    - {arg.matA.idxBase: {differs_from: arg.matC.idxBase}}
    - {arg.matB.idxBase: {differs_from: arg.matC.idxBase}}
  expect: {status: not_supported}
  reason: cuSPARSE's SpGEMM takes only matrices of one index base
  source: *manual

- id: cusparse-spgemm-reuse-indices
  kind: unsupported
  calls: cusparseSpGEMMreuse_workEstimation
  when: {arg.matA.rowType: 64I}
  expect: {status: not_supported}
  reason: cuSPARSE's SpGEMMreuse takes only 32-bit indices
  source: *manual

- id: cusparse-blocked-ell-pattern
  kind: unsupported
  calls: cusparseDenseToSparse_bufferSize
  when: {arg.sparse_matrix.format: blocked_ell, arg.sparse_matrix.ellCols: 0}
  expect: undefined
  reason: cuSPARSE leaves the pattern of a blocked-ELL result to the caller
  source: *manual

- id: cusparse-partial-blocks
  kind: unsupported
  calls: cusparseDenseToSparse_bufferSize
  when:
    arg.sparse_matrix.format: blocked_ell
    any:
    - {arg.matA.rows: &partial {at_least: 0, not: {multiple_of: arg.sparse_matrix.blockHeight}}}
    - {arg.matA.cols: *partial}
  expect: {status: invalid_value}
  reason: cuSPARSE does not pad a dense matrix to whole blocks
  source: *observed

- id: cusparse-conjugated-row
  kind: unsupported
  calls: cusparseSpMM*
  when: {arg.opB: CONJUGATE_TRANSPOSE, arg.matB.rows: 1}
  expect: {status: not_supported}
  reason: cuSPARSE's SpMM does not conjugate a B of one row
  source: *manual

- id: cusparse-blocked-ell-i8
  kind: unsupported
  calls: cusparseSpMM*
  when: {arg.matA.format: blocked_ell, arg.matA.valueType: R_8I}
  expect: {status: not_supported}
  reason: cuSPARSE's blocked-ELL SpMM takes 8-bit integers only in some layouts
  source: *manual

- id: cusparse-16-bit-alignment
  kind: unsupported
  calls: cusparseSpMM
  when: {placement: [offset, offset_all], arg.matC.valueType: [R_16F, R_16BF]}
  expect: undefined
  reason: cuSPARSE's SpMM writes a 16-bit C in aligned pairs
  source: *observed

- id: cusparse-spmv-blocks-of-one
  kind: unsupported
  calls: cusparseSpMV
  when: {arg.matA.format: bsr, arg.matA.blockHeight: 1}
  expect: {status: not_supported}
  reason: cuSPARSE's SpMV takes only BSR blocks larger than 1
  source: *observed

- id: cusparse-no-conjugated-spsm
  kind: unsupported
  calls: cusparseSpSM_bufferSize
  when: {arg.opB: CONJUGATE_TRANSPOSE}
  expect: {status: not_supported}
  reason: cuSPARSE's SpSM does not conjugate B
  source: *manual

- id: cusparse-empty-spsm
  kind: unsupported
  calls: cusparseSpSM_analysis
  when: {arg.matC.cols: 0}
  expect: undefined
  reason: cuSPARSE's SpSM needs a right-hand side
  source: *observed

- id: cusparse-spvv-operations
  kind: unsupported
  calls: cusparseSpVV_bufferSize
  when: {any: [{transA: T}, {transA: CT, arg.computeType: {not: *complex}}]}
  expect: {status: invalid_value}
  reason: cuSPARSE's SpVV conjugates only a complex x, and transposes none
  source: *manual

- id: cusparse-spgemm-algorithms
  kind: unsupported
  calls: cusparseSpGEMM_workEstimation
  when: {arg.alg: [CSR_ALG_DETERMINISTIC, CSR_ALG_NONDETERMINISTIC]}
  expect: undefined
  reason: cuSPARSE has these two algorithms only for SpGEMMreuse
  source: *manual

# Functions that cuSPARSE lacks. Any other missing symbol is a failure.

- id: cusparse-older-functions
  kind: unsupported
  versions: "<12.6.3"
  calls: "*"
  expect: missing_symbol
  reason: versions before CUDA 13.0 may lack any function
  source: none of them was examined

- id: cusparse-lacks-typed-functions
  kind: unsupported
  calls: ["cusparse?axpyi", "cusparse?doti", "cusparse?dotci", "cusparse?gthr", "cusparse?gthrz", "cusparse?roti", "cusparse?sctr",
    "cusparse?csrmv", "cusparse?hybmv", "cusparse?csrmm", "cusparse?csrmm2", "cusparse?gemmi", "cusparse?csrsv2_*",
    "cusparse?csrsm2_*", "cusparse?csrgeam", cusparseXcsrgeamNnz, "cusparse?csrgemm*", "cusparse?csr2csc", "cusparse?csr2dense",
    "cusparse?csc2dense", "cusparse?dense2csr", "cusparse?dense2csc", "cusparse?csr2hyb", "cusparse?hyb2csr", cusparse*HybMat,
    cusparse*Csrsv2Info, cusparse*Csrsm2Info, cusparse*Csrgemm2Info]
  expect: missing_symbol
  reason: cuSPARSE has removed these typed functions
  source: the exports of 12.6.3

- id: cusparse-lacks-generic-functions
  kind: unsupported
  calls: [cusparseCreateCooAoS, cusparseCooAoSGet, cusparseBlockedEllSetPointers, cusparseSpMatSetStridedBatch,
    cusparseSpGEAM*]
  expect: missing_symbol
  reason: cuSPARSE lacks these generic functions
  source: the exports of 12.6.3

- id: cusparse-not-repeatable
  kind: unsupported
  calls: cusparse*
  when:
    repeatability_check: true
    not:
      any:
      - {function: spmv_csr, spmv_alg: csr_alg2, transA: NT}
      - {function: spmv_coo, spmv_alg: coo_alg2, transA: NT}
      - {function: spmm_csr, spmm_alg: csr_alg3, transA: NT}
      - {function: spmm_coo, spmm_alg: coo_alg2, transA: NT}
      - {function: spgemm_csr}
  expect: undefined
  reason: no promise is known that cuSPARSE gives the same bits from this routine or algorithm
  source: cuSPARSE's manual, which names these algorithms as deterministic
