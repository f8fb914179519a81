"""One device's runs over time, with the steps in them."""

from collections.abc import Iterable, Sequence
from heapq import nlargest
from math import log

from ..analysis.captions import run_title
from ..analysis.costs import Costs, costs_of, method_changes
from ..analysis.facts import settings
from ..analysis.steps import THRESHOLD, WINDOW
from ..analysis.trends import Trend, trends_of
from ..grouping import grouped
from ..model import OWN_CASES, Run
from ..plots.albums import Album
from ..plots.timelines import timeline
from ..tables.table import Cell, Table, number
from ..text import DASH, counted, listing, short_commit, slug, times
from .outline import Section
from .trends import trend_sections

FOLDER = "history"
MOST_RUNS = 20  # rows of the table of runs
MOST_STEPS = 5  # listed per run
MOST_CASES = 2400  # rows of trends in all histories together, to keep the page small


def histories(runs: Iterable[Run]) -> list[Section]:
    """One per device, back end and label that has at least two complete, undisturbed runs."""
    ordered = sorted(runs, key=lambda run: (run.date, run.file_name))
    cards = grouped(
        ((run.platform, run.label, run.excerpt), run)
        for run in ordered
        if run.excerpt in ("", OWN_CASES) and not run.other_processes
    )
    repeated = [cards[card] for card in sorted(cards) if len(cards[card]) > 1]
    stems: set[str] = set()
    sections = (_history(some, stems, MOST_CASES // len(repeated)) for some in repeated)
    return list(filter(None, sections))


def _history(runs: Sequence[Run], stems: set[str], most_cases: int) -> Section | None:
    costs = list(map(costs_of, runs))
    trends = trends_of(runs, costs)
    labels = [short_commit(run.revision) or run.dated() or run.file_name for run in runs]
    if not (chart := timeline(runs, labels, trends)):
        return None
    title = f"History of {run_title(runs[-1])}"
    album = Album(title, FOLDER, f"{slug(runs[0].platform)}-{slug(runs[0].label)}", stems)
    parts = [Section.of(table) for table in _tables(runs, costs, trends) if table.rows]
    parts += trend_sections(trends, labels, most_cases)
    return Section(title, [album.whole([chart]), *parts], album.anchor)


def _tables(runs: Sequence[Run], costs: Sequence[Costs], trends: Sequence[Trend]) -> list[Table]:
    steps = [{t.case: t.steps[at] for t in trends if at in t.steps} for at in range(len(runs))]
    changes = [""] + [
        _changes(runs[at - 1], runs[at], method_changes(costs[at], costs[at - 1]))
        for at in range(1, len(runs))
    ]
    # A long history lists the newest run and those where something changed, then other recent ones.
    newest = range(len(runs) - 1, -1, -1)
    ranked = sorted(newest, key=lambda at: not (steps[at] or changes[at] or at == newest[0]))
    listed = sorted(ranked[:MOST_RUNS], reverse=True)

    def run_cells(at: int) -> list[Cell]:
        run = runs[at]
        return [Cell(run.dated() or run.file_name), Cell(settings(run)["commit"] or DASH)]

    def counts(at: int) -> list[Cell]:
        slower = sum(ratio > 1 for ratio in steps[at].values())
        both = slower, len(steps[at]) - slower
        return [number(f"{count:,}" if at else DASH, strong=count > 0) for count in both]

    table = Table(
        title="Runs",
        caption=f"{len(listed)} of {counted(len(runs), 'run')}, newest first. A step is a "
        f"lasting change in a case's time: the runs before it and after it, up to {WINDOW} each, "
        f"differ by more than the spread of their rounds plus {THRESHOLD - 1:.0%}. Each side needs "
        "at least two rounds in all. A step at the newest run is not confirmed yet.",
        header=["Date", "Commit", "Driver", "Also changed", "Steps slower", "Steps faster"],
        rows=[
            [*run_cells(at), Cell(runs[at].driver or DASH), Cell(changes[at] or DASH), *counts(at)]
            for at in listed
        ],
    )
    largest = Table(
        title="Largest steps",
        caption=f"Up to {MOST_STEPS} per run. The figure is the time after the step over the time "
        "before.",
        header=["Date", "Commit", "Case", "Time"],
        rows=[
            [*run_cells(at), Cell(case), number(times(ratio))]
            for at in listed
            for case, ratio in nlargest(MOST_STEPS, steps[at].items(), lambda s: abs(log(s[1])))
        ],
    )
    return [table, largest]


def _changes(before: Run, after: Run, not_compared: int) -> str:
    old, new = (settings(run) | {"card": run.card} for run in (before, after))
    changes = (
        f"{name} from {old[name] or 'unknown'} to {value or 'unknown'}"
        for name, value in new.items()
        if name != "commit" and value != old[name]
    )
    return listing([*changes, not_compared and f"{counted(not_compared, 'case')} not compared"])
