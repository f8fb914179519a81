"""Where along a sweep's axis the plain atomic and another strategy change places."""

from collections.abc import Iterator, Sequence

from ..grouping import grouped
from ..model import Kind
from ..text import axis_name, axis_settings, axis_value, joined, listing
from . import stats
from .views import Row, View


def crossings(view: View) -> Iterator[str]:
    """A sentence for each, in the order of the axis. Rivals that cross together share one."""
    family, along = view.family, view.along
    base = family.first_of(Kind.PLAIN)
    plain = family.label(base)
    rising = sorted(view.rows if along else (), key=lambda row: float(dict(row.axes)[along]))
    tracks = grouped((tuple(pair for pair in row.axes if pair[0] != along), row) for row in rising)
    for others, rows in tracks.items():
        rivals = grouped(
            (change, family.label(name))
            for name in view.strategies
            for change in stats.overtakings(_pairs(rows, along, name, base))
        )
        for change in sorted(rivals, key=lambda change: (float(change[0]), float(change[1]))):
            before, after, lead = change
            names = joined(rivals[change])
            verb = "overtake" if len(rivals[change]) > 1 else "overtakes"
            claim = f"{names} {verb} {plain}" if lead > 0 else f"{plain} overtakes {names}"
            ends = (axis_value(along, value) for value in (before, after))
            sentence = f"{claim} between {axis_name(along)} = {listing(ends, ' and ')}."
            yield listing([axis_settings(others), sentence], ": ")


def _pairs(rows: Sequence[Row], along: str, name: str, base: str) -> dict[str, stats.Pair]:
    return {
        dict(row.axes)[along]: stats.Pair(row.cases[name], row.cases[base])
        for row in rows
        if all(each in row.cases and row.cases[each].competes for each in (name, base))
    }
