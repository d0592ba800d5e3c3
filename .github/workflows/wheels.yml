name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      # Each wheel is built where it can also be run. scripts/notice.py reads the targets.
      matrix:
        include:
          - os: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
            options: --zig --compatibility manylinux2014
          - os: ubuntu-24.04-arm
            target: aarch64-unknown-linux-gnu
            options: --zig --compatibility manylinux2014
          - os: macos-15
            target: aarch64-apple-darwin
          - os: macos-15-intel
            target: x86_64-apple-darwin
          - os: windows-2025
            target: x86_64-pc-windows-msvc
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      # The oldest Python: the wheel serves every later one.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: rustup update --no-self-update stable
      - run: python -m pip install "maturin[zig]>=1.9.4,<2"
      - run: maturin build --release --target ${{ matrix.target }} --out dist ${{ matrix.options }}
      - run: python -m pip install --no-index dist/*.whl
      - run: python scripts/check_package.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl
          if-no-files-found: error
