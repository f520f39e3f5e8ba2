name: Binaries

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: binaries-${{ github.ref }}
  cancel-in-progress: true

jobs:
  binary:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6

      - name: Install what the tests need (Linux)
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq -y tmux zsh fish
      - name: Install what the tests need (macOS)
        if: runner.os == 'macOS'
        run: brew install tmux fish

      - run: deno install --frozen
      - run: deno task compile
      # Without CI set, a test whose outside program is missing here is skipped and counted, instead of failing.
      - run: env -u CI deno task test:binary

      # An artifact loses its files' modes, and an archive keeps them.
      - name: Pack
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          mkdir stage
          cp dist/assay-bin stage/assay
          cp LICENSE stage/
          tar -czf "assay-$PLATFORM.tar.gz" -C stage assay LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: assay-${{ matrix.platform }}
          path: assay-${{ matrix.platform }}.tar.gz
          if-no-files-found: error
