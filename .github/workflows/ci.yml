name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          # The package is installed by its git URL, and tests read earlier commits.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # .ci/run installs actionlint with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # With these, .ci/run has no need of apt, where Ubuntu's Chromium is a snap. The runner has
      # Chromium and PostgreSQL already.
      - name: Programs for the tests
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends berkeley-abc yosys graphviz
      - run: .ci/run
