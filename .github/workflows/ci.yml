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
    # Debian, whose chromium package the browser tests use.
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
