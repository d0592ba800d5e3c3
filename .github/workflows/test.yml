name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: every check, on the oldest Rust
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      # The version is `rust-version` in Cargo.toml.
      image: rust:1.95-bookworm
      # Browsers need more shared memory than a container has by default.
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v5
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  platforms:
    name: Rust tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    steps:
      # Tests compare files byte by byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - run: cargo +stable test --locked --no-fail-fast
