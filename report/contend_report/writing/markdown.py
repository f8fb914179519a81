"""The page as GitHub Markdown. Whatever the template prints is escaped unless marked otherwise."""

import re
from collections.abc import Iterable

from markupsafe import Markup

from ..page.contents import Page
from ..page.glossary import GLOSSARY
from ..tables.grids import Cell, Grid
from .templates import template

LARGEST_PAGE = 450 << 10  # bytes; GitHub stops at about 500 KiB

_SYNTAX = re.compile(
    r"""
      [\\`*\[\]<>|&~$\#]
    | (?<![^\W_])_ | _(?![^\W_])      # within a word an underscore is only an underscore
    | :(?=//|[a-z0-9_+-]+:) | (?<=www)\. | @   # links and emoji that GitHub would make
    | ^[-+=]                          # lists and rules
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?= |$)")


def escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _SYNTAX.sub(r"\\\g<0>", text))


def to_markdown(page: Page) -> str:
    markdown = template("README.md.j2", "parts.md.j2", {"table": _table}, finalize=_escaped)
    # Where GitHub would cut the page short, the last runs give up their tables, then their plots.
    runs = len(page.runs)
    for budget in range(2 * runs, -1, -1):
        text = markdown.render(page=page, glossary=GLOSSARY, tabled=budget - runs, plotted=budget)
        text = re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
        if len(text.encode()) <= LARGEST_PAGE:
            break
    return text


def _escaped(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(escape(str(value)))


def table_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _table(grid: Grid) -> Markup:
    def cell(each: Cell) -> str:
        return f"**{escape(each.text)}**" if each.strong else escape(each.text)

    columns = zip(*grid.rows, strict=True)
    rule = ("--:" if any(each.numeric for each in column) else ":--" for column in columns)
    rows = [map(escape, grid.header), rule, *(map(cell, row) for row in grid.rows)]
    return Markup("\n".join(map(table_row, rows)))
