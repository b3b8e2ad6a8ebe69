# Proves again what gd proved of each change in a pull request. `gd init --ci` wrote this file, and never changes it.
#
# It runs the pull request's own commands. So give it no secrets, no permission to write and no runner of your own,
# and do not change its trigger to pull_request_target.
name: gd recheck

on: pull_request

permissions:
  contents: read

concurrency:
  group: gd-recheck-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  recheck:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1] # [1, 2, 3] spreads the changes over three jobs
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install gd
        run: GOBIN="$RUNNER_TEMP/gd" go install github.com/gated-downshift/gd/cmd/gd@vGD_VERSION

      # YOUR TOOLCHAIN AND DEPENDENCIES GO HERE: the steps that your tests need, such as actions/setup-node and npm ci.

      - name: Recheck
        env:
          RANGE: ${{ github.event.pull_request.base.sha }}..${{ github.event.pull_request.head.sha }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # With --require, a commit that has no plan fails too.
        run: |
          "$RUNNER_TEMP/gd/gd" recheck "$RANGE" --shard "$SHARD" --yes --markdown >>"$GITHUB_STEP_SUMMARY"
