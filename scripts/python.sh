# shellcheck shell=bash
# Part of common.sh: finds Python and its packages, and downloads from PyPI into the build folder.

venv=${build:?}/venv
python=''
pip_failed=false

have_python() { at_least 3.10 "$(version_of python3 --version)"; }

# has_headers PYTHON
has_headers() { [[ -f $("$1" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]]; }

# requirements LIST...: prints the packages in requirements/LIST.txt.
requirements() { for list; do echo "$(<"${root:?}/requirements/$list.txt")"; done; }

# satisfies PYTHON REQUIREMENT...: asks its pip, which installs nothing and uses no network. Without
# --report, pip refuses even a dry run on a Python that the distribution manages.
satisfies() {
  local report
  report=$("$1" -m pip install --dry-run --no-index --quiet --report - "${@:2}" 2>/dev/null) &&
    [[ $report == *'"install": []'* ]]
}

make_venv() {
  local wheels
  "$venv/bin/python" -m pip --version &>/dev/null && return
  python3 -m venv --clear "$venv" &>>"$build/pip.log" && return
  # Debian's Python lacks pip unless python3-venv is installed. A wheel of pip can install itself.
  python3 -m venv --clear --without-pip "$venv" &>>"$build/pip.log" &&
    "$root/scripts/unpack_packages.sh" "$build/unpacked" python3-pip-whl &&
    wheels=("$build"/unpacked/python3-pip-whl/usr/share/python-wheels/pip-*.whl) &&
    "$venv/bin/python" "${wheels[0]}/pip" install --no-index "${wheels[0]}" &>>"$build/pip.log"
}

# pip_install ARGUMENT...: after one failure it tries no more, so a dead network costs one timeout.
pip_install() {
  ! $pip_failed && have_python && mkdir -p "$build" && : >"$build/pip.log" || return 1
  make_venv &&
    "$venv/bin/python" -m pip install --disable-pip-version-check --no-input --retries=1 \
      --timeout=10 "$@" &>>"$build/pip.log" && rm "$build/pip.log" && return
  pip_failed=true
  return 1
}

# download_tool NAME REQUIREMENT...: fills $build/tools/NAME, which is either complete or absent.
download_tool() {
  local folder=$build/tools/$1
  shift
  [[ ! -d $folder ]] || return 0
  ! $pip_failed && have_python || return 1
  echo "Downloading into $folder: $*" >&2
  rm -rf "$folder.partial"
  pip_install --only-binary=:all: --target "$folder.partial" "$@" && mv "$folder.partial" "$folder"
}

# find_python [LIST...]: sets $python to an interpreter with the report's packages and those of
# the other lists. That is python3 if it has them, and else an environment in the build.
# If there is none, $python is empty and the lack is recorded.
find_python() {
  local wanted unfinished=$build/venv.unfinished
  if ! have_python; then
    lacks "Python 3.10 or later" "python3 python3-venv"
    return
  fi
  # An interrupted pip may leave a package that looks installed but lacks files.
  if [[ -e $unfinished ]]; then rm -rf "$venv" "$unfinished"; fi
  mapfile -t wanted < <(requirements report "$@")
  for python in python3 "$venv/bin/python"; do
    if satisfies "$python" "${wanted[@]}"; then return; fi
  done
  $pip_failed || echo "Installing Python packages into $venv: ${wanted[*]}" >&2
  { mkdir -p "$build" && : >"$unfinished"; } || die "cannot write in the build folder $build"
  trap 'exit 130' INT # pip turns Ctrl-C into an ordinary failure.
  # Python compiles the modules that are used, which are far fewer than those installed.
  if ! pip_install --no-compile "${wanted[@]}"; then
    python=''
    lacks_python report "$@"
  fi
  trap - INT
  rm "$unfinished"
}
