# A handle that is created, used and destroyed within one case.
---
include: blas_common.yaml

Tests:
- {name: arguments, category: quick, function: handle_bad_arg}
- {category: quick, function: handle, precision: *reals, N: 33, data: *both_kinds}
- {name: own_stream, category: quick, function: handle, N: 5000, own_stream: true}
- {name: threads, category: pre_checkin, function: handle, precision: *reals, N: 70001, threads: 2, streams: 2}
- {name: large, category: nightly, function: handle, precision: *reals, N: 500009}
- {name: leaks, category: quick, function: handle, N: 33, own_stream: [false, true], leak_check: true}
