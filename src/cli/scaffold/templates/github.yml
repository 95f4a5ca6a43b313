name: <name>

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

env:
  # Which goldpath: GIT-URL#TAG or GIT-URL#COMMIT, which is compiled once, or a wheel's URL or path.
  GOLDPATH_SOURCE: "<source>"
  # The folder that holds cases/.
  GOLDPATH_ROOT: <root>

jobs:
  gate:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1/1] # [1/3, 2/3, 3/3] spreads the cases over three jobs
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --base reads the protected branch
          lfs: true

      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/goldpath
          key: goldpath-${{ runner.os }}-${{ runner.arch }}-${{ env.GOLDPATH_SOURCE }}

      - name: Install goldpath
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          GOLDPATH_HOME: ${{ runner.temp }}/goldpath
        run: |
          <install>

      # Now, so that a red gate keeps it too, and before any of the branch's code can alter it.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/goldpath
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - run: echo "$RUNNER_TEMP/goldpath/bin" >> "$GITHUB_PATH"

      # Build or install the programs that your cases run here.

      - name: Run the gate
        env:
          # A pull request's target branch, or what the branch was before this push.
          BASE: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.created && github.sha || github.event.before }}
          SHARD: ${{ matrix.shard }}
        run: >
          goldpath run --ci --root "./$GOLDPATH_ROOT" --base "$BASE" --shard "$SHARD"
          --pending-dir goldpath-results/pending
          --html goldpath-results/report.html
          --junit goldpath-results/junit.xml
          --markdown goldpath-results/report.md

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('goldpath-results/report.md') != '' }}
        run: head -c 1000000 goldpath-results/report.md >> "$GITHUB_STEP_SUMMARY"

      - name: Keep the report, and what needs review
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: goldpath-results-${{ strategy.job-index }}
          path: goldpath-results
