# copy, swap and scal, and the mixed-type forms of axpy and scal.
---
include: blas_common.yaml

Definitions:
  - &by_real
    - {a_type: f32_c, b_type: f32_r, c_type: f32_c, compute_type: f32_c}
    - {a_type: f64_c, b_type: f64_r, c_type: f64_c, compute_type: f64_c}
  - &by_real_ex
    - {a_type: f32_r, b_type: f32_c, c_type: f32_c, compute_type: f32_c}
    - {a_type: f64_r, b_type: f64_c, c_type: f64_c, compute_type: f64_c}
  - &narrow
    - *f16_in_f32
    - *bf16_in_f32
    - {a_type: f32_r, b_type: f16_r, c_type: f16_r}
    - {a_type: f32_r, b_type: bf16_r, c_type: bf16_r}
  - &moves [copy, copy_batched, copy_strided_batched, swap, swap_batched, swap_strided_batched]
  - &moves_bad_arg [
      copy_bad_arg, copy_batched_bad_arg, copy_strided_batched_bad_arg,
      swap_bad_arg, swap_batched_bad_arg, swap_strided_batched_bad_arg]
  - &scal [scal, scal_batched, scal_strided_batched]
  - &scal_bad_arg [scal_bad_arg, scal_batched_bad_arg, scal_strided_batched_bad_arg]
  - &mixed [axpy_ex, axpy_batched_ex, axpy_strided_batched_ex, scal_ex, scal_batched_ex, scal_strided_batched_ex]
  - &mixed_bad_arg [
      axpy_ex_bad_arg, axpy_batched_ex_bad_arg, axpy_strided_batched_ex_bad_arg,
      scal_ex_bad_arg, scal_batched_ex_bad_arg, scal_strided_batched_ex_bad_arg]
  - &scal_ex [scal_ex, scal_batched_ex, scal_strided_batched_ex]
  - &scal_ex_bad_arg [scal_ex_bad_arg, scal_batched_ex_bad_arg, scal_strided_batched_ex_bad_arg]
  - &routines
    - {function: *scal, precision: *by_real}
    - {function: *scal_ex, precision: *by_real_ex}
    - {function: *mixed, precision: *narrow}
    - {function: *moves, precision: *floats}
    - {function: *scal, precision: *floats}
    - {function: *mixed, precision: *floats_and_half}
  - &bad_arguments
    - {function: *scal_bad_arg, precision: *by_real}
    - {function: *scal_ex_bad_arg, precision: *by_real_ex}
    - {function: *moves_bad_arg, precision: *floats}
    - {function: *scal_bad_arg, precision: *floats}
    - {function: *mixed_bad_arg, precision: *floats_and_half}
  - &increments [{incx: 1, incy: 1}, {incx: 2, incy: -3}, {incx: -2, incy: 1, api: C_64}]

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  N: [1, 67]
  options: *increments
  scalars: *scalars
  data: *both_kinds
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  options: [{N: [-1, 0]}, {N: 9, alpha: 0}]
- {name: empty_batch, category: pre_checkin, form: *routines, N: 9, batch_count: [-1, 0]}
- {name: sizes, category: pre_checkin, form: *routines, N: [255, 256, 1025, 65537], options: *increments,
   arguments: *batch}
- name: modes
  category: pre_checkin
  form: *routines
  shape: {N: 1000}
  arguments: *modes
- {name: long, category: nightly, form: *routines, N: 1000003, scalars: *scalars, arguments: *batch}
- {name: many, category: nightly, form: *routines, N: 5, arguments: *many}
- {name: one_source, category: quick, function: copy, precision: *floats, N: 9, incx: 0, incy: [0, 1]}
- {name: no_members, category: quick, form: *routines, N: 9, batch_count: [-1, 0]}
