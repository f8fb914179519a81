"""The chart of a device's history, with a panel per family."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import geometric_mean

from ..analysis.costs import Trend
from ..grouping import grouped
from ..model import Run
from .chart import Axis, Chart, Point, Series, Style

MOST_FAMILIES = 18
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


def timeline(runs: Sequence[Run], labels: Sequence[str], trends: Sequence[Trend]) -> Chart | None:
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
