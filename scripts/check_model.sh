#!/usr/bin/env bash
# Usage: scripts/check_model.sh SEED [RESULT_FILE]
#
# Compares the cost model with GPU 0, on 120 streams of adds that the seed chooses. It prints each
# stream as CSV, and a summary on standard error. The constants come from RESULT_FILE, or else from
# the newest local or published run of that model. After a change to the model, use a new seed.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

[[ ${1:-} =~ ^[0-9]{1,18}$ && $# -le 2 ]] || die "usage: check_model.sh SEED [RESULT_FILE]"
find_build_tools --need-nvcc
configure_release -DCONTEND_BUILD_TESTS=ON
build_target check_streams
exec "$build/tests/check_streams" "$@"
