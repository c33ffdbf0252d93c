name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the tests build the release from the history
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          check-latest: true
      - run: bash .ci/run
      - run: make dist
