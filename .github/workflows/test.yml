name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    # On Windows this is Git's, whose sh and cat many tests run as their commands.
    shell: bash

env:
  # It holds other people's files, and is not in the repository.
  GOLDPATH_NO_CORPUS: 1

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # .ci/run names the packages of Debian 12.
      image: rust:1.95-bookworm
      options: --init --cap-add SYS_PTRACE
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  others:
    name: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # What needs a slicer or another missing program says that it is skipped.
      - run: cargo test --locked --no-fail-fast
