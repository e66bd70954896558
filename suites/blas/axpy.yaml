---
include: blas_common.yaml

Definitions:
  - &forms [{function: axpy}, {function: [axpy_batched, axpy_strided_batched], batch_count: 3, stride_scale: 1.5}]
  - &increments [{incx: 1, incy: 1}, {incx: -2, incy: 3}, {incx: 0, incy: -1}]

Tests:
- name: arguments
  category: quick
  function: [axpy_bad_arg, axpy_batched_bad_arg, axpy_strided_batched_bad_arg]
  precision: *floats_and_half
  api: [C, C_64]
- {category: quick, form: *forms, precision: *floats_and_half, N: [1, 33, 1025], options: *increments,
   scalars: *scalars, data: *both_kinds}
- {name: edges, category: quick, form: *forms, precision: *floats, options: [{N: [-1, 0]}, {N: 9, alpha: 0}, {N: 9,
   api: C_64}]}
- {name: sizes, category: pre_checkin, form: *forms, precision: *floats_and_half, N: [255, 256, 257, 65537],
   options: *increments, scalars: *scalars}
- name: modes
  category: pre_checkin
  form: *forms
  precision: *floats
  N: 1000
  options: [{graph_test: true}, {repeatability_check: true}, {threads: 3, streams: 2}]
- {name: long, category: nightly, form: *forms, precision: *floats, N: 3000001, scalars: *scalars}
- {name: many, category: nightly, function: [axpy_batched, axpy_strided_batched], precision: *floats, N: 5,
   batch_count: 70000, stride_scale: 1}
