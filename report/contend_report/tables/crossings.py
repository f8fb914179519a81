"""Where along a sweep's axis the plain atomic and another strategy change places."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from .. import stats
from ..grouping import grouped
from ..model import Family, Kind
from ..text import axis_name, axis_settings, axis_value, joined, listing
from . import captions
from .arrange import Row, Table


def crossings(family: Family, table: Table) -> list[str]:
    """A sentence for each, in the order of the axis. Rivals that cross together share one."""
    base = family.first_of(Kind.PLAIN)
    plain = captions.strategy_label(family, base)
    sentences = []
    for others, rows in table.tracks.items():
        rivals = grouped(
            (change, captions.strategy_label(family, name))
            for name in table.strategies
            for change in _changes(rows, name, base)
        )
        for change in sorted(rivals, key=lambda change: (float(change[0]), float(change[1]))):
            before, after, rival_leads = change
            names = joined(rivals[change])
            verb = "overtake" if len(rivals[change]) > 1 else "overtakes"
            claim = f"{names} {verb} {plain}" if rival_leads else f"{plain} overtakes {names}"
            ends = (axis_value(table.along, value) for value in (before, after))
            sentence = f"{claim} between {axis_name(table.along)} = {listing(ends, ' and ')}."
            sentences.append(listing([axis_settings(others), sentence], ": "))
    return sentences


def _changes(rows: Mapping[str, Row], name: str, base: str) -> Iterator[tuple[str, str, bool]]:
    """A tie or a missing figure decides nothing, so it widens the interval around it."""
    leads = [
        (value, stats.speed_ratio(rival, plain) > 1)
        for value, row in rows.items()
        if (rival := row.cases.get(name))
        and (plain := row.cases.get(base))
        and rival.competes
        and plain.competes
        and not stats.tied(rival, plain)
    ]
    for (before, led), (after, now_leads) in pairwise(leads):
        if led != now_leads:
            yield before, after, now_leads
