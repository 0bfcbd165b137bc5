name: ci

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # Chrome and the advisories change while the code does not.

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      CHROME: chromium # Branded Chrome ignores the flag with which the tests load the extension.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Ubuntu withholds the user namespaces that Chromium's sandbox needs.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test conformance

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: go vet ./...
      - run: go test ./internal/install ./internal/gate/... ./internal/outline ./internal/site
      - name: Install, open a page, check and remove
        run: |
          go install ./cmd/tabrein
          tabrein up
          tabrein setup --autostart
          tabrein connect cursor
          tabrein doctor
          tabrein setup --remove
          tabrein stop

  release-files:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: make vet dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
      - run: make audit
