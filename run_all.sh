#!/usr/bin/env bash
# Builds Contend, measures this machine, checks every answer and renders the report.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/scripts/common.sh"
# shellcheck source=scripts/own.sh
source "$root/scripts/own.sh"

usage() {
  cat <<'TEXT'
Usage: ./run_all.sh [OPTION...]

  --build-only       build the program and print its path; enough for 'contend profile'
  --quick | --full   the headline cases only, or every case
  --small            the headline cases on small inputs; chosen for you on a slow device
  --default          the default cases, also on a slow device
  --filter REGEX     only cases whose name matches
  --cases FILE       only the cases named there, one per line
  --set AXIS=VALUE[,VALUE...]    your own values for an axis, such as bins=1000,50257
  --with FILE        add your own strategy or family, and measure only that and its peers
  --all-cases        with --with, measure every other case too
  --device N|vulkan:N|all|cpu    default: CUDA's GPU 0, else a Vulkan GPU, else the CPU;
                     all writes a file per CUDA GPU
  --label TEXT       names the run; default: the device's index
  --rounds N, --timeout SECONDS, --resume    as for 'contend run'
  --out DIR          where the result files and the report go; default: results/local
  --publish          add the run to results/, if it is complete and undisturbed, and render the page
  --baseline FILE_OR_DIR    compare with earlier runs, and measure slower and noisy cases again
  --across-devices   with --baseline, show this run beside that of other GPU models; gates nothing
  --against REVISION build that revision too, measure the two in turn, and compare them
  --threshold PERCENT, --strict, --format table|cases|markdown|json    as for 'contend-report compare'

Examples:
  ./run_all.sh --filter '^histogram/.*/bins:2048/'
  ./run_all.sh --with examples/my_histogram.cu --set bins=1000,50257 --set n=5000000
  ./run_all.sh --against HEAD --filter '^mutex/tuned/' --threshold 2
  ./run_all.sh --device all --baseline results --format markdown > comment.md
  ./run_all.sh --baseline results --across-devices

With no nvcc, or with CONTEND_CUDA=OFF in the environment, only Vulkan and the CPU can be measured.

Exit status: 0 fine; 1 a case failed or regressed; 2 the command or its input is wrong.
TEXT
}

options=() # for `contend run`
gate=()    # for any comparison
out='' baseline='' against='' format=table publish=false across=false build_only=false
while (($#)); do
  if [[ $1 == --*=* ]]; then set -- "${1%%=*}" "${1#*=}" "${@:2}"; fi
  case $1 in
    -h | --help) usage && exit ;;
    --small | --quick | --default | --full | --resume | --all-cases) options+=("$1") ;;
    --strict) gate+=("$1") ;;
    --publish) publish=true ;;
    --build-only) build_only=true ;;
    --across-devices) across=true ;;
    --filter | --cases | --device | --label | --rounds | --timeout | --out | --baseline | \
      --threshold | --format | --set | --with | --against)
      [[ -n ${2:-} ]] || die "$1 needs a value"
      case $1 in
        --out) out=$2 ;;
        --baseline) baseline=$2 ;;
        --against) against=$2 ;;
        --with) add_own_file "$2" ;;
        --format) gate+=("$1=$2") format=$2 ;;
        --threshold) gate+=("$1=$2") ;;
        *) options+=("$1=$2") ;;
      esac
      shift
      ;;
    *) die "unknown option '$1'; see --help" ;;
  esac
  shift
done

asked_for() { [[ " ${options[*]} " == *" $1 "* ]]; }

report() { PYTHONPATH=$root/report "$python" -m contend_report "$@"; }

# Runs a step that must not stop the later ones. The first to fail gives the exit status.
status=0
step() { "$@" || status=$((status ? status : $?)); }

! $publish || [[ -z $out ]] || die "--publish writes to results/, so it takes no --out"
! $publish || [[ -z $against && ${#own_files[@]} == 0 ]] ||
  die "--publish is for a plain run of Contend's own cases, so it takes no --with or --against"
! $build_only || { ! $publish && [[ -z $out$baseline$against && ${#options[@]} == 0 ]]; } ||
  die "--build-only measures nothing, so it takes no other option than --with"
[[ -z $against || -z $baseline ]] || die "give --against or --baseline, not both"
[[ -z $against ]] || ! asked_for --resume || die "a run with --against cannot be resumed"
[[ -n $baseline$against || ${#gate[@]} == 0 ]] || die "${gate[0]%%=*} needs --baseline or --against"
! $across || [[ -n $baseline ]] || die "--across-devices needs --baseline, such as --baseline results"
[[ -z $baseline || -e $baseline ]] || die "--baseline $baseline: no such file or folder"
out=${out:-$root/results/local}
[[ $out != *.json ]] || die "--out takes a folder, not a file"

# Standard output carries only the Markdown or JSON, so that it can be redirected to a file.
exec 3>&1
if [[ $format == markdown || $format == json ]]; then exec >&2; fi

# shellcheck disable=SC2119  # nvcc is optional
find_build_tools
# shellcheck disable=SC2119  # the report alone, with no extras
find_python
# These tools are optional, so only the first build and --build-only try to download them.
if uses_cuda; then
  if [[ -e $build/contend ]] && ! $build_only; then find_disassembler || true; else get_cuda_tools; fi
fi
if [[ -n $baseline && -n $python ]]; then report check-baseline "${gate[@]}" -- "$baseline"; fi
if $publish && [[ -n $python ]]; then
  read -r state commit < <("$root/scripts/revision.sh")
  plan=(--commit="$commit" "${options[@]/#/--run-flag=}")
  if [[ $state == dirty ]]; then plan+=(--dirty); fi
  report check-publish "${plan[@]}"
fi
check_own_files
if [[ -n $against ]]; then
  # --help comes last, so this only checks the flags before it.
  if [[ -n $python ]]; then report compare-pairs "${gate[@]}" --help >/dev/null; fi
  find_revision "$against"
  # If the earlier revision is of Contend, build this tree first: that build reuses its downloads.
  if [[ $before_repository == "$root" ]]; then build_program "${own_files[@]}"; fi
  build_before
  options+=("--against=$before")
fi
[[ $before_repository == "$root" ]] || build_program "${own_files[@]}"
if $build_only; then say "$build/contend" && exit; fi

paths=$("$build/contend" run "${options[@]}" --out="$out") || status=$?
[[ -n $paths ]] || exit "$status"
mapfile -t results <<<"$paths"
for result in "${results[@]}"; do say "Result file: $result"; done

# Compare before publishing. Otherwise a baseline of results/ would include this run.
if [[ -n $baseline ]]; then
  devices=()
  if $across; then devices+=(--across-devices); fi
  if asked_for --device=all; then devices+=(--allow-new); fi
  report compare "${gate[@]}" "${devices[@]}" --measure-again="$build/contend" \
    "${options[@]/#/--run-flag=}" -- "$baseline" "${results[@]}" >&3 ||
    status=$((status > $? ? status : $?))
fi
if [[ -n $against ]]; then step report compare-pairs "${gate[@]}" -- "${results[@]}" >&3; fi

# The page shows this run alone, or beside the baseline's devices, or all that is published.
if $across; then shown=("$baseline" "${results[@]}"); else shown=("${results[@]}"); fi
if $publish; then
  if report publish --into="$root/results" -- "${results[@]}"; then
    out=$root/results shown=("$root/results")
  else
    status=$((status ? status : $?))
  fi
fi
step report render --out="$out" -- "${shown[@]}"
exit "$status"
