"""Where along a sweep's axis the plain atomic and another strategy change places."""

from collections.abc import Mapping

from .. import stats
from ..grouping import grouped
from ..model import Kind
from ..text import axis_name, axis_settings, axis_value, joined, listing
from .arrange import Row, Table


def crossings(table: Table) -> list[str]:
    """A sentence for each, in the order of the axis. Rivals that cross together share one."""
    family = table.family
    base = family.first_of(Kind.PLAIN)
    plain = family.label(base)
    sentences = []
    for others, rows in table.tracks.items():
        rivals = grouped(
            (change, family.label(name))
            for name in table.strategies
            for change in stats.overtakings(_pairs(rows, name, base))
        )
        for change in sorted(rivals, key=lambda change: (float(change[0]), float(change[1]))):
            before, after, lead = change
            names = joined(rivals[change])
            verb = "overtake" if len(rivals[change]) > 1 else "overtakes"
            claim = f"{names} {verb} {plain}" if lead > 0 else f"{plain} overtakes {names}"
            ends = (axis_value(table.along, value) for value in (before, after))
            sentence = f"{claim} between {axis_name(table.along)} = {listing(ends, ' and ')}."
            sentences.append(listing([axis_settings(others), sentence], ": "))
    return sentences


def _pairs(rows: Mapping[str, Row], name: str, base: str) -> dict[str, stats.Pair]:
    return {
        value: stats.Pair(row.cases[name], row.cases[base])
        for value, row in rows.items()
        if all(each in row.cases and row.cases[each].competes for each in (name, base))
    }
