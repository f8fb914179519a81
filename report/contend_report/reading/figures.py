"""What the page shows of a Contend case beyond its time, in the terms of its family."""

import re
from dataclasses import replace
from functools import lru_cache
from statistics import median

from ..model import Axes, Case, Family
from ..units import SECONDS
from .cases import failed
from .details import read_detail
from .fields import LARGEST_NUMBER, Fields
from .groups import Group

PROCESSORS = ("gpu", "cpu")
TIMINGS = ("gated", "end_to_end", "host")


def with_figures(case: Case, group: Group, family: Family) -> Case:
    _require_rounds(group)
    parts = _parts(case.name)
    strategy, axes = parts or group.rows[0].refuse("name", "family/strategy/axis:value/...")
    if len(dict(axes)) < len(axes):
        group.rows[0].refuse("name", "a name that gives each axis once")
    case = replace(case, strategy=strategy, axes=axes, unit=family.unit)
    if not case.rounds:
        return case

    rows, source = group.measured, family.unit.source
    lost = [row.count("lost_updates") for row in rows if row.has("lost_updates")]
    weak = [row.number("weak_per_million") for row in rows if row.has("weak_per_million")]
    gave_up = any(row.flag("gave_up") for row in rows)
    readings: tuple[float, ...] = ()
    if not (gave_up or any(lost)):
        readings = case.seconds if source == "real_time" else tuple(r.number(source) for r in rows)
        if min(*readings, *case.seconds) < 1 / LARGEST_NUMBER:
            return failed(case, f"Its {source if case.timed else 'real_time'} is not above zero.")
    counters = {n: [row.number(n) for row in rows if row.has(n)] for n in family.counter_titles}
    placements = [row.positive_count("placements", 1) for row in rows if row.has("placements")]
    spreads = [spread for spread in map(_placement_spread, rows) if spread is not None]
    return replace(
        case,
        figures=tuple(map(family.unit.convert, readings)),
        counters={name: median(values) for name, values in counters.items() if values},
        warm="warm" in {row.choice("cache", ["cold", "warm"]) for row in rows},
        end_to_end="end_to_end" in {row.choice("timing", TIMINGS) for row in rows},
        lost_updates=max(lost, default=None),
        gave_up=gave_up,
        miscounted=any(r.optional_count("lost_updates") and not r.flag("gave_up") for r in rows),
        weak_per_million=max(weak, default=None),
        detail=read_detail(rows),
        placements=max(placements, default=None),
        placement_spread=median(spreads) if spreads and readings else None,
    )


def _require_rounds(group: Group) -> None:
    indices = set()
    for row in group.rows:
        row.choice("run_type", ["iteration"])
        if (index := row.count("repetition_index")) in indices:
            row.refuse("repetition_index", f"a new round of {row.text('name')}")
        indices.add(index)
    for row in group.measured:
        row.number("real_time")
        row.choice("time_unit", SECONDS)
        row.choice("processor", PROCESSORS)


@lru_cache(maxsize=1 << 14)  # every run of a history repeats the name
def _parts(name: str) -> tuple[str, Axes] | None:
    if not re.fullmatch(r"[^/]+/[^/]+(/[^/:]+:[^/]*)*", name):
        return None
    _, strategy, *parts = name.split("/")
    return strategy, tuple(part.partition(":")[::2] for part in parts)


def _placement_spread(row: Fields) -> float | None:
    spread = row.optional_number("placement_spread")
    if spread is not None and spread < 0:
        row.refuse("placement_spread", "zero or more")
    return None if row.optional_count("placements") == 1 else spread
