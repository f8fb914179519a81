"""One device's runs over time: their chart, the steps in them, and the trend of each case."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import pairwise
from math import log
from statistics import geometric_mean, median

from ..analysis.captions import run_title
from ..analysis.costs import THRESHOLD, WINDOW, Costs, Trend, costs_of, method_changes, trends_of
from ..analysis.facts import settings
from ..grouping import grouped
from ..model import OWN_CASES, Run
from ..plots.albums import Album
from ..plots.chart import Axis, Chart, Point, Series, Style
from ..tables.table import Cell, Table, number
from ..text import DASH, counted, listing, short_commit, slug, times
from .outline import Section, Text

FOLDER = "history"
MOST_RUNS = 20  # rows of the table of runs
MOST_STEPS = 5  # listed per run
MOST_CASES = 2400  # rows of trends in all histories together, to keep the page small

# The trend of a case is a small chart made of text.
BARS, GAP = "▁▂▃▄▅▆▇█", "·"
MOST_BARS = 16
LEAST_RISE = log(1.025)  # from one height of bar to the next, so that noise looks flat
MOST_CHANGED = 10
HEADER = ["Case", "Trend", "Change", "Since", "Last step"]

MOST_FAMILIES = 18  # panels of the timeline
CARETUPBASE, CARETDOWNBASE = 10, 11  # matplotlib's numbers, since importing it is slow
LEVEL = Series("", Style("#000000", "."))
# These markers stand above and below their point, so that neither hides the other.
SLOWER = Series("a case got slower", Style("#882255", CARETUPBASE, line="none"))
FASTER = Series("a case got faster", Style("#009E73", CARETDOWNBASE, line="none"))
CUT_SHORT = f"Only the first {MOST_FAMILIES} families are drawn."
FIGURES = "Time relative to the first run, lower is better"
CAPTION = (
    "Each point is the one before it times the geometric mean of the change in the family's "
    "cases. A dotted line marks a change of driver."
)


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
    if not (chart := _timeline(runs, labels, trends)):
        return None
    title = f"History of {run_title(runs[-1])}"
    album = Album(title, FOLDER, f"{slug(runs[0].platform)}-{slug(runs[0].label)}", stems)
    parts = [Section.of(table) for table in _tables(runs, costs, trends) if table.rows]
    parts += trend_sections(trends, labels, most_cases)
    return Section(title, [album.plot(chart), *parts], album.anchor)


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


def trend_sections(trends: Sequence[Trend], labels: Sequence[str], most: int) -> list[Section]:
    """The cases that changed most, then a folded table per family. `labels` name the runs."""
    newest = {each.case: each for each in sorted(trends, key=lambda each: max(each.costs))}
    current = [each for each in trends if newest[each.case] is each and len(each.costs) > 1]
    if not current:
        return []
    spans = _spans(len(labels))

    def table(title: str, caption: str, some: Sequence[Trend]) -> Table:
        return Table(title, caption, HEADER, [_row(each, labels, spans) for each in some])

    changed = [each for each in current if not 1 / THRESHOLD <= _change(each) <= THRESHOLD]
    changed.sort(key=lambda each: -abs(log(_change(each))))
    caption = f"By more than {THRESHOLD - 1:.0%}, from their first run to their last."
    largest = table("Cases that changed most", caption, changed[:MOST_CHANGED])

    ranked = sorted(current, key=lambda each: -_range(each))
    listed, left_out = set(ranked[:most]), ranked[most:]
    families = grouped((each.family, each) for each in current if each in listed)
    key = Text([_key(len(labels), len(newest) - len(current), left_out)])
    parts = (Section.of(table(name, "", some), folds=True) for name, some in families.items())
    every = Section("Trend of each case", [key, *parts])
    return [Section.of(largest), every] if changed else [every]


def sparkline(values: Mapping[int, float], spans: Sequence[range]) -> str:
    """One bar per span of runs, on a logarithmic scale that starts at the least of them."""
    groups = ([values[at] for at in span if at in values] for span in spans)
    logs = [log(median(some)) if some else None for some in groups]
    least, most = (end(each for each in logs if each is not None) for end in (min, max))
    rise = max(LEAST_RISE, (most - least) / (len(BARS) - 1))
    return "".join(GAP if each is None else BARS[round((each - least) / rise)] for each in logs)


def _spans(runs: int) -> list[range]:
    """The newest run always has a bar to itself, so that a new change is not averaged away."""
    older = min(runs, MOST_BARS) - 1
    edges = [index * (runs - 1) // older for index in range(older + 1)]
    return [range(start, end) for start, end in pairwise([*edges, runs])]


def _row(trend: Trend, labels: Sequence[str], spans: Sequence[range]) -> list[Cell]:
    last = max(trend.steps, default=None)
    return [
        Cell(trend.case),
        Cell(sparkline({at: cost.median for at, cost in trend.costs.items()}, spans)),
        number(times(_change(trend))),
        Cell(labels[min(trend.costs)]),
        Cell(DASH if last is None else f"{times(trend.steps[last])} at {labels[last]}"),
    ]


def _change(trend: Trend) -> float:
    first, *_, last = trend.costs.values()
    return last.median / first.median


def _range(trend: Trend) -> float:
    medians = [cost.median for cost in trend.costs.values()]
    return max(medians) / min(medians)


def _key(runs: int, single: int, left_out: Sequence[Trend]) -> str:
    bar = "a run" if runs <= MOST_BARS else "the median of a few runs, and the last is the newest"
    sentences = [
        f"Each bar is {bar}. Time passes from left to right, and a taller bar is slower.",
        "Change is the last time over the first.",
        f"A dot ({GAP}) marks a run that lacks the case or cannot be compared: it used another "
        "method, or another card for a case that depends on the card or the host.",
        single and f"Not listed, with only one comparable run: {counted(single, 'case')}.",
        left_out
        and f"Not listed, to keep the page small: {counted(len(left_out), 'case')} whose times "
        f"varied by at most {_range(left_out[0]) - 1:.1%}.",
    ]
    return listing(sentences, " ")


def _timeline(runs: Sequence[Run], labels: Sequence[str], trends: Sequence[Trend]) -> Chart | None:
    """With a panel per family."""
    levels = {name: _levels(some) for name, some in grouped((t.family, t) for t in trends).items()}
    families = [name for name in levels if len(levels[name]) > 1]
    marked = {
        (t.family, at, SLOWER if t.steps[at] > 1 else FASTER) for t in trends for at in t.steps
    }
    # The axis has room for only some labels, so a family's last step carries its own.
    last_steps = dict(sorted((name, at) for name, at, _ in marked))
    texts = {(name, at, LEVEL): labels[at] for name, at in last_steps.items()}
    points = [
        Point(series, labels[at], (level,), texts.get((name, at, series), ""), at, panel=name)
        for name in families[:MOST_FAMILIES]
        for at, level in levels[name].items()
        for series in (LEVEL, SLOWER, FASTER)
        if series is LEVEL or (name, at, series) in marked
    ]
    notes = [CUT_SHORT] if len(families) > MOST_FAMILIES else []
    drivers = {at + 0.5: "" for at, (a, b) in enumerate(pairwise(runs)) if a.driver != b.driver}
    axes = Axis(FIGURES, "linear"), Axis("", "linear", drivers)
    return Chart("Time by family", CAPTION, notes, "timeline", points, *axes) if points else None


def _levels(cases: Sequence[Trend]) -> dict[int, float]:
    """Chained from run to run, so that adding or dropping cases does not move a family's line."""
    ratios = grouped(
        (at, after.median / before.median)
        for each in cases
        for (_, before), (at, after) in pairwise(each.costs.items())
    )
    levels = {min(min(each.costs) for each in cases): 1.0}
    for at in sorted(ratios):
        levels[at] = levels[max(levels)] * geometric_mean(ratios[at])
    return levels
