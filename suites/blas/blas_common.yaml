# The record of the built-in rocBLAS suites. Its fields and enum numbers are those of rocblas-test.
Datatypes:
  - rocblas_datatype: {attr: {f16_r: 150, f32_r: 151, f64_r: 152, f32_c: 154, f64_c: 155, i8_r: 160, i32_r: 162,
     bf16_r: 168}}
  - initialization: {attr: {rand_int: 111, hpl: 333}}
  - interface: {attr: {C: 0, C_64: 1, FORTRAN: 2, FORTRAN_64: 3}}
  - atomics: {attr: {atomics_not_allowed: 0, atomics_allowed: 1}}
  - geam_operation: {attr: {rocblas_geam_ex_operation_min_plus: 0, rocblas_geam_ex_operation_plus_min: 1}}
  # This type is not in rocblas-test. docs/suites.md describes it.
  - placement: {attr: {aligned: 0, offset: 1, page_end: 2, offset_all: 3}}

Arguments:
  - {function: c_char*64, name: c_char*64, category: c_char*64, known_bug_platforms: c_char*64}
  - {a_type: rocblas_datatype, b_type: rocblas_datatype, c_type: rocblas_datatype, d_type: rocblas_datatype}
  - {compute_type: rocblas_datatype, initialization: initialization, api: interface, atomics_mode: atomics}
  - {M: c_int64, N: c_int64, K: c_int64, KL: c_int64, KU: c_int64, batch_count: c_int64}
  - {lda: c_int64, ldb: c_int64, ldc: c_int64, ldd: c_int64, incx: c_int64, incy: c_int64}
  - {stride_a: c_int64, stride_b: c_int64, stride_c: c_int64, stride_d: c_int64, stride_x: c_int64, stride_y: c_int64}
  - {alpha: c_double, alphai: c_double, beta: c_double, betai: c_double}
  - {transA: c_char, transB: c_char, side: c_char, uplo: c_char, diag: c_char, geam_op: geam_operation, algo: c_uint32}
  - {outofplace: c_bool, graph_test: c_bool, repeatability_check: c_bool, own_stream: c_bool, placement: placement}
  - {pad: c_uint32, threads: c_uint16, streams: c_uint16, iters: c_int32}

# Add new fields here. Adding one to `Arguments` would change the data of every case.
Added arguments:
  - {user_allocated_workspace: c_size_t, use_hipblaslt: c_int32, solution_index: c_int32, alpha_beta_stride: c_bool}
  - {after_refusal: c_bool, flags: c_uint32, math_mode: c_uint32, c_noalias_d: c_bool, cold_iters: c_int32}
  - {pointer_mode_host: c_bool, pointer_mode_device: c_bool, data_seed: c_int64}
  - {ldinvA: c_int64, stride_invA: c_int64}
  - {HMM: c_bool, devices: c_uint8, exact_workspace: c_bool, leak_check: c_bool, data_exponent: c_int32}

Defaults: {
  name: '', category: nightly, known_bug_platforms: '',
  a_type: f32_r, b_type: f32_r, c_type: f32_r, d_type: f32_r, compute_type: f32_r,
  initialization: rand_int, api: C, atomics_mode: atomics_allowed,
  M: 1, N: 1, K: 1, KL: 0, KU: 0, batch_count: 1, incx: 1, incy: 1, alpha: 1, alphai: 0, beta: 0, betai: 0,
  transA: '*', transB: '*', side: '*', uplo: '*', diag: '*', geam_op: rocblas_geam_ex_operation_min_plus, algo: 0,
  outofplace: false, graph_test: false, repeatability_check: false, own_stream: false, placement: aligned,
  pad: 64, threads: 0, streams: 0, iters: 10,
  user_allocated_workspace: 0, use_hipblaslt: -1, solution_index: 0, alpha_beta_stride: false, after_refusal: false,
  flags: 0, math_mode: 0, c_noalias_d: false, cold_iters: 2, pointer_mode_host: true, pointer_mode_device: true, data_seed: 0,
  ldinvA: 0, stride_invA: 0, HMM: false, devices: 0, exact_workspace: false, leak_check: false,
  data_exponent: 0 }

# A leading dimension that a test omits gets the minimum that its routine accepts, instead of 0.
Tight defaults: true

Dictionary lists to expand: [form, precision, shape, options, scalars, data, arguments, {function: precision}]

Definitions:
  - &f16 {a_type: f16_r, b_type: f16_r, c_type: f16_r, d_type: f16_r, compute_type: f16_r}
  - &f32 {a_type: f32_r, b_type: f32_r, c_type: f32_r, d_type: f32_r, compute_type: f32_r}
  - &f64 {a_type: f64_r, b_type: f64_r, c_type: f64_r, d_type: f64_r, compute_type: f64_r}
  - &c32 {a_type: f32_c, b_type: f32_c, c_type: f32_c, d_type: f32_c, compute_type: f32_c}
  - &c64 {a_type: f64_c, b_type: f64_c, c_type: f64_c, d_type: f64_c, compute_type: f64_c}
  # Each mixed precision is named for its input type, its output type if that differs, and its compute type.
  - &f16_in_f32 {a_type: f16_r, b_type: f16_r, c_type: f16_r, d_type: f16_r, compute_type: f32_r}
  - &bf16_in_f32 {a_type: bf16_r, b_type: bf16_r, c_type: bf16_r, d_type: bf16_r, compute_type: f32_r}
  - &f16_to_f32 {a_type: f16_r, b_type: f16_r, c_type: f32_r, d_type: f32_r, compute_type: f32_r}
  - &bf16_to_f32 {a_type: bf16_r, b_type: bf16_r, c_type: f32_r, d_type: f32_r, compute_type: f32_r}
  - &i8_to_i32 {a_type: i8_r, b_type: i8_r, c_type: i32_r, d_type: i32_r, compute_type: i32_r}
  - &reals [*f32, *f64]
  - &complexes [*c32, *c64]
  - &floats [*f32, *f64, *c32, *c64]
  - &floats_and_half [*f16, *f32, *f64, *c32, *c64]
  # Case names do not show `initialization`, so the entry's `name` shows the kind of data.
  - &both_kinds [{name: integers, initialization: rand_int}, {name: fractions, initialization: hpl}]
  # The scalars are binary fractions, so that results on integer data stay exact.
  - &scalars {alpha: -1.5, alphai: 0.5, beta: 2, betai: -1}
  - &batch {batch_count: 2, stride_scale: 1.5}
  # Some GPUs accept a batch_count this large only through the 64-bit interface.
  - &many {batch_count: 70000, stride_scale: 1, api: C_64}
  - &modes
    - {arguments: *batch, graph_test: true}
    - {arguments: *batch, repeatability_check: true, initialization: hpl}
    - {arguments: *batch, threads: 2, streams: 2}
