# The known bugs and limits of cuBLAS. docs/rules.md describes the format.
library: cuBLAS

definitions:
- &observed observed with 13.1.0 on an H100
- &past_31_bits {at_least: 2147483648}
- &past_32_bits {at_least: 4294967296}
- &c32 {a_type: f32_c, b_type: f32_c, c_type: f32_c, d_type: f32_c, compute_type: f32_c}

rules:

# Known bugs

- id: cublas-offsets-wrap
  kind: bug
  versions: ">=13.1.0"
  when:
    index_width: 32
    any:
    - {function: nrm2_ex, a_type: f16_r, incx: {greater_than: 0}, last_offset.N.incx: *past_31_bits}
    - {function: gemv, transA: N, last_offset.N.lda: *past_31_bits}
    - {function: tbsv, transA: {not: N}, last_offset.N.incx: *past_31_bits}
  expect: {device_fault: "cublas*"}
  reason: through the 32-bit interface, a few routines may go outside an operand whose offsets reach 2^31 elements
  source: &no_upper_bound the manual, which gives increments and leading dimensions no upper bound
  example: {function: gemv, transA: N, M: 3, N: 3, lda: 1073741832}

- id: cublas-level3-offsets-wrap
  kind: bug
  versions: ">=13.1.0"
  when:
    transA: {not: N}
    any:
    - {function: [syr2k, her2k], any: [{last_offset.N.lda: *past_31_bits}, {last_offset.N.ldb: *past_31_bits}]}
    - {function: trmm, side: R, any: [{last_offset.N.lda: *past_32_bits}, {last_offset.N.ldb: *past_32_bits}]}
  expect: {device_fault: ["cublas?syr2k", "cublas?her2k", "cublas?trmm"]}
  reason: transposed syr2k, her2k and trmm go outside an A or B whose offsets reach 2^31 or 2^32 elements
  source: *no_upper_bound
  example: {function: syr2k, uplo: U, transA: T, N: 3, K: 3, lda: 3, ldb: 1073741832, ldc: 3}

- id: cublas-her2k-far-c
  kind: bug
  versions: ">=13.1.0"
  when: {function: her2k, transA: {not: N}, last_offset.N.ldc: *past_31_bits}
  # The wrong values are finite, and no variant of the reference is known to give them.
  expect: {output: C, holds: anything, pointer_mode: device, elements: {col: {greater_than: 0}}}
  reason: in device pointer mode, transposed her2k may be wrong in the far columns of a C whose offsets reach 2^31 elements
  source: *no_upper_bound
  workaround: pass the scalars from the host
  example: {<<: *c32, uplo: U, transA: C, N: 3, K: 3, lda: 3, ldb: 3, ldc: 1073741832, alpha: -1.5, beta: 2}

# Limits

- id: cublas-level1-f16
  kind: unsupported
  calls: [cublasAxpyEx, cublasScalEx, cublasDotEx, cublasDotcEx]
  when: {arg.computeType: f16_r}
  expect: {status: not_supported}
  reason: cuBLAS's level 1 does not compute in f16
  source: *observed

- id: cublas-alpha-type
  kind: unsupported
  calls: [cublasAxpyEx, cublasScalEx]
  when: {arg.alpha_type: {differs_from: arg.computeType}}
  expect: {status: not_supported}
  reason: cuBLAS's level 1 takes alpha only in the compute type
  source: *observed

- id: cublas-dot-result-type
  kind: unsupported
  calls: [cublasDotEx, cublasDotcEx]
  when: {arg.x_type: {differs_from: arg.result_type}}
  expect: {status: not_supported}
  reason: cuBLAS gives a dot product only in the vectors' type
  source: *observed

- id: cublas-unchecked-batched-gemv
  kind: unsupported
  calls: cublas?gemv
  when:
    batching: {not: plain}
    any:
    - {arg.handle: null}
    - {any_size: {less_than: 0}}
    - {arg.lda: {less_than: arg.m}}
    - {arg.lda: {less_than: 1}}
    - {arg.incx: 0}
    - {arg.incy: 0}
  expect: undefined
  reason: cuBLAS's batched gemv does not check its arguments
  source: *observed

- id: cublas-gemv-zero-increment
  kind: unsupported
  calls: cublas?gemv
  when: {any: [{arg.incx: 0}, {arg.incy: 0}]}
  expect: undefined
  reason: cuBLAS's gemv does not refuse an increment of 0
  source: *observed

- id: cublas-empty-gemv
  kind: unsupported
  calls: cublas?gemv
  when: {any: [{arg.m: {less_than: 1}}, {arg.n: {less_than: 1}}]}
  expect: {status: success}
  reason: cuBLAS's gemv returns before it checks anything if a size is below 1
  source: *observed

- id: cublas-zero-leading-dimension
  kind: unsupported
  calls: ["cublas?gemm", cublasGemmEx, "cublas?gemmt", "cublas?symm", "cublas?hemm", "cublas?trmm", "cublas?syrk", "cublas?herk",
    "cublas?syr2k", "cublas?syrkx", "cublas?her2k", "cublas?herkx", "cublas?trsm", "cublas?geam", "cublas?dgmm"]
  when: {any: [{arg.lda: 0}, {arg.ldb: 0}, {arg.ldc: 0}]}
  expect: {status: invalid_value}
  reason: cuBLAS takes no leading dimension below 1, even for an empty matrix
  source: *observed

- id: cublas-gemm-has-no-d
  kind: unsupported
  calls: cublasGemmEx
  when:
    any:
    - {arg.C: {differs_from: arg.D}, not: {arg.C: null, arg.D: null}}
    - {arg.ldd: {less_than: arg.m}}
  expect: undefined
  reason: cuBLAS's gemm has no D apart from C
  source: the prototype of cublasGemmEx

- id: cublas-unchecked-batch-count
  kind: unsupported
  calls: cublasGemmEx
  when: {batching: {not: plain}, arg.batch_count: {less_than: 0}}
  expect: undefined
  reason: cuBLAS's mixed gemm does not check its batch count
  source: *observed

- id: cublas-batched-gemm-k-0
  kind: unsupported
  calls: cublasGemmEx
  when: {batching: batched, arg.k: 0}
  expect: {status: not_supported}
  reason: cuBLAS's batched mixed gemm refuses k = 0 for some types
  source: *observed

- id: cublas-batched-gemm-alignment
  kind: unsupported
  calls: ["cublas?gemm", cublasGemmEx]
  when: {batching: batched, a_type: [f16_r, bf16_r], placement: [offset, offset_all]}
  expect: undefined
  reason: cuBLAS's batched gemm needs 16-bit matrices that are aligned to 16 bytes
  source: the manual's page of cublasGemmBatchedEx

- id: cublas-i8-layouts
  kind: unsupported
  calls: cublasGemmEx
  # Outside this layout, cuBLAS has a kernel for some 8-bit products and refuses others.
  when:
    arg.a_type: i8_r
    not:
      arg.transA: {not: none}
      arg.transB: none
      arg.m: &in_fours {multiple_of: 4}
      arg.k: *in_fours
      arg.lda: *in_fours
      arg.ldb: *in_fours
      arg.ldc: *in_fours
      arg.stride_a: *in_fours
      arg.stride_b: *in_fours
  expect: {status: not_supported}
  reason: cuBLAS promises an 8-bit product only with A transposed and sizes in fours
  source: *observed

- id: cublas-unchecked-copy-leading-dimension
  kind: unsupported
  calls: [cublasSetMatrix*, cublasGetMatrix*]
  when:
    any:
    - {arg.lda: &short {at_least: 1, less_than: arg.m}}
    - {arg.ldb: *short}
    - {arg.ldd: *short}
  expect: undefined
  reason: cuBLAS does not compare a copy's leading dimensions with its rows
  source: *observed

- id: cublas-unchecked-copy-length
  kind: unsupported
  calls: [cublasSetVector*, cublasGetVector*]
  when: {arg.n: {less_than: 0}}
  expect: undefined
  reason: cuBLAS does not check the length of a vector that it copies
  source: *observed

- id: cublas-has-no-rocblas-variables
  kind: unsupported
  when: {function: [logging, check_numerics_vector, check_numerics_matrix]}
  expect: undefined
  reason: cuBLAS has neither rocBLAS's logs nor its numerics checking
  source: the manual, which has no ROCBLAS_LAYER or ROCBLAS_CHECK_NUMERICS

# Functions that cuBLAS lacks. Any other missing symbol is a failure.

- id: cublas-older-functions
  kind: unsupported
  versions: "<13.1.0"
  calls: "*"
  expect: missing_symbol
  reason: versions before CUDA 13.0 may lack any function
  source: none of them was examined

- id: cublas-lacks-functions
  kind: unsupported
  calls: [cublasHaxpy*, cublasHdot*, cublasBfdot*, "cublas?rotg_64", "cublas?rotmg_64", cublasCspr*, cublasZspr*,
    "cublas?gemmt", "cublas?trtri", cublasSyrkEx, cublasHerkEx, cublasTrsmEx, cublasGeamEx, rocblas_*gemm_grouped_batched*,
    rocblas_gemm_*get_solutions*, rocblas_*_device_memory_size_query, "rocblas_?et_batch_*_stride", rocblas_initialize,
    rocblas_device_malloc_*]
  expect: missing_symbol
  reason: cuBLAS has nothing like these functions of rocBLAS's
  source: the exports of 13.1.0
