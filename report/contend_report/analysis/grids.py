"""Arranges a sweep that has a grid: a row per value of one axis, a column per value of another."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..grouping import grouped
from ..model import Case
from ..text import axis_name, axis_settings, axis_value, listing
from .views import View, arrange


@dataclass(frozen=True)
class Grid:
    """One strategy at one setting of the other axes."""

    view: View
    down: str  # the title of the rows
    across: str
    cells: Mapping[str, Mapping[str, Case | None]]  # by the labels of row and column


def grids_of(view: View) -> list[Grid]:
    """None unless the sweep has a grid. All have the same rows and columns, so they compare."""
    if not (sweep := view.sweep) or not sweep.grid:
        return []
    present = {pair for case in view.cases for pair in case.axes}
    rows, columns = ([(a, v) for v in sweep.axes[a] if (a, v) in present] for a in sweep.grid)
    groups = grouped(
        ((name, tuple(pair for pair in row.axes if pair[0] not in sweep.grid)), row.cases[name])
        for name in view.strategies
        for row in view.rows
        if name in row.cases
    )
    grids, (down, across) = [], map(axis_name, sweep.grid)
    for (name, others), cases in groups.items():
        title = listing([view.family.label(name), axis_settings(others)], ": ")
        found = {case.input & {*rows, *columns}: case for case in cases}
        cells = {
            axis_value(*row): {axis_value(*c): found.get(frozenset([row, c])) for c in columns}
            for row in rows
        }
        grids.append(Grid(arrange(view.family, title, cases, sweep), down, across, cells))
    return grids
