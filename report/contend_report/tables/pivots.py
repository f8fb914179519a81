"""Arranges a sweep that has a grid: a row a value of one axis, a column a value of another."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Axes, Case, Family
from ..text import axis_name, axis_settings, axis_value, listing
from . import captions
from .arrange import Table, arrange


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


def pivots_of(family: Family, table: Table) -> list[Pivot]:
    """None unless the sweep has a grid. All have the same rows and columns, so they compare."""
    sweep = table.sweep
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
        return listing([captions.strategy_label(family, strategy), axis_settings(others)], ": ")

    return [
        Pivot(
            table=arrange(family, title(*key), list(cases.values()), sweep),
            rows=Heading.of(down, rows),
            columns=Heading.of(across, columns),
            cells=[[cases.get((row, column)) for column in columns] for row in rows],
        )
        for key, cases in groups.items()
    ]
