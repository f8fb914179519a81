#!/usr/bin/env bash
# Builds and runs every test. With CONTEND_REQUIRE_GPU=1, a GPU test that cannot run fails.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../scripts/common.sh"

check_prerequisites
if have cuobjdump; then
  find_python test
else
  # Some toolkits lack it, and NVIDIA also ships it on PyPI.
  find_python test disassembler
  PATH=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')/nvidia/cu13/bin:$PATH
fi
build_release all -DCONTEND_BUILD_TESTS=ON -DCONTEND_WERROR="${CONTEND_WERROR:-OFF}"

status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" || status=1
cd "$root"
CONTEND_BUILD_DIR=$build "$python" -m pytest -q tests || status=1
exit "$status"
