"""Draws a chart as SVG, PDF or PNG."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FuncFormatter, NullLocator

from .chart import Chart, Curves, Point, Series
from .fonts import FONT, fonts_for

# Lengths are in inches.
WIDTH = 6.5  # the text of a one-column paper
CURVES_HEIGHT = 3.2
BAR_HEIGHT = 0.17
AXIS_HEIGHT = 0.6  # the labels under the bars
PNG_DPI = 300
# The characters in one line of each kind of text.
TITLE_LINE, CAPTION_LINE, LEGEND_LINE, TICK_LINE, AXIS_LINE = 76, 122, 92, 36, 52
TICK_GAP = 0.095  # the least share of the axis between two labelled ticks
# Okabe and Ito's palette for colour-blind readers, with grey in place of yellow.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777", "#332288")
MARKERS = "osD^vPX<"
LINE_STYLES: Sequence[Any] = ("-", "--", ":", "-.")
SETTINGS = {
    "font.size": 8,
    "font.family": [FONT, "sans-serif"],
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "svg.fonttype": "none",  # text stays text
    "pdf.fonttype": 42,  # TrueType, since publishers refuse Type 3
    "svg.hashsalt": "contend",  # or the SVG's identifiers are random
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "grid.color": "#DDDDDD",
}
WITHOUT_DATE: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

Keys = list[tuple[str, Artist]]  # of the legend


def picture(chart: Chart, form: str, with_caption: bool = True) -> bytes:
    """The notes are always drawn, since they explain the marks."""
    # Starting from the defaults keeps a user's matplotlibrc out of the bytes.
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        figure = _figure(chart, with_caption)
        if form == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the viewer finds a font
        else:
            texts = figure.findobj(Text)
            fonts = fonts_for("".join(text.get_text() for text in texts))
            for text in texts:
                text.set_fontfamily(fonts)
        file = io.BytesIO()
        metadata = WITHOUT_DATE.get(form)
        figure.savefig(file, format=form, dpi=PNG_DPI, bbox_inches="tight", metadata=metadata)
    return file.getvalue()


def _figure(chart: Chart, with_caption: bool) -> Figure:
    figure = Figure(figsize=(WIDTH, CURVES_HEIGHT), layout="constrained")
    keys = _draw_curves(figure, chart, chart.curves) if chart.curves else _draw_bars(figure, chart)
    # The words lie outside the figure, which grows to hold them when it is saved.
    legend = _draw_legend(figure, keys)
    if with_caption:
        title = _wrapped([chart.title], TITLE_LINE)
        figure.add_artist(Annotation(title, (0, 1), xycoords=legend, va="bottom", size=10))
    if paragraphs := [chart.caption] * with_caption + list(chart.notes):
        words = _wrapped(paragraphs, CAPTION_LINE)
        figure.text(0.01, -0.01, words, va="top", size=7, linespacing=1.4)
    return figure


def _draw_legend(figure: Figure, keys: Keys) -> Legend:
    names = [_wrapped([name], LEGEND_LINE) for name, _ in keys]
    legend = figure.legend(
        [handle for _, handle in keys],
        ["x"] * len(keys),
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=max(1, LEGEND_LINE // (max(map(len, names)) + 6)),
        frameon=False,
    )
    # Set afterwards, since matplotlib may drop a name that starts with an underscore.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    return legend


def _wrapped(paragraphs: Iterable[str], width: int) -> str:
    """A setting such as n = 16 stays on one line."""
    glued = (text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}") for text in paragraphs)
    lines = (textwrap.fill(text, width, break_on_hyphens=False) for text in glued)
    return "\n".join(lines).replace("\N{NO-BREAK SPACE}", " ")


def _draw_bars(figure: Figure, chart: Chart) -> Keys:
    axes = figure.add_subplot()
    ticks = [_wrapped([tick], TICK_LINE) for tick in chart.ticks]
    count = len(chart.series)
    pitch = max(count, *(tick.count("\n") + 1 for tick in ticks)) + 0.6  # in bars
    for index, series in enumerate(chart.series):
        for row, point in enumerate(series.points):
            _draw_bar(axes, row * pitch + index - (count - 1) / 2, point, COLOURS[series.colour])
    axes.set_yticks([row * pitch for row in range(len(ticks))], ticks)
    axes.set_ylim((len(ticks) - 0.5) * pitch, -0.5 * pitch)
    axes.tick_params(axis="y", length=0)
    most = max(point.values[2] for each in chart.series for point in each.points if point.values)
    axes.set_xlim(0, most * 1.15)
    axes.set_xlabel(_wrapped([chart.value_title], AXIS_LINE + 20))
    axes.xaxis.set_major_formatter(FuncFormatter(_tick))
    axes.xaxis.grid()
    if chart.speedups:
        axes.axvline(1, color="#777777", linewidth=0.8, zorder=0.9)
    figure.set_figheight(len(ticks) * pitch * BAR_HEIGHT + AXIS_HEIGHT)
    return [
        (each.name, Patch(**_fill(COLOURS[each.colour], _all_doubtful([each]))))
        for each in chart.series
    ]


def _all_doubtful(series: Iterable[Series]) -> bool:
    return {point.doubtful for each in series for point in each.points if point.values} == {True}


def _fill(colour: str, doubtful: bool) -> dict[str, Any]:
    return {"facecolor": colour, "hatch": "////" * doubtful, "edgecolor": "white", "linewidth": 0}


def _draw_bar(axes: Axes, place: float, point: Point, colour: str) -> None:
    end = 0.0
    if point.values:
        least, value, end = point.values
        axes.barh(place, value, 0.9, **_fill(colour, point.doubtful))
        if least < end:
            axes.plot([least, end], [place, place], "|-", color="black", lw=0.7, ms=4, mew=0.7)
    axes.annotate(
        point.text,
        (end, place),
        xytext=(3, 0),
        textcoords="offset points",
        va="center",
        size=7,
        color="black" if point.values else colour,
        bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5},
    )


def _draw_curves(figure: Figure, chart: Chart, curves: Curves) -> Keys:
    axes = figure.add_subplot()
    for series in chart.series:
        # A point with no value breaks the line.
        values = [point.values[1] if point.values else math.nan for point in series.points]
        line = LINE_STYLES[series.line_style]
        axes.plot(curves.positions, values, color=COLOURS[series.colour], linestyle=line)
        for position, point in zip(curves.positions, series.points, strict=True):
            _draw_point(axes, position, point, series.colour)
    _mark_positions(axes, chart.ticks, curves)
    if curves.log_values:
        axes.set_yscale("log")
        axes.yaxis.set_minor_formatter("")
    else:
        axes.set_ylim(bottom=0)
    axes.set_ylabel(_wrapped([chart.value_title + " (log scale)" * curves.log_values], AXIS_LINE))
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))
    axes.grid()
    if chart.speedups:
        axes.axhline(1, color="#777777", linewidth=0.8, zorder=0.9)
    return _curve_keys(chart, curves)


def _curve_keys(chart: Chart, curves: Curves) -> Keys:
    keys: Keys = []
    for colour, name in enumerate(curves.colours):
        hollow = _all_doubtful(each for each in chart.series if each.colour == colour)
        keys.append((name, Line2D([], [], **_marker(colour, hollow))))
    styles = zip(curves.line_styles, LINE_STYLES, strict=False)
    return keys + [(name, Line2D([], [], color="black", ls=style)) for name, style in styles]


def _marker(colour: int, hollow: bool) -> dict[str, Any]:
    face = "white" if hollow else COLOURS[colour]
    return {"color": COLOURS[colour], "marker": MARKERS[colour], "markerfacecolor": face}


def _draw_point(axes: Axes, position: int, point: Point, colour: int) -> None:
    if not point.values:
        return
    least, value, most = point.values
    if least < most:
        axes.plot([position] * 2, [least, most], "_-", color=COLOURS[colour], lw=0.7, ms=5, mew=0.7)
    axes.plot(position, value, **_marker(colour, point.doubtful))
    if point.marks:
        offset: dict[str, Any] = {"xytext": (2, 4), "textcoords": "offset points"}
        axes.annotate(f"({point.marks})", (position, value), size=6, **offset)


def _mark_positions(axes: Axes, names: Sequence[str], curves: Curves) -> None:
    positions = curves.positions
    if curves.log_positions and positions[0]:
        axes.set_xscale("log")
    elif curves.log_positions:
        axes.set_xscale("symlog", linthresh=min(filter(None, positions)))
    axes.update_datalim([(position, 1) for position in positions], updatey=False)
    axes.autoscale_view()
    places = axes.xaxis.get_transform().transform([float(each) for each in positions])
    shown = [0]
    for index, place in enumerate(places):
        if place - places[shown[-1]] >= TICK_GAP * (places[-1] - places[0]):
            shown.append(index)
    axes.set_xticks([positions[n] for n in shown], [names[n] for n in shown])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(curves.axis_title + " (log scale)" * curves.log_positions)


def _tick(value: float, _: int) -> str:
    return f"{value:,.9g}"
