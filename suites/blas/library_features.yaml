# Features of the library as a whole: its logs, numerics checking, lists of solutions, and several devices.
---
include: blas_common.yaml

Definitions:
  - &canaries
    - {function: [syrk_batched_workspace_canary, syrk_strided_batched_workspace_canary], precision: *f32}
    - {function: [herk_batched_workspace_canary, herk_strided_batched_workspace_canary], precision: *c32}
    - {function: [dsyrk_batched_workspace_canary, dsyrk_strided_batched_workspace_canary], precision: *f64}
    - {function: [zherk_batched_workspace_canary, zherk_strided_batched_workspace_canary], precision: *c64}
  - &checked_types [*f16, *f32, *f64, *c32, *c64, *bf16_in_f32]

Tests:
- {name: logs, category: quick, function: logging, precision: *floats_and_half, api: [C, C_64]}

- {name: numerics, category: quick, function: check_numerics_vector, precision: *checked_types, N: 5, incx: -2,
   batch_count: 3}
- name: numerics
  category: quick
  function: [check_numerics_matrix, check_numerics_matrix_batched]
  precision: *checked_types
  shape: {M: 5, N: 3, lda: 6, batch_count: 3}
  options: [{transA: N, uplo: L}, {transA: T, uplo: U}]

- name: solutions
  category: quick
  function: [gemm_ex_get_solutions, gemm_batched_ex_get_solutions, gemm_strided_batched_ex_get_solutions]
  precision: [*f32, *c64, *f16_in_f32]
  shape: {M: 17, N: 9, K: 33, lda: 33, ldb: 33, ldc: 17, ldd: 17, batch_count: 2, stride_a: 1089, stride_b: 1089,
          stride_c: 153, stride_d: 153}
  options: {transA: N, transB: T, beta: 1}

- {name: settings, category: quick, function: [set_get_alpha_beta_stride, set_get_emulation_strategy]}
- {name: impossible_size, category: quick, function: device_malloc_count_alloc_failure, graph_test: [false, true]}

- {name: one_launch, category: quick, form: *canaries, N: 2, K: 500, batch_count: 3}
# Every canary's name has upstream's group `pre_checkin`, so that tier's filter would select a nightly case too.
- {name: several_launches, category: pre_checkin, function: syrk_strided_batched_workspace_canary, N: 2, K: 500,
   batch_count: 65539}
- {name: far_increments, category: quick, function: axpy_strided_batched_ilp64_chunk, precision: *reals, batch_count: 3}
- {name: far_increments, category: pre_checkin, function: axpy_strided_batched_ilp64_chunk, batch_count: 65539}

- {category: nightly, function: multiheaded}
- name: each_device
  category: pre_checkin
  function: [dot, gemv, gemm]
  precision: *reals
  shape: {M: 33, N: 65, K: 17, transA: N, transB: T}
  arguments: {devices: 4, repeatability_check: true, initialization: hpl}
