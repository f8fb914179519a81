"""Where along a sweep's axis the plain atomic and another strategy change places."""

from collections.abc import Mapping

from ..grouping import grouped
from ..model import Axes, Kind
from ..text import axis_name, axis_settings, axis_value, joined, listing
from . import stats
from .views import Row, View


def crossings(view: View) -> list[str]:
    """A sentence for each, in the order of the axis. Rivals that cross together share one."""
    family = view.family
    base = family.first_of(Kind.PLAIN)
    plain = family.label(base)
    sentences = []
    for others, rows in _tracks(view).items():
        rivals = grouped(
            (change, family.label(name))
            for name in view.strategies
            for change in stats.overtakings(_pairs(rows, name, base))
        )
        for change in sorted(rivals, key=lambda change: (float(change[0]), float(change[1]))):
            before, after, lead = change
            names = joined(rivals[change])
            verb = "overtake" if len(rivals[change]) > 1 else "overtakes"
            claim = f"{names} {verb} {plain}" if lead > 0 else f"{plain} overtakes {names}"
            ends = (axis_value(view.along, value) for value in (before, after))
            sentence = f"{claim} between {axis_name(view.along)} = {listing(ends, ' and ')}."
            sentences.append(listing([axis_settings(others), sentence], ": "))
    return sentences


def _tracks(view: View) -> dict[Axes, dict[str, Row]]:
    """For each setting of the other axes, the rows by their rising value along the axis."""
    along = view.along
    rows = sorted(view.rows if along else (), key=lambda row: float(dict(row.axes)[along]))
    tracks = grouped((tuple(pair for pair in row.axes if pair[0] != along), row) for row in rows)
    return {others: {dict(row.axes)[along]: row for row in some} for others, some in tracks.items()}


def _pairs(rows: Mapping[str, Row], name: str, base: str) -> dict[str, stats.Pair]:
    return {
        value: stats.Pair(row.cases[name], row.cases[base])
        for value, row in rows.items()
        if all(each in row.cases and row.cases[each].competes for each in (name, base))
    }
