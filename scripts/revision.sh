#!/usr/bin/env bash
# Prints "clean" or "dirty", then the commit of this source tree if it is known.
# Changes in results/ do not count. A tree with no history is clean, and has $CONTEND_COMMIT.
set -euo pipefail
cd "$(dirname "$0")/.."

state=clean commit=${CONTEND_COMMIT:-}
# Only this project's own history counts, not that of a repository it was unpacked into.
if [[ -e .git ]] && head=$(git rev-parse --verify --quiet HEAD 2>/dev/null); then
  commit=$head
  [[ -z $(git status --porcelain -- . ':!results') ]] || state=dirty
fi
echo "$state $commit"
