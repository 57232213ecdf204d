name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    # GitHub sets CI=true, under which a missing OpenCL device fails the tests. PoCL provides one.
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: tools/test
