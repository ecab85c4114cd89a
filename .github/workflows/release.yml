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
  program:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: annotation-overlay${{ matrix.suffix }}
    steps:
      # Every platform must embed the same build of the extension.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: |
          rustup target add "$TARGET"
          cargo build --locked --release --target "$TARGET"
          cp "target/$TARGET/release/$PROGRAM" .
          tar -czf "annotation-overlay-$TARGET.tar.gz" "$PROGRAM" LICENSE README.md
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: annotation-overlay-*.tar.gz

  packages:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: install/package.sh
      - name: The tag names the crate's version
        run: test -f "target/dist/package/annotation-overlay-${GITHUB_REF_NAME#v}.crate"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            target/dist/package/*.crate
            target/dist/package/*.zip
            target/dist/package/*.js

  draft:
    needs: [program, packages]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum annotation-overlay* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes annotation-overlay* SHA256SUMS
