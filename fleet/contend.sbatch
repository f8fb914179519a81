#!/usr/bin/env bash
# One task of a Slurm array: measures each GPU that it was given, into a folder under OUT.
#
#   sbatch --array=0-3 --gres=gpu:1 contend.sbatch OUT [OPTION of 'contend run'...]
#
# CONTEND is the program (default: `contend` on the PATH). CONTEND_LABELS has one label per
# task, separated by commas (default: task0, task1, ...).
#
#SBATCH --job-name=contend
#SBATCH --nodes=1
#SBATCH --cpus-per-task=4
#SBATCH --time=30
#SBATCH --requeue
#SBATCH --signal=B:USR1@30
#SBATCH --open-mode=append
#SBATCH --output=contend-%A_%a.log
set -euo pipefail

die() {
  printf 'contend.sbatch: %s\n' "$1" >&2
  exit 2
}

most_requeues=10
contend=${CONTEND:-contend}
[[ -n ${SLURM_ARRAY_TASK_ID:-} ]] || die "submit this with sbatch --array"
[[ $# -gt 0 && $1 != -* ]] || die "the first argument is the folder for the results"
command -v "$contend" >/dev/null || die "no program '$contend' on this node; set CONTEND"
out=$1
shift

task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
IFS=, read -ra labels <<<"${CONTEND_LABELS:-}"
label=${labels[SLURM_ARRAY_TASK_ID]:-task$SLURM_ARRAY_TASK_ID}
device=(--device=all)
for option; do
  case $option in
    --device | --device=*) device=() ;;
    --label | --label=* | --out | --out=*) die "${option%%=*} is set by this script" ;;
  esac
done

# A result file must not mix two cards, so a task that is requeued elsewhere gets another folder.
read -r cards _ < <(cksum <<<"${SLURMD_NODENAME:-} ${SLURM_JOB_GPUS:-} ${CUDA_VISIBLE_DEVICES:-}")

# Bash runs a trap at once only while it is in `wait`, hence the background job.
"$contend" run --resume "${device[@]}" --label="$label" --out="$out/$task-$cards" "$@" &
program=$! out_of_time=false
trap 'out_of_time=true; kill -TERM "$program" 2>/dev/null || true' USR1
trap 'kill -TERM "$program" 2>/dev/null || true' TERM
while kill -0 "$program" 2>/dev/null; do wait "$program" || true; done
status=0
wait "$program" || status=$?

if $out_of_time && ((status != 0 && status != 2)); then
  ((${SLURM_RESTART_COUNT:-0} < most_requeues)) ||
    die "still unfinished after $most_requeues requeues; ask for more --time"
  echo "Nearly out of time; requeueing to finish the run." >&2
  scontrol requeue "$task"
fi
exit "$status"
