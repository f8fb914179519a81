"""How often the regression gate is wrong on real runs of unchanged code.

Each RUN is compared with BASE, a file or a folder: as it is, and with its times made longer.
Nothing is measured again.

Usage: PYTHONPATH=report python3 scripts/try_gate.py BASE RUN...
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from contend_report.compare.baselines import match_runs
from contend_report.compare.changes import WITH_STRATEGY, Change, strategy_of
from contend_report.compare.gate import compare
from contend_report.compare.verdicts import Verdict
from contend_report.model import Run
from contend_report.reading.load import load_run

# The factor for each round, in turn.
UNEVEN = (1.1, 1.5, 3.0), (2.0, 1.0, 3.0), (1.0, 1.3, 1.6), (1.3, 0.9, 4.0)


def gated_cases(base: Path, run: Path, factors: Sequence[float]) -> list[Change]:
    """Slowing all cases at once judges each as if it were alone: only spreads are shared."""
    content = json.loads(run.read_bytes())
    for row in content["benchmarks"]:
        row["real_time"] *= factors[row["repetition_index"] % len(factors)]
    with TemporaryDirectory() as folder:
        copy = Path(folder, run.name)
        copy.write_text(json.dumps(content), encoding="utf-8")
        matches = match_runs(base, [copy], across_devices=False, allow_new=False)
        comparison = compare(matches, [copy], threshold_percent=5)
    return [change for change in comparison.changes if change.gated and change.ratio]


def slower(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if change.verdict is Verdict.SLOWER]


def strategies(changes: Sequence[Change], run: Run) -> set[str]:
    return {strategy_of(change, run) for change in changes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path)
    parser.add_argument("runs", nargs="+", type=Path)
    options = parser.parse_args()
    for path in options.runs:
        run = load_run(path, for_page=False)
        gated = gated_cases(options.base, path, [1])
        print(f"{path}: {len(gated)} gated cases, in {len(strategies(gated, run))} strategies")
        print(f"  Unchanged: {len(slower(gated))} are slower")
        for change in slower(gated):
            print(f"    {change.name}")
        longer = gated_cases(options.base, path, [1.1])
        alone = sum(change.note != WITH_STRATEGY for change in slower(longer))
        print(f"  10% longer: {alone / len(longer):.1%} are slower by their own evidence")
        for factors in UNEVEN:
            caught = slower(gated_cases(options.base, path, factors))
            missed = strategies(gated, run) - strategies(caught, run)
            print(f"  Rounds times {factors}: {len(missed)} strategies pass", *sorted(missed))


if __name__ == "__main__":
    main()
