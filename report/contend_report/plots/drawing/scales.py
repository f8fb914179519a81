"""The limits, ticks and marks of an axis."""

import math
from collections.abc import Iterable, Mapping

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from ...text import listing
from ..chart import Point, Scale
from .fonts import width_of

Limits = tuple[float, float]

MOST_TICKS = 8
LOG_STEPS = (1, 2, 5), (1, 3), (1,)  # within a decade, the finest first
REMARKS = {"linear": "", "log": "(log scale)", "symlog": "(log scale, with 0 added)"}


def axis_title(title: str, scale: Scale) -> str:
    return listing([title, REMARKS[scale]], " ")


def limits_of(points: Iterable[Point], scale: Scale) -> Limits:
    """A linear axis starts at zero, so that no gap is exaggerated."""
    values = [value for point in points for value in point.values]
    if scale == "linear":
        return 0, max(values) * 1.06 or 1
    margin = (max(values) / min(values)) ** 0.05
    return min(values) / margin, max(values) * margin


def ticks_of(scale: Scale, limits: Limits, most: int = MOST_TICKS) -> dict[float, str]:
    least, greatest = limits
    if scale == "linear":
        choices = [list(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(*limits))]
    else:
        decades = range(math.floor(math.log10(least)), math.ceil(math.log10(greatest)) + 1)
        choices = [[step * 10.0**d for d in decades for step in steps] for steps in LOG_STEPS]
    inside = [[tick for tick in ticks if least <= tick <= greatest] for ticks in choices]
    ticks = next((ticks for ticks in inside if len(ticks) <= most + 1), inside[-1])
    return {tick: f"{tick:,.9g}" for tick in ticks[:: len(ticks) // (most + 2) + 1]}


def ticks_across(scale: Scale, limits: Limits, width: float) -> dict[float, str]:
    """As many as fit beside each other."""
    widest = max(map(width_of, ticks_of(scale, limits).values()), default=1)
    return ticks_of(scale, limits, max(2, min(MOST_TICKS, int(width / (widest + 1.2)))))


def set_ticks(axis: Axis, ticks: Mapping[float, str]) -> None:
    axis.set_ticks(list(ticks), list(ticks.values()))
    axis.set_ticks([], minor=True)


def draw_marks(axes: Axes, marks: Mapping[float, str]) -> None:
    """Vertical lines. Each label has its own height, in case two are close."""
    for index, (place, label) in enumerate(marks.items()):
        axes.axvline(place, color="#444444", linestyle=":", linewidth=1.2)
        if label:
            where = place, 0.02 + 0.08 * index
            axes.text(*where, f"{label} ", transform=axes.get_xaxis_transform(), ha="right")
