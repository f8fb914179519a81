"""The text of a table, before it has a format."""

from dataclasses import dataclass

from .. import stats
from ..text import DASH, counter_value, listing, percent, three_digits, times
from . import captions
from .entries import Entry, Selection
from .labels import Labels, heading, labels_of
from .pivot import pivot, title

WEAK = "Weak per million is how often the test saw reordered accesses, in the worst launch."


@dataclass(frozen=True)
class Cell:
    text: str
    marks: str = ""  # the letters of notes


@dataclass(frozen=True)
class Line:
    labels: tuple[str, ...]
    cells: tuple[Cell, ...]  # for each group, one per measure


@dataclass(frozen=True)
class Grid:
    title: str
    caption: str  # follows the title
    headings: tuple[str, ...]  # of the columns that name a line
    groups: tuple[str, ...]  # of columns
    measures: tuple[str, ...]  # the columns of each group
    lines: tuple[Line, ...]
    notes: tuple[str, ...]


def grid_of(selection: Selection, columns: str | None = None, spread: bool = True) -> Grid:
    labels = labels_of(selection)
    table = pivot(labels, selection.entries, columns)
    spread = spread and any(entry.case.rounds > 1 for entry in selection.measured)
    weak = any(entry.case.weak_per_million is not None for entry in selection.measured)
    wanted = {selection.family.unit_label: True, "spread": spread, "speedup": bool(selection.base)}
    wanted["weak per million"] = weak
    lines = tuple(
        Line(
            row.labels,
            tuple(
                cell
                for entry in row.entries
                for cell, shown in zip(_cells(entry, labels), wanted.values(), strict=True)
                if shown
            ),
        )
        for row in table.rows
    )
    about_spread = f"Spread is {captions.SPREAD}." if spread else captions.worst_spread(selection)
    caption = [
        f"Figures are in {captions.measure(selection)}.",
        *captions.definitions(selection, about_spread),
        WEAK * weak,
        *captions.provenance(selection.sources),
    ]
    has_gaps = any(cell.text == DASH and not cell.marks for line in lines for cell in line.cells)
    gaps = ["A dash means that there is nothing to give: not run, or nothing to compare with."]
    return Grid(
        title=title(selection, labels, [*table.dimensions, table.across]),
        caption=listing(caption, " "),
        headings=tuple(map(heading, table.dimensions)),
        groups=table.columns,
        measures=tuple(measure for measure, shown in wanted.items() if shown),
        lines=lines,
        notes=(*labels.notes, *gaps * has_gaps, *captions.notes(selection)),
    )


def _cells(entry: Entry | None, labels: Labels) -> tuple[Cell, Cell, Cell, Cell]:
    """The figure, its spread, its speedup and the weak outcomes of a litmus test."""
    if entry is None:
        return Cell(DASH), Cell(""), Cell(""), Cell("")
    case, marks = entry.case, labels.figure_marks(entry)
    if not case.figures:
        return Cell(captions.outcome(case), marks), Cell(""), Cell(""), Cell("")
    return (
        Cell(three_digits(stats.figure(case)), marks),
        Cell(percent(stats.spread(case))),
        Cell(times(entry.ratio.speedup if entry.ratio else None), labels.ratio_marks(entry)),
        Cell("" if case.weak_per_million is None else counter_value(case.weak_per_million)),
    )
