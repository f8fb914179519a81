# shellcheck shell=bash
# Part of run_all.sh: builds `contend` with the files of --with, and the revision of --against.

own_files=() # absolute
# The program to alternate with, and the repository and commit that it is built from.
before='' before_repository='' before_commit=''

# add_own_file FILE
add_own_file() {
  local file
  [[ -f $1 ]] || die "--with $1: no such file"
  file=$(readlink -f -- "$1")
  [[ $file =~ \.(cu|cpp|cc|cxx)$ ]] || die "--with $1: it must be a .cu or a .cpp file"
  [[ $file != *[\;\\\"]* ]] || die "--with $1: CMake takes no path with ; or \\ or \" in it"
  [[ $(dirname "$file") != "${root:?}/benchmarks" ]] ||
    die "--with $1: every file in benchmarks/ is built already"
  [[ $'\n'$(printf '%s\n' "${own_files[@]}")$'\n' == *$'\n'$file$'\n'* ]] || own_files+=("$file")
}

check_own_files() {
  local file
  for file in "${own_files[@]}"; do
    [[ $file != *.cu ]] || uses_cuda || die "--with $file needs nvcc, and CONTEND_CUDA not to be OFF"
  done
}

# build_program FILE...: build/contend, with those files of the user's and no others.
build_program() {
  configure_release ${CONTEND_CUDA:+"-DCONTEND_CUDA=$CONTEND_CUDA"} \
    ${CONTEND_VULKAN:+"-DCONTEND_VULKAN=$CONTEND_VULKAN"} "$(with_option "$@")"
  build_target contend
}

with_option() {
  local IFS=';'
  echo "-DCONTEND_WITH=$*"
}

# Prints the top folder of the repository that a file is in, if there is one and it is not ignored.
repository_of() {
  { ! git -C "$(dirname "$1")" check-ignore --quiet -- "$1" &&
    git -C "$(dirname "$1")" rev-parse --show-toplevel; } 2>/dev/null || true
}

# find_revision REVISION: in the repository of the user's first file if it is in one, else in Contend's.
find_revision() {
  local file
  have git || die "--against needs git"
  if ((${#own_files[@]})); then before_repository=$(repository_of "${own_files[0]}"); fi
  before_repository=${before_repository:-$root}
  [[ -e $before_repository/.git ]] || die "--against $1: this copy of Contend has no git history"
  before_commit=$(git -C "$before_repository" rev-parse --verify --quiet --end-of-options \
    "$1^{commit}") || die "--against $1: there is no such revision in $before_repository"

  for file in "${own_files[@]}"; do
    if [[ $(repository_of "$file") != "$before_repository" ]]; then
      say "Warning: $file is not in $before_repository, so it is the same on both sides." >&2
    elif ! in_revision "${file#"$before_repository"/}"; then
      die "--against $1: that revision has no $file; commit the version to compare with"
    fi
  done
}

in_revision() { git -C "$before_repository" cat-file -e "$before_commit:$1" 2>/dev/null; }

# check_out FOLDER: with an index of its own, so that the repository is left as it is, and only the
# files that differ from the last revision there are written and compiled again.
check_out() {
  local git_folder
  git_folder=$(git -C "$before_repository" rev-parse --absolute-git-dir)
  mkdir -p "$1"
  GIT_INDEX_FILE=$1.index git -C "$1" --git-dir="$git_folder" --work-tree=. \
    -c core.sparseCheckout=false read-tree --reset -u "$before_commit" ||
    die "cannot check out $before_commit into $1"
}

build_before() {
  local tree=${build:?}/against/yours file files=() own_commit=''
  if [[ $before_repository == "$root" ]]; then tree=$build/against/contend; fi
  say "Building ${before_commit:0:12} of $before_repository to compare with." >&2
  check_out "$tree"
  for file in "${own_files[@]}"; do
    if [[ $(repository_of "$file") == "$before_repository" ]]; then
      if ((${#files[@]} == 0)); then own_commit=$before_commit; fi
      file=$tree/${file#"$before_repository"/}
    fi
    files+=("$file")
  done
  if [[ $before_repository == "$root" ]]; then
    CONTEND_PROJECT_COMMIT=$own_commit build_older_contend "$tree" "${files[@]}"
    before=$tree-build/contend
  else
    CONTEND_PROJECT_COMMIT=$own_commit build_program "${files[@]}"
    before=$build/contend-before # beside build/contend, whose way to its libraries it has
    cp "$build/contend" "$before"
  fi
}

# build_older_contend TREE FILE...: with the libraries that this build has downloaded.
build_older_contend() {
  local root=$1 downloads=$build build=$1-build folder
  mkdir -p "$build"
  for folder in unpacked sources; do
    if [[ -d $downloads/$folder && ! -e $build/$folder ]]; then
      cp -a "$downloads/$folder" "$build"
    fi
  done
  local -x CONTEND_COMMIT=$before_commit
  local -x CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:-}
  CMAKE_PREFIX_PATH+=$(printf ':%s' "$downloads"/unpacked/*/usr)
  build_program "${@:2}"
}
