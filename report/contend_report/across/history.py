"""One device's runs over time, with the steps in them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import geometric_mean

from ..charts.kinds import Timeline, Track
from ..charts.plots import Album
from ..grouping import grouped
from ..model import OWN_CASES, UNDATED, Run
from ..outline import Section
from ..steps import THRESHOLD, WINDOW
from ..tables.captions import run_title
from ..tables.grids import Cell, Grid, number
from ..text import DASH, counted, listing, short_commit, slug, times
from .costs import Costs, costs_of, method_changes, settings
from .series import Series, series_of
from .steps import Step, steps_in
from .trends import size_of, trend_sections

FOLDER = "history"
MOST_RUNS = 20  # rows of the table of runs
MOST_STEPS = 5  # listed per run
MOST_TRACKS = 18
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
    series = series_of(runs, costs)
    found = [step for each in series for step in steps_in(each)]
    by_run = grouped((step.run, step) for step in sorted(found, key=lambda s: -size_of(s.ratio)))
    steps = [by_run.get(at, []) for at in range(len(runs))]
    tracks = _tracks(series, steps)
    if not tracks:
        return None
    title = f"History of {run_title(runs[-1])}"
    labels = [short_commit(run.revision) or _day(run) for run in runs]
    timeline = Timeline(
        title="Time by family",
        caption="Time relative to the first run; lower is better. Each point is the one before it "
        "times the geometric mean of the change in the family's cases.",
        notes=[f"Only the first {MOST_TRACKS} families are drawn."] * (len(tracks) > MOST_TRACKS),
        labels=labels,
        new_drivers=[at for at, (a, b) in enumerate(pairwise(runs), 1) if a.driver != b.driver],
        tracks=tracks[:MOST_TRACKS],
    )
    album = Album(title, FOLDER, f"{slug(runs[0].platform)}-{slug(runs[0].label)}", stems)
    parts = [Section.of(grid) for grid in _grids(runs, costs, steps) if grid.rows]
    parts += trend_sections(series, found, labels, most_cases)
    return Section(title, album.anchor, overviews=[album.whole([timeline])], parts=parts)


def _tracks(series: Sequence[Series], steps: Sequence[Sequence[Step]]) -> list[Track]:
    """Chained from run to run, so that adding or dropping cases does not move a family's line."""
    levels = {}
    for family, cases in grouped((each.family, each) for each in series).items():
        ratios = grouped(
            (at, after.median / before.median)
            for each in cases
            for (_, before), (at, after) in pairwise(each.costs.items())
        )
        level = {min(min(each.costs) for each in cases): 1.0}
        for at in sorted(ratios):
            level[at] = level[max(level)] * geometric_mean(ratios[at])
        levels[family] = level

    kinds = [{(step.series.family, step.ratio > 1) for step in some} for some in steps]

    def marks(family: str, slower: bool) -> list[int]:
        return [at for at in levels[family] if (family, slower) in kinds[at]]

    return [
        Track(family, level, marks(family, slower=True), marks(family, slower=False))
        for family, level in levels.items()
        if len(level) > 1
    ]


def _grids(
    runs: Sequence[Run], costs: Sequence[Costs], steps: Sequence[Sequence[Step]]
) -> list[Grid]:
    changes = [""] + [
        _changes(runs[at - 1], runs[at], method_changes(costs[at], costs[at - 1]))
        for at in range(1, len(runs))
    ]
    # A long history lists the newest run and those where something changed, then other recent ones.
    newest = range(len(runs) - 1, -1, -1)
    ranked = sorted(newest, key=lambda at: not (steps[at] or changes[at] or at == newest[0]))
    listed = sorted(ranked[:MOST_RUNS], reverse=True)

    def run_cells(at: int) -> list[Cell]:
        return [Cell(_day(runs[at])), Cell(settings(runs[at])["commit"] or DASH)]

    def counts(at: int) -> list[Cell]:
        slower = sum(step.ratio > 1 for step in steps[at])
        both = slower, len(steps[at]) - slower
        return [number(f"{count:,}" if at else DASH, strong=count > 0) for count in both]

    table = Grid(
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
    largest = Grid(
        title="Largest steps",
        caption=f"Up to {MOST_STEPS} per run. The figure is the time after the step over the time "
        "before.",
        header=["Date", "Commit", "Case", "Time"],
        rows=[
            [*run_cells(at), Cell(step.series.case), number(times(step.ratio))]
            for at in listed
            for step in steps[at][:MOST_STEPS]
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


def _day(run: Run) -> str:
    return run.file_name if run.date == UNDATED else f"{run.date:%Y-%m-%d}"
