# Six shards on GPU runners, then one job that proves they add up. The runners have an installed ROCm tree.
name: rocBLAS

on: pull_request

jobs:
  shard:
    runs-on: [self-hosted, linux]
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        index: [0, 1, 2, 3, 4, 5]
    steps:
      # A self-hosted runner keeps its workspace, and an earlier run's journal must not stand in for this one's.
      - run: rm -f shard-*.jsonl
      - run: >
          "$ROCM_PATH/bin/rocblas-test" --gtest_filter='*quick*:*pre_checkin*-*known_bug*'
          --shard ${{ matrix.index }}/6 --deadline 1700 --results shard-${{ matrix.index }}.jsonl
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.index }}
          path: shard-${{ matrix.index }}.jsonl

  verdict:
    needs: shard
    if: always()
    runs-on: [self-hosted, linux]
    steps:
      - run: rm -f shard-*.jsonl all.jsonl report.html
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: '"$ROCM_PATH/bin/rocblas-test" merge shard-*.jsonl --results all.jsonl'
      - if: always()
        run: '"$ROCM_PATH/bin/rocblas-test" report all.jsonl --html report.html'
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.html
