"""Tables as HTML, for the page's style and script."""

from html import escape

from .table import Cell, Table

NUMERIC = ' class="n"'


def untitled(table: Table) -> str:
    """The caption, the rows and the notes."""
    headings = "".join(
        f"<th{NUMERIC if numeric else ''}><button>{escape(heading)}</button></th>"
        for heading, numeric in zip(table.headings, table.numeric, strict=True)
    )
    lines = [
        _note(table.caption),
        f'<div class="scroll"><table>\n<thead><tr>{headings}</tr></thead>\n<tbody>',
        *(f"<tr>{''.join(map(_cell, row))}</tr>" for row in table.rows),
        "</tbody>\n</table></div>",
        *map(_note, table.notes),
    ]
    return "\n".join(lines)


def _cell(cell: Cell) -> str:
    text = escape(cell.marked)
    if not cell.numeric:  # a long name may break between its parts
        text = text.replace("/", "/<wbr>").replace("::", "::<wbr>")
    return f"<td{NUMERIC if cell.numeric else ''}>{f'<b>{text}</b>' if cell.strong else text}</td>"


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'
