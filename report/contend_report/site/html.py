"""All pages as one HTML file that needs no other: the plots, style and script are inside it."""

import io
from base64 import b64encode
from collections.abc import Iterable, Mapping
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from ..plots.albums import Plot
from ..tables.table import Cell, Table
from .contents import Page
from .outline import Block, Code, Items, Place, Section, Snippet, Span, Strong, Text

NOTE = '<p class="note">{}</p>'
NUMERIC = ' class="n"'


def to_html(page: Page, pictures: Mapping[str, bytes]) -> str:
    loader = PackageLoader("contend_report.site")
    environment = Environment(loader=loader, undefined=StrictUndefined, autoescape=True)
    environment.filters["html"] = lambda blocks: _blocks(blocks, 2, pictures)
    return environment.get_template("index.html.j2").render(page=page) + "\n"


def _blocks(blocks: Iterable[Block], level: int, pictures: Mapping[str, bytes]) -> str:
    return "\n".join(filter(None, (_block(block, level, pictures) for block in blocks)))


def _block(block: Block, level: int, pictures: Mapping[str, bytes]) -> str:
    match block:
        case Text(kind="navigation") | Items(kind="navigation") | Items(lines=[]):
            return ""
        case Section():
            return _section(block, min(level, 4), _blocks(block.blocks, level + 1, pictures))
        case Text():
            return f'<p class="{block.kind}">{_spans(block.spans)}</p>'
        case Items():
            item = "<li data-item>" if block.kind == "plain" else "<li>"
            lines = "".join(f"{item}{_spans(line)}</li>\n" for line in block.lines)
            return f'<ul class="{block.kind}">\n{lines}</ul>'
        case Table():
            return _table(block)
        case Plot():
            return _picture(block, pictures[block.path])
        case Snippet():
            return f"<pre><code>{escape(block.code)}</code></pre>"
    return ""


def _section(section: Section, level: int, inside: str) -> str:
    title = escape(section.title)
    marks = f' data-topic="{title if section.searchable else ""}"'
    if section.keywords:
        marks = f' class="answer" data-item="{escape(section.keywords)}"'
    if section.folds:
        marks += " open" if section.open else ""
        return f"<details{marks}><summary>{title}</summary>\n{inside}\n</details>"
    marks += f' id="{section.anchor}"' if section.anchor else ""
    return f"<section{marks}>\n<h{level}>{title}</h{level}>\n{inside}\n</section>"


def _spans(spans: Iterable[Span]) -> str:
    def text(span: Span) -> str:
        if isinstance(span, Place):
            target = f"#{span.anchor}" if span.anchor else span.file
            return f'<a href="{escape(target)}">{escape(span.title)}</a>'
        tag = "b" if isinstance(span, Strong) else "code" if isinstance(span, Code) else ""
        return f"<{tag}>{escape(span)}</{tag}>" if tag else escape(span)

    return "".join(map(text, spans))


def _picture(plot: Plot, png: bytes) -> str:
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    image = f'<img alt="{escape(plot.description)}" src="{source}">'
    width = Image.open(io.BytesIO(png)).width
    frame = f'<div class="plot" style="--pixels: {width}px">{image}</div>'
    return image if plot.small else frame


def _table(table: Table) -> str:
    """The caption, the rows and the notes."""
    headings = "".join(
        f"<th{NUMERIC if numeric else ''}><button>{escape(heading)}</button></th>"
        for heading, numeric in zip(table.headings, table.numeric, strict=True)
    )
    lines = [
        NOTE.format(escape(table.caption)),
        f'<div class="scroll"><table>\n<thead><tr>{headings}</tr></thead>\n<tbody>',
        *(f"<tr>{''.join(map(_cell, row))}</tr>" for row in table.rows),
        "</tbody>\n</table></div>",
        *(NOTE.format(escape(note)) for note in table.notes),
    ]
    return "\n".join(lines)


def _cell(cell: Cell) -> str:
    text = escape(cell.marked)
    if not cell.numeric:  # a long name may break between its parts
        text = text.replace("/", "/<wbr>").replace("::", "::<wbr>")
    return f"<td{NUMERIC if cell.numeric else ''}>{f'<b>{text}</b>' if cell.strong else text}</td>"
