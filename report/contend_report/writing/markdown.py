"""The pages as GitHub Markdown. Whatever a template prints is escaped unless marked otherwise."""

import re
from collections.abc import Iterable
from functools import cache

from jinja2 import Template
from markupsafe import Markup

from ..page.contents import TERMS, Page
from ..tables.grids import Cell, Grid
from .templates import code_spans, template

FRONT_NAME = "README.md"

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


def to_markdown(page: Page, sources: str | None = None) -> str:
    """The front page. `sources` is the path from it to Contend's checkout, if there is one."""
    return _render("README.md.j2", page, FRONT_NAME, sources=sources)


def detail_pages(page: Page) -> dict[str, str]:
    """Every other Markdown file, by its path."""
    pages: dict[str, dict[str, object]] = {place.file: {"place": place} for place in page.across}
    if not page.inline:
        pages[TERMS.file] = {"place": TERMS}
        for run in page.runs:
            pages[run.place.file] = {"place": run.place, "run": run}
            for family in run.families:
                pages[family.place.file] = {"place": family.place, "run": run, "family": family}
    return {file: _render("details.md.j2", page, file, **parts) for file, parts in pages.items()}


def _render(name: str, page: Page, file: str, **parts: object) -> str:
    text = _template(name).render(page=page, top="../" * file.count("/"), **parts)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


@cache
def _template(name: str) -> Template:
    return template(name, "parts.md.j2", {"table": _table, "prose": _prose}, finalize=_escaped)


def _escaped(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(escape(str(value)))


def _prose(text: str) -> Markup:
    return Markup("".join(f"`{part}`" if code else escape(part) for part, code in code_spans(text)))


def table_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _table(grid: Grid) -> Markup:
    def cell(each: Cell) -> str:
        return f"**{escape(each.text)}**" if each.strong else escape(each.text)

    columns = zip(*grid.rows, strict=True)
    rule = ("--:" if any(each.numeric for each in column) else ":--" for column in columns)
    rows = [map(escape, grid.header), rule, *(map(cell, row) for row in grid.rows)]
    return Markup("\n".join(map(table_row, rows)))
