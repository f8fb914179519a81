"""Tables as CSV, in which no text is taken for a formula."""

import csv
import io
from collections.abc import Iterable
from functools import lru_cache

from ..text import one_line
from .table import Table

FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(tables: Iterable[Table]) -> str:
    """The tables share the first one's header. Only one is held at a time."""
    parts: list[str] = []
    for table in tables:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if not parts:
            writer.writerow(map(_guarded, table.headings))
        rows = ([c.text if c.numeric else _guarded(c.text) for c in row] for row in table.rows)
        writer.writerows(rows)
        parts.append(text.getvalue())
    return "".join(parts)


@lru_cache(maxsize=1 << 14)  # a history repeats the same names in every run
def _guarded(text: str) -> str:
    """Guards each part after a semicolon too, since some locales split cells there."""
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(FORMULA_STARTS) else part
        for part in one_line(text).split(";")
    )
