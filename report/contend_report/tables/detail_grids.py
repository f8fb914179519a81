"""Tables of what is not one number: instructions and distributions."""

from .. import stats
from ..model import Case
from ..text import DASH, detail_value
from .arrange import Table
from .grids import Cell, Grid, grid_of, number


def instructions_grid(table: Table) -> Grid | None:
    rows = [
        [*map(Cell, [*table.case_labels(case), detail.implementation or DASH, detail.instruction])]
        for case in table.cases
        if (detail := case.detail).instruction
    ]
    header = ["Strategy", *table.headings, "Implementation", "Instruction"]
    caption = "From the disassembly of the build that was measured."
    return Grid("Instructions", caption, header, rows) if rows else None


def distribution_grid(table: Table) -> Grid:
    def cells(case: Case) -> list[Cell]:
        values = case.detail.distribution
        figures = [*stats.least_median_most(values), len(values)]
        return [*map(Cell, table.case_labels(case)), *(number(detail_value(f)) for f in figures)]

    header = ["Strategy", *table.headings, "Least", "Median", "Most", "Values"]
    return grid_of(table, "pooled over rounds", header, list(map(cells, table.cases)))
