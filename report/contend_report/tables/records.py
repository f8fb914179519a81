"""Tables for programs to read: a row for each case of each run, with all that is known of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import median

from ..analysis import peers, stats
from ..analysis.captions import outcome
from ..analysis.chosen.entries import Entry, Selection
from ..model import UNDATED, Case, Family, Run
from ..text import listing
from .table import Cell, Table, number

Value = str | float | None
Record = dict[str, Value]

COLUMNS = (
    *("file", "date", "device", "label", "commit", "dirty", "partial", "driver", "toolkit"),
    *("backend", "card", "cpu", "cccl", "pytorch", "version", "project_commit"),
    *("name", "family", "strategy", "strategy_name", "processor", "role", "status", "reason"),
    *("figure", "unit", "better", "min", "max", "spread", "rounds"),
    *("seconds", "min_seconds", "max_seconds", "placements", "placement_spread"),
    *("peer_call", "speed_over_peer", "missing_peer_calls", "caveat"),
    *("cache", "method", "throttled", "lost_updates", "gave_up", "weak_per_million"),
)
CHOSEN_COLUMNS = ("run", *COLUMNS, "speedup", "speedup_over", "remarks")
AXIS_PREFIX = "axis_"  # an axis may share its name with a column, as `cache` does


def run_records(runs: Iterable[Run]) -> Iterator[Table]:
    """A table per run, all with the same columns."""
    ordered = sorted(runs, key=lambda run: (run.platform, run.label, run.date, run.file_name))
    header = _header(COLUMNS, (case for run in ordered for case in run.cases))
    for run in ordered:
        origin = _origin(run)
        cases = ((family, case) for family in run.families for case in family.cases)
        yield _table(header, (origin | _identity(*each) | _result(*each) for each in cases))


def chosen_records(selections: Sequence[Selection]) -> Table:
    """A case that a run lacks has a row too."""
    header = _header(CHOSEN_COLUMNS, (e.case for each in selections for e in each.entries))
    return _table(header, (record for each in selections for record in _chosen(each)))


def _header(columns: Sequence[str], cases: Iterable[Case]) -> list[str]:
    return [*columns, *sorted({AXIS_PREFIX + name for case in cases for name, _ in case.axes})]


def _table(header: Sequence[str], records: Iterable[Mapping[str, Value]]) -> Table:
    return Table("", "", header, [list(map(_cell, map(each.get, header))) for each in records])


@lru_cache(maxsize=1 << 14, typed=True)  # most values repeat
def _cell(value: Value) -> Cell:
    if value is None or isinstance(value, str):
        return Cell(value or "")
    return number(f"{value:d}" if isinstance(value, int) else f"{value:.6g}")


def _chosen(selection: Selection) -> Iterator[Record]:
    found = {(e.source, e.case.strategy, e.case.input): e for e in selection.entries}
    examples = {(e.case.strategy, e.case.input): e for e in selection.entries}
    for key, example in examples.items():
        for source in (*selection.sources, *selection.absent):
            entry = found.get((source, *key))
            record = _origin(source.run) | _identity((entry or example).family, example.case)
            record |= {"run": source.name, "status": "not run"}
            yield record | _comparison(entry, selection.base) if entry else record


def _comparison(entry: Entry, base: str) -> Record:
    case = entry.case
    of_ratio = (f"speedup: {each.word}" for each in entry.speedup_remarks)
    return _result(entry.family, case) | {
        "status": case.status.value if case.figures else outcome(case),
        "speedup": entry.speedup,
        "speedup_over": base if entry.base else None,
        "remarks": listing([*(remark.word for remark in entry.remarks), *of_ratio]),
    }


def _origin(run: Run) -> Record:
    return {
        "file": run.file_name,
        "date": None if run.date == UNDATED else run.date.isoformat(),
        "device": run.device_name,
        "label": run.label,
        "commit": run.commit,
        "dirty": run.uncommitted,
        "partial": run.partial,
        "driver": run.driver,
        "toolkit": run.toolkit,
        "backend": run.backend,
        "card": run.card,
        "cpu": run.cpu_name,
        "cccl": run.cccl_version,
        "pytorch": run.pytorch_version,
        "version": run.version,
        "project_commit": run.project.commit if run.project else None,
    }


def _identity(family: Family, case: Case) -> Record:
    return {
        "name": case.name,
        "family": family.name,
        "strategy": case.strategy,
        "strategy_name": family.strategy(case.strategy).title,
        **{AXIS_PREFIX + axis: value for axis, value in case.axes},
    }


def _result(family: Family, case: Case) -> Record:
    record: Record = {
        "processor": case.processor,
        "role": case.role.value,
        "status": case.status.value,
        "reason": case.reason,
        "unit": family.unit_label.replace("µ", "u"),  # spreadsheets guess the encoding
        "better": "higher" if family.unit.higher_is_better else "lower",
        "rounds": case.rounds,
        "placements": case.placements,
        "placement_spread": case.placement_spread,
        "caveat": family.strategy(case.strategy).caveat,
        "lost_updates": case.lost_updates,
        "weak_per_million": case.weak_per_million,
    }
    if case.rounds:
        record["cache"] = ("warm" if case.warm else "cold") if case.processor else None
        record |= {"method": case.method, "throttled": case.throttled, "gave_up": case.gave_up}
    # A demonstration that gave up took as long as its deadline, which is no measurement.
    if case.figures:
        record["min"], record["figure"], record["max"] = stats.least_median_most(case.figures)
        record["min_seconds"], record["max_seconds"] = min(case.seconds), max(case.seconds)
        record |= {"seconds": median(case.seconds), "spread": stats.spread(case)}
    if case.figures and (call := peers.best_call(family, case.input)):
        record |= {"peer_call": call.strategy, "speed_over_peer": stats.speed_ratio(case, call)}
        record["missing_peer_calls"] = listing(peers.missing_calls(family, case.input), " ")
    return record
