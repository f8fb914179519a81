#!/usr/bin/env bash
# Usage: scripts/check_shapes.sh SEED
#
# Times the library's device-wide calls against the best plain atomic kernel on GPU 0, on 108 shapes
# that the seed chooses, and checks each answer. It prints each shape as CSV, and a summary on
# standard error. After tuning the library, use a new seed.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"

[[ ${1:-} =~ ^[0-9]{1,18}$ && $# -eq 1 ]] || die "usage: check_shapes.sh SEED"
find_build_tools --need-nvcc
configure_release -DCONTEND_BUILD_TESTS=ON
build_target check_shapes
exec "$build/tests/check_shapes" "$1"
