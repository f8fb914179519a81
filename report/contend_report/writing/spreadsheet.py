"""Every run as one CSV table, with a row for each case of each run."""

import csv
import io
from collections.abc import Iterable
from functools import lru_cache
from statistics import median

from .. import peers, stats
from ..model import UNDATED, Case, Family, Run
from ..text import listing, one_line

Value = str | float | None

RUN_COLUMNS = ("file", "date", "device", "label", "commit", "dirty", "partial", "driver", "toolkit")
CASE_COLUMNS = (
    *("name", "family", "strategy", "processor", "role", "status", "rounds"),
    *("seconds", "min_seconds", "max_seconds", "spread", "figure", "unit"),
    *("cache", "throttled", "lost_updates", "gave_up", "caveat", "reason"),
)
# These follow the axes, so that no earlier column moves.
LAST_COLUMNS = (
    *("placements", "placement_spread", "method", "card"),
    *("peer_call", "speed_over_peer", "missing_peer_calls", "backend"),
    *("project_commit", "weak_per_million"),
)
AXIS_PREFIX = "axis_"  # an axis may share its name with a column, as `cache` does
FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(runs: Iterable[Run]) -> bytes:
    ordered = sorted(runs, key=lambda run: (run.platform, run.label, run.date, run.file_name))
    axes = sorted({name for run in ordered for case in run.cases for name, _ in case.axes})
    header = [*RUN_COLUMNS, *CASE_COLUMNS, *(AXIS_PREFIX + name for name in axes), *LAST_COLUMNS]
    rows = (
        [
            *_run_values(run),
            *_case_values(family, case),
            *map(dict(case.axes).get, axes),
            *_last_values(run, family, case),
        ]
        for run in ordered
        for family in run.families
        for case in family.cases
    )
    # A StringIO would take four bytes per character, and a long history has fifty million.
    data = io.BytesIO()
    text = io.TextIOWrapper(data, encoding="utf-8", newline="", write_through=True)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(map(as_text, row) for row in rows)
    return data.getvalue()


def _run_values(run: Run) -> list[Value]:
    date = None if run.date == UNDATED else run.date.isoformat()
    return [
        *(run.file_name, date, run.device_name, run.label, run.commit),
        *(run.dirty, run.partial, run.driver, run.toolkit),
    ]


def _case_values(family: Family, case: Case) -> list[Value]:
    # A demonstration that gave up took as long as its deadline, which is no measurement.
    timing: list[Value] = [None] * 5
    if case.figures:
        timing = [median(case.seconds), min(case.seconds), max(case.seconds)]
        timing += [stats.spread(case), stats.figure(case)]
    ran = bool(case.rounds)
    return [
        *(case.name, family.name, case.strategy, case.processor),
        *(case.role.value, case.status.value, case.rounds),
        *timing,
        family.unit_label.replace("µ", "u"),  # spreadsheets guess the encoding
        ("warm" if case.warm else "cold") if ran and case.processor else None,
        case.throttled if ran else None,
        case.lost_updates,
        case.gave_up if ran else None,
        family.strategy(case.strategy).caveat,
        case.reason,
    ]


def _last_values(run: Run, family: Family, case: Case) -> list[Value]:
    call = peers.best_call(family, case.input) if case.figures else None
    return [
        case.placements,
        case.placement_spread,
        case.method if case.rounds else None,
        run.card,
        call.strategy if call else None,
        stats.speed_ratio(case, call) if call else None,
        listing(peers.missing_calls(family, case.input), " ") if call else None,
        run.backend,
        run.project.commit if run.project else None,
        case.weak_per_million,
    ]


def as_text(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _as_text(value)
    return f"{value:d}" if isinstance(value, int) else f"{value:.6g}"


@lru_cache(maxsize=1 << 14)  # a history repeats the same names in every run
def _as_text(text: str) -> str:
    """Guards each part after a semicolon too, since some locales split cells there."""
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(FORMULA_STARTS) else part
        for part in one_line(text).split(";")
    )
