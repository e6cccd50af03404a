# Builds a wheel and an npm pack for each platform. For a tag, it attaches them to a draft release.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  wheel:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, manylinux: "2_28" }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, manylinux: "2_28" }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04, manylinux: musllinux_1_2 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm, manylinux: musllinux_1_2 }
          - { target: x86_64-apple-darwin, runner: macos-15 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.manylinux }}
          args: --release --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  release:
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      # The musl binaries are static, so one package serves every Linux.
      - run: python3 packaging/npm/pack.py --out dist dist/*musllinux*.whl dist/*macosx*.whl dist/*win_amd64.whl
      - name: Try both kinds
        run: |
          python3 -m venv "$RUNNER_TEMP/pip"
          "$RUNNER_TEMP/pip/bin/pip" install --no-index --find-links dist depgraph-cli
          "$RUNNER_TEMP/pip/bin/depgraph" check
          npm install --offline --prefix "$RUNNER_TEMP/npm" ./dist/depgraph-cli-[0-9]*.tgz ./dist/depgraph-cli-linux-x64-*.tgz
          "$RUNNER_TEMP/npm/node_modules/.bin/depgraph" check
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: dist
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md dist/*
