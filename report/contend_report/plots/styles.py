"""The colour and marker of each series."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Literal

from ..model import Family, Kind, Role
from .chart import Series, Style

# Contend's library or the recommended strategy, a call of the peer, the plain atomic, a yardstick,
# and any other strategy.
Look = Literal["library", "peer", "plain", "bound", "other"]

# From the palettes of Okabe and Ito and of Paul Tol, which are made for colour-blind readers.
PALETTES: dict[Look, tuple[Sequence[str], str]] = {  # colours and markers
    "library": (("#D55E00", "#E69F00"), "oph8d"),
    "peer": (("#0072B2", "#56B4E9", "#332288"), "sDP"),
    "plain": (("#000000",), "^X"),
    "bound": (("#666666", "#999999"), "osDv^p<>"),
    "other": (("#009E73", "#CC79A7", "#999933", "#882255", "#6A3D9A", "#AA4499"), "vDPX<>*d"),
}
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777", "#332288")
MARKERS = "osD^vPX<"
LINES = ("-", "--", ":", "-.")
ROLE_LINES = {Role.YARDSTICK: "--", Role.DEMONSTRATION: ":"}


def numbered(colour: int, line: int = 0) -> Style:
    """For series that may be anything: runs, strategies or the values of an axis."""
    return Style(COLOURS[colour], MARKERS[colour], LINES[line])


def style_of(look: Look, number: int = 0) -> Style:
    colours, markers = PALETTES[look]
    line = ROLE_LINES[Role.YARDSTICK] if look == "bound" else "-"
    return Style(colours[number % len(colours)], markers[number % len(markers)], line)


def look_of(family: Family, strategy: str) -> Look:
    kind = family.strategy(strategy).kind
    if family.role_of(strategy) is Role.YARDSTICK:
        return "bound"
    if kind is Kind.PLAIN:
        return "plain"
    return "library" if kind is Kind.TUNED else "peer" if strategy in family.peer_calls else "other"


def series_of(family: Family, strategy: str, role: Role = Role.COMPETITOR) -> Series:
    """A strategy has one style in all of its family's plots."""
    names = dict.fromkeys([*(each.name for each in family.strategies), strategy])
    looks = tuple((name, look_of(family, name)) for name in names)
    style = _styles(looks, tuple(sweep.strategies for sweep in family.sweeps))[strategy]
    if role is not Role.COMPETITOR:
        style = replace(style, line=ROLE_LINES[role], hollow=True, broad=False)
    return Series(family.label(strategy, role), style)


@cache
def _styles(looks: Sequence[tuple[str, Look]], sweeps: Sequence[Sequence[str]]) -> dict[str, Style]:
    """Each strategy differs from the others, and most from those that share a sweep with it."""
    chosen: dict[str, Style] = {}
    for name, look in looks:
        near = [chosen[n] for sweep in sweeps if name in sweep for n in sweep if n in chosen]
        chosen[name] = _least_used(look, list(chosen.values()), near)
    return chosen


def _least_used(look: Look, taken: Sequence[Style], near: Sequence[Style]) -> Style:
    def clashes(style: Style) -> tuple[int, ...]:
        colours = (sum(each.colour == style.colour for each in some) for some in (near, taken))
        return taken.count(style), *colours, sum(each.marker == style.marker for each in taken)

    styles = (Style(*pair, broad=look == "plain") for pair in product(*PALETTES[look]))
    return min(styles, key=clashes)
