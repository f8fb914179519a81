"""Tables as aligned plain text, for a terminal."""

from textwrap import wrap

from .table import Table

LINE = 96  # characters of a caption or a note


def lines_of(table: Table) -> list[str]:
    rows = [table.headings, *([cell.marked for cell in row] for row in table.rows)]
    widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    forms = [f"{'>' if n else '<'}{width}" for n, width in zip(table.numeric, widths, strict=True)]
    return [
        *wrap(f"{table.title}. {table.caption}", LINE),
        *("  ".join(map(format, row, forms)).rstrip() for row in rows),
        *(line for note in table.notes for line in wrap(note, LINE)),
    ]
