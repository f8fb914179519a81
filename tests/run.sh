#!/usr/bin/env bash
# Builds and runs the tests, on all cores.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../scripts/common.sh"

usage() {
  cat <<'TEXT'
Usage: tests/run.sh [--all]

Runs the tests of the program and the report. Where there is a GPU, it also runs those of the
kernels and the Python package. With CONTEND_REQUIRE_GPU=1, a GPU test that cannot run fails.

  --all   also test installing, and build the Python package and the GPU tests where there is no GPU
TEXT
}

all=false
for option; do
  case $option in
    -h | --help) usage && exit ;;
    --all) all=true ;;
    *) die "unknown option '$option'; see --help" ;;
  esac
done

expects_gpu() {
  [[ ${CONTEND_REQUIRE_GPU:-} == 1 || $("$build/contend" probe) != *'"no_gpu_reason"'* ]]
}

build_package() {
  "$python" -m pip install --quiet --disable-pip-version-check --no-index --no-build-isolation \
    --no-deps --upgrade --target "$build/package" --config-settings build-dir="$build/package-build" \
    --config-settings cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON "$root/python" ||
    die "the Python package could not be built; see above"
}

find_build_tools --need-nvcc
have git || lacks git git
find_python test package
[[ -z $python ]] || has_headers "$python" || lacks "Python's headers" python3-dev
find_disassembler || get_disassembler || lacks_python disassembler
find_sanitizer || get_sanitizer || echo "There is no Compute Sanitizer API, so the tracer is not built." >&2
configure_release -DCONTEND_CUDA=AUTO -DCONTEND_VULKAN=AUTO -DCONTEND_BUILD_TESTS=ON -DCONTEND_WITH= \
  -DCONTEND_WERROR="${CONTEND_WERROR:-OFF}"
build_target cpu_tests
if [[ -d $build/shaders ]]; then "$root/scripts/get_vulkan_tools.sh" "$build/tools/vulkan"; fi

ctest_options=() pytest_options=()
if $all || expects_gpu; then
  build_target all
  build_package
else
  ctest_options+=(--label-exclude gpu)
  pytest_options+=(--ignore=tests/python --ignore-glob='tests/cli/*_on_gpu.py')
fi
$all || pytest_options+=(--ignore=tests/install)

cd "$root"
status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" \
  "${ctest_options[@]}" || status=1
# One process runs all of a file, because its tests share what they build or render.
CONTEND_BUILD_DIR=$build PYTHONPATH=$build/package${PYTHONPATH:+:$PYTHONPATH} \
  "$python" -m pytest -q -p no:cacheprovider --numprocesses="$(nproc)" --dist=loadfile \
  "${pytest_options[@]}" tests || status=1
exit "$status"
