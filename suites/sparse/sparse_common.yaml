# The record of the built-in hipSPARSE suites. Enum labels are hipSPARSE's, and suites may use their short spellings.
Datatypes:
  - hipsparseIndexType_t: {attr: {i32: 2, i64: 3}}
  - hipDataType: {attr: {f32_r: 0, f64_r: 1, f16_r: 2, i8_r: 3, f32_c: 4, f64_c: 5, i32_r: 10, bf16_r: 14}}
  - operation: {attr: {HIPSPARSE_OPERATION_NON_TRANSPOSE: 0, HIPSPARSE_OPERATION_TRANSPOSE: 1,
                       HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE: 2}}
  - base: {attr: {HIPSPARSE_INDEX_BASE_ZERO: 0, HIPSPARSE_INDEX_BASE_ONE: 1}}
  - diagonal: {attr: {HIPSPARSE_DIAG_TYPE_NON_UNIT: 0, HIPSPARSE_DIAG_TYPE_UNIT: 1}}
  - fill: {attr: {HIPSPARSE_FILL_MODE_LOWER: 0, HIPSPARSE_FILL_MODE_UPPER: 1}}
  - policy: {attr: {HIPSPARSE_SOLVE_POLICY_NO_LEVEL: 0, HIPSPARSE_SOLVE_POLICY_USE_LEVEL: 1}}
  - direction: {attr: {HIPSPARSE_DIRECTION_ROW: 0, HIPSPARSE_DIRECTION_COLUMN: 1}}
  - order: {attr: {HIPSPARSE_ORDER_COL: 1, HIPSPARSE_ORDER_ROW: 2}}
  - action: {attr: {HIPSPARSE_ACTION_SYMBOLIC: 0, HIPSPARSE_ACTION_NUMERIC: 1}}
  - partition: {attr: {HIPSPARSE_HYB_PARTITION_AUTO: 0, HIPSPARSE_HYB_PARTITION_USER: 1, HIPSPARSE_HYB_PARTITION_MAX: 2}}
  - spmv_algorithm: {attr: {HIPSPARSE_SPMV_ALG_DEFAULT: 0, HIPSPARSE_SPMV_COO_ALG1: 1, HIPSPARSE_SPMV_CSR_ALG1: 2,
                            HIPSPARSE_SPMV_CSR_ALG2: 3, HIPSPARSE_SPMV_COO_ALG2: 4, HIPSPARSE_SPMV_SELL_ALG1: 5,
                            HIPSPARSE_SPMV_BSR_ALG1: 6, HIPSPARSE_SPMV_CSR_ALG3: 7}}
  - spmm_algorithm: {attr: {HIPSPARSE_SPMM_ALG_DEFAULT: 0, HIPSPARSE_SPMM_COO_ALG1: 1, HIPSPARSE_SPMM_COO_ALG2: 2,
                            HIPSPARSE_SPMM_COO_ALG3: 3, HIPSPARSE_SPMM_CSR_ALG1: 4, HIPSPARSE_SPMM_COO_ALG4: 5,
                            HIPSPARSE_SPMM_CSR_ALG2: 6, HIPSPARSE_SPMM_CSR_ALG3: 12, HIPSPARSE_SPMM_BLOCKED_ELL_ALG1: 13}}
  - spgemm_algorithm: {attr: {HIPSPARSE_SPGEMM_DEFAULT: 0, HIPSPARSE_SPGEMM_CSR_ALG_DETERMINISTIC: 1,
                              HIPSPARSE_SPGEMM_CSR_ALG_NONDETERMINISTIC: 2, HIPSPARSE_SPGEMM_ALG1: 3}}
  - format: {attr: {HIPSPARSE_FORMAT_CSR: 1, HIPSPARSE_FORMAT_CSC: 2, HIPSPARSE_FORMAT_COO: 3, HIPSPARSE_FORMAT_COO_AOS: 4,
                    HIPSPARSE_FORMAT_BLOCKED_ELL: 5}}
  - only_algorithm: {attr: {default: 0}}
  # These five types are not in hipsparse-test. docs/suites.md describes them.
  - initialization: {attr: {hpl: 333, rand_int: 111}}
  - pattern: {attr: {scattered: 0, half_full: 1, no_entries: 2, empty_rows: 3, long_row: 4, band: 5}}
  - pivot: {attr: {sound: 0, structural_zero: 1, numerical_zero: 2}}
  - placement: {attr: {aligned: 0, offset: 1, page_end: 2, offset_all: 3}}
  - step: {attr: {none: 0, compute: 1, analyse: 2, refusal: 3, new_values: 4, move_values: 5, move_arrays: 6,
                  new_pattern: 7, zero_pivot: 8, transpose: 9, other_triangle: 10, other_algorithm: 11,
                  spmv: 12, spmm: 13, spsv: 14, spsm: 15}}

Arguments:
  - {function: c_char*64, category: c_char*32, known_bug_platforms: c_char*64, filename: c_char*192}
  - {M: c_int, N: c_int, K: c_int, nnz: c_int, lda: c_int, ldb: c_int, ldc: c_int, batch_count: c_int}
  - {block_dim: c_int, row_block_dimA: c_int, col_block_dimA: c_int, row_block_dimB: c_int, col_block_dimB: c_int}
  - {index_type_I: hipsparseIndexType_t, index_type_J: hipsparseIndexType_t, compute_type: hipDataType}
  - {a_type: hipDataType, b_type: hipDataType, c_type: hipDataType, x_type: hipDataType, y_type: hipDataType}
  - {alpha: c_double, alphai: c_double, beta: c_double, betai: c_double, c: c_double, s: c_double}
  - {threshold: c_double, percentage: c_double}
  - {numericboost: c_int, boosttol: c_double, boostval: c_double, boostvali: c_double}
  - {transA: operation, transB: operation, baseA: base, baseB: base, baseC: base, baseD: base}
  - {diag_type: diagonal, fill_mode: fill, solve_policy: policy, dirA: direction, action: action, part: partition}
  - {orderA: order, orderB: order, orderC: order, spmv_alg: spmv_algorithm, spmm_alg: spmm_algorithm}
  - {sddmm_alg: only_algorithm, spsv_alg: only_algorithm, spsm_alg: only_algorithm, spgemm_alg: spgemm_algorithm}
  - {dense2sparse_alg: only_algorithm, sparse2dense_alg: only_algorithm, csr2csc_alg: c_int, formatA: format}
  - {gtsv_alg: c_int, gpsv_alg: c_int, slice_size: c_int, ell_width: c_int, permute: c_int, iters: c_int}
  - {call_preprocess: c_bool, graph_test: c_bool, own_stream: c_bool}
  - {initialization: initialization, pattern: pattern, pivot: pivot, placement: placement}

# Add new fields here. Adding one to `Arguments` would change the data of every case.
Added arguments:
  - {unsorted: c_bool, null_offsets: c_bool, spare_buffer: c_bool, after_refusal: c_bool, data_seed: c_int64}
  - {turns: c_int, repeatability_check: c_bool, leak_check: c_bool, reuse_objects: c_bool, data_exponent: c_int}
  - {step1: step, step2: step, step3: step, step4: step, step5: step, step6: step, step7: step, step8: step}
  - {step9: step, step10: step, step11: step, step12: step, step13: step, step14: step, step15: step, step16: step}

Defaults: {
  function: '*', category: '*', known_bug_platforms: '', filename: '*',
  M: 1, N: 1, K: 1, nnz: -1, lda: 1, ldb: 1, ldc: 1, batch_count: 1,
  block_dim: 2, row_block_dimA: 2, col_block_dimA: 2, row_block_dimB: 2, col_block_dimB: 2,
  index_type_I: i32, index_type_J: i32, compute_type: f32_r,
  a_type: f32_r, b_type: f32_r, c_type: f32_r, x_type: f32_r, y_type: f32_r,
  alpha: 1, alphai: 0, beta: 0, betai: 0, c: 1, s: 1, threshold: 1, percentage: 0,
  numericboost: 0, boosttol: 0, boostval: 1, boostvali: 0,
  transA: NT, transB: NT, baseA: 0b, baseB: 0b, baseC: 0b, baseD: 0b,
  diag_type: ND, fill_mode: L, solve_policy: use_level, dirA: row, action: num, part: auto,
  orderA: col, orderB: col, orderC: col, spmv_alg: default, spmm_alg: default,
  sddmm_alg: default, spsv_alg: default, spsm_alg: default, spgemm_alg: default,
  dense2sparse_alg: default, sparse2dense_alg: default, csr2csc_alg: 0, formatA: csr,
  gtsv_alg: 0, gpsv_alg: 0, slice_size: 2, ell_width: 0, permute: 0, iters: 10,
  call_preprocess: true, graph_test: false, own_stream: false,
  initialization: hpl, pattern: scattered, pivot: sound, placement: aligned,
  unsorted: false, null_offsets: false, spare_buffer: false, after_refusal: false, data_seed: 0, turns: 6,
  repeatability_check: false, leak_check: false, reuse_objects: false, data_exponent: 0,
  step1: none, step2: none, step3: none, step4: none, step5: none, step6: none, step7: none, step8: none,
  step9: none, step10: none, step11: none, step12: none, step13: none, step14: none, step15: none, step16: none }

Dictionary lists to expand: [precision, indextype, shape, options, scalars, arguments, {function: precision}]

Definitions:
  - &f32 {a_type: f32_r, b_type: f32_r, c_type: f32_r, x_type: f32_r, y_type: f32_r, compute_type: f32_r}
  - &f64 {a_type: f64_r, b_type: f64_r, c_type: f64_r, x_type: f64_r, y_type: f64_r, compute_type: f64_r}
  - &c32 {a_type: f32_c, b_type: f32_c, c_type: f32_c, x_type: f32_c, y_type: f32_c, compute_type: f32_c}
  - &c64 {a_type: f64_c, b_type: f64_c, c_type: f64_c, x_type: f64_c, y_type: f64_c, compute_type: f64_c}
  - &f16 {a_type: f16_r, b_type: f16_r, c_type: f16_r, x_type: f16_r, y_type: f16_r, compute_type: f16_r}
  - &bf16 {a_type: bf16_r, b_type: bf16_r, c_type: bf16_r, x_type: bf16_r, y_type: bf16_r, compute_type: bf16_r}
  - &i8 {a_type: i8_r, b_type: i8_r, c_type: i8_r, x_type: i8_r, y_type: i8_r, compute_type: i8_r}
  - &reals [*f32, *f64]
  - &complexes [*c32, *c64]
  - &floats [*f32, *f64, *c32, *c64]
  - &both_widths [{index_type_I: i32, index_type_J: i32}, {index_type_I: i64, index_type_J: i64}]
  - &wide {index_type_I: i64, index_type_J: i64}
  - &wide_offsets {index_type_I: i64, index_type_J: i32}
  - &both_kinds [hpl, rand_int]
  - &both_bases [0b, 1b]
  # The scalars are binary fractions, so that results on integer data stay exact.
  - &scalars {alpha: -1.5, alphai: 0.5, beta: 2, betai: -1}
  - &empty_shapes [{M: 0, N: 0}, {M: 0, N: 7}, {M: 7, N: 0}, {M: 7, N: 9, pattern: no_entries}]
  - &quick_shapes
    - {M: 1, N: 1, pattern: half_full}
    - {M: 31, N: 33, pattern: half_full}
    - {M: 65, N: 63, pattern: empty_rows}
    - {M: 255, N: 257}
    - {M: 9, N: 3000, pattern: long_row}
  - &pre_checkin_shapes
    - {M: [32, 64, 256], N: [32, 64, 256], pattern: half_full}
    - {M: 1000, N: 999}
    - {M: 20011, N: 19997, pattern: long_row}
    - {filename: [grid, badly_scaled, wide]}
  - &nightly_shapes [{M: 400009, N: 399989}, {M: 3, N: 300000, pattern: long_row}, {M: 1500, N: 1400, pattern: half_full}]
  # These matrices are for solvers and factorisations, whose size is M.
  - &quick_squares
    - {M: 1}
    - {M: 33, pattern: half_full}
    - {M: 64, pattern: empty_rows}
    - {M: 257, pattern: long_row}
  - &pre_checkin_squares [{M: [31, 32, 63, 65, 255, 256], pattern: half_full}, {M: 5003}, {filename: [grid, badly_scaled]}]
  - &nightly_squares [{M: 200003}, {M: 1100, pattern: half_full}]
