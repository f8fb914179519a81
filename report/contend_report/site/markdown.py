"""A document as GitHub Markdown."""

import html
from collections.abc import Iterable

from ..plots.albums import Plot
from ..tables.markdown import escape, untitled
from ..tables.table import Table
from ..text import listing
from .outline import Block, Code, Document, Items, Place, Section, Snippet, Span, Strong, Text

FRONT_NAME = "README.md"


def mark_of(file: str) -> str:
    """How a file starts. A page of details has its path there, which tells it from a copy."""
    name = "" if file == FRONT_NAME else f" as {file}"
    return f"<!-- Written by `contend-report render`{name}."


def to_markdown(document: Document) -> str:
    file, front = document.place.file, document.place.file == FRONT_NAME
    parts = [
        f"{mark_of(file)} Edits are lost at the next render. -->",
        f"# {document.place.title}" if front else "",
        *(_block(block, 2 if front else 1, file) for block in document.blocks),
    ]
    return listing(parts, "\n\n") + "\n"


def _block(block: Block, level: int, file: str) -> str:
    match block:
        case Section():
            inside = listing((_block(each, level + 1, file) for each in block.blocks), "\n\n")
            if block.folds:
                tag = "<details open>" if block.open else "<details>"
                summary = f"<summary>{html.escape(block.title)}</summary>"
                return listing([f"{tag}\n{summary}", inside, "</details>"], "\n\n")
            anchor = block.anchor and f'<a name="{block.anchor}"></a>'
            return listing([anchor, f"{'#' * level} {escape(block.title)}", inside], "\n\n")
        case Text():
            text = _spans(block.spans, file)
            return f"**{text}**" if block.kind == "advice" else text
        case Items(kind="warning", lines=[_, *_]):
            return "> [!WARNING]" + "".join(f"\n> - {_spans(line, file)}" for line in block.lines)
        case Items():
            return "\n".join(f"- {_spans(line, file)}" for line in block.lines)
        case Table():
            return untitled(block)
        case Plot(small=True):
            return f'<img src="{block.path}" width="520" alt="{html.escape(block.description)}">'
        case Plot():
            return f"![{escape(block.description)}]({'../' * file.count('/')}{block.path})"
        case Snippet():
            return f"```{block.language}\n{block.code}\n```"
    return ""


def _spans(spans: Iterable[Span], file: str) -> str:
    def text(span: Span) -> str:
        if isinstance(span, Place):
            path = "" if span.file == file else "../" * file.count("/") + span.file
            return f"[{escape(span.title)}]({path}{f'#{span.anchor}' if span.within else ''})"
        if isinstance(span, Code):
            return f"`{span}`"
        return f"**{escape(span)}**" if isinstance(span, Strong) else escape(span)

    return "".join(map(text, spans))
