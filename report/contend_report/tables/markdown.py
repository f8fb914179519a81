"""Tables as GitHub Markdown."""

import re
from collections.abc import Iterable

from .table import Cell, Table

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


def to_markdown(tables: Iterable[Table]) -> str:
    """Each after its title."""
    return "\n\n".join(f"**{escape(each.title)}.** {untitled(each)}" for each in tables) + "\n"


def untitled(table: Table) -> str:
    """The caption, the rows and the notes."""
    rule = ("--:" if numeric else ":--" for numeric in table.numeric)
    rows = [map(escape, table.headings), rule, *(map(_cell, row) for row in table.rows)]
    parts = [
        escape(table.caption),
        "\n".join(f"| {' | '.join(row)} |" for row in rows),
        "\n".join(f"- {escape(note)}" for note in table.notes),
    ]
    return "\n\n".join(filter(None, parts))


def _cell(cell: Cell) -> str:
    return f"**{escape(cell.marked)}**" if cell.strong else escape(cell.marked)
