"""Tables as aligned plain text, for a terminal."""

from dataclasses import replace
from itertools import compress
from textwrap import wrap

from ..model import CAVEAT_MARK
from ..text import DASH
from .table import Table

LINE = 100  # characters
GAP = "  "


def lines_of(table: Table, narrow: bool = False) -> list[str]:
    """If it must be narrow, the longest names are cut short, but never a figure."""
    rows = [table.headings, *([cell.marked for cell in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    names = [at for at, numeric in enumerate(table.numeric) if not numeric]
    for _ in range(sum(widths) + len(GAP) * (len(widths) - 1) - LINE if narrow else 0):
        widths[max(names, key=widths.__getitem__)] -= 1
    return [
        *wrap(f"{table.title}. {table.caption}", LINE),
        *(GAP.join(map(_fitted, row, widths, table.numeric)).rstrip() for row in rows),
        *(line for note in table.notes for line in wrap(note, LINE)),
    ]


def lines_within(table: Table, height: int) -> list[str]:
    """As many of its rows as fit, without the columns that are blank. Empty if no row fits."""
    used = [any(cell.text != DASH for cell in column) for column in zip(*table.rows, strict=True)]
    header, rows = list(compress(table.header, used)), [list(compress(r, used)) for r in table.rows]
    for count in range(min(len(table.rows), height), 0, -1):
        rest = [f"... and {len(table.rows) - count} more"] if table.rows[count:] else []
        part = replace(table, header=header, rows=rows[:count], notes=[*rest, *table.notes])
        if len(lines := lines_of(part, narrow=True)) <= height:
            return lines
    return []


def _fitted(text: str, width: int, numeric: bool) -> str:
    if len(text) > width:
        end = f"...{CAVEAT_MARK}" if text.endswith(CAVEAT_MARK) else "..."
        return text[: width - len(end)] + end
    return text.rjust(width) if numeric else text.ljust(width)
