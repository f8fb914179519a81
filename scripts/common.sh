# shellcheck shell=bash
# Shared by run_all.sh and tests/run.sh: prerequisites, Python and the build.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=${CONTEND_BUILD_DIR:-$root/build}

die() {
  printf '%s: %s\n' "$(basename "$0")" "$1" >&2
  exit 2
}

have() { command -v "$1" >/dev/null; }

# at_least WANTED FOUND
at_least() { [[ -n $2 && $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$1" ]]; }

# The first dotted number that a command prints; nothing if the command is missing.
version_of() { { "$@" 2>/dev/null || true; } | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1 || true; }

# Names everything that is missing, not only the first.
check_prerequisites() {
  local missing=()
  if ! have nvcc && [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]; then
    PATH=${CUDA_HOME:-/usr/local/cuda}/bin:$PATH
  fi
  at_least 12.4 "$(version_of "${CUDACXX:-nvcc}" --version)" ||
    missing+=("nvcc 12.4 or later: sudo apt-get install cuda-toolkit
      (from NVIDIA's repository; see https://developer.nvidia.com/cuda-downloads)")
  at_least 11.0 "$(version_of "${CXX:-g++}" --version)" ||
    missing+=("g++ 11 or later: sudo apt-get install g++")
  at_least 3.25 "$(version_of cmake --version)" ||
    missing+=("CMake 3.25 or later: sudo apt-get install cmake (or: pip install cmake)")
  have ninja || have make ||
    missing+=("Ninja or make: sudo apt-get install ninja-build")
  at_least 3.10 "$(version_of python3 --version)" ||
    missing+=("Python 3.10 or later: sudo apt-get install python3 python3-venv")
  if ((${#missing[@]})); then
    die "install these first:$(printf '\n  - %s' "${missing[@]}")"
  fi
}

# find_python [EXTRA...]: sets $python to an interpreter with the report's packages and those of
# pyproject.toml's EXTRAs. That is python3 if it has them, and else an environment in the build.
find_python() {
  local wanted
  for python in python3 "$build/venv/bin/python"; do
    if have "$python" && "$python" "$root/scripts/requirements.py" --check "$@"; then return; fi
  done
  mapfile -t wanted < <(python3 "$root/scripts/requirements.py" "$@")
  echo "Installing Python packages into $build/venv: ${wanted[*]}" >&2
  python3 -m venv "$build/venv" ||
    die "Python cannot make an environment: sudo apt-get install python3-venv"
  "$python" -m pip install --quiet --disable-pip-version-check "${wanted[@]}" >&2 ||
    die "could not download them. Install them with: python3 -m pip install ${wanted[*]@Q}"
}

# build_release TARGET [CMAKE_OPTION...]
build_release() {
  local target=$1 generator=()
  shift
  if have ninja && [[ ! -e $build/CMakeCache.txt ]]; then generator=(-G Ninja); fi
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=NOTICE \
    -DCMAKE_BUILD_TYPE=Release "$@" >&2 || die "CMake could not configure the build; see above"
  cmake --build "$build" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2 ||
    die "the build failed; see above"
}
