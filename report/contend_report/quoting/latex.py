"""Tables as LaTeX floats that need only the package booktabs."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from .grid import Cell, Grid, Line
from .latex_text import character_setup, escape

PREAMBLE = r"% Needs \usepackage{booktabs}. With graphicx, a wide table shrinks to fit the line."
LINES_PER_FLOAT = 30  # a float cannot break, and what passes the end of the page is lost
FLOATS_PER_FLUSH = 10  # LaTeX stops if too many wait for a place
HEADING_CHARACTERS = 11  # per column that the heading spans
PLACE_TABULAR = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
    r"\usebox0\par",
)


def to_latex(grids: Iterable[Grid]) -> str:
    floats = [
        _float(grid, start)
        for grid in grids
        for start in range(0, len(grid.lines), LINES_PER_FLOAT)
    ]
    for index in range(FLOATS_PER_FLUSH, len(floats), FLOATS_PER_FLUSH):
        floats[index] = f"\\clearpage\n{floats[index]}"
    return f"{PREAMBLE}\n" + "\n\n".join(floats) + "\n"


def _float(grid: Grid, start: int) -> str:
    end = start + LINES_PER_FLOAT
    # The list of tables is set elsewhere, where `character_setup` does not reach.
    short = escape(grid.title).encode("ascii", "replace").decode()
    caption = f"{grid.title}, continued." if start else f"{grid.title}. {grid.caption}"
    notes = grid.notes if end >= len(grid.lines) else ["Continued in the next table, with notes."]
    body = [
        r"\centering\small",
        rf"\caption[{{{short}}}]{{{escape(caption)}}}",
        r"\smallskip\setlength{\tabcolsep}{4pt}",
        r"\sbox0{%",
        *_tabular(grid, grid.lines[start:end]),
        *PLACE_TABULAR,
        *[r"\smallskip\footnotesize\raggedright"] * bool(notes),
        *(rf"{escape(note)}\par" for note in notes),
    ]
    setup = character_setup("".join(body))
    return "\n".join([r"\begin{table}[htbp]", *setup, *body, r"\end{table}"])


def _tabular(grid: Grid, lines: Sequence[Line]) -> Iterator[str]:
    names, width = len(grid.headings), len(grid.measures)
    yield rf"\begin{{tabular}}{{{'l' * names}{'r' * width * len(grid.groups)}}}"
    yield r"\toprule"
    yield _row([""] * names + [_group_heading(group, width) for group in grid.groups])
    starts = range(names + 1, names + 1 + width * len(grid.groups), width)
    yield "".join(rf"\cmidrule(lr){{{first}-{first + width - 1}}}" for first in starts)
    yield _row(map(escape, [*grid.headings, *grid.measures * len(grid.groups)]))
    yield r"\midrule"
    for before, line in pairwise([lines[0], *lines]):
        if names > 1 and before.labels[0] != line.labels[0]:
            yield r"\addlinespace"
        yield _row([*map(escape, line.labels), *map(_cell, line.cells)])
    yield r"\bottomrule"
    yield r"\end{tabular}}"


def _group_heading(text: str, columns: int) -> str:
    width = HEADING_CHARACTERS * max(columns, 2)
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    stacked = r"\\".join(map(escape, lines))
    heading = rf"\shortstack{{{stacked}}}" if len(lines) > 1 else stacked
    return rf"\multicolumn{{{columns}}}{{c}}{{{heading}}}"


def _cell(cell: Cell) -> str:
    # The marks come first, so that the digits of a column stay aligned.
    return rf"\textsuperscript{{({cell.marks})}}\," * bool(cell.marks) + escape(cell.text)


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
