"""Decides what a plot of one sweep on several GPUs shows."""

from collections.abc import Mapping

from .. import stats
from ..grouping import grouped
from ..model import Case, Input, Kind, Run
from ..tables import captions
from ..tables.arrange import Table
from ..text import axis_name, axis_value, listing
from .kinds import Chart, Panel, Point, Series
from .sweeps import SEPARATOR, l2_marks, scale_for

MOST_ROWS = 40  # of dots; the table below the plot has every strategy
MOST_PANELS = 4  # of curves


def gpu_chart_of(table: Table, axis: str, runs: Mapping[str, Run]) -> Chart:
    """Each GPU is a series, with the same look in every family. `axis` names a case's GPU."""
    family = table.family
    series = {name: Series.of_gpu(name, index) for index, name in enumerate(runs)}
    varying = [name for name in table.varying if name != axis]

    def own_input(case: Case) -> Input:
        return frozenset(pair for pair in case.axes if pair[0] in varying)

    inputs = len({own_input(case) for case in table.cases if case.figures})
    curves = varying == [table.along] and inputs > 1
    strategies = _main_strategies(table, axis, MOST_PANELS if curves else MOST_ROWS // inputs)
    cases = [c for name in strategies for c in table.cases if c.strategy == name and c.figures]

    def row(case: Case) -> tuple[str, str]:
        values = (axis_value(name, value) for name, value in case.axes if name in varying)
        return family.label(case.strategy), listing(values, SEPARATOR)

    # A strategy's name stands once, in a row above its inputs.
    rows = list(dict.fromkeys(each for c in cases for each in ((row(c)[0], ""), row(c))))

    def place(case: Case) -> float:
        return float(dict(case.axes)[table.along]) if curves else rows.index(row(case))

    def panel(title: str, some: list[Case]) -> Panel:
        points = grouped(
            (
                series[dict(case.axes)[axis]],
                Point(place(case), stats.figure(case), min(case.figures), max(case.figures)),
            )
            for case in some
        )
        return Panel(title, sorted(set(map(place, some))), points)

    panels = [
        panel(title, some)
        for title, some in grouped((family.label(c.strategy) * curves, c) for c in cases).items()
    ]
    places = sorted(set(map(place, cases)))
    labels: dict[float, str] = {at: values or name for at, (name, values) in enumerate(rows)}
    if curves:
        labels = {each: axis_value(table.along, f"{each:.0f}") for each in places}
    return Chart(
        title=table.title,
        caption=captions.caption(table, "median and range over rounds"),
        notes=captions.notes(table, strategies),
        series=[each for each in series.values() if any(each in one.points for one in panels)],
        panels=panels,
        layout="curves" if curves else "dots",
        place_title=listing(map(axis_name, varying), SEPARATOR),
        place_labels=labels,
        place_scale=scale_for(places) if curves else "linear",
        headings=[] if curves else [at for at in labels if at not in places],
        figure_title=captions.measure(family),
        figure_scale=scale_for(list(map(stats.figure, cases))),
        marks=l2_marks(list(runs.values()), places)
        if curves and table.along == "footprint"
        else {},
    )


def _main_strategies(table: Table, axis: str, most: int) -> list[str]:
    """Of those that several GPUs ran: first the library's, then the plain atomic and the peer."""
    family = table.family
    gpus = grouped((case.strategy, dict(case.axes)[axis]) for case in table.cases if case.figures)

    def rank(name: str) -> tuple[bool, ...]:
        kind = family.strategy(name).kind
        several = len(set(gpus[name])) > 1
        return not several, kind is not Kind.TUNED, kind is not Kind.PLAIN, name != family.peer

    return sorted(gpus, key=rank)[: max(most, 1)]
