"""A comparison as text: for a terminal, for a pull-request comment, and for a program."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate
from math import log

from ..grouping import grouped
from ..model import Run
from ..tables.console import lines_of
from ..tables.markdown import escape, untitled
from ..tables.table import Cell, Table
from ..text import DASH, counted, one_line, three_digits
from ..units import time_scale
from .changes import Change, strategy_of
from .gate import Comparison, RunComparison, excess_noise, mean_ratio
from .notes import name_of_cards
from .samples import Sample
from .sentences import Name, Sentence
from .summary import loss, summary_of
from .verdicts import Verdict

MOST_LINES = 6  # of each list in the summary; a comment has the rest in its details
MOST_TERMINAL_ROWS = 20
MOST_MARKDOWN_ROWS = 100
LONGEST_CELL, LONGEST_PHRASE = 200, 400  # characters
# GitHub refuses a comment of more than 65,536 characters. These add up to less, in bytes.
SUMMARY_LIST_BYTES, DETAILS_BYTES, TABLE_BYTES = 4_000, 12_000, 30_000
ANSI_COLOURS = {"failed": 31, "slower": 31, "noisy": 33, "faster": 32, "passed": 32}
NUMERIC = ("Ratio", "Base", "New", "Drift")
ORDER = list(Verdict)

Row = tuple[RunComparison, Change]


def as_table(comparison: Comparison, whole: bool = False) -> str:
    """For a terminal. With `whole`, nothing is left out."""

    def shown(sentences: Sequence[Sentence], start: str = "") -> list[str]:
        lines = [start + _plain(each) for each in sentences[: None if whole else MOST_LINES]]
        return lines + _more(len(sentences) - len(lines), start, "which `--format cases` shows")

    summary = summary_of(comparison)
    rows = notable_rows(comparison) if whole else main_rows(comparison, MOST_TERMINAL_ROWS)
    _title, *lines = lines_of(table_of(rows, comparison, one_line))
    return _paragraphs(
        [one_line(summary.outcome), *shown(summary.changes, "- ")],
        [*shown(summary.warnings), *shown(summary.commits), _plain(summary.counts)],
        lines,
        [*shown(summary.details), *_rows_left_out(comparison, len(rows))],
    )


def coloured(table: str) -> str:
    """Colours the outcome, and the verdict that starts a row."""
    start = rf"(?im)^({'|'.join(ANSI_COLOURS)})(?=  |: | in \d)"
    return re.sub(
        start, lambda word: f"\x1b[{ANSI_COLOURS[word[0].lower()]}m{word[0]}\x1b[0m", table
    )


def as_markdown(comparison: Comparison) -> str:
    summary = summary_of(comparison)
    hidden: list[Sentence] = []

    def shown(sentences: Sequence[Sentence], start: str = "") -> list[str]:
        lines = [start + _markdown(each) for each in sentences[:MOST_LINES]]
        lines = _within(lines, SUMMARY_LIST_BYTES)
        hidden.extend(sentences[len(lines) :])
        return lines + _more(len(sentences) - len(lines), start, "in the details")

    opening = [
        [f"**{_markdown([summary.outcome])}**", *shown(summary.changes, "- ")],
        shown(summary.warnings, "> - " if len(summary.warnings) > 1 else "> "),
        [*shown(summary.commits), _markdown(summary.counts)],
    ]
    details = [f"- {_markdown(each)}" for each in (*hidden, *summary.details)]
    notes = _within(details, DETAILS_BYTES)
    rows = main_rows(comparison, MOST_MARKDOWN_ROWS)
    table = table_of(rows, comparison, lambda text: _cut(text, LONGEST_CELL))
    lines = _within(untitled(table).split("\n"), TABLE_BYTES) if rows else []
    return _paragraphs(
        *opening,
        ["<details><summary>Details</summary>"],
        notes + _more(len(details) - len(notes), "- ", "which `--format cases` shows"),
        lines,
        _rows_left_out(comparison, len(lines[2:])),  # below the header and its rule
        ["</details>"],
    )


def as_json(comparison: Comparison) -> str:
    summary = summary_of(comparison)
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
            "run": part.name,
            "comparison": index,
        }
        for index, part in enumerate(comparison.parts)
        for change in part.changes
    ]
    comparisons = [
        {
            "run": part.name,
            "new": _identity(part.match.new),
            "baseline": list(map(_identity, part.match.baseline)),
            "geometric_mean": mean_ratio(part.comparable),
        }
        for part in comparison.parts
    ]
    document = {
        "passed": not comparison.objections,
        "objections": comparison.objections,
        "threshold_percent": comparison.threshold_percent,
        "counts": comparison.counts,
        "geometric_mean": comparison.geometric_mean,
        "notes": list(filter(None, [loss(comparison), *comparison.notes])),
        "gated_cases": sum(part.gated_cases for part in comparison.parts),
        "undecided_cases": sum(part.undecided_cases for part in comparison.parts),
        "summary": [summary.outcome, *map(_plain, summary.changes)],
        "comparisons": comparisons,
        "cases": cases,
    }
    return json.dumps(document, indent=2, allow_nan=False)


FORMATS: dict[str, Callable[[Comparison], str]] = {
    "table": as_table,
    "cases": partial(as_table, whole=True),
    "markdown": as_markdown,
    "json": as_json,
}


def _identity(run: Run) -> dict[str, str]:
    return {
        "file": run.file_name,
        "device": run.platform,
        "label": run.label,
        "commit": run.revision,
    }


def _rows_left_out(comparison: Comparison, listed: int) -> list[str]:
    more = len(notable_rows(comparison)) - listed
    cases = counted(more, "more case" if listed else "case")
    text = f"`--format cases` lists {cases}, including any that are noisy, added or not gated."
    return [text] if more else []


def _more(count: int, start: str, where: str) -> list[str]:
    return [f"{start}And {counted(count, 'more line')}, {where}."] if count else []


def _plain(sentence: Sentence) -> str:
    return one_line("".join(sentence))


def _markdown(sentence: Sentence) -> str:
    def marked(phrase: str) -> str:
        text = _cut(phrase, LONGEST_PHRASE)
        # A backtick would end the code span, and let the rest of the name be read as Markdown.
        if isinstance(phrase, Name) and text and "`" not in text:
            return f"`{text}`"
        before, after = (" " if end == " " else "" for end in (phrase[:1], phrase[-1:]))
        return before + escape(text) + after

    return "".join(map(marked, sentence))


def _cut(text: str, longest: int) -> str:
    line = one_line(text)
    return line if len(line) <= longest else line[:longest] + "..."


def _within(lines: Sequence[str], most_bytes: int) -> list[str]:
    ends = accumulate(len(line.encode()) + 1 for line in lines)
    return [line for line, end in zip(lines, ends, strict=True) if end <= most_bytes]


def _paragraphs(*groups: Iterable[str]) -> str:
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in groups)))


def notable_rows(comparison: Comparison) -> list[Row]:
    """Every case that is not `same`, has drifted or was measured again, the most urgent first."""
    limit = comparison.limit

    def stands_out(change: Change) -> bool:
        drifted = change.drift is not None and not 1 / limit <= change.drift <= limit
        changed = change.verdict is not Verdict.SAME and not change.expected
        return changed or drifted or change.first_ratio is not None

    def urgency(row: Row) -> tuple[int, bool, float]:
        _, change = row
        return ORDER.index(change.verdict), not change.gated, -abs(log(change.ratio or 1))

    rows = ((part, c) for part in comparison.parts for c in part.changes if stands_out(c))
    return sorted(rows, key=urgency)


def main_rows(comparison: Comparison, most: int) -> list[Row]:
    """The cases behind the summary. If there are too many, every strategy gets its turn."""
    comparable = {id(change) for part in comparison.parts for change in part.comparable}
    failed_for_noise = {p for p in comparison.parts if p.objections and excess_noise(p.changes)}

    def matters(part: RunComparison, change: Change) -> bool:
        if change.verdict in (Verdict.SLOWER, Verdict.FASTER):
            return id(change) in comparable
        if change.verdict is Verdict.NOISY:
            return change.gated and part in failed_for_noise
        return change.verdict is Verdict.FAILED or (change.lost and not comparison.across_devices)

    rows = [row for row in notable_rows(comparison) if matters(*row)]
    strategies = grouped(
        ((part.card, change.verdict, strategy_of(change, part.match.new)), index)
        for index, (part, change) in enumerate(rows)
    )
    turns = sorted(turn for indices in strategies.values() for turn in enumerate(indices))
    return [rows[index] for index in sorted(index for _, index in turns[:most])]


def table_of(rows: Sequence[Row], comparison: Comparison, shown: Callable[[str], str]) -> Table:
    """Without the columns that would be empty. `shown` makes a cell's text fit for the format."""
    changes = [change for _, change in rows]
    several = len(comparison.parts) > 1
    columns = {
        "Verdict": [change.verdict.value for change in changes],
        "Ratio": [_ratio(change.ratio) for change in changes],
        "Base": [_time(change.base) for change in changes],
        "New": [_time(change.new) for change in changes],
        "Drift": [_ratio(change.drift) if change.drift else "" for change in changes],
        "Card": [name_of_cards([part.card]) if several else "" for part, _ in rows],
        "Case": [change.name for change in changes],
        "Note": [change.note for change in changes],
    }
    filled = {
        title: [Cell(shown(text), numeric=title in NUMERIC) for text in texts]
        for title, texts in columns.items()
        if any(texts)
    }
    return Table("Cases", "", list(filled), list(zip(*filled.values(), strict=True)))


def _ratio(ratio: float | None) -> str:
    if ratio is None:
        return DASH
    return f"{ratio:.3f}" if 0.1 <= ratio < 10 else three_digits(ratio)


def _time(sample: Sample | None) -> str:
    if sample is None:
        return DASH
    # The margin keeps a time that rounds to 1,000 out of the smaller unit.
    unit, size = time_scale(sample.seconds / 0.9995)
    return f"{three_digits(sample.seconds / size)} {unit}"
