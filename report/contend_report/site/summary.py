"""What `render` prints: one screen, whatever the number of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import wrap

from ..analysis import captions, facts
from ..grouping import grouped
from ..model import Run, Status
from ..tables.console import LINE, lines_within
from ..tables.headlines import short_tables
from ..tables.table import Table
from ..text import counted, first_few, joined, listing, one_line
from .answers.entries import QUESTIONS
from .contents import Page
from .output import HTML_NAME

HEIGHT = 24
MOST_WARNING_LINES = 8


def summary(page: Page, front: Path) -> list[str]:
    """`front` is the front page's file. The tables take the lines that the rest leaves."""
    lines = [*_verdict([each.run for each in page.runs]), *_warnings(page)]
    end = [f"Wrote {one_line(str(path))}" for path in (front.with_name(HTML_NAME), front)]
    for table in _tables(page):
        if fitted := lines_within(table, HEIGHT - len(lines) - len(end) - 1):
            lines += ["", *fitted]
    return lines + end


def _verdict(runs: Sequence[Run]) -> list[str]:
    cases = tuple(case for run in runs for case in run.cases)
    every = replace(runs[0], cases=cases, foreign=any(run.foreign for run in runs))
    verdict = "every answer was right"
    if every.failures:
        verdict = f"{counted(len(every.failures), 'case')} FAILED"
    elif every.foreign:
        verdict = "another project's file does not say if the answers were right"
    elif not any(case.status is Status.MEASURED for case in cases):
        verdict = "nothing was measured"
    title = counted(len(runs), "run") if len(runs) > 1 else captions.run_title(every)
    return [*wrap(f"{title}: {verdict}.", LINE, max_lines=2), facts.counts(every)]


def _warnings(page: Page) -> list[str]:
    """Each once, with those of failed runs first."""
    runs = sorted(page.runs, key=lambda each: not each.run.failures)
    givers = grouped((text, each.name) for each in runs for text in facts.warnings(each.run))
    texts = [
        listing([len(names) < len(runs) and joined(first_few(names)), text], ": ")
        for text, names in givers.items()
    ]
    wrapped = (wrap(f"Warning: {text}", LINE, max_lines=2) for text in [*texts, *page.slow_cards])
    lines = [line for some in wrapped for line in some]
    if len(lines) > MOST_WARNING_LINES:
        lines[MOST_WARNING_LINES - 1 :] = ["The page has more warnings."]
    return lines


def _tables(page: Page) -> Iterator[Table]:
    """The most wanted first. The cost of an atomic has a row per GPU; the rest, the newest run."""
    newest = max(page.runs, key=lambda each: each.run.date)
    where = f" on {newest.name}" if len(page.runs) > 1 else ""
    own, *rest = (replace(each, title=each.title + where) for each in short_tables(newest.run))
    costs = (entry for entry in page.entries if entry.question is QUESTIONS[0])
    yield from (own, *(replace(each.table, title=each.question.topic) for each in costs), *rest)
