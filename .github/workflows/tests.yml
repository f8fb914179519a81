# Runs the tests that need no GPU, and the lint, on GitHub's own runners.
name: Tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # The lint depends on the versions of clang-format and clang-tidy. These are Debian 12's.
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git and nvcc
        env:
          DEBIAN_FRONTEND: noninteractive
          NVIDIA: https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64
        run: |
          apt-get update
          apt-get install -y ca-certificates curl git
          curl --fail --output /tmp/keyring.deb "$NVIDIA/cuda-keyring_1.1-1_all.deb"
          dpkg --install /tmp/keyring.deb
          apt-get update
          apt-get install -y cuda-minimal-build-13-0 cuda-nvdisasm-13-0 cmake ninja-build python3-venv
          echo /usr/local/cuda-13.0/bin >>"$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Test and lint
        run: .ci/run
