"""One device's runs over time, with the steps in them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import geometric_mean

from ..charts.kinds import Timeline, Track
from ..charts.plots import Album
from ..grouping import grouped
from ..model import OWN_CASES, UNDATED, Run
from ..outline import Section
from ..tables.captions import run_title
from ..tables.grids import Cell, Grid, number
from ..text import DASH, counted, listing, slug, times
from .costs import Costs, costs_of, method_changes, settings, time_ratios
from .steps import THRESHOLD, WINDOW, Step, steps_of

FOLDER = "history"
MOST_RUNS = 20  # rows of the table of runs
MOST_STEPS = 5  # named for one run
MOST_TRACKS = 18


def histories(runs: Iterable[Run]) -> list[Section]:
    """Of each device, back end and label that has two whole runs that nothing else disturbed."""
    ordered = sorted(runs, key=lambda run: (run.date, run.file_name))
    cards = grouped(
        ((run.platform, run.label, run.excerpt), run)
        for run in ordered
        if run.excerpt in ("", OWN_CASES) and not run.other_processes
    )
    stems: set[str] = set()
    return list(filter(None, (_history(cards[card], stems) for card in sorted(cards))))


def _history(runs: Sequence[Run], stems: set[str]) -> Section | None:
    costs = list(map(costs_of, runs))
    steps = steps_of(costs)
    tracks = _tracks(costs, steps)
    if not tracks:
        return None
    title = f"History of {run_title(runs[-1])}"
    timeline = Timeline(
        title="Time by family",
        caption="Time over the first run's, as the geometric mean over a family's cases, chained "
        "from run to run. A case is left out where its method changes. Lower is better.",
        notes=[f"Only the first {MOST_TRACKS} families are drawn."] * (len(tracks) > MOST_TRACKS),
        labels=[run.revision[:7] or _day(run) for run in runs],
        new_drivers=[at for at, (a, b) in enumerate(pairwise(runs), 1) if a.driver != b.driver],
        tracks=tracks[:MOST_TRACKS],
    )
    album = Album(title, FOLDER, f"{slug(runs[0].platform)}-{slug(runs[0].label)}", stems)
    parts = [Section.of(grid) for grid in _grids(runs, costs, steps) if grid.rows]
    return Section(title, album.anchor, overviews=[album.whole([timeline])], parts=parts)


def _tracks(costs: Sequence[Costs], steps: Sequence[Sequence[Step]]) -> list[Track]:
    """Chained, so that adding or dropping cases does not move a family's line."""
    levels: dict[str, dict[int, float]] = {}
    latest: Costs = {}
    for at, current in enumerate(costs):
        ratios = time_ratios(current, latest)
        for family in dict.fromkeys(cost.family for cost in current.values()):
            level = levels.setdefault(family, {})
            if not level:
                level[at] = 1.0
            elif family in ratios:
                level[at] = level[max(level)] * geometric_mean(ratios[family].values())
        latest = {**latest, **current}

    kinds = [{(step.family, step.ratio > 1) for step in some} for some in steps]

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
    # Of a long history, the runs with steps come before those that only came last.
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
        caption=f"{len(listed)} of {counted(len(runs), 'run')}, newest first. A case steps where "
        f"up to {WINDOW} runs on each side are all further apart than the spread of its rounds "
        f"plus {THRESHOLD - 1:.0%}. Runs of one round need two on each side. No later run has "
        "confirmed a step at the newest.",
        header=["Date", "Commit", "Driver", "Also changed", "Steps slower", "Steps faster"],
        rows=[
            [*run_cells(at), Cell(runs[at].driver or DASH), Cell(changes[at] or DASH), *counts(at)]
            for at in listed
        ],
    )
    largest = Grid(
        title="Largest steps",
        caption=f"Up to {MOST_STEPS} for each run above: the time after over the time before.",
        header=["Date", "Commit", "Case", "Time"],
        rows=[
            [*run_cells(at), Cell(step.case), number(times(step.ratio))]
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
