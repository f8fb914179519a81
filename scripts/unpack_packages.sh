#!/usr/bin/env bash
# unpack_packages.sh FOLDER PACKAGE...: unpacks each Debian or Ubuntu package into FOLDER/PACKAGE,
# with the packages that it needs at an exact version, such as a -dev package's shared library.
# It needs no root and writes only in FOLDER. FOLDER/PACKAGE is either complete or absent.
# Exit status: 0 if all are there; 1 if not, with apt's output in FOLDER/apt.log.
set -euo pipefail

if (($# < 2)); then
  echo "Usage: unpack_packages.sh FOLDER PACKAGE..." >&2
  exit 2
fi
mkdir -p "$1"
folder=$(readlink -f "$1")
shift

wanted=()
for package; do [[ -d $folder/$package ]] || wanted+=("$package"); done
((${#wanted[@]})) || exit 0
if ! command -v apt-get >/dev/null || ! command -v dpkg-deb >/dev/null; then
  echo "This system has no apt-get or no dpkg-deb." >"$folder/apt.log"
  exit 1
fi

echo "Downloading packages into $folder: ${wanted[*]}" >&2
exec &>"$folder/apt.log"
scratch=$(mktemp -d "$folder/.partial.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial" "$scratch/cache"

# The system's sources, keys and proxy apply. Its package lists do not, since they may be absent or
# stale, and neither do its hooks, which write to system folders.
cat >"$scratch/apt.conf" <<TEXT
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
Dir::State::lists "$scratch/lists";
Dir::Cache "$scratch/cache";
Dir::Cache::pkgcache "pkgcache.bin";
Acquire::Languages "none";
Acquire::Retries "0";
Acquire::http::Timeout "10";
Acquire::https::Timeout "10";
TEXT
private_apt() { timeout --foreground 300 apt-get -c "$scratch/apt.conf" -q "$@" </dev/null; }

# Prints NAME=VERSION for each "NAME (= VERSION)" that a package file depends on.
exact_dependencies() {
  dpkg-deb --field "$1" Depends | tr , '\n' | sed -nE 's/^ *([^ ]+) \(= ([^)]+)\) *$/\1=\2/p'
}

unpack() (
  local package=$1 dependencies file
  mkdir "$scratch/$package.files" && cd "$scratch/$package.files" || exit
  private_apt download "$package" || exit
  mapfile -t dependencies < <(exact_dependencies ./*.deb)
  if ((${#dependencies[@]})); then private_apt download "${dependencies[@]}" || exit; fi
  for file in ./*.deb; do dpkg-deb --extract "$file" tree || exit; done
  mv --no-target-directory tree "$folder/$package"
)

# One unreachable source fails the update, but the other sources may have what is wanted.
private_apt update || true
status=0
for package in "${wanted[@]}"; do unpack "$package" || status=1; done
exit "$status"
