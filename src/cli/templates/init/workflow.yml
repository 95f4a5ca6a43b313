name: goldpath

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1] # [1, 2, 3, 4] spreads the cases over four jobs
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --base reads the protected branch
          lfs: true

      - name: Install goldpath
        env:
          # Set this repository variable to the git URL that you install goldpath from.
          GOLDPATH_GIT: ${{ vars.GOLDPATH_GIT }}
        run: cargo install --locked --git "${GOLDPATH_GIT:?set the repository variable GOLDPATH_GIT}" goldpath

      # Build or install the programs that your cases run here.

      - name: Run the gate
        env:
          # A pull request's target branch, or what the branch was before this push.
          BASE: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.created && github.sha || github.event.before }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: >
          goldpath run --ci --base "$BASE" --shard "$SHARD"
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
          name: goldpath-results-${{ matrix.shard }}
          path: goldpath-results
