"""The chosen cases as CSV, with a row per case and run. Each row carries its own caption."""

import csv
import io
from collections.abc import Iterator, Sequence

from .. import stats
from ..model import UNDATED, Run
from ..names import known_name
from ..text import listing
from ..writing.spreadsheet import AXIS_PREFIX, Value, as_text
from .captions import outcome
from .entries import Entry, Selection

Record = dict[str, Value]
CASE_COLUMNS = ("run", "name", "family", "strategy", "strategy_name")
FIGURE_COLUMNS = (
    *("status", "figure", "unit", "better", "min", "max", "spread", "rounds", "placement_spread"),
    *("speedup", "speedup_over", "remarks", "caveat", "reason", "cache", "method"),
    "weak_per_million",
)


def to_csv(selections: Sequence[Selection]) -> str:
    records = [record for selection in selections for record in _records(selection)]
    columns = dict.fromkeys(column for record in records for column in record)
    axes = [column for column in columns if column.startswith(AXIS_PREFIX)]
    header = list(dict.fromkeys([*CASE_COLUMNS, *axes, *FIGURE_COLUMNS, *columns]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows([as_text(record.get(column)) for column in header] for record in records)
    return text.getvalue()


def _records(selection: Selection) -> Iterator[Record]:
    found = {(e.source, e.case.strategy, e.case.input): e for e in selection.entries}
    cases = {(e.case.strategy, e.case.input): e.case for e in selection.entries}
    for key, case in cases.items():
        for source in (*selection.sources, *selection.absent):
            entry = found.get((source, *key))
            yield {
                "run": source.name,
                "name": case.name,
                "family": selection.family.name,
                "strategy": case.strategy,
                "strategy_name": known_name(source.run.backend, case.family, case.strategy),
                **{AXIS_PREFIX + axis: value for axis, value in case.axes},
                **(_result(entry, selection.base) if entry else {"status": "not run"}),
                **_provenance(source.run),
            }


def _result(entry: Entry, base: str) -> Record:
    case, ratio = entry.case, entry.ratio
    of_ratio = (f"speedup: {each.word}" for each in (ratio.remarks if ratio else ()))
    record: Record = {
        "status": case.status.value if case.figures else outcome(case),
        "remarks": listing([*(remark.word for remark in entry.remarks), *of_ratio]),
        "caveat": entry.family.strategy(case.strategy).caveat,
        "reason": case.reason,
    }
    if not case.figures:
        return record
    return record | {
        "figure": stats.figure(case),
        "unit": entry.family.unit_label.replace("µ", "u"),  # spreadsheets guess the encoding
        "better": "higher" if case.unit.higher_is_better else "lower",
        "min": min(case.figures),
        "max": max(case.figures),
        "spread": stats.spread(case),
        "rounds": case.rounds,
        "placement_spread": case.placement_spread,
        "speedup": ratio.speedup if ratio else None,
        "speedup_over": base if ratio else None,
        "cache": ("warm" if case.warm else "cold") if case.processor else None,
        "method": case.method,
        "weak_per_million": case.weak_per_million,
    }


def _provenance(run: Run) -> Record:
    return {
        "device": run.device_name,
        "backend": run.backend,
        "label": run.label,
        "card": run.card,
        "cpu": run.cpu_name,
        "driver": run.driver,
        "toolkit": run.toolkit,
        "cccl": run.cccl_version,
        "pytorch": run.pytorch_version,
        "version": run.version,
        "commit": run.commit,
        "project_commit": run.project.commit if run.project else None,
        "dirty": run.uncommitted,
        "partial": run.partial,
        "date": None if run.date == UNDATED else run.date.isoformat(),
        "file": run.file_name,
    }
