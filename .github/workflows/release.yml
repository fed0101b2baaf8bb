# On a tag, builds the wheel and the command for each system, and drafts a release with them.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The systems for which ONNX Runtime is published.
        include:
          - { system: linux-x86_64, runner: ubuntu-22.04 }
          - { system: linux-arm64, runner: ubuntu-22.04-arm }
          - { system: macos-arm64, runner: macos-14 }
          - { system: windows-x86_64, runner: windows-2022, extension: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the command
        run: |
          cargo build --release --locked --package opening-cli
          mkdir dist
          tar -czf dist/opening-${{ matrix.system }}.tar.gz -C target/release opening${{ matrix.extension }}
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          manylinux: "2_28"
          args: --release --locked --manifest-path crates/opening-py/Cargo.toml --target-dir target/wheel --out dist
      - name: Run the demo from the wheel
        run: |
          python -m pip install --no-index --find-links dist opening
          cd "$RUNNER_TEMP"
          opening demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
