"""The table of the cases that a user chose."""

from ..analysis import stats
from ..analysis.captions import measure, outcome
from ..analysis.chosen.captions import LARGEST_SPREAD, SPREAD, definitions, notes, provenance
from ..analysis.chosen.entries import Entry, Selection
from ..analysis.chosen.labels import Labels, heading
from ..analysis.chosen.pivot import pivot
from ..text import DASH, counter_value, listing, percent, three_digits, times
from .table import Cell, Table, number

WEAK = "Weak per million is how often the test saw reordered accesses, in the worst launch."
GAPS = "A dash means that there is nothing to give: not run, or nothing to compare with."


def chosen_table(selection: Selection, columns: str | None = None, spread: bool = True) -> Table:
    labels = Labels(selection)
    arranged = pivot(labels, columns)
    spread = spread and any(entry.case.rounds > 1 for entry in selection.measured)
    weak = any(entry.case.weak_per_million is not None for entry in selection.measured)
    optional = {"spread": spread, "speedup": bool(selection.base), "weak per million": weak}
    extras = [name for name, shown in optional.items() if shown]
    rows = [
        [*map(Cell, names), *(c for e in entries for c in _cells(e, labels, extras))]
        for names, entries in arranged.rows
    ]
    caption = [
        f"Figures are in {measure(selection.family)}.",
        *definitions(selection, f"Spread is {SPREAD}." if spread else LARGEST_SPREAD),
        WEAK if weak else "",
        *provenance(selection.sources),
    ]
    gaps = [GAPS] if any(number(DASH) in row for row in rows) else []
    measures = [selection.family.unit_label, *extras]
    return Table(
        title=labels.title([*arranged.dimensions, arranged.across]),
        caption=listing(caption, " "),
        header=[*map(heading, arranged.dimensions), *measures * len(arranged.columns)],
        rows=rows,
        notes=[*labels.notes, *gaps, *notes(selection)],
        groups=arranged.columns,
    )


def _cells(entry: Entry | None, labels: Labels, extras: list[str]) -> list[Cell]:
    """The figure, and then the extra columns."""
    blanks = [number("") for _ in extras]
    if entry is None:
        return [number(DASH), *blanks]
    case, marks = entry.case, labels.figure_marks(entry)
    if not case.figures:
        return [number(outcome(case), marks=marks), *blanks]
    weak = case.weak_per_million
    cells = {
        "spread": number(percent(stats.spread(case))),
        "speedup": number(times(entry.speedup), marks=labels.marks(entry.speedup_remarks)),
        "weak per million": number("" if weak is None else counter_value(weak)),
    }
    return [number(three_digits(stats.figure(case)), marks=marks), *(cells[n] for n in extras)]
