# The known bugs and limits of rocBLAS. docs/rules.md describes the format.
#
#   ROCm     5.5     6.0    6.4    7.2    10.0   10.1
#   rocBLAS  2.47.0  4.0.0  4.4.0  5.2.0  5.6.0  5.7.0
library: rocBLAS

definitions:
- &f64 {a_type: f64_r, b_type: f64_r, c_type: f64_r, d_type: f64_r, compute_type: f64_r}
- &f16 {a_type: f16_r, b_type: f16_r, c_type: f16_r, d_type: f16_r, compute_type: f16_r}
- &bf16_in_f32 {a_type: bf16_r, b_type: bf16_r, c_type: bf16_r, d_type: bf16_r, compute_type: f32_r}
- &bf16_to_f32 {a_type: bf16_r, b_type: bf16_r, c_type: f32_r, d_type: f32_r, compute_type: f32_r}
- &past_31_bits {at_least: 2147483648}
# Lines this far apart can put one tile of Tensile's across 4 GiB.
- &far_lines {at_least: 33554432}
- &far_vectors
  - {last_offset.N.incx: *past_31_bits}
  - {last_offset.N.incy: *past_31_bits}
  - {function: [gemv, gbmv, dgmm, trmv, trsv], last_offset.M.incx: *past_31_bits}
  - {function: [gemv, gbmv], last_offset.M.incy: *past_31_bits}

rules:

# Known bugs

- id: level1-rounds-to-16-bits
  kind: bug
  versions: ">=2.47.0"
  when:
    # b_type is that of a vector, or of the result, which has the same.
    any: [{function: axpy_ex, b_type: bf16_r}, {function: [rot_ex, nrm2_ex], b_type: [f16_r, bf16_r]}]
    compute_type: f32_r
  expect:
  - {output: [x, y, result], holds: rounds_each_product}
  # For f16, the compiler fuses one of a rotation's two products with their sum.
  - {output: [x, y], holds: rounds_first_product, elements: {b_type: f16_r}}
  - {output: [x, y], holds: rounds_second_product, elements: {b_type: f16_r}}
  reason: axpy_ex on bf16, and rot_ex and nrm2_ex on 16-bit vectors, round each product to 16 bits though told to use f32
  source: rocblas-functions.h calls execution_type the datatype of computation, but does not say where to round
  grade: arguable
  cause: a float times a bf16 is a bf16 (rocblas_bfloat16.h), and the kernels widen only the products
  # Whether one element shows a rounding depends on its value, so this example and the next have several.
  example:
  - {function: axpy_ex, <<: *bf16_in_f32, N: 32, alpha: -1.5, initialization: hpl}
  # Before 4.4.0, axpy_ex takes no bf16.
  - {function: rot_ex, <<: *bf16_in_f32, N: 32, initialization: hpl}

- id: gemv-rounds-to-16-bits
  kind: bug
  versions: ">=4.4.0, <5.2.0"
  when: {function: gemv, a_type: [f16_r, bf16_r], transA: {not: N}}
  expect:
  - {output: y, holds: rounds_each_product}
  - {output: y, holds: [rounds_each_product, rounds_scaled_output], elements: {c_type: bf16_r}}
  reason: transposed batched gemv on 16-bit matrices rounds each product to 16 bits
  source: the s in the names hsh, hss, tst and tss, which the manual explains as f32 computation
  example: {function: gemv_batched, <<: *bf16_to_f32, transA: T, M: 2, N: 8, lda: 2, initialization: hpl}

- id: min-plus-in-f32
  kind: bug
  versions: ">=2.47.0"
  when: {function: geam_ex, geam_op: rocblas_geam_ex_operation_min_plus, compute_type: f64_r}
  expect: {output: D, holds: rounds_result_to_f32}
  reason: geam_ex's min_plus takes the minima of f64 values in f32
  source: rocblas-functions.h lists f64 among geam_ex's compute types
  grade: confirmed
  cause: the kernels call fminf for every type (geam_ex_source.hpp)
  example: {<<: *f64, transA: N, transB: N, lda: 1, ldb: 1, ldc: 1, ldd: 1, beta: 1, initialization: hpl}

- id: trtri-device-mode
  kind: bug
  versions: ">=5.2.0"
  when: {function: trtri, N: {greater_than: 32}}
  expect:
  - {output: invA, holds: old_contents, pointer_mode: device, elements: {diagonal_block: {greater_than: 32}}}
  - {call: "rocblas_?trtri", status: leaves_error, when: {pointer_mode: device}}
  reason: in device pointer mode, trtri of more than 32 rows reports success and leaves blocks unwritten
  source: the manual, by which the pointer mode concerns only scalar arguments, of which trtri has none
  grade: confirmed
  cause: gemm is given scalars on the host as if they were on the device, and its status is dropped (rocblas_trtri.hpp)
  workaround: set the host pointer mode for this call
  example: {uplo: L, diag: N, N: 33, lda: 33}

- id: rank-0-ignores-beta
  kind: bug
  versions: ">=4.4.0"
  when: {function: [syrk, herk, syr2k, her2k, syrkx, herkx, gemmt], K: 0, index_width: 64}
  expect: {output: C, holds: old_contents}
  reason: with k = 0, the 64-bit forms of syrk, herk, gemmt and their relatives do not scale C by beta
  source: the formulas in rocblas-functions.h, which the 32-bit forms follow
  grade: confirmed
  cause: an early return (rocblas_syrk_herk_kernels_64.cpp and its relatives)
  workaround: call the 32-bit form
  alternative: {api: C}
  example: {api: C_64, uplo: U, transA: N, K: 0, beta: 2}

- id: scalars-on-the-null-stream
  kind: bug
  versions: ">=2.47.0, <4.4.0"
  when:
    any: [{own_stream: true}, {streams: {not: 0}}, {graph_test: true}]
    function: [asum, nrm2, nrm2_ex, iamax, iamin, gemm, gemm_ex, symm, hemm, syrk, herk, syr2k, her2k, syrkx, herkx, trsm,
      trsm_ex]
  # A copy that comes too early gets whatever the memory held.
  expect: {output: [result, B, C, D], holds: anything}
  reason: scalars and results are copied on the null stream, which does not wait for the handle's own
  source: rocblas_set_stream, by which every routine runs on that stream
  grade: confirmed
  cause: the sources of 2.47 call hipMemcpy there
  workaround: leave the handle on the null stream
  alternative: {own_stream: false, streams: 0, graph_test: false}
  example: {function: asum, own_stream: true}

- id: trsm-short-workspace
  kind: bug
  versions: ">=2.47.0"
  when: {function: trsm, trsm.workspace_is_short: true}
  expect: {device_fault: "rocblas_?trsm"}
  reason: with a short workspace of the caller's, trsm reports a slower way and overruns its memory
  source: the manual, by which rocblas_status_perf_degraded means a right result
  grade: confirmed
  cause: the fallback size leaves out the scratch space of the inversion (rocblas_trsm_kernels.hpp)
  workaround: let rocBLAS manage the workspace
  alternative: {user_allocated_workspace: 0}
  example: {side: L, uplo: L, transA: N, diag: N, M: 256, N: 256, lda: 256, ldb: 256, user_allocated_workspace: 150000}

- id: small-gemv-loses-y
  kind: bug
  versions: ">=4.4.0"
  when:
    function: gemv
    a_type: bf16_r
    transA: {not: N}
    batching: {not: plain}
    batch_count: {greater_than: 8}
    M: {at_most: 64}
  expect:
  - {output: y, holds: [rounds_scaled_input, rounds_each_product, truncates_scaled_output], elements: {c_type: bf16_r}}
  - {output: y, holds: [rounds_scaled_input, rounds_each_product], elements: {c_type: f32_r}}
  reason: transposed gemv of over 8 bf16 matrices of up to 64 rows rounds each product, and cuts beta times a bf16 y to an integer
  source: the formula in rocblas-functions.h, which 8 matrices or 65 rows follow
  grade: confirmed
  cause: a conditional chooses between a bf16 and the integer 0, so its result is an integer (gemv_device.hpp)
  workaround: multiply at most 8 matrices in one call
  alternative: {batch_count: 8}
  example: {function: gemv_strided_batched, <<: *bf16_in_f32, transA: T, M: 1, N: 1, lda: 1, batch_count: 9,
    stride_scale: 1, beta: 0.5}

- id: bf16-rounds-twice
  kind: bug
  versions: ">=4.4.0"
  when:
    any: [{function: gemv}, {function: gemm_ex, any: [{M: 1}, {N: 1}]}]
    c_type: bf16_r
    beta: {not: 0}
  expect: {output: [y, C, D], holds: rounds_scaled_output}
  reason: gemv, and gemm_ex with a dimension of 1, round beta times y to bf16 before they add the product
  source: the s in the name tst, and the compute type of gemm_ex, mean f32 computation; no header says where to round
  grade: arguable
  cause: a float times a bf16 is a bf16 (rocblas_bfloat16.h, gemv_device.hpp)
  example: {function: gemv_batched, <<: *bf16_in_f32, transA: N, M: 200, N: 2, lda: 200, alpha: -0.25, beta: -1.7}

- id: batched-trtri-not-captured
  kind: bug
  versions: ">=4.4.0"
  when: {function: trtri_batched, graph_test: true, N: {greater_than: 32}}
  expect: {call: "rocblas_?trtri", status: [breaks_capture, internal_error]}
  reason: trtri_batched of more than 32 rows waits for the device, and so breaks a capture
  source: the manual, by which level 3 can be captured in host pointer mode
  grade: confirmed
  cause: it copies its arrays of pointers to the host (rocblas_trtri.hpp)
  workaround: make the call outside the graph
  alternative: {graph_test: false}
  example: {uplo: L, diag: N, N: 33, lda: 33, graph_test: true}

- id: trsm-reads-b
  kind: bug
  versions: ">=4.4.0"
  when: {function: [trsm, trsm_ex], alpha: 0, side: L, N: 1}
  expect: {output: B, holds: nan, pointer_mode: device}
  reason: with alpha = 0 on the device, trsm from the left keeps a NaN of a B that has one column
  source: rocblas-functions.h, by which B need not be set when alpha is zero
  grade: confirmed
  cause: it goes to trsv before alpha is tested, and trsv multiplies B by it (rocblas_trsm_kernels.hpp)
  workaround: pass alpha from the host
  example: {side: L, uplo: L, transA: N, diag: N, M: 1, N: 1, alpha: 0}

- id: symv-zero-scalars-keep-nan
  kind: bug
  versions: ">=5.2.0"
  when:
    architecture: [gfx90a, gfx908]
    function: symv
    a_type: [f32_r, f64_r]
    alpha: 0
    beta: 0
    atomics_mode: atomics_allowed
  expect: {output: y, holds: nan}
  reason: on gfx90a and gfx908, real symv with alpha = beta = 0 keeps a NaN of y
  source: BLAS's rule that beta = 0 needs no y, which symv keeps for any other alpha and on other GPUs; its header is silent
  grade: arguable
  cause: the double-buffered kernels multiply y by beta when alpha is 0 (rocblas_hemv_symv_kernels.cpp)
  workaround: forbid atomics, which chooses other kernels
  alternative: {atomics_mode: atomics_not_allowed}
  example: {uplo: L, N: 1, lda: 1, alpha: 0, beta: 0}

- id: batched-trsm-not-captured
  kind: bug
  versions: ">=4.4.0"
  when:
    function: trsm_batched
    graph_test: true
    any: [{side: L, M: {at_least: 64}}, {side: R, N: {at_least: 64}}]
  expect: {call: "rocblas_?trsm", status: [breaks_capture, internal_error]}
  reason: where trsm_batched inverts diagonal blocks of 64 rows or more, it waits for the device, and so breaks a capture
  source: the manual, by which level 3 can be captured in host pointer mode
  grade: confirmed
  cause: the inversion copies its arrays of pointers to the host (rocblas_trtri.hpp)
  workaround: make the call outside the graph
  alternative: {graph_test: false}
  example: {side: L, uplo: L, transA: N, diag: N, M: 65, N: 20, lda: 65, ldb: 65, graph_test: true}

- id: stream-allocation-returns-null
  kind: bug
  versions: ">=2.47.0"
  when: {function: device_malloc_count_alloc_failure, graph_test: true}
  expect: {call: rocblas_device_malloc_alloc, status: success}
  reason: with ROCBLAS_STREAM_ORDER_ALLOC, rocblas_device_malloc_alloc reports success for memory that it could not allocate
  source: rocblas_device_malloc_alloc returns rocblas_status_memory_error for the same size without that variable
  grade: confirmed
  cause: the result of hipMallocAsync does not reach the allocation's flag for success (handle.hpp)
  workaround: leave ROCBLAS_STREAM_ORDER_ALLOC unset
  example: {graph_test: true}

- id: offsets-wrap
  kind: bug
  versions: ">=2.47.0, <3.1.0"
  when:
    any:
    - function: [dot, dotc, dot_ex, dotc_ex, symv, hemv, trmv, trsv, syr, her, syr2, her2, dgmm]
      any: *far_vectors
    - {function: [ger, geru, gerc], last_offset.M.incx: *past_31_bits}
    - {function: syr2, last_offset.N.lda: *past_31_bits}
    - {function: set_get_matrix, last_offset.N.ldd: *past_31_bits}
    - function: [symm, hemm]
      any:
      - {side: L, M: &in_blocks {greater_than: 32}, last_offset.M.lda: *past_31_bits}
      - {side: R, N: *in_blocks, last_offset.N.lda: *past_31_bits}
      - {side: R, N: *in_blocks, last_offset.N.ldb: *past_31_bits}
      - {side: R, N: *in_blocks, last_offset.N.ldc: *past_31_bits}
  expect: {device_fault: "rocblas_*"}
  reason: dot, symm, dgmm and much of level 2 go outside an operand whose offsets reach 2^31 elements
  source: &offset_fixes the changelog, which lists these overflows as fixed
  grade: confirmed
  cause: the kernels multiply an index by an increment or a leading dimension in 32 bits (rocblas_dot_kernels.cpp and others)
  workaround: copy the operand to one with a smaller step
  example: {function: dot, <<: *f16, N: 3, incx: 1073741832}

- id: band-and-packed-offsets-wrap
  kind: bug
  versions: ">=2.47.0, <4.0.0"
  when:
    any:
    - {function: [gemv, gbmv, sbmv, hbmv, spmv, tbmv, tbsv, tpsv], any: *far_vectors}
    - {function: [gbmv, sbmv, hbmv, tbmv, tbsv], last_offset.N.lda: *past_31_bits}
  expect: {device_fault: "rocblas_*"}
  reason: gemv, and products and solves with band or packed storage, go outside an operand whose offsets reach 2^31 elements
  source: *offset_fixes
  grade: confirmed
  cause: the kernels multiply an index by an increment or a leading dimension in 32 bits
  workaround: copy the operand to one with a smaller step
  example: {function: gemv, transA: N, M: 3, N: 3, lda: 3, incx: 1073741832}

- id: packed-update-offsets-wrap
  kind: bug
  versions: ">=2.47.0, <4.2.0"
  when: {function: [spr, hpr, spr2, hpr2], any: *far_vectors}
  expect: {device_fault: "rocblas_*"}
  reason: spr, hpr, spr2 and hpr2 go outside a vector whose offsets reach 2^31 elements
  source: rocblas-functions.h, which allows any increment but 0
  grade: confirmed
  cause: the kernels take the increment as an int, and as int64_t from ROCm 6.2 on (rocblas_spr_kernels.cpp and its relatives)
  workaround: copy the vector to one with a smaller increment
  example: {function: spr, uplo: L, N: 3, incx: 1073741832}

- id: async-vector-pitch-wraps
  kind: bug
  versions: ">=2.47.0, <3.1.0"
  when: {function: set_get_vector_async, any: [{incx: &past_4_gib {at_least: 268435456}}, {incy: *past_4_gib}, {ldd: *past_4_gib}]}
  expect: [{stray_write: [D, y], side: gaps}, {output: [D, y], holds: nan}]
  reason: set_vector_async and get_vector_async copy the wrong elements if they lie 4 GiB apart
  source: *offset_fixes
  grade: confirmed
  cause: the pitch of the copy is computed in 32 bits (rocblas_auxiliary.cpp)
  example: {N: 2, ldd: 1073741832}

- id: dot-64-shifts-twice
  kind: bug
  versions: ">=4.4.0"
  when:
    function: [dot, dotc, dot_ex, dotc_ex]
    N: {greater_than: 1}
    incx: {at_most: -2147483648}
  expect: {device_fault: "rocblas_*dot*"}
  reason: the 64-bit dot reads far beyond x if incx is negative and does not fit 32 bits
  source: the manual, by which the 64-bit interface takes such increments
  grade: confirmed
  cause: x is moved to its last element, and then the inner launcher moves it again (rocblas_dot_kernels_64.cpp)
  workaround: negate both increments
  example: {function: dot, <<: *f16, api: C_64, N: 2, incx: -2147483656}

- id: tbmv-64-cuts-increment
  kind: bug
  versions: ">=4.4.0"
  when: {function: tbmv, N: {greater_than: 1}, incx: {less_than: -2147483648}}
  # The copy takes x in another order, and from between its elements.
  expect: {output: x, holds: anything}
  reason: the 64-bit tbmv reads the wrong elements of x if incx is negative and does not fit 32 bits
  source: the manual, which limits only n and k to 32 bits
  grade: confirmed
  cause: only a large positive increment chooses the 64-bit copy (rocblas_tbmv_kernels.cpp)
  example: {api: C_64, uplo: L, transA: N, diag: N, N: 2, K: 1, lda: 2, incx: -2147483656, initialization: hpl}

- id: gemm-ex-wraps-c
  kind: bug
  versions: ">=2.47.0"
  when: {function: gemm_ex, outofplace: true, beta: {not: 0}, ldc: *far_lines}
  # The wrapped offsets land between the columns of C, which hold NaN.
  expect: {output: D, holds: nan, elements: {col: {greater_than: 0}}}
  reason: gemm_ex with D apart from C reads the wrong elements of C if a few of its columns span 4 GiB
  source: the manual, which allows any leading dimension of 32 bits
  grade: confirmed
  cause: Tensile checks that a tile's offsets fit 32 bits for D, but not for C (BufferStoreOffsetLimitCheck)
  workaround: copy C to D, and compute in place
  example: {transA: N, transB: N, M: 3, N: 2, K: 3, beta: 2, ldc: 1073741832, outofplace: true}

- id: gemm-ex-refuses-far-columns
  kind: bug
  versions: ">=2.47.0"
  when:
    architecture: {not: gfx90a}
    function: gemm_ex
    any: [{ldd: *far_lines}, {ldc: *far_lines, outofplace: false}]
  expect: {call: rocblas_gemm_ex, status: not_supported}
  reason: gemm_ex may find no kernel if a few columns of its result span 4 GiB
  source: the manual, which allows any leading dimension of 32 bits
  grade: confirmed
  cause: &no_far_kernel every kernel of Tensile's for the problem stores with 32-bit offsets (BufferStoreOffsetLimitCheck)
  example: {transA: N, transB: N, M: 3, N: 2, K: 3, ldd: 1073741832, outofplace: true}

- id: gemm-refuses-far-columns
  kind: bug
  versions: ">=2.47.0, <5.2.0"
  when: {function: [gemm, hemm, herk, her2k, herkx], ldc: *far_lines}
  expect: {call: ["rocblas_?gemm", "rocblas_?hemm", "rocblas_?her*"], status: not_supported}
  reason: gemm, and the Hermitian routines that use it, may find no kernel if a few columns of C span 4 GiB
  source: the manual, which allows any leading dimension of 32 bits
  grade: confirmed
  cause: *no_far_kernel
  example: {function: gemm, transA: N, transB: N, M: 3, N: 2, K: 3, ldc: 1073741832}

- id: gemm-step-wraps
  kind: bug
  versions: ">=5.2.0"
  when:
    architecture: [gfx90a, gfx942]
    function: [gemm, gemm_ex, symm, hemm, trmm, trsm, trtri]
    any: [{lda: *far_lines}, {ldb: *far_lines}]
  # The wrapped offsets land between the columns, which hold NaN.
  expect: {output: [B, C, D, invA], holds: nan}
  reason: on gfx90a and gfx942, gemm and the routines that use it read the wrong elements if 32 columns of A or B span 4 GiB
  source: the manual, which allows any leading dimension of 32 bits
  grade: confirmed
  cause: Tensile's kernels with 64-bit addresses compute the step of their loop over k in 32 bits, as their code shows
  example: {function: trmm, side: R, uplo: U, transA: T, diag: N, M: 70, N: 70, lda: 70, ldb: 67108872}

# Limits

- id: rocblas-squares-unscaled
  kind: unsupported
  when: {function: nrm2*, data.max_power: {less_than: 2}}
  expect: undefined
  reason: rocBLAS's nrm2 overflows or underflows if the squares of its elements do
  source: rocblas-functions.h defines it as sqrt(x' * x), and promises no scaling as cuBLAS's manual does

- id: rocblas-multiplies-reciprocals
  kind: unsupported
  when:
    data.max_power: {less_than: 2}
    # With one right-hand side, trsm is trsv. The smallest of its blocks has 32 rows, and it inverts all but five.
    any:
    - {function: trsv, N: &inverted {greater_than: 160}}
    - {function: trsm, side: L, N: 1, M: *inverted}
    - {function: trsm, side: R, M: 1, N: *inverted}
  expect: undefined
  reason: rocBLAS's trsv overflows or underflows if the product of two pivots does
  source: its headers promise no range; rocblas_trsv_kernels.cpp multiplies two reciprocals to invert a block

- id: windows-batched-graphs
  kind: unsupported
  when: {os: windows, graph: true, batching: batched}
  expect: undefined
  reason: on Windows, rocBLAS's batched functions are wrong from a graph
  source: the known issues of graphs, among the manual's beta features

- id: gfx12-batch-count
  kind: unsupported
  versions: "<4.4.0"
  when: {architecture: gfx12*, batching: {not: plain}, index_width: 32, batch_count: {greater_than: 65536}}
  expect: {status: invalid_size}
  reason: on gfx12, a batch of more than 65,536 needs rocBLAS's 64-bit interface
  source: the notes at the head of the manual's levels 2 and 3; the changelog lifts it in 4.4.0

- id: one-alpha-for-a-batch
  kind: unsupported
  versions: "<5.6.0"
  calls: ["rocblas_?scal", rocblas_scal_ex, "rocblas_?symv", "rocblas_?hemv", "rocblas_?sbmv", "rocblas_?spmv", "rocblas_?syr"]
  when: {alpha_beta_stride: true, batching: {not: plain}, pointer_mode: device}
  expect: undefined
  reason: this version takes one alpha for the whole batch in this routine
  source: the release notes of 5.5 and 5.6

- id: old-level1-bf16
  kind: unsupported
  versions: "<4.4.0"
  calls: [rocblas_axpy_ex, rocblas_scal_ex, rocblas_nrm2_ex]
  when: {arg.x_type: bf16_r}
  expect: {status: not_supported}
  reason: &no_mixed_level1 this version's level 1 has no such mixed precision
  source: &old_types the tables of types in rocblas-functions.h of 2.47

- id: old-dot-in-f64
  kind: unsupported
  versions: "<4.4.0"
  calls: [rocblas_dot_ex, rocblas_dotc_ex]
  when: {arg.x_type: f32_r, arg.computeType: f64_r}
  expect: {status: not_supported}
  reason: *no_mixed_level1
  source: *old_types

- id: old-trmm
  kind: unsupported
  versions: "<4.0.0"
  calls: rocblas_?trmm
  expect: undefined
  reason: before ROCm 6, trmm has other parameters
  source: rocblas-functions.h of 2.47, where it has no C

- id: old-bench-log
  kind: unsupported
  versions: "<4.0.0"
  when: {function: logging}
  expect: undefined
  reason: before ROCm 6, the bench log has other options
  source: the logs of 2.47, which give the order of a triangular matrix as -m

- id: old-dot-ex-is-not-checked
  kind: unsupported
  versions: "<4.4.0"
  when: {function: check_numerics_vector}
  expect: {status: success}
  reason: this version's numerics checking does not cover dot_ex
  source: observed with 2.47.0 under the simulator

- id: hipblaslt-takes-any-solution
  kind: unsupported
  versions: "<5.7.0"
  calls: rocblas_gemm_ex
  when:
    any: &uses_hipblaslt [{architecture: [gfx12*, gfx950]}, {use_hipblaslt: 1}]
    function: gemm_ex_get_solutions
  expect: {status: success}
  reason: through hipBLASLt, gemm_ex does not report an unlisted solution index as an invalid value
  source: the release notes of 5.7, with which it does

- id: hipblaslt-solutions-by-type
  kind: unsupported
  calls: rocblas_gemm_*get_solutions_by_type
  when: {any: *uses_hipblaslt}
  expect: undefined
  reason: with hipBLASLt, the solutions of a type need not include those of a problem
  source: rocblas-test, which does not compare them in such a build

# Functions, by the version that added them. Any other missing symbol is a failure.

- id: rocblas-functions-before-2.47
  kind: unsupported
  versions: "<2.47.0"
  calls: "*"
  expect: missing_symbol
  reason: versions before ROCm 5.5 may lack any function
  source: none of them was examined

- id: rocblas-functions-of-4.4
  kind: unsupported
  versions: "<4.4.0"
  calls: [rocblas_*_64, "rocblas_?gemmt", "rocblas_hs?gemv*", "rocblas_ts?gemv*", rocblas_set_math_mode,
    rocblas_gemm_*get_solutions_by_type]
  expect: missing_symbol
  reason: the 64-bit interface, gemmt, the mixed gemv, the math mode and solutions by type came after ROCm 5.5
  source: the exports of 2.47.0 and 4.4.1

- id: rocblas-functions-of-5.2
  kind: unsupported
  versions: "<5.2.0"
  calls: rocblas_syrk_ex
  expect: missing_symbol
  reason: syrk_ex came after ROCm 6.4
  source: the exports of 4.4.1 and 5.2.0

- id: rocblas-functions-of-5.3
  kind: unsupported
  versions: "<5.3.0"
  calls: rocblas_herk_ex
  expect: missing_symbol
  reason: herk_ex came with 5.3.0
  source: the changelog's entry for 5.3.0

- id: rocblas-functions-of-5.6
  kind: unsupported
  versions: "<5.6.0"
  calls: ["rocblas_?et_batch_alpha_stride", "rocblas_?et_batch_beta_stride"]
  expect: missing_symbol
  reason: an alpha and a beta for each matrix of a batch came with 5.5.0 and 5.6.0
  source: the release notes of 5.5 and 5.6

- id: rocblas-functions-of-5.7
  kind: unsupported
  versions: "<5.7.0"
  calls: rocblas_*gemm_grouped_batched*
  expect: missing_symbol
  reason: grouped gemm came with 5.7.0
  source: the release notes of 5.7

- id: rocblas-unreleased-functions
  kind: unsupported
  calls: "rocblas_?et_emulation_strategy"
  expect: missing_symbol
  reason: no release is known to have an emulation strategy
  source: the release notes up to 5.7, which do not name it
