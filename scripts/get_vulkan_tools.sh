#!/usr/bin/env bash
# get_vulkan_tools.sh FOLDER: downloads what the Vulkan tests run on, without root. Whatever it cannot
# get is left out, and the tests that need it say so.
#
#   libvulkan1, vulkan-validationlayers, spirv-tools, spirv-cross
#   chromium-common       has SwiftShader, a CPU driver with no float or 64-bit atomics
#   mesa-vulkan-drivers   Debian 12's lavapipe gives wrong answers, which the suite must report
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
