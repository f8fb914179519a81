"""The table of cases below a comparison's summary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from ..text import DASH, three_digits
from ..units import time_scale
from .changes import Change, strategy_of
from .gate import Comparison, RunComparison
from .names import name_of_cards
from .samples import Sample
from .verdicts import Verdict

NUMERIC = ("Ratio", "Base", "New", "Drift")
ORDER = list(Verdict)


@dataclass(frozen=True)
class Row:
    part: RunComparison
    change: Change


def notable_rows(comparison: Comparison) -> list[Row]:
    """Every case that is not `same`, has drifted or was measured again, the most urgent first."""
    limit = 1 + comparison.threshold_percent / 100

    def stands_out(change: Change) -> bool:
        drifted = change.drift is not None and not 1 / limit <= change.drift <= limit
        changed = change.verdict is not Verdict.SAME and not change.expected
        return changed or drifted or change.first_ratio is not None

    def urgency(row: Row) -> tuple[int, bool, float]:
        change = row.change
        return ORDER.index(change.verdict), not change.gated, -abs(log(change.ratio or 1))

    rows = (Row(part, c) for part in comparison.parts for c in part.changes if stands_out(c))
    return sorted(rows, key=urgency)


def main_rows(comparison: Comparison, most: int) -> list[Row]:
    """The cases behind the summary. If there are too many, every strategy gets its turn."""
    comparable = {id(change) for part in comparison.parts for change in part.comparable}

    def matters(row: Row) -> bool:
        verdict = row.change.verdict
        if verdict in (Verdict.SLOWER, Verdict.FASTER):
            return id(row.change) in comparable
        if verdict is Verdict.NOISY:
            return row.change.gated and row.part.name in failed_for_noise
        return verdict is Verdict.FAILED or (row.change.lost and not comparison.across_devices)

    failed_for_noise = {p.name for p in comparison.parts if p.objections and p.too_noisy}
    rows = list(filter(matters, notable_rows(comparison)))
    seen: Counter[object] = Counter()
    turns = []
    for index, row in enumerate(rows):
        key = row.part.card, row.change.verdict, strategy_of(row.change, row.part.match.new)
        turns.append((seen[key], index))
        seen[key] += 1
    return [rows[index] for index in sorted(index for _, index in sorted(turns)[:most])]


def cells_of(rows: Sequence[Row], comparison: Comparison) -> list[Sequence[str]]:
    """A header and then the rows, without the columns that would be empty."""
    changes = [row.change for row in rows]
    several = len(comparison.parts) > 1
    columns = {
        "Verdict": [change.verdict.value for change in changes],
        "Ratio": [_ratio(change.ratio) for change in changes],
        "Base": [_time(change.base) for change in changes],
        "New": [_time(change.new) for change in changes],
        "Drift": [_ratio(change.drift) if change.drift else "" for change in changes],
        "Card": [name_of_cards([row.part.card]) * several for row in rows],
        "Case": [change.name for change in changes],
        "Note": [change.note for change in changes],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return [tuple(filled), *zip(*filled.values(), strict=True)]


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
