# Fails when a test fails, or when a published number or figure drifts from its record.
name: docbuild
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      DOCBUILD_CACHE: ${{ github.workspace }}/.docbuild/shared
    steps:
      - uses: actions/checkout@v4
      - id: rust
        run: |
          rustup toolchain install stable --profile minimal
          echo "version=$(rustc -V | cut -d' ' -f2)" >> "$GITHUB_OUTPUT"
      - uses: actions/cache@v4
        with:
          path: |
            .docbuild
            ~/.cargo/bin/docbuild
            ~/.cargo/.crates.toml
            ~/.cargo/.crates2.json
            ~/.cargo/registry
          key: docbuild-${{ steps.rust.outputs.version }}-${{ github.sha }}
          restore-keys: docbuild-${{ steps.rust.outputs.version }}-
      # Set the repository variable DOCBUILD_GIT to the URL that you installed docbuild from.
      - run: cargo install --locked --git "${DOCBUILD_GIT:?set this repository variable}" docbuild
        env:
          DOCBUILD_GIT: ${{ vars.DOCBUILD_GIT }}
      - run: docbuild check posts/
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: drift-report
          path: .docbuild/drift.html
          include-hidden-files: true
          if-no-files-found: ignore
