"""A colour and marker per strategy or GPU: the same throughout, and distinct within a plot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ..charts.kinds import Chart, Series, WinnerMap
from ..charts.plots import Plot
from ..model import Role


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str
    hollow: bool = False
    line: str = "-"
    broad: bool = False  # so that it shows from under the curves that only match it


# From the palettes of Okabe and Ito and of Paul Tol, made for colour-blind readers. Orange is kept
# for the library, blue for its peers, black for the plain atomic or launch, and grey for
# yardsticks.
FIXED = {
    "tuned": Style("#D55E00", "o"),
    "tuned_ordered": Style("#E69F00", "p"),
    "tuned_delegated": Style("#E69F00", "h"),
    "cub": Style("#0072B2", "s"),
    "cub_float": Style("#56B4E9", "s"),
    "libcudacxx": Style("#0072B2", "D"),
    "cooperative_groups": Style("#0072B2", "P"),
    "relaunch": Style("#000000", "X"),
    "global": Style("#000000", "^", broad=True),
}
GPUS = (  # side by side
    Style("#0072B2", "o"),
    Style("#E69F00", "s"),
    Style("#009E73", "^"),
    Style("#CC79A7", "D"),
)
TUNED_COLOURS = ("#E69F00", "#D55E00")
GREYS = ("#666666", "#999999")
COLOURS = ("#009E73", "#CC79A7", "#56B4E9", "#332288", "#999933", "#882255")
MARKERS = ("v", "D", "P", "X", "<", ">", "*", "d", "^", "s", "p", "h", "o")
HOLLOW_MARKERS = ("o", "s", "D", "v", "^", "p", "<", ">")  # those with a clear outline

Styles = Mapping[Series, Style]
_Key = tuple[str, bool]  # the strategy, and whether it is a yardstick


def styles_for(plots: Iterable[Plot]) -> Styles:
    charts = [[c for c in plot.charts if isinstance(c, Chart | WinnerMap)] for plot in plots]
    every = [each for some in charts for chart in some for each in chart.series]
    gpus = {each: GPUS[each.gpu % len(GPUS)] for each in every if each.gpu is not None}
    groups = [[s for chart in some for s in chart.series if s not in gpus] for some in charts]
    by_plot = [list(map(_key, group)) for group in groups]
    by_chart = [list(map(_key, chart.series)) for some in charts for chart in some]
    chosen = {(name, False): style for name, style in FIXED.items()}

    def beside(key: _Key, gatherings: Sequence[Sequence[_Key]]) -> list[Style]:
        rivals = {rival for some in gatherings if key in some for rival in some}
        return [chosen[rival] for rival in rivals if rival in chosen]

    for each in (each for group in groups for each in group):
        if (key := _key(each)) not in chosen:
            chosen[key] = _least_used(each, beside(key, by_plot), beside(key, by_chart))
    return gpus | {s: _for_role(chosen[_key(s)], s.role) for group in groups for s in group}


def _key(series: Series) -> _Key:
    return series.strategy, series.role is Role.YARDSTICK


def _least_used(series: Series, taken: Sequence[Style], nearest: Sequence[Style]) -> Style:
    def clashes(style: Style) -> tuple[int, ...]:
        return (
            taken.count(style),
            sum(other.colour == style.colour for other in nearest),
            sum(other.colour == style.colour for other in taken),
            sum(other.marker == style.marker for other in taken),
        )

    yardstick = series.role is Role.YARDSTICK
    colours = GREYS if yardstick else TUNED_COLOURS if series.tuned else COLOURS
    markers = HOLLOW_MARKERS if yardstick else MARKERS
    return min((Style(*pair) for pair in product(colours, markers)), key=clashes)


def _for_role(style: Style, role: Role) -> Style:
    if role is Role.COMPETITOR:
        return style
    return replace(style, hollow=True, broad=False, line="--" if role is Role.YARDSTICK else ":")
