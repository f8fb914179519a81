"""The trend of each case, as a table row with a small chart made of text."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log
from statistics import median

from ..analysis.steps import THRESHOLD
from ..analysis.trends import Trend
from ..grouping import grouped
from ..tables.table import Cell, Table, number
from ..text import DASH, counted, listing, times
from .outline import Section, Text

BARS, GAP = "▁▂▃▄▅▆▇█", "·"
MOST_BARS = 16
LEAST_RISE = log(1.025)  # from one height of bar to the next, so that noise looks flat
MOST_CHANGED = 10
HEADER = ["Case", "Trend", "Change", "Since", "Last step"]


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
