"""Tables as GitHub Markdown."""

from collections.abc import Iterable

from ..writing.markdown import escape, table_row
from .grid import Cell, Grid


def to_markdown(grids: Iterable[Grid]) -> str:
    return "\n\n".join(map(_table, grids)) + "\n"


def _table(grid: Grid) -> str:
    unit, *others = grid.measures
    columns = [name for group in grid.groups for name in (f"{group}, {unit}", *others)]
    rows = [
        map(escape, [*grid.headings, *columns]),
        [":--"] * len(grid.headings) + ["--:"] * len(columns),
        *([*map(escape, line.labels), *map(_cell, line.cells)] for line in grid.lines),
    ]
    parts = [
        f"**{escape(grid.title)}.** {escape(grid.caption)}",
        "\n".join(map(table_row, rows)),
        "\n".join(f"- {escape(note)}" for note in grid.notes),
    ]
    return "\n\n".join(filter(None, parts))


def _cell(cell: Cell) -> str:
    return escape(f"{cell.text} ({cell.marks})" if cell.marks else cell.text)
