"""How often the regression gate is wrong on real runs of unchanged code.

Each run is compared with each other one: as it is, and with all its times made slower. A run's
second measurement is read from RUN.remeasured, if there is one. --write-cases lists the cases that
need it in RUN.suspects: the false alarms, and the slowed cases that are not caught at first.

Usage: PYTHONPATH=report python3 scripts/try_gate.py [--write-cases] RUN RUN...
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from contend_report.compare.changes import Change
from contend_report.compare.gate import compare
from contend_report.compare.verdicts import Verdict

# The factor for each round, in turn.
UNCHANGED, EVEN, UNEVEN = (1.0,), (1.1,), (1.5, 2.0, 3.0)


def slowed(run: Path, factors: Sequence[float], folder: str) -> Path:
    content = json.loads(run.read_bytes())
    for row in content["benchmarks"]:
        row["real_time"] *= factors[row["repetition_index"] % len(factors)]
    copy = Path(folder, run.name)
    copy.write_text(json.dumps(content), encoding="utf-8")
    return copy


def gated_cases(base: Path, new: Path, factors: Sequence[float], *, again: bool) -> list[Change]:
    """Slowing all cases at once judges each as if it were alone: only spreads are shared."""
    second = Path(f"{new}.remeasured")
    with TemporaryDirectory() as folder:
        comparison = compare(
            base,
            [slowed(new, factors, folder)],
            remeasured=[slowed(second, factors, folder)] if again and second.exists() else [],
            threshold_percent=5,
            strict=False,
            across_devices=False,
            allow_new=False,
        )
    return [change for change in comparison.changes if change.gated and change.ratio]


def slower(changes: Sequence[Change]) -> set[str]:
    return {change.name for change in changes if change.verdict is Verdict.SLOWER}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--write-cases", action="store_true")
    options = parser.parse_args()

    to_measure: dict[Path, set[str]] = defaultdict(set)
    for base, new in permutations(options.runs, 2):
        print(f"{base} -> {new}")
        for title, factors in (("unchanged", UNCHANGED), ("10% slower", EVEN), ("uneven", UNEVEN)):
            first, last = (gated_cases(base, new, factors, again=each) for each in (False, True))
            print(
                f"  {title}: of {len(first)} gated cases, {len(slower(first))} are slower at first,"
                f" and {len(slower(last))} after measuring again"
            )
            if factors is UNCHANGED:
                to_measure[new] |= {change.name for change in first if change.suspect}
                for name in sorted(slower(first) | slower(last)):
                    print(f"    {name}")
            else:
                to_measure[new] |= {change.name for change in first} - slower(first)
    if options.write_cases:
        for run, names in to_measure.items():
            Path(f"{run}.suspects").write_text("\n".join([*sorted(names), ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
