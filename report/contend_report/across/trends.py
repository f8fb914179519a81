"""The trend of each case, as a table row with a small chart made of text."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log
from statistics import median

from ..grouping import grouped
from ..outline import Section
from ..steps import THRESHOLD
from ..tables.grids import Cell, Grid, number
from ..text import DASH, counted, listing, times
from .series import Series
from .steps import Step

BARS, GAP = "▁▂▃▄▅▆▇█", "·"
MOST_BARS = 16
LEAST_RISE = log(1.025)  # from one height of bar to the next, so that noise looks flat
MOST_CHANGED = 10
HEADER = ["Case", "Trend", "Change", "Since", "Last step"]


def size_of(ratio: float) -> float:
    """The same for a ratio and its inverse."""
    return max(ratio, 1 / ratio)


def trend_sections(
    series: Sequence[Series], steps: Sequence[Step], labels: Sequence[str], most_cases: int
) -> list[Section]:
    """The cases that changed most, then a folded table per family. `labels` name the runs."""
    newest = {each.case: each for each in sorted(series, key=lambda each: max(each.costs))}
    current = [each for each in series if newest[each.case] is each and len(each.costs) > 1]
    if not current:
        return []
    last_steps = {step.series: step for step in steps}
    spans = _spans(len(labels))

    def grid(title: str, caption: str, some: Sequence[Series]) -> Grid:
        rows = [_row(each, last_steps.get(each), labels, spans) for each in some]
        return Grid(title, caption, HEADER, rows)

    changed = [each for each in current if size_of(_change(each)) > THRESHOLD]
    changed.sort(key=lambda each: -size_of(_change(each)))
    caption = f"By more than {THRESHOLD - 1:.0%}, from their first run to their last."
    most = grid("Cases that changed most", caption, changed[:MOST_CHANGED])

    ranked = sorted(current, key=lambda each: -_range(each))
    listed, left_out = set(ranked[:most_cases]), ranked[most_cases:]
    families = grouped((each.family, each) for each in current if each in listed)
    every = Section(
        "Trend of each case",
        lead=_key(len(labels), len(newest) - len(current), left_out),
        parts=[Section.of(grid(name, "", some), folds=True) for name, some in families.items()],
    )
    return [Section.of(most)] * bool(changed) + [every]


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


def _row(
    series: Series, step: Step | None, labels: Sequence[str], spans: Sequence[range]
) -> list[Cell]:
    return [
        Cell(series.case),
        Cell(sparkline({at: cost.median for at, cost in series.costs.items()}, spans)),
        number(times(_change(series))),
        Cell(labels[min(series.costs)]),
        Cell(f"{times(step.ratio)} at {labels[step.run]}" if step else DASH),
    ]


def _change(series: Series) -> float:
    first, *_, last = series.costs.values()
    return last.median / first.median


def _range(series: Series) -> float:
    medians = [cost.median for cost in series.costs.values()]
    return max(medians) / min(medians)


def _key(runs: int, single: int, left_out: Sequence[Series]) -> str:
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
