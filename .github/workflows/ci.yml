name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Ubuntu's browsers are Snaps, which cannot start a native host.
    container:
      image: rust:1-bookworm
      # Some tests run in a network namespace of their own.
      options: --init --shm-size=2g --cap-add=SYS_ADMIN --security-opt apparmor=unconfined
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  other-platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: cargo clippy --locked --all-targets -- -D warnings
