#!/usr/bin/env bash
# get_vulkan_tools.sh FOLDER: downloads what the Vulkan tests run on, without root. Whatever it cannot
# get is left out, and the tests that need it say so.
#
#   libvulkan1, vulkan-validationlayers, spirv-tools, spirv-cross
#   chromium-common       has SwiftShader, a CPU driver with no float or 64-bit atomics
#   mesa-vulkan-drivers   Debian 12's lavapipe gives wrong answers, which the suite must report.
#                         Its RADV compiles for AMD's chips, if the system has the libraries it needs.
#   newer/bin/spirv-cross one that knows Metal 3.2, from Debian 14, where the system is Debian
#   lavapipe              a current one, from conda-forge, where there is micromamba
set -euo pipefail

"$(dirname "$0")/unpack_packages.sh" "$1" libvulkan1 vulkan-validationlayers spirv-tools \
  spirv-cross chromium-common mesa-vulkan-drivers ||
  echo "Some tools for the Vulkan tests could not be downloaded; see $1/apt.log." >&2

if command -v micromamba >/dev/null && [[ ! -e $1/lavapipe/complete ]]; then
  echo "Downloading lavapipe into $1/lavapipe." >&2
  rm -rf "$1/lavapipe"
  if micromamba create --yes --root-prefix "$1/conda" --prefix "$1/lavapipe" --override-channels \
    --channel conda-forge 'mesa-lavapipe>=26' &>"$1/micromamba.log"; then
    touch "$1/lavapipe/complete"
  else
    echo "That failed; see $1/micromamba.log." >&2
  fi
fi

# Debian 14's program needs that release's C and C++ libraries, so a script starts it with them.
get_newer_spirv_cross() {
  local folder=$1 mirror keys=/usr/share/keyrings/debian-archive-keyring.gpg
  # shellcheck disable=SC2016 # apt expands these
  mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 ~ /^(bookworm|trixie|stable|oldstable)$/ && !seen++ { print $2 }')
  [[ $mirror ]] || return 0
  mkdir -p "$folder/bin"
  echo "deb [signed-by=$keys] $mirror forky main" >"$folder/sources.list"
  printf 'Dir::Etc::%s "%s";\n' sourcelist "$folder/sources.list" sourceparts - >"$folder/apt.conf"
  APT_CONFIG=$folder/apt.conf "$(dirname "$0")/unpack_packages.sh" "$folder" \
    spirv-cross libc6 libgcc-s1 libstdc++6 || return
  cat >"$folder/bin/partial" <<'TEXT'
#!/usr/bin/env bash
top=$(dirname "$0")/..
libraries=$(printf '%s:' "$top"/lib*/usr/lib/*-linux-*)
exec "$top"/libc6/usr/lib/*/ld-linux*.so.? --library-path "${libraries%:}" \
  "$top/spirv-cross/usr/bin/spirv-cross" "$@"
TEXT
  chmod +x "$folder/bin/partial"
  "$folder/bin/partial" --help &>>"$folder/apt.log" && mv "$folder"/bin/{partial,spirv-cross}
}

if command -v apt-get >/dev/null && [[ ! -e $1/newer/bin/spirv-cross ]]; then
  get_newer_spirv_cross "$(readlink -f "$1")/newer" ||
    echo "A newer spirv-cross could not be set up; see $1/newer/apt.log." >&2
fi
