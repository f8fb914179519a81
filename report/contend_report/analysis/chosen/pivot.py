"""Arranges a selection in rows and columns. A bar chart has the same arrangement."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import InputError
from ...grouping import grouped
from ...text import distinct
from .entries import Dimension, Entry, Facet, Selection
from .labels import NO_VALUE, Labels, heading, setting, value_of

MOST_STRATEGY_COLUMNS = 4  # unless the user asks for more

# A label per dimension of the rows, and an entry per column.
Row = tuple[list[str], list[Entry | None]]


@dataclass(frozen=True)
class Pivot:
    dimensions: tuple[Dimension, ...]  # of the rows
    columns: tuple[str, ...]
    rows: Sequence[Row]
    across: Dimension  # of the columns


def check_dimension(selections: Sequence[Selection], flag: str, name: str | None) -> None:
    axes = (axis for each in selections for e in each.entries for axis, _ in e.case.axes)
    known = [*(facet.value for facet in Facet), *dict.fromkeys(axes)]
    if name is not None and name not in (*known, *map(heading, known)):
        raise InputError(f"{flag}: these cases have no '{name}'. Give one of: {distinct(known)}")


def pivot(labels: Labels, wanted: str | None) -> Pivot:
    across = _column_dimension(labels, wanted)
    dimensions = tuple(each for each in labels.varying if each != across)
    if not dimensions and across is not Facet.STRATEGY:
        dimensions = (Facet.STRATEGY,)  # a row needs a name
    ranks = {d: {value: n for n, value in enumerate(labels.values[d])} for d in dimensions}
    rows = grouped((tuple(value_of(e, d) for d in dimensions), e) for e in labels.selection.entries)
    # Cases with the same axes stay together.
    shapes = {key: [value == NO_VALUE for value in key] for key in rows}
    order = list(shapes.values())

    def place(key: tuple[str, ...]) -> list[int]:
        ranked = (ranks[d][value] for d, value in zip(dimensions, key, strict=True))
        return [order.index(shapes[key]), *ranked]

    def row(some: Sequence[Entry]) -> Row:
        cells = {value_of(entry, across): entry for entry in some}
        names = [labels.of(some[0], dimension) for dimension in dimensions]
        return names, list(map(cells.get, labels.values[across]))

    columns = (
        setting(across, n) or f"no {heading(across)}" for n in labels.values[across].values()
    )
    ordered = tuple(row(rows[key]) for key in sorted(rows, key=place))
    return Pivot(dimensions, tuple(columns), ordered, across)


def _column_dimension(labels: Labels, wanted: str | None) -> Dimension:
    for dimension in reversed(list(labels.values)):
        if wanted in (dimension, heading(dimension)):
            return dimension
    strategies, varying = labels.values[Facet.STRATEGY], labels.varying
    side_by_side = Facet.RUN not in varying and len(strategies) <= MOST_STRATEGY_COLUMNS
    has_inputs = any(isinstance(dimension, str) for dimension in varying)
    return Facet.STRATEGY if side_by_side and has_inputs else Facet.RUN
