# Routines that touch only indices, so one value type is enough.
---
include: sparse_common.yaml

Definitions:
  - &routines
    - {function: [coo2csr, csr2coo]}
    - {function: [csrsort, cscsort], permute: [0, 1]}
    - {function: coosort, permute: [0, 1], transA: [NT, T]}

Tests:
- {category: quick,
   function: [coo2csr_bad_arg, csr2coo_bad_arg, csrsort_bad_arg, cscsort_bad_arg, coosort_bad_arg, identity_bad_arg]}
- {category: quick, options: *routines, shape: *empty_shapes}
- {category: quick, options: *routines, shape: *quick_shapes, baseA: *both_bases}
- {category: quick, function: identity, N: [0, 1, 31, 32, 33, 255, 256, 257, 5000]}
- {category: pre_checkin, options: *routines, shape: *pre_checkin_shapes, baseA: *both_bases}
- {category: pre_checkin, function: [coo2csr, csr2coo], M: 255, N: 257, graph_test: true}
- {category: pre_checkin, function: identity, N: [65535, 65536, 65537, 1000003]}
- {category: nightly, options: *routines, shape: *nightly_shapes, baseA: *both_bases}
- {category: nightly, function: identity, N: 20000003}
