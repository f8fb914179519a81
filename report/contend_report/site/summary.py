"""What `render` prints: one screen, whatever the number of runs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import wrap

from ..analysis import captions, facts
from ..grouping import grouped
from ..model import Run, Status
from ..tables.console import LINE, lines_within
from ..tables.headlines import short_tables
from ..text import counted, first_few, joined, listing, one_line
from .answers.entries import QUESTIONS, entries_of
from .contents import Page
from .output import HTML_NAME

HEIGHT = 24
MOST_WARNING_LINES = 8


def summary(page: Page, front: Path) -> list[str]:
    """`front` is the front page's file. The tables take the lines that the rest leaves."""
    # This is the user's own run, even where the page shows a fuller one in its place.
    newest = max(page.every_run, key=lambda run: run.date)
    title, lines = captions.run_title(newest), []
    if page.runs[1:] or page.runs[0].run is not newest:
        lines = _verdict(counted(len(page.runs), "run"), [each.run for each in page.runs])
        title = f"Below is the newest run, {title}"
    lines += [*_verdict(title, [newest]), facts.counts(newest), *_warnings(page, newest)]
    end = [f"Wrote {one_line(str(path))}" for path in (front.with_name(HTML_NAME), front)]
    own, *rest = short_tables(newest)
    costs = [entry for entry in entries_of([newest]) if entry.question is QUESTIONS[0]]
    for table in (own, *(replace(each.table, title=each.question.topic) for each in costs), *rest):
        if fitted := lines_within(table, HEIGHT - len(lines) - len(end) - 1):
            lines += ["", *fitted]
    return lines + end


def _verdict(title: str, runs: Sequence[Run]) -> list[str]:
    verdict = "every answer was right"
    if failed := sum(len(run.failures) for run in runs):
        verdict = f"{counted(failed, 'case')} FAILED"
    elif any(run.foreign for run in runs):
        verdict = "another project's file does not say if the answers were right"
    elif not any(case.status is Status.MEASURED for run in runs for case in run.cases):
        verdict = "nothing was measured"
    return wrap(f"{title}: {verdict}.", LINE, max_lines=2)


def _warnings(page: Page, newest: Run) -> list[str]:
    """Each once, with those of failed runs first, and then those of the newest."""
    runs = sorted(page.runs, key=lambda each: (not each.run.failures, each.run is not newest))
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
