# A handle of each library is created, used and destroyed, twice over.
---
include: sparse_common.yaml

Tests:
- {category: quick, function: handle_bad_arg}
- {category: quick, function: handle, M: 255, N: 257, baseA: *both_bases, own_stream: [false, true]}
- {category: pre_checkin, function: handle, M: 20011, N: 19997, own_stream: [false, true]}
- {category: nightly, function: handle, M: 400009, N: 399989}
---
include: blas_common.yaml

Tests:
- {name: arguments, category: quick, function: handle_bad_arg}
- {category: quick, function: handle, precision: *reals, N: 33, data: *both_kinds}
- {name: own_stream, category: quick, function: handle, N: 5000, own_stream: true}
- {name: threads, category: pre_checkin, function: handle, precision: *reals, N: 70001, threads: 2, streams: 2}
- {name: large, category: nightly, function: handle, precision: *reals, N: 500009}
