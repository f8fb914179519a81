"""What the plots share: sizes, scales, labels and bands."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from ..charts.kinds import Scale
from ..text import listing

# Lengths are in inches.
WIDTH = 6.4  # a phone can still show the text of a picture this wide
WIDE = 10.0  # for what cannot be laid out narrower
DPI = 100
AXIS_HEIGHT = 0.7  # the labels under and over a panel
ROW_HEIGHT = 0.26
LEGEND_LINE = 0.215
LABEL_CHARACTERS = 44  # longer labels are cut, or they would squeeze out the data
MOST_TICKS = 8  # across the whole width

PAD = 0.5  # around a panel, in heights of the text

BAND = "#EEEEEE"  # any lighter, and reducing the PNG to a palette merges it with white
GRID = "#DDDDDD"
MARK = "#444444"


def label_rows(axes: Axes, heading: str, labels: Iterable[str]) -> None:
    """The heading is one more tick label, so that the layout leaves room for it."""
    texts = [cut(text) for text in (heading, *labels)]
    axes.set_yticks([-0.5, *range(len(texts) - 1)], texts)
    axes.get_yticklabels()[0].set(weight="bold", verticalalignment="bottom")


def frame_rows(
    axes: Axes, rows: int, scale: Scale, limits: tuple[float, float], panels: int = 1
) -> None:
    draw_bands(axes, rows)
    axes.set_xscale(scale)
    axes.set_xlim(*limits)
    mark_scale(axes.xaxis, scale, limits, MOST_TICKS // panels)


def draw_bands(axes: Axes, rows: int) -> None:
    for row in range(0, rows, 2):
        axes.axhspan(row - 0.5, row + 0.5, color=BAND, linewidth=0, zorder=0)
    axes.set_ylim(rows - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.grid(color=GRID)


def limits_for(scale: Scale, least: float, greatest: float) -> tuple[float, float]:
    """A linear axis starts at zero, so that no gap is exaggerated."""
    if scale == "linear":
        return 0, greatest * 1.06 or 1
    margin = (greatest / least) ** 0.05
    return least / margin, greatest * margin


def mark_scale(axis: Axis, scale: Scale, limits: tuple[float, float], most_ticks: int) -> None:
    least, greatest = limits
    if scale == "linear":
        axis.set_major_locator(MaxNLocator(min(8, most_ticks), steps=[1, 2, 5, 10]))
    else:
        decades = range(math.floor(math.log10(least)), math.ceil(math.log10(greatest)) + 1)
        for steps in ((1, 2, 5), (1, 3), (1,)):
            marks = (step * 10.0**decade for decade in decades for step in steps)
            ticks = [mark for mark in marks if least <= mark <= greatest]
            if len(ticks) <= most_ticks:
                break
        axis.set_major_locator(FixedLocator(ticks[:: math.ceil(len(ticks) / most_ticks)]))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.9g}"))


def mark_places(axes: Axes, places: Mapping[float, str], characters: int) -> None:
    """A tick at each measured value, labelled where an axis this many characters long has room."""
    transform = axes.xaxis.get_transform()
    positions = transform.transform(list(places))
    span = positions[-1] - positions[0]
    ends = [positions[0] - span / 20, positions[-1] + span / 20]
    axes.set_xlim(*transform.inverted().transform(ends))

    labels, free_from = [], -math.inf
    for position, label in zip(positions, places.values(), strict=True):
        half_width = (len(label) + 0.5) * span / characters / 2
        fits = position - half_width >= free_from
        labels.append(label if fits else "")
        free_from = position + half_width if fits else free_from
    axes.set_xticks(list(places), labels)
    axes.xaxis.set_minor_locator(NullLocator())


def draw_marks(axes: Axes, marks: Mapping[float, str]) -> None:
    """Vertical lines. Each label has its own height, in case two are close."""
    for index, (place, label) in enumerate(marks.items()):
        axes.axvline(place, color=MARK, linestyle=":", linewidth=1.2)
        where = place, 0.02 + 0.08 * index
        along = axes.get_xaxis_transform()
        axes.text(*where, f"{label} ", transform=along, ha="right", size=9, in_layout=False)


def axis_title(title: str, scale: Scale, separator: str = " ", room: int = LABEL_CHARACTERS) -> str:
    remark = {"linear": "", "log": "(log scale)", "symlog": "(log scale, with 0 added)"}[scale]
    return listing([cut(title, room), remark], separator)


def cut(label: str, room: int = LABEL_CHARACTERS) -> str:
    """Keeps both ends, since names tend to differ at one of them and marks come last."""
    half = room // 2
    return label if len(label) <= room else f"{label[: half - 1]}…{label[-half:]}"


def new_figure(height: float, width: float = WIDE) -> Figure:
    return Figure(figsize=(width, round(height, 1)), dpi=DPI, layout="constrained")


def tight_figure(height: float, width: float = WIDTH) -> Figure:
    """Laid out in half the time, but with no room for a colour bar or a legend outside the axes."""
    figure = Figure(figsize=(width, round(height, 1)), dpi=DPI)
    figure.set_layout_engine("tight", pad=PAD)
    return figure


def panels(figure: Figure, titles: Sequence[str], columns: int) -> Iterator[Axes]:
    for index, title in enumerate(titles):
        axes = figure.add_subplot(math.ceil(len(titles) / columns), columns, index + 1)
        axes.set_title(title, fontsize="medium", wrap=True)
        yield axes
