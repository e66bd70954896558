# A tag such as v0.2.0 makes a draft release with an archive for each system. Started by hand, it only makes the archives.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # This is `rust-version` of Cargo.toml.
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      matrix:
        include:
          # The program loads the GPU's libraries, so it cannot be static. An old glibc lets it run on more systems.
          - os: ubuntu-24.04
            container: rust:1-bullseye
          - os: windows-2025
            container: ""
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # In a container the checkout belongs to another user, and git would not tell the build its commit.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: |
          archive=$(bash .ci/archive dist)
          bash .ci/try-archive "$archive"
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag is the version that was built
        run: ls dist/sparse-test-"${GITHUB_REF_NAME#v}"-x86_64-*
      - name: Take the notes from the changelog
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { is_wanted = $2 == version; next } is_wanted' CHANGELOG.md >notes.md
          test -s notes.md
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "$GITHUB_REF_NAME" --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}
