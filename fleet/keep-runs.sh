#!/usr/bin/env bash
# Adds result files to a branch of the remote repository, so that a history builds up there.
set -euo pipefail

usage() {
  cat <<'TEXT'
Usage: keep-runs.sh [--branch NAME] [--most N] DIR

Run it in a clone. It commits the *.json files under DIR to a branch of the remote 'origin', in a
new numbered folder, and pushes. The clone's files, index and branches stay as they are.

  --branch NAME   default: benchmark-runs. It is created if it does not exist.
  --most N        keep the newest N folders; default: 50. Older ones stay in the branch's commits.

To see the history:
  git clone --branch benchmark-runs --depth 1 URL runs && contend-report render runs --out report
TEXT
}

die() {
  printf 'keep-runs.sh: %s\n' "$1" >&2
  exit 2
}

branch=benchmark-runs most=50 folder=''
while (($#)); do
  if [[ $1 == --*=* ]]; then set -- "${1%%=*}" "${1#*=}" "${@:2}"; fi
  case $1 in
    -h | --help) usage && exit ;;
    --branch | --most)
      [[ -n ${2:-} ]] || die "$1 needs a value"
      if [[ $1 == --branch ]]; then branch=$2; else most=$2; fi
      shift
      ;;
    -*) die "unknown option '$1'; see --help" ;;
    *)
      [[ -z $folder ]] || die "give one folder; see --help"
      folder=$1
      ;;
  esac
  shift
done
[[ $most =~ ^[1-9][0-9]*$ ]] || die "--most takes a number from 1 up, not '$most'"
[[ -d $folder ]] || die "give the folder that holds the result files; see --help"
folder=$(realpath -- "$folder")
mapfile -d '' files < <(find "$folder" -type f -name '*.json' -printf '%P\0' | sort -z)
((${#files[@]})) || die "$folder holds no *.json file"
top=$(git rev-parse --show-toplevel) || die "run this in a clone of the repository"
cd "$top"

# The commit is built in an index of its own. Nothing is checked out, so git goes on using the
# clone's credentials.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export GIT_INDEX_FILE=$scratch/index

parent=() folders=()
tip=$(git ls-remote origin "refs/heads/$branch") || die "cannot read the remote 'origin'"
if [[ -n $tip ]]; then
  git fetch --quiet --no-tags origin "refs/heads/$branch" || die "cannot fetch the branch $branch"
  parent=(-p FETCH_HEAD)
  git read-tree FETCH_HEAD
  mapfile -t folders < <(git ls-tree --name-only FETCH_HEAD)
  for name in "${folders[@]}"; do
    [[ $name =~ ^[0-9]{6}$ ]] || die "the branch $branch holds '$name', which is no folder of runs"
  done
fi

last=0
if ((${#folders[@]})); then last=$((10#${folders[-1]})); fi
printf -v number %06d $((last + 1))
added=0
for file in "${files[@]}"; do
  blob=$(git hash-object -w --no-filters -- "$folder/$file")
  # A job that is run again must not add the same measurement twice.
  if [[ $(git ls-files --stage) == *" $blob "* ]]; then continue; fi
  git update-index --add --cacheinfo 100644 "$blob" "$number/$file"
  added=$((added + 1))
done
if ((added == 0)); then
  echo "The branch $branch already has these runs."
  exit
fi
for ((old = 0; old < ${#folders[@]} + 1 - most; old++)); do
  git ls-files -z -- "${folders[old]}" | git update-index -z --force-remove --stdin
done

commit=$(git -c user.name=Contend -c user.email=contend@example.invalid \
  commit-tree "${parent[@]}" -m "Add run $number" "$(git write-tree)")
git push --quiet origin "$commit:refs/heads/$branch" ||
  die "cannot push to the branch $branch. If another job has just pushed to it, run this again."
echo "Added the folder $number to the branch $branch."
