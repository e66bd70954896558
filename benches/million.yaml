# A million tiny SpMV cases. The quick tenth shows whether time and memory grow in proportion.
---
include: sparse_common.yaml

Tests:
- {category: quick, function: spmv_csr, pattern: half_full, M: 2..11, N: 2..11, alpha: 1..100, beta: 0..9}
- {category: nightly, function: spmv_csr, pattern: half_full, M: 2..11, N: 2..11, alpha: 101..1000, beta: 0..9}
