"""What a page is made of, apart from any format. All of its text is plain."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..plots.albums import Plot
from ..tables.table import Table


class Strong(str):
    """Text in bold."""


class Code(str):
    """Text in the font of code."""


@dataclass(frozen=True)
class Place:
    """Where a part of the report is. Within a text, it is a link."""

    title: str
    anchor: str  # in index.html; empty for a file outside the report
    file: str  # from the output folder
    within: bool = False  # whether it is only a part of its Markdown file


Span = str | Place


@dataclass(frozen=True)
class Text:
    spans: Sequence[Span]
    # A search hides a lead and facts. Only Markdown has navigation, as index.html has a menu.
    kind: Literal["plain", "note", "lead", "facts", "advice", "links", "navigation"] = "plain"


@dataclass(frozen=True)
class Items:
    lines: Sequence[Sequence[Span]]
    kind: Literal["plain", "facts", "warning", "navigation"] = "plain"


@dataclass(frozen=True)
class Snippet:
    language: str
    code: str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence["Block"]
    anchor: str = ""
    folds: bool = False
    open: bool = False  # whether it starts unfolded
    searchable: bool = True  # whether a search matches its title
    keywords: str = ""  # with these it is an answer, which a search finds as a whole

    @classmethod
    def of(cls, table: Table, folds: bool = False) -> "Section":
        return cls(table.title, [table], folds=folds)


Block = Text | Items | Table | Plot | Snippet | Section | None


@dataclass(frozen=True)
class Document:
    """One Markdown file, and one view of index.html."""

    place: Place
    blocks: Sequence[Block]
    view: str  # the same for the like documents of different runs
    run: str = ""


def prose(text: str) -> list[Span]:
    """For the report's own sentences, in which code stands in backticks."""
    return [Code(part) if at % 2 else part for at, part in enumerate(re.split("`(.+?)`", text))]


def terms(meanings: Mapping[str, str]) -> list[list[Span]]:
    return [[Strong(name), about and f": {about}"] for name, about in meanings.items()]


def separated(spans: Iterable[Span], separator: str = " · ") -> list[Span]:
    return [each for span in spans for each in (separator, span)][1:]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from walk(block.blocks) if isinstance(block, Section) else ()
