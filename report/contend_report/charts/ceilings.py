"""Decides what the bars against the ceiling show. The ceiling only streams the job's bytes."""

from collections.abc import Sequence

from .. import stats
from ..model import Case, Kind
from ..tables import captions
from ..tables.arrange import Table
from ..text import listing
from .kinds import Chart, Panel, Point, Series
from .sweeps import SEPARATOR, row_labels

CEILING_NOTE = "100% is the speed of only reading and writing as many bytes as the job does."


def ceiling_bars_of(tables: Sequence[Table]) -> Chart | None:
    """The library, the peer, the plain atomic and a user's own, in the first sweep that fits."""
    return next(filter(None, map(_bars, tables)), None)


def _bars(table: Table) -> Chart | None:
    family = table.family
    ceiling = family.first_of(Kind.CEILING)
    rows = [row for row in table.rows if ceiling in row.cases and row.cases[ceiling].figures]
    points: dict[Series, Sequence[Point]] = {}
    for name in table.strategies:
        found = [
            _share(place, case, row.cases[ceiling])
            for place, row in enumerate(rows)
            if (case := row.cases.get(name)) and case.competes
        ]
        strategy = family.strategy(name)
        singled_out = strategy.own or strategy.kind in (Kind.PLAIN, Kind.TUNED)
        if found and (name in family.peer_calls or singled_out):
            points[Series.of(family, name)] = found
    if not points:
        return None
    return Chart(
        title=f"How close to the memory's limit: {table.title}",
        caption=captions.caption(table, "median and range over rounds"),
        notes=[CEILING_NOTE, *captions.notes(table, (each.strategy for each in points))],
        series=list(points),
        panels=[Panel("", range(len(rows)), points)],
        layout="bars",
        place_title=listing(table.headings, SEPARATOR),
        place_labels=row_labels(table, rows),
        figure_title="% of the speed of streaming only",
    )


def _share(place: int, case: Case, ceiling: Case) -> Point:
    base = stats.figure(ceiling)
    shares = [100 * case.unit.speed_ratio(figure, base) for figure in case.figures]
    middle = 100 * stats.speed_ratio(case, ceiling)
    return Point(place, middle, min(shares), max(shares))
