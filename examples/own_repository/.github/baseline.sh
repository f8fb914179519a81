#!/usr/bin/env bash
# baseline.sh FALLBACK prints the commit that HEAD should be compared with, or nothing if none is.
#
# It is the last commit that was really measured, as the branch benchmark-runs records it. The commit
# before the push will not do: its run may have been cancelled, or a force push may have removed it.
set -euo pipefail

runs=origin/benchmark-runs
head=$(git rev-parse HEAD)

measured_commits() { # the newest first
  git rev-parse --verify --quiet "$runs" >/dev/null || return 0
  git grep -h -o -E '"project_commit": *"[0-9a-f]+"' "$runs" -- '*.json' | cut -d '"' -f 4 | tac
}

# It must be another commit that this clone has, and must have the benchmark's workflow.
is_usable() {
  git cat-file -e "$1:.github/workflows/bench.yml" 2>/dev/null && [[ $(git rev-parse "$1") != "$head" ]]
}

for commit in $(measured_commits); do
  if is_usable "$commit" && git merge-base --is-ancestor "$commit" HEAD; then
    echo "$commit"
    exit
  fi
done
if is_usable "$1"; then git rev-parse "$1"; fi
