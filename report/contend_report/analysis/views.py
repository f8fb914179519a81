"""Arranges a family's cases: a view per sweep, a row per input, a column per strategy.

A sweep that has a grid also gets a row per value of one axis, and a column per value of another.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..grouping import grouped
from ..model import Axes, Case, Family, Input, Sweep
from ..text import DASH, axis_name, axis_settings, axis_value, listing
from . import stats


@dataclass(frozen=True)
class Row:
    axes: Axes  # only those that vary within the table
    cases: Mapping[str, Case]  # by strategy
    input: Input

    @cached_property
    def leaders(self) -> tuple[Case, ...]:
        return stats.leaders(self.cases.values())


@dataclass(frozen=True)
class View:
    family: Family
    title: str
    sweep: Sweep | None
    constants: Axes
    varying: tuple[str, ...]
    strategies: tuple[str, ...]
    rows: tuple[Row, ...]

    @cached_property
    def cases(self) -> list[Case]:
        return [case for row in self.rows for case in row.cases.values()]

    @property
    def inputs(self) -> list[Input]:
        return [row.input for row in self.rows]

    @property
    def headings(self) -> list[str]:
        return list(map(axis_name, self.varying))

    def labels(self, axes: Axes) -> list[str]:
        """An input's value under each of the headings."""
        values = {name: axis_value(name, value) for name, value in axes}
        return [values.get(name, DASH) for name in self.varying]

    def case_labels(self, case: Case) -> list[str]:
        return [self.family.label(case.strategy, case.role), *self.labels(case.axes)]

    @property
    def along(self) -> str:
        """The sweep's own axis, if it has one and that has several values, all numbers."""
        along = self.sweep.along if self.sweep else ""
        if along not in self.varying:
            return ""
        values = (dict(row.axes)[along] for row in self.rows)
        numeric = all(re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,20})?", value) for value in values)
        return along if numeric else ""


def views_of(family: Family) -> list[View]:
    """One for each sweep that has cases, then one for the cases of no sweep."""
    views = []
    for sweep in family.sweeps:
        if cases := [c for c in family.cases if sweep.has(c.strategy, c.input)]:
            cases.sort(key=lambda c: [sweep.axes[n].index(dict(c.axes)[n]) for n in sweep.axes])
            views.append(arrange(family, sweep.title, cases, sweep))
    placed = {case.name for view in views for case in view.cases}
    if others := [case for case in family.cases if case.name not in placed]:
        views.append(arrange(family, "Other cases" if family.sweeps else "All cases", others))
    return views


def arrange(family: Family, title: str, cases: Sequence[Case], sweep: Sweep | None = None) -> View:
    inputs: dict[Input, dict[str, Case]] = {}
    for case in cases:
        inputs.setdefault(case.input, {})[case.strategy] = case

    names = tuple(sweep.axes if sweep else dict.fromkeys(n for c in cases for n, _ in c.axes))
    constants = _in_order(frozenset.intersection(*inputs), names)
    varying = tuple(name for name in names if name not in dict(constants))

    present = [case.strategy for case in cases]
    declared = sweep.strategies if sweep else [strategy.name for strategy in family.strategies]
    strategies = tuple(name for name in dict.fromkeys([*declared, *present]) if name in present)

    rows = tuple(Row(_in_order(key, varying), row, key) for key, row in inputs.items())
    return View(family, title, sweep, constants, varying, strategies, rows)


def _in_order(pairs: Input, names: Sequence[str]) -> Axes:
    values = dict(pairs)
    return tuple((name, values[name]) for name in names if name in values)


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
