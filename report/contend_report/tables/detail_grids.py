"""Tables of what is not one number: instructions and distributions."""

from collections.abc import Sequence

from .. import stats
from ..model import Case, Family
from ..text import DASH, detail_value
from . import captions
from .arrange import Table, arrange
from .grids import Cell, Grid, axis_cells


def instructions_grid(family: Family, table: Table) -> Grid | None:
    cases = [case for case in table.cases if case.detail.instruction]
    if not cases:
        return None
    return Grid(
        title="Instructions",
        caption="From the disassembly of the build that was measured.",
        header=["Strategy", *table.headings, "Implementation", "Instruction"],
        rows=[
            [
                *_name_cells(family, table, case),
                Cell(case.detail.implementation or DASH),
                Cell(case.detail.instruction),
            ]
            for case in cases
        ],
    )


def distribution_grid(family: Family, title: str, cases: Sequence[Case]) -> Grid:
    table = arrange(family, title, cases)

    def cells(case: Case) -> list[Cell]:
        values = case.detail.distribution
        figures = [*stats.least_median_most(values), len(values)]
        return [Cell(detail_value(figure), numeric=True) for figure in figures]

    return Grid(
        title=title,
        caption=captions.caption(family, table, "pooled over rounds"),
        header=["Strategy", *table.headings, "Least", "Median", "Most", "Values"],
        rows=[_name_cells(family, table, case) + cells(case) for case in cases],
        notes=captions.footnotes(family, table.strategies),
    )


def _name_cells(family: Family, table: Table, case: Case) -> list[Cell]:
    label = captions.strategy_label(family, case.strategy, case.role)
    return [Cell(label), *axis_cells(table, case.axes)]
