"""Tables of a sweep that has a grid: a row per value of one axis, a column per value of another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .. import stats
from ..model import Axes, Case
from ..text import DASH, axis_name, axis_settings, axis_value, counter_value, listing
from . import captions
from .arrange import Table, arrange
from .grids import Cell, Grid, grid_of, number, outcome


@dataclass(frozen=True)
class Heading:
    """One side of a table or map of one axis by another."""

    title: str
    labels: Sequence[str]

    @classmethod
    def of(cls, axis: str, values: Sequence[str]) -> "Heading":
        return cls(axis_name(axis), [axis_value(axis, value) for value in values])


@dataclass(frozen=True)
class Pivot:
    """One strategy at one setting of the other axes."""

    table: Table
    rows: Heading
    columns: Heading
    cells: Sequence[Sequence[Case | None]]  # None where there is no such case


def pivots_of(table: Table) -> list[Pivot]:
    """None unless the sweep has a grid. All have the same rows and columns, so they compare."""
    family, sweep = table.family, table.sweep
    if not sweep or not sweep.grid:
        return []
    down, across = sweep.grid
    present = {pair for case in table.cases for pair in case.axes}
    rows, columns = ([v for v in sweep.axes[axis] if (axis, v) in present] for axis in sweep.grid)

    groups: dict[tuple[str, Axes], dict[tuple[str, str], Case]] = {}
    for strategy in table.strategies:
        for row in table.rows:
            if case := row.cases.get(strategy):
                others = tuple(pair for pair in row.axes if pair[0] not in sweep.grid)
                settings = dict(case.axes)
                groups.setdefault((strategy, others), {})[settings[down], settings[across]] = case

    def title(strategy: str, others: Axes) -> str:
        return listing([family.label(strategy), axis_settings(others)], ": ")

    return [
        Pivot(
            table=arrange(family, title(*key), list(cases.values()), sweep),
            rows=Heading.of(down, rows),
            columns=Heading.of(across, columns),
            cells=[[cases.get((row, column)) for column in columns] for row in rows],
        )
        for key, cases in groups.items()
    ]


def results_pivot(pivot: Pivot) -> Grid:
    table = pivot.table
    placed = stats.worst_spread(table.cases, "placement spread")
    parts = [
        any(case.figures for case in table.cases) and captions.measure(table.family),
        captions.worst_spread(table.cases),
        placed is not None and f"worst placement spread {placed:.1%}",
    ]
    return _grid(pivot, listing(parts, "; "), lambda c: outcome(table, c, name_implementation=True))


def counter_pivot(pivot: Pivot, counter: str) -> Grid | None:
    def text(case: Case) -> str:
        if counter not in case.counters:
            return DASH if case.rounds else case.status.value
        return captions.marked(counter_value(case.counters[counter]), [case.detail.implementation])

    if all(counter not in case.counters for case in pivot.table.cases):
        return None
    title = f"{pivot.table.family.counter_titles[counter]} ({pivot.table.title})"
    return replace(_grid(pivot, f"median {counter} over rounds", text), title=title)


def _grid(pivot: Pivot, subject: str, text: Callable[[Case], str]) -> Grid:
    header = [f"{pivot.rows.title} ↓ {pivot.columns.title} →", *pivot.columns.labels]
    rows = [
        [Cell(label), *(number(text(case) if case else "") for case in cases)]
        for label, cases in zip(pivot.rows.labels, pivot.cells, strict=True)
    ]
    return grid_of(pivot.table, subject, header, rows)
