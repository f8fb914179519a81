#!/usr/bin/env bash
# Submits contend.sbatch as an array with a task for each GPU type or node.
set -euo pipefail

usage() {
  cat <<'TEXT'
Usage: slurm-submit.sh --out DIR (--gpu TYPE[=LABEL] | --node NAME[=LABEL])... [-- OPTION...]

  --gpu TYPE    a task on one GPU of this GRES type, wherever one is free
  --node NAME   a task on all the GPUs of this node
  =LABEL        names the task's results; default: task0, task1, ...
  --out DIR     a folder that every node can write
  OPTION        for 'contend run', such as --quick

CONTEND is the program (default: contend on the PATH). sbatch's own variables apply, such as
SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT. The array's job id is printed.

Example:
  slurm-submit.sh --out runs --gpu a100 --gpu h100 --node gpu17=rack3 -- --full
TEXT
}

die() {
  printf 'slurm-submit.sh: %s\n' "$1" >&2
  exit 2
}

# Counts the GPUs in a node's list of resources, such as gpu:a100:4(S:0-1),gpu:t4:1,nic:2.
gpus_of() {
  local resources
  resources=$(sinfo --noheader --Node --nodes="$1" --format=%G | sort -u)
  [[ -n $resources ]] || die "Slurm has no node '$1'; see sinfo --Node"
  sed -E 's/\([^)]*\)//g; s/,/\n/g' <<<"$resources" |
    awk -F: '$1 == "gpu" { total += $NF } END { print total + 0 }'
}

[[ ${1:-} != -h && ${1:-} != --help ]] || { usage && exit; }
command -v sbatch >/dev/null || die "sbatch is not on the PATH"

out='' labels=() needs=()
while (($#)) && [[ $1 != -- ]]; do
  if [[ $1 == --*=* ]]; then set -- "${1%%=*}" "${1#*=}" "${@:2}"; fi
  [[ $1 =~ ^--(out|gpu|node)$ ]] || die "unknown option '$1'; see --help"
  [[ -n ${2:-} ]] || die "$1 needs a value"
  if [[ $1 == --out ]]; then
    out=$2
  else
    [[ $2 =~ ^([[:alnum:]._-]+)(=([[:alnum:]._-]+))?$ ]] ||
      die "$1 takes NAME or NAME=LABEL, of letters, digits and . _ -, not '$2'"
    name=${BASH_REMATCH[1]} label=${BASH_REMATCH[3]:-task${#labels[@]}}
    [[ " ${labels[*]} " != *" $label "* ]] || die "two tasks have the label '$label'"
    labels+=("$label")
    if [[ $1 == --gpu ]]; then
      [[ $(sinfo --noheader --format=%G) == *"gpu:$name:"* ]] ||
        die "Slurm has no GPU type '$name'; see sinfo --format=%G"
      needs+=("Gres=gpu:$name:1")
    else
      gpus=$(gpus_of "$name")
      need=ReqNodeList=$name
      ((gpus == 0)) || need+=" Gres=gpu:$gpus"
      needs+=("$need")
    fi
  fi
  shift 2
done
(($# == 0)) || shift
[[ -n $out ]] || die "--out is required; see --help"
((${#needs[@]})) || die "give at least one --gpu or --node; see --help"
program=$(command -v "${CONTEND:-contend}") || die "no program '${CONTEND:-contend}'; set CONTEND"
mkdir -p -- "$out" || die "cannot make the folder '$out'"
out=$(realpath -- "$out")

# All tasks of an array request the same resources, so it is held while each task's request is set.
job=$(CONTEND=$(realpath "$program") CONTEND_LABELS=$(IFS=, && echo "${labels[*]}") \
  sbatch --parsable --hold --export=ALL --array="0-$((${#needs[@]} - 1))" \
  --output="${out//%/%%}/%A_%a.log" "$(dirname "$(readlink -f "$0")")/contend.sbatch" "$out" "$@") ||
  die "sbatch refused the array; see above"
job=${job%%;*}
for task in "${!needs[@]}"; do
  read -ra fields <<<"${needs[task]}"
  if ! scontrol update JobId="${job}_$task" "${fields[@]}"; then
    scancel "$job"
    die "Slurm refused ${needs[task]}, so job $job is cancelled"
  fi
done
scontrol release "$job"
echo "When job $job has ended: contend-report render ${out@Q} --out report" >&2
echo "$job"
