"""A comparison as text: for a terminal, for a pull-request comment, and for a program."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from math import log

from ..text import DASH, counted, one_line, three_digits
from ..units import time_scale
from ..writing.markdown import escape, table_row
from .changes import Change
from .gate import Comparison
from .samples import Sample
from .verdicts import Verdict

# GitHub refuses a comment of more than 65,536 characters.
MOST_MARKDOWN_ROWS = 100
LONGEST_MARKDOWN_CELL = 200
MARKDOWN_TABLE_CHARACTERS = 45_000
MARKDOWN_TEXT_CHARACTERS = 15_000
NUMERIC = ("Ratio", "Base", "New", "Drift")
ANSI_COLOURS = {"failed": 31, "slower": 31, "noisy": 33, "faster": 32, "passed": 32}


def as_table(comparison: Comparison) -> str:
    header, *body = rows = _rows(comparison)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.rjust(width) if title in NUMERIC else cell.ljust(width)
            for cell, title, width in zip(row, header, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    notes = [*_loss(comparison), *map(one_line, comparison.notes)]
    return _paragraphs(notes, lines if body else [], [*_summary(comparison), _outcome(comparison)])


def coloured(table: str) -> str:
    """Colours the verdict that starts a row, and the outcome."""
    start = rf"(?im)^({'|'.join(ANSI_COLOURS)})(?=  |[:,] )"
    return re.sub(
        start, lambda word: f"\x1b[{ANSI_COLOURS[word[0].lower()]}m{word[0]}\x1b[0m", table
    )


def as_markdown(comparison: Comparison) -> str:
    def shortened(text: str, longest: int = LONGEST_MARKDOWN_CELL) -> str:
        return text if len(text) <= longest else text[:longest] + "..."

    header, *body = _rows(comparison)
    lines = [
        table_row(escape(shortened(cell)) for cell in row) for row in body[:MOST_MARKDOWN_ROWS]
    ]
    while sum(map(len, lines)) > MARKDOWN_TABLE_CHARACTERS:
        lines.pop()
    rule = table_row("--:" if title in NUMERIC else ":--" for title in header)
    more = len(body) - len(lines)
    head = _paragraphs(
        [f"**{escape(' '.join([_outcome(comparison), *_loss(comparison)]))}**"],
        map(escape, _summary(comparison)),
        (f"- {escape(one_line(note))}" for note in comparison.notes),
    )
    return _paragraphs(
        [shortened(head, MARKDOWN_TEXT_CHARACTERS)],
        [table_row(header), rule, *lines] if lines else [],
        [f"And {counted(more, 'more row')}, which `--format table` lists."] if more else [],
    )


def as_json(comparison: Comparison) -> str:
    cases = [
        {
            "name": change.name,
            "verdict": change.verdict.value,
            "ratio": change.ratio,
            "first_ratio": change.first_ratio,
            "second_ratio": change.second_ratio,
            "gated": change.gated,
            "base_seconds": change.base and change.base.seconds,
            "new_seconds": change.new and change.new.seconds,
            "drift": change.drift,
            "note": change.note,
            "run": change.run,
        }
        for change in comparison.changes
    ]
    document = {
        "passed": not comparison.objections,
        "objections": comparison.objections,
        "threshold_percent": comparison.threshold_percent,
        "counts": comparison.counts,
        "geometric_mean": comparison.geometric_mean,
        "notes": [*_loss(comparison), *comparison.notes],
        "cases": cases,
    }
    return json.dumps(document, indent=2, allow_nan=False)


FORMATS: dict[str, Callable[[Comparison], str]] = {
    "table": as_table,
    "markdown": as_markdown,
    "json": as_json,
}


def _rows(comparison: Comparison) -> list[Sequence[str]]:
    """A header, then every case worth a look, the most urgent first."""
    order = list(Verdict)
    limit = 1 + comparison.threshold_percent / 100

    def urgency(change: Change) -> tuple[int, bool, float]:
        return order.index(change.verdict), not change.gated, -abs(log(change.ratio or 1))

    def stands_out(change: Change) -> bool:
        drifted = change.drift is not None and not 1 / limit <= change.drift <= limit
        changed = change.verdict is not Verdict.SAME and not change.expected
        return changed or drifted or change.first_ratio is not None

    listed = sorted(filter(stands_out, comparison.changes), key=urgency)
    several_runs = len(comparison.runs) > 1
    columns = {
        "Verdict": [change.verdict.value for change in listed],
        "Ratio": [_ratio(change.ratio) for change in listed],
        "Base": [_time(change.base) for change in listed],
        "New": [_time(change.new) for change in listed],
        "Drift": [_ratio(change.drift) if change.drift else "" for change in listed],
        "Run": [one_line(change.run) if several_runs else "" for change in listed],
        "Case": [change.name for change in listed],
        "Note": [change.note for change in listed],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return [tuple(filled), *zip(*filled.values(), strict=True)]


def _summary(comparison: Comparison) -> list[str]:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in comparison.counts.items())
    lines = [f"{counted(len(comparison.changes), 'case')}: {counts}."]
    if ungated := sum(c.verdict is Verdict.SLOWER and not c.gated for c in comparison.changes):
        lines.append(f"Slower, but not gated: {counted(ungated, 'case')}.")
    if comparison.geometric_mean is not None:
        lines.append(f"Geometric mean of new time over base: {comparison.geometric_mean:.3f}.")
    return lines


def _loss(comparison: Comparison) -> list[str]:
    """It goes in the first line: a lost case can hide a regression, and fails only --strict."""
    lost = sum(change.lost for change in comparison.changes)
    text = f"The new run lost {counted(lost, 'case')} of the baseline, now missing or skipped."
    return [text] if lost else []


def _outcome(comparison: Comparison) -> str:
    if comparison.objections:
        return one_line(f"Failed: {'; '.join(comparison.objections)}.")
    return f"Passed, at a threshold of {comparison.threshold_percent:g}%."


def _paragraphs(*groups: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, groups)))


def _ratio(ratio: float | None) -> str:
    if ratio is None:
        return DASH
    return f"{ratio:.3f}" if 0.1 <= ratio < 10 else three_digits(ratio)


def _time(sample: Sample | None) -> str:
    if sample is None:
        return DASH
    # The margin keeps what rounds to 1,000 out of the smaller unit.
    unit, size = time_scale(sample.seconds / 0.9995)
    return f"{three_digits(sample.seconds / size)} {unit}"
