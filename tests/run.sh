#!/usr/bin/env bash
# Builds and runs every test. With CONTEND_REQUIRE_GPU=1, a GPU test that cannot run fails.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../scripts/common.sh"

find_build_tools --need-nvcc
have git || lacks git git
find_python test package
[[ -z $python ]] || has_headers "$python" || lacks "Python's headers" python3-dev
find_disassembler || get_disassembler || lacks_python disassembler
configure_release -DCONTEND_CUDA=AUTO -DCONTEND_VULKAN=AUTO -DCONTEND_BUILD_TESTS=ON -DCONTEND_WITH= \
  -DCONTEND_WERROR="${CONTEND_WERROR:-OFF}"
build_target all
if [[ -d $build/shaders ]]; then "$root/scripts/get_vulkan_tools.sh" "$build/tools/vulkan"; fi

"$python" -m pip install --quiet --disable-pip-version-check --no-index --no-build-isolation --no-deps \
  --upgrade --target "$build/package" --config-settings build-dir="$build/package-build" \
  --config-settings cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON "$root/python" ||
  die "the Python package could not be built; see above"

cd "$root"
python_tests() {
  CONTEND_BUILD_DIR=$build PYTHONPATH=$build/package${PYTHONPATH:+:$PYTHONPATH} \
    "$python" -m pytest -q -p no:cacheprovider "$@"
}

# The report's tests need no GPU and only one core, so they run beside the others. So do the tests of
# installing, which mostly compile, and of the Python package, where there are cores to spare.
beside=(report)
if (($(nproc) >= 8)); then beside+=(install python); fi
processes=()
for folder in "${beside[@]}"; do
  python_tests "tests/$folder" &>"$build/$folder-tests.log" &
  processes+=($!)
done

status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" || status=1
python_tests tests "${beside[@]/#/--ignore=tests/}" || status=1
for i in "${!beside[@]}"; do
  wait "${processes[i]}" || status=1
  cat "$build/${beside[i]}-tests.log"
done
exit "$status"
