name: Nightly soundness report

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: ./setup
      # Earlier nights tell new findings from known ones.
      - uses: actions/cache/restore@v4
        with:
          path: nights
          key: nights-${{ github.run_id }}
          restore-keys: nights-
      - run: >-
          build/verify-pass nightly --out nights --time 3600
          --night "run-$GITHUB_RUN_NUMBER" --shard ${{ matrix.shard }}/4
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: nights

  report:
    if: always()
    needs: shard
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ./setup
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: nights
          merge-multiple: true
      - run: |
          build/verify-pass report nights
          cat nights/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        with:
          path: nights
          key: nights-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: nights
