# Routines that construct plane rotations, and routines that apply them.
---
include: blas_common.yaml

Definitions:
  - &rot_types
    - *f32
    - *f64
    - {a_type: f32_c, b_type: f32_r, c_type: f32_c, compute_type: [f32_c, f32_r]}
    - {a_type: f64_c, b_type: f64_r, c_type: f64_c, compute_type: [f64_c, f64_r]}
  - &rot_ex_types
    - *f16_in_f32
    - *bf16_in_f32
    - *f32
    - *f64
    - {a_type: f32_c, b_type: f32_c, c_type: [f32_c, f32_r], compute_type: f32_c}
    - {a_type: f64_c, b_type: f64_c, c_type: [f64_c, f64_r], compute_type: f64_c}
  - &rot [rot, rot_batched, rot_strided_batched]
  - &rot_bad_arg [rot_bad_arg, rot_batched_bad_arg, rot_strided_batched_bad_arg]
  - &rot_ex [rot_ex, rot_batched_ex, rot_strided_batched_ex]
  - &rot_ex_bad_arg [rot_ex_bad_arg, rot_batched_ex_bad_arg, rot_strided_batched_ex_bad_arg]
  - &rotm [rotm, rotm_batched, rotm_strided_batched]
  - &rotm_bad_arg [rotm_bad_arg, rotm_batched_bad_arg, rotm_strided_batched_bad_arg]
  - &routines
    - {function: *rot, precision: *rot_types}
    - {function: *rot_ex, precision: *rot_ex_types}
    - {function: *rotm, precision: *reals}
  - &bad_arguments
    - {function: *rot_bad_arg, precision: *rot_types}
    - {function: *rot_ex_bad_arg, precision: *rot_ex_types}
    - {function: *rotm_bad_arg, precision: *reals}
  - &rotg [rotg, rotg_batched, rotg_strided_batched]
  - &rotg_bad_arg [rotg_bad_arg, rotg_batched_bad_arg, rotg_strided_batched_bad_arg]
  - &rotmg [rotmg, rotmg_batched, rotmg_strided_batched]
  - &rotmg_bad_arg [rotmg_bad_arg, rotmg_batched_bad_arg, rotmg_strided_batched_bad_arg]
  - &makers [{function: *rotg, precision: *floats}, {function: *rotmg, precision: *reals}]
  - &increments [{incx: 1, incy: 1}, {incx: 2, incy: -3}, {incx: -2, incy: 1, api: C_64}]

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  N: [1, 67]
  options: *increments
  data: *both_kinds
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  options: [{N: [-1, 0]}]
- {name: empty_batch, category: pre_checkin, form: *routines, N: 9, batch_count: [-1, 0]}
- {name: sizes, category: pre_checkin, form: *routines, N: [255, 256, 1025, 65537], options: *increments,
   arguments: *batch}
- name: modes
  category: quick
  form: *routines
  shape: {N: 1000}
  arguments: *modes
- {name: long, category: nightly, form: *routines, N: 1000003, arguments: *batch}
- {name: many, category: nightly, form: *routines, N: 5, arguments: *many}
- name: arguments
  category: quick
  form: [{function: *rotg_bad_arg, precision: *floats}, {function: *rotmg_bad_arg, precision: *reals}]
  api: [C, C_64]
- {category: quick, form: *makers, batch_count: [0, 3], stride_scale: 2, api: [C, C_64], data: *both_kinds}
- {name: modes, category: pre_checkin, form: *makers, arguments: *modes}
- {name: many, category: nightly, form: *makers, arguments: *many}
- {name: no_members, category: quick, form: *routines, N: 9, batch_count: [-1, 0]}
