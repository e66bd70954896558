# A handle of each library is created, used and destroyed, and then the same is done again.
---
include: sparse_common.yaml

Tests:
- {category: quick, function: handle_bad_arg}
- {category: quick, function: handle, M: 255, N: 257, baseA: *both_bases, own_stream: [false, true]}
- {category: pre_checkin, function: handle, M: 20011, N: 19997, own_stream: [false, true]}
- {category: nightly, function: handle, M: 400009, N: 399989}
- {category: quick, function: handle, M: 9, N: 11, after_refusal: true}
- {category: quick, function: handle, M: 9, N: 11, own_stream: [false, true], leak_check: true}
