"""The formats of `table`."""

from collections.abc import Sequence

from .entries import Selection
from .grid import grid_of
from .latex import to_latex
from .markdown import to_markdown
from .pivot import check_dimension
from .spreadsheet import to_csv


def table_text(
    selections: Sequence[Selection], form: str, columns: str | None, spread: bool
) -> str:
    check_dimension(selections, "--columns", columns)
    if form == "csv":
        return to_csv(selections)
    grids = [grid_of(selection, columns, spread) for selection in selections]
    return to_latex(grids) if form == "latex" else to_markdown(grids)
