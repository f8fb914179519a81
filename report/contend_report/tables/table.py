"""A table as plain text, ready for any format."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    numeric: bool = False
    strong: bool = False
    marks: str = ""  # the letters of notes

    @property
    def marked(self) -> str:
        return f"{self.text} ({self.marks})" if self.marks else self.text


Rows = Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: Sequence[str]
    rows: Rows
    notes: Sequence[str] = ()
    groups: Sequence[str] = ()  # these divide the columns of numbers evenly among themselves

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is aligned to the right."""
        return [any(row[at].numeric for row in self.rows) for at in range(len(self.header))]

    @property
    def spans(self) -> list[tuple[str, range]]:
        """Each group with its columns."""
        first, end = self.numeric.count(False) if self.groups else 0, len(self.header)
        width = (end - first) // max(len(self.groups), 1)
        starts = (first + index * width for index in range(len(self.groups)))
        return [(g, range(at, at + width)) for g, at in zip(self.groups, starts, strict=True)]

    @property
    def headings(self) -> list[str]:
        """For formats with one row of headings: a group is named in its first column."""
        named = {columns[0]: f"{group}, " for group, columns in self.spans}
        return [named.get(at, "") + heading for at, heading in enumerate(self.header)]


def number(text: str, strong: bool = False, marks: str = "") -> Cell:
    return Cell(text, True, strong, marks)
