# shellcheck shell=bash
# Shared by run_all.sh, tests/run.sh and CMake: finds or downloads the prerequisites, and builds.
# Whatever cannot be had is collected, so that one message names all of it.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=${CONTEND_BUILD_DIR:-$root/build}
[[ $build == /* ]] || build=$PWD/$build
# shellcheck source=scripts/python.sh
source "$root/scripts/python.sh"

# Prints a line, with "?" for each control character, so that a file's name cannot drive a terminal.
say() { printf '%s\n' "$1" | sed 's/[[:cntrl:]]/?/g'; }

die() {
  say "$(basename "$0"): $1" >&2
  exit 2
}

have() { [[ -x $(command -v "$1") ]]; }

# at_least WANTED FOUND
at_least() { [[ -n $2 && $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$1" ]]; }

# The first dotted number that a command prints; nothing if the command is missing.
version_of() { { "$@" 2>/dev/null || true; } | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1 || true; }

lacking=() apt_packages=() pip_packages=() can_configure=true

# lacks DESCRIPTION DEBIAN_PACKAGE
lacks() { lacking+=("$1") apt_packages+=("$2"); }

lacks_build_tool() { lacks "$@" && can_configure=false; }

# lacks_python LIST...: records the packages of these lists in requirements/.
lacks_python() {
  local wanted
  mapfile -t wanted < <(requirements "$@")
  lacking+=("Python packages: ${wanted[*]}") pip_packages+=("${wanted[@]}")
}

# Reads lines of "PACKAGE VERSION DEBIAN_PACKAGE".
lacks_libraries() {
  local name version package
  while read -r name version package; do lacks "$name $version or later" "$package"; done
}

stop_if_lacking() {
  ((${#lacking[@]})) || return 0
  local command='' message log
  if ((${#pip_packages[@]})) && ! python3 -c 'import ensurepip' 2>/dev/null; then
    apt_packages+=(python3-venv)
  fi
  if ((${#apt_packages[@]})); then
    command="sudo apt-get update && sudo apt-get install ${apt_packages[*]}"
  fi
  if ((${#pip_packages[@]})); then
    command+="${command:+ && }python3 -m venv ${venv@Q} && ${venv@Q}/bin/python -m pip install"
    command+=" ${pip_packages[*]@Q}"
  fi
  message="these are missing:$(printf '\n  - %s' "${lacking[@]}")"
  message+=$'\nInstall them with:\n  '$command
  for log in "$build"/{pip.log,unpacked/apt.log,sources/download.log}; do
    if [[ -s $log ]]; then message+=$'\nDownload log: '$log; fi
  done
  die "$message"
}

# use_tool NAME FOLDER: puts a folder of the download $build/tools/NAME on PATH, if it is there.
use_tool() { [[ -d $build/tools/$1 ]] && PATH=$build/tools/$1/$2:$PATH; }

uses_cuda() { [[ ${CONTEND_CUDA:-} != OFF ]] && { [[ -n ${CUDACXX:-} ]] || have nvcc; }; }

# find_build_tools [--need-nvcc]: otherwise CMake leaves CUDA out where there is no nvcc, and says so.
find_build_tools() {
  if ! have nvcc && [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]; then
    PATH=${CUDA_HOME:-/usr/local/cuda}/bin:$PATH
  fi
  if uses_cuda || [[ ${1:-} == --need-nvcc ]]; then
    at_least 12.4 "$(version_of "${CUDACXX:-nvcc}" --version)" ||
      lacks_build_tool "nvcc 12.4 or later (first add NVIDIA's repository; see
    https://developer.nvidia.com/cuda-downloads)" cuda-toolkit
  fi
  at_least 11.0 "$(version_of "${CXX:-g++}" --version)" || lacks_build_tool "g++ 11 or later" g++
  at_least 3.25 "$(version_of cmake --version)" ||
    { download_tool cmake 'cmake>=3.25,<5' && use_tool cmake cmake/data/bin; } ||
    lacks_build_tool "CMake 3.25 or later" cmake
  have ninja || use_tool ninja bin || have make ||
    { download_tool ninja 'ninja>=1.11.1.2' && use_tool ninja bin; } ||
    lacks_build_tool "Ninja or make" ninja-build
}

# Some toolkits lack cuobjdump, and NVIDIA also ships it on PyPI.
find_disassembler() {
  local folder folders=("${CUDA_HOME:-/usr/local/cuda}/bin" "$build/tools/disassembler/nvidia/cu13/bin")
  have cuobjdump && have nvdisasm && return
  if [[ -n $python ]]; then
    folders+=("$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')/nvidia/cu13/bin")
  fi
  for folder in "${folders[@]}"; do
    if [[ -x $folder/cuobjdump && -x $folder/nvdisasm ]]; then PATH=$PATH:$folder && return; fi
  done
  return 1
}

get_disassembler() {
  local wanted
  mapfile -t wanted < <(requirements disassembler)
  download_tool disassembler "${wanted[@]}" && find_disassembler
}

# `contend profile` needs the Compute Sanitizer API of the toolkit's version. Some toolkits lack it,
# and NVIDIA also ships it on PyPI. Only that of CUDA 13.0 has the layout that the build knows.
find_sanitizer() {
  local toolkit
  toolkit=$(dirname "$(readlink -f "$(command -v "${CUDACXX:-nvcc}")")")/..
  [[ -d $toolkit/compute-sanitizer/include || -d $build/tools/sanitizer ]]
}

get_sanitizer() {
  local wanted
  mapfile -t wanted < <(requirements sanitizer)
  [[ $("${CUDACXX:-nvcc}" --version) == *'release 13.0,'* ]] && download_tool sanitizer "${wanted[@]}"
}

get_cuda_tools() {
  find_disassembler || get_disassembler ||
    echo "There is no cuobjdump, so the results will not name each atomic's instruction." >&2
  find_sanitizer || get_sanitizer ||
    echo "There is no Compute Sanitizer API, so 'contend profile' will not work." >&2
}

# uninstalled_libraries [CMAKE_OPTION...]: asks dpkg, for when CMake cannot run and look for them.
uninstalled_libraries() {
  local indent='' name version package
  if [[ $* == *-DCONTEND_BUILD_TESTS=ON* ]]; then indent=' *'; fi
  sed -n "s/^${indent}contend_need(//p" "$root/cmake/Dependencies.cmake" |
    while read -r name version package _; do
      [[ -d $build/unpacked/$package ]] ||
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *' installed' ]] ||
        echo "$name $version $package"
    done
}

# configure_release [CMAKE_OPTION...]: also gets the libraries, and stops if anything is missing.
configure_release() {
  local generator=() log=$build/configure.log missing=$build/missing-libraries.txt failed=false
  if ! $can_configure; then
    lacks_libraries < <(uninstalled_libraries "$@")
    stop_if_lacking
  fi
  if have ninja && [[ ! -e $build/CMakeCache.txt ]]; then generator=(-G Ninja); fi
  mkdir -p "$build" || die "cannot make the build folder $build"
  rm -f "$missing"
  # An error is held back until it is known not to be about missing libraries.
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=NOTICE -DCMAKE_BUILD_TYPE=Release \
    -DCONTEND_GET_CUDA_TOOLS=OFF "$@" 2>&1 | tee "$log" | sed -u '/^CMake Error/,$d' >&2 || failed=true
  if [[ -f $missing ]]; then
    lacks_libraries <"$missing"
  elif $failed; then
    sed -n '/^CMake Error/,$p' "$log" >&2
  fi
  stop_if_lacking
  ! $failed || die "CMake could not configure the build; see above"
}

build_target() {
  cmake --build "$build" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2 ||
    die "the build failed; see above"
}
