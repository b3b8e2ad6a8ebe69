# Drafts a release for a tag that .ci/release has made. A person publishes the draft.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false # a release is built from nothing that an earlier job has left
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2 # as in .ci/run
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
