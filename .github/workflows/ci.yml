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
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        tests: [default, slow]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          # The last is the one that builds. The slow tests start the other for its virtual threads.
          java-version: |
            25
            17
          cache: maven
      - if: matrix.tests == 'default'
        run: .ci/run
      - if: matrix.tests == 'slow'
        run: .ci/run -Pslow -Dvirtual.java.home="$JAVA_HOME_25_X64"
      - name: Keep the test reports
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-reports-${{ matrix.tests }}
          path: |
            **/target/surefire-reports
            **/target/failsafe-reports
