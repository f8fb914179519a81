"""Times Contend's Python calls beside PyTorch's own, checks every answer, and writes a result file.

It needs PyTorch, a GPU, and the package `contend` installed from this checkout. It ends with
status 1 if a case failed.
"""

import argparse
import json
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import torch
from pytorch_timing import host_time, machine, record, summary
from pytorch_timing.families import families
from pytorch_timing.measure import Outcome, Problem, measure, plan_of
from pytorch_timing.stopwatch import GpuStopwatch, Stopwatch, wall_clock


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="default: build/DATE-COMMIT-pytorch-PRESET.json"
    )
    parser.add_argument(
        "--filter", default="", metavar="REGEX", help="only the cases whose names match"
    )
    parser.add_argument("--rounds", type=int, default=3, help="default: 3")
    parser.add_argument("--small", action="store_true", help="tiny sizes, for a trial in seconds")
    options = parser.parse_args(arguments)
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.out and options.out.is_dir():
        parser.error("--out must be a file, not a folder")
    if options.out and not record.may_replace(options.out):
        parser.error(f"--out would replace {options.out}, which is not a result file")
    options.families = families(small=options.small)
    try:
        options.plan = plan_of(options.families, re.compile(options.filter))
    except re.error as error:
        parser.error(f"--filter is not a regular expression: {error}")
    if not options.plan:
        parser.error("--filter matches no case")
    return options


def show(outcome: Outcome) -> None:
    """The first round's times, and every round's problems."""
    name, result = outcome.input.case(outcome.strategy), outcome.result
    if isinstance(result, Problem):
        print(f"{'skipped' if result.skipped else 'FAILED':>13}  {name}: {result.message}")
    elif outcome.round == 0:
        print(f"{result.microseconds:10.1f} µs  {name}", flush=True)


def run(
    options: argparse.Namespace,
    device: str,
    stopwatch: Stopwatch,
    synchronize: Callable[[], object],
    gpu_facts: Mapping[str, Any],
) -> int:
    date, began = datetime.now(timezone.utc), time.monotonic()
    facts = {
        **gpu_facts,
        **machine.software_facts(),
        "date": f"{date:%Y-%m-%dT%H:%M:%SZ}",
        "preset": "small" if options.small else "default",
        "label": str(gpu_facts["device_index"]),  # as `contend run` labels a run
        "rounds": options.rounds,
    }
    if options.filter:
        facts["filtered"] = True
    if facts["dirty"]:
        print("This run cannot be published: the checkout has changes.", file=sys.stderr)
    elif facts["commit"] == "unknown":
        print("This run cannot be published: set CONTEND_COMMIT to its commit.", file=sys.stderr)
    name = f"{date:%Y-%m-%d}-{facts['commit'][:7]}-pytorch-{facts['preset']}.json"
    path = options.out or machine.ROOT / "build" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    outcomes = []
    try:
        for outcome in measure(
            options.plan, options.rounds, device, stopwatch, wall_clock(synchronize)
        ):
            outcomes.append(outcome)
            show(outcome)
    except KeyboardInterrupt:
        facts["partial"] = True
    facts["duration_s"] = round(time.monotonic() - began, 1)
    document = record.document(facts, options.families, outcomes)
    path.write_text(json.dumps(document, indent=1, allow_nan=False) + "\n", encoding="utf-8")
    print(f"\nWrote {path} after {facts['duration_s']} s.")
    if "partial" in facts:
        return 130

    print(f"\nHost time of one call on {host_time.ITEMS:,} items:")
    for line in host_time.host_times(device, synchronize):
        print(f"  {line}")
    print("\nContend's speed, as geometric means:")
    for line in summary.geometric_means(outcomes):
        print(f"  {line}")
    return int(any("error_occurred" in row for row in document["benchmarks"]))


def main() -> int:
    options = parse(sys.argv[1:])
    if not torch.cuda.is_available():
        print("PyTorch finds no GPU.", file=sys.stderr)
        return 2
    return run(options, "cuda", GpuStopwatch(), torch.cuda.synchronize, machine.gpu_facts())


if __name__ == "__main__":
    sys.exit(main())
