name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # Zig links against glibc 2.17, so that the binary runs on old distributions too.
          - {os: ubuntu-latest, target: x86_64-unknown-linux-gnu, flags: --zig --compatibility manylinux_2_17}
          - {os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --zig --compatibility manylinux_2_17}
          - {os: macos-latest, target: aarch64-apple-darwin}
          - {os: macos-15-intel, target: x86_64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe}
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      FLAGS: ${{ matrix.flags }}
      BINARY: goldpath${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: See that the tag is the version, which users' workflows pin
        run: grep -q "^version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Build the wheel and try it
        run: |
          rustup update stable
          rustup target add "$TARGET"
          # What `goldpath init --workflow` installs, unless it is told otherwise.
          wheel=goldpath-${GITHUB_REF_NAME#v}-py3-none-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
          export GOLDPATH_RELEASE_WHEEL=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME/$wheel
          read -ra flags <<< "--release --target $TARGET $FLAGS"
          .ci/wheel "${flags[@]}"
          [ "$TARGET" != x86_64-unknown-linux-gnu ] || test -f "target/wheels/$wheel"
      - name: Pack the binary for those without Python
        run: |
          cp "target/$TARGET/release/$BINARY" target/wheels/*.whl .
          tar czf "goldpath-$GITHUB_REF_NAME-$TARGET.tar.gz" "$BINARY" README.md LICENSE-MIT LICENSE-APACHE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            goldpath-*.tar.gz
            goldpath-*.whl

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum goldpath-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes goldpath-* SHA256SUMS
