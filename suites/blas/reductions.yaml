# Dot products, norms, and the index of the largest or smallest element.
---
include: blas_common.yaml

Definitions:
  - &dot_types [*f16, *bf16_in_f32, *f32, *f64, *c32, *c64]
  - &dot_ex_types [*f16, *f16_in_f32, *bf16_in_f32, *f32, *f64, *c32, *c64, {c_type: f64_r, compute_type: f64_r}]
  - &nrm2_ex_types
    - *f16_in_f32
    - *bf16_in_f32
    - *f32
    - *f64
    - {a_type: f32_c, b_type: f32_r, compute_type: f32_r}
    - {a_type: f64_c, b_type: f64_r, compute_type: f64_r}
  - &dot [dot, dot_batched, dot_strided_batched]
  - &dot_bad_arg [dot_bad_arg, dot_batched_bad_arg, dot_strided_batched_bad_arg]
  - &dotc [dotc, dotc_batched, dotc_strided_batched]
  - &dotc_bad_arg [dotc_bad_arg, dotc_batched_bad_arg, dotc_strided_batched_bad_arg]
  - &dot_ex [dot_ex, dot_batched_ex, dot_strided_batched_ex, dotc_ex, dotc_batched_ex, dotc_strided_batched_ex]
  - &dot_ex_bad_arg [
      dot_ex_bad_arg, dot_batched_ex_bad_arg, dot_strided_batched_ex_bad_arg,
      dotc_ex_bad_arg, dotc_batched_ex_bad_arg, dotc_strided_batched_ex_bad_arg]
  - &measures [
      asum, asum_batched, asum_strided_batched,
      nrm2, nrm2_batched, nrm2_strided_batched,
      iamax, iamax_batched, iamax_strided_batched,
      iamin, iamin_batched, iamin_strided_batched]
  - &measures_bad_arg [
      asum_bad_arg, asum_batched_bad_arg, asum_strided_batched_bad_arg,
      nrm2_bad_arg, nrm2_batched_bad_arg, nrm2_strided_batched_bad_arg,
      iamax_bad_arg, iamax_batched_bad_arg, iamax_strided_batched_bad_arg,
      iamin_bad_arg, iamin_batched_bad_arg, iamin_strided_batched_bad_arg]
  - &nrm2_ex [nrm2_ex, nrm2_batched_ex, nrm2_strided_batched_ex]
  - &nrm2_ex_bad_arg [nrm2_ex_bad_arg, nrm2_batched_ex_bad_arg, nrm2_strided_batched_ex_bad_arg]
  - &routines
    - {function: *dot, precision: *dot_types}
    - {function: *dotc, precision: *complexes}
    - {function: *dot_ex, precision: *dot_ex_types}
    - {function: *measures, precision: *floats}
    - {function: *nrm2_ex, precision: *nrm2_ex_types}
  - &bad_arguments
    - {function: *dot_bad_arg, precision: *dot_types}
    - {function: *dotc_bad_arg, precision: *complexes}
    - {function: *dot_ex_bad_arg, precision: *dot_ex_types}
    - {function: *measures_bad_arg, precision: *floats}
    - {function: *nrm2_ex_bad_arg, precision: *nrm2_ex_types}
  - &increments [{incx: 1, incy: 1}, {incx: 2, incy: -3}, {incx: -2, incy: 1, api: C_64}]

Tests:
- {name: arguments, category: quick, form: *bad_arguments, api: [C, C_64]}
- category: quick
  form: *routines
  N: [2, 37]
  options: *increments
  data: *both_kinds
  arguments: *batch
- name: edges
  category: quick
  form: *routines
  options: [{N: [-1, 0]}, {N: 9, incx: 0}]
- {name: empty_batch, category: pre_checkin, form: *routines, N: 9, batch_count: [-1, 0]}
- {name: sizes, category: pre_checkin, form: *routines, N: [255, 256, 1025, 65537], options: *increments,
   arguments: *batch}
- name: modes
  category: pre_checkin
  form: *routines
  shape: {N: 1000}
  arguments: *modes
- {name: long, category: nightly, form: *routines, N: 1000003, arguments: *batch}
- {name: many, category: nightly, form: *routines, N: 5, arguments: *many}
- {name: square, category: quick, function: *dot, precision: *dot_types, N: 33, algo: 1, arguments: *batch}
- {name: no_members, category: quick, form: *routines, N: 9, batch_count: [-1, 0]}
- {name: workspace, category: quick, function: *measures, N: 5000, arguments: *batch, user_allocated_workspace: 65536}
