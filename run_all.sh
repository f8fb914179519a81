#!/usr/bin/env bash
# Builds Contend, measures this machine, checks every answer and renders the report.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/scripts/common.sh"

usage() {
  cat <<'TEXT'
Usage: ./run_all.sh [OPTION...]

  --quick | --full   the headline cases only, or every case
  --filter REGEX     only cases whose name matches
  --cases FILE       only the cases named there, one a line
  --device N|cpu     default: GPU 0 if there is one, else the CPU
  --label TEXT       names the run; default: the device's index
  --out DIR          where the result file and the report go; default: results/local
  --publish          add the run to results/ and render the page there

Example: ./run_all.sh --filter '^histogram/.*/bins:2048/'
Exit status: 0 fine; 1 a case failed; 2 the command or its input is wrong.
TEXT
}

options=() out='' publish=false
while (($#)); do
  if [[ $1 == --*=* ]]; then set -- "${1%%=*}" "${1#*=}" "${@:2}"; fi
  case $1 in
    -h | --help) usage && exit ;;
    --quick | --full) options+=("$1") ;;
    --publish) publish=true ;;
    --filter | --cases | --device | --label | --out)
      [[ -n ${2:-} ]] || die "$1 needs a value"
      if [[ $1 == --out ]]; then out=$2; else options+=("$1=$2"); fi
      shift
      ;;
    *) die "unknown option '$1'; see --help" ;;
  esac
  shift
done

if $publish; then
  [[ -z $out ]] || die "--publish writes to results/, so it takes no --out"
  out=$root/results
fi
out=${out:-$root/results/local}
[[ $out != *.json ]] || die "--out takes a folder, not a file"

check_prerequisites
# shellcheck disable=SC2119  # the report alone, with no extras
find_python
build_release contend

status=0
result=$("$build/contend" run "${options[@]}" --out="$out") || status=$?
[[ -f $result ]] || exit "$status"
echo "Result file: $result"

# The published page shows every GPU in results/; any other shows this run alone.
if $publish; then result=$out; fi
PYTHONPATH=$root/report "$python" -m contend_report render --out="$out" -- "$result" || status=$?
exit "$status"
