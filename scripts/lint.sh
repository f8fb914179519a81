#!/usr/bin/env bash
# Lints all code and type-checks the Python source. Run tests/run.sh first: clang-tidy needs its
# build. clang-tidy cannot parse current CUDA, so CI makes nvcc's warnings errors instead.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh"
cd "$root"

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

for tool in git clang-format clang-tidy shellcheck; do have "$tool" || lacks "$tool" "$tool"; done
find_python test package lint
stop_if_lacking
files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
files '*.sh' '*.sbatch' .ci/run | xargs -0 shellcheck --external-sources
"$python" -m ruff check .
"$python" -m ruff format --check .
"$python" -m mypy # on the folders that pyproject.toml lists
tidy() { xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$1"; }
files '*.cpp' ':!python' | tidy "$build"
files 'python/*.cpp' | tidy "$build/package-build"
echo "Lint is clean."
