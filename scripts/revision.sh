#!/usr/bin/env bash
# revision.sh [FOLDER] prints "clean" or "dirty", then the commit if it is known: of Contend's own
# source tree, or of the repository that tracks a user's FOLDER. Changes in results/ do not count.
# A tree with no history is clean, and has $CONTEND_COMMIT, or for a user's, $CONTEND_PROJECT_COMMIT.
set -euo pipefail

state=clean has_history=false
if (($#)); then
  cd "$1"
  commit=${CONTEND_PROJECT_COMMIT:-}
  if [[ -n $(git ls-files 2>/dev/null) ]]; then has_history=true; fi
else
  cd "$(dirname "$0")/.."
  commit=${CONTEND_COMMIT:-}
  # Only this project's own history counts, not that of a repository it was unpacked into.
  if [[ -e .git ]]; then has_history=true; fi
fi
if $has_history && head=$(git rev-parse --verify --quiet HEAD 2>/dev/null); then
  commit=$head
  [[ -z $(git status --porcelain -- :/ ':!/results') ]] || state=dirty
fi
echo "$state $commit"
