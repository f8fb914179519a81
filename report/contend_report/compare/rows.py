"""The table of cases below a comparison's summary."""

from collections.abc import Callable, Sequence
from math import log

from ..grouping import grouped
from ..tables.table import Cell, Table
from ..text import DASH, three_digits
from ..units import time_scale
from .changes import Change, strategy_of
from .gate import Comparison, RunComparison, excess_noise
from .names import name_of_cards
from .samples import Sample
from .verdicts import Verdict

NUMERIC = ("Ratio", "Base", "New", "Drift")
ORDER = list(Verdict)

Row = tuple[RunComparison, Change]


def notable_rows(comparison: Comparison) -> list[Row]:
    """Every case that is not `same`, has drifted or was measured again, the most urgent first."""
    limit = comparison.limit

    def stands_out(change: Change) -> bool:
        drifted = change.drift is not None and not 1 / limit <= change.drift <= limit
        changed = change.verdict is not Verdict.SAME and not change.expected
        return changed or drifted or change.first_ratio is not None

    def urgency(row: Row) -> tuple[int, bool, float]:
        _, change = row
        return ORDER.index(change.verdict), not change.gated, -abs(log(change.ratio or 1))

    rows = ((part, c) for part in comparison.parts for c in part.changes if stands_out(c))
    return sorted(rows, key=urgency)


def main_rows(comparison: Comparison, most: int) -> list[Row]:
    """The cases behind the summary. If there are too many, every strategy gets its turn."""
    comparable = {id(change) for part in comparison.parts for change in part.comparable}
    failed_for_noise = {p for p in comparison.parts if p.objections and excess_noise(p.changes)}

    def matters(part: RunComparison, change: Change) -> bool:
        if change.verdict in (Verdict.SLOWER, Verdict.FASTER):
            return id(change) in comparable
        if change.verdict is Verdict.NOISY:
            return change.gated and part in failed_for_noise
        return change.verdict is Verdict.FAILED or (change.lost and not comparison.across_devices)

    rows = [row for row in notable_rows(comparison) if matters(*row)]
    strategies = grouped(
        ((part.card, change.verdict, strategy_of(change, part.match.new)), index)
        for index, (part, change) in enumerate(rows)
    )
    turns = sorted(turn for indices in strategies.values() for turn in enumerate(indices))
    return [rows[index] for index in sorted(index for _, index in turns[:most])]


def table_of(rows: Sequence[Row], comparison: Comparison, shown: Callable[[str], str]) -> Table:
    """Without the columns that would be empty. `shown` makes a cell's text fit for the format."""
    changes = [change for _, change in rows]
    several = len(comparison.parts) > 1
    columns = {
        "Verdict": [change.verdict.value for change in changes],
        "Ratio": [_ratio(change.ratio) for change in changes],
        "Base": [_time(change.base) for change in changes],
        "New": [_time(change.new) for change in changes],
        "Drift": [_ratio(change.drift) if change.drift else "" for change in changes],
        "Card": [name_of_cards([part.card]) if several else "" for part, _ in rows],
        "Case": [change.name for change in changes],
        "Note": [change.note for change in changes],
    }
    filled = {
        title: [Cell(shown(text), numeric=title in NUMERIC) for text in texts]
        for title, texts in columns.items()
        if any(texts)
    }
    return Table("Cases", "", list(filled), list(zip(*filled.values(), strict=True)))


def _ratio(ratio: float | None) -> str:
    if ratio is None:
        return DASH
    return f"{ratio:.3f}" if 0.1 <= ratio < 10 else three_digits(ratio)


def _time(sample: Sample | None) -> str:
    if sample is None:
        return DASH
    # The margin keeps a time that rounds to 1,000 out of the smaller unit.
    unit, size = time_scale(sample.seconds / 0.9995)
    return f"{three_digits(sample.seconds / size)} {unit}"
