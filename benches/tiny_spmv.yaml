# 20,000 distinct tiny cases, so that the time is nearly all the harness's own:
#   sparse-test --yaml benches/tiny_spmv.yaml --gtest_brief --timings
---
include: sparse_common.yaml

Tests:
- name: tiny spmv
  category: quick
  function: spmv_csr
  precision: *floats
  M: 26..75
  N: 60..109
  baseA: *both_bases
  scalars: *scalars
