name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Test, and build dist/
        run: scripts/test
      - name: Pack the site
        run: |
          mkdir release
          cp dist/dumpscope.html release
          (cd dist && zip -qr ../release/dumpscope-site.zip .)
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: release

  command-line:
    strategy:
      matrix:
        include:
          # The oldest runners, so that the programs need no newer a C library than theirs.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup update stable
          rustup target add --toolchain stable "$TARGET"
          cargo +stable build --release --locked --bin dumpscope --target "$TARGET"
      - name: Pack
        run: |
          mkdir release
          cp LICENSE "target/$TARGET/release"
          tar -czf "release/dumpscope-$TARGET.tar.gz" -C "target/$TARGET/release" dumpscope LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release

  publish:
    needs: [page, command-line]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach everything to the tag's release
        run: |
          sha256sum dumpscope* >SHA256SUMS
          gh release view "$TAG" || gh release create "$TAG" --verify-tag --generate-notes
          gh release upload "$TAG" --clobber dumpscope* SHA256SUMS
