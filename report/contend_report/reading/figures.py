"""What the page shows of a Contend case beyond its time, in the terms of its family."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import median

from ..model import Axes, Case, Detail, Family, Matrix
from ..text import distinct
from ..units import SECONDS
from .cases import failed
from .fields import LARGEST_NUMBER, Fields, is_number
from .groups import Group

PROCESSORS = ("gpu", "cpu")
TIMINGS = ("gated", "end_to_end", "host")
NO_DETAIL = Detail()
IMPLEMENTATIONS = ("native", "emulated", "unknown")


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
        detail=_detail(rows),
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


def _detail(rows: Sequence[Fields]) -> Detail:
    """Combines the `detail` of a case's rounds: what is not one number."""
    details = [row.object("detail") for row in rows if row.has("detail")]
    if not details:
        return NO_DETAIL
    stated = [each for each in details if each.has("implementation")]
    words = {each.choice("implementation", IMPLEMENTATIONS) for each in stated}
    # A resumed run may have had a disassembler for only some rounds.
    known = words - {"unknown"}
    matrices = [each for each in details if each.values.get("matrix") not in (None, [])]
    lists = [each for each in details if each.values.get("distribution") not in (None, [])]
    for each in lists:
        if not _is_measurements(each.values["distribution"]):
            each.refuse("distribution", "a list of numbers, none below zero")
    return Detail(
        implementation=known.pop() if len(known) == 1 else "unknown" if words else "",
        instruction=distinct((each.text("instruction", "") for each in details), " or "),
        matrices=[_matrix(each, matrices[0]) for each in matrices],
        matrix_title=(matrices and matrices[0].text("matrix_title", "")) or "Matrix",
        distribution=array("d", (value for each in lists for value in each.values["distribution"])),
        distribution_title=(lists and lists[0].text("distribution_title", "")) or "Distribution",
    )


def _matrix(detail: Fields, first: Fields) -> Matrix:
    lines = detail.values["matrix"]
    if not isinstance(lines, list) or not all(
        _is_measurements(line) and len(line) == len(lines) for line in lines
    ):
        detail.refuse("matrix", "a square list of lists of numbers, none below zero")
    if len(lines) != (size := len(first.values["matrix"])):
        detail.refuse("matrix", f"a matrix of {size} by {size}, as in an earlier round")
    return tuple(array("d", line) for line in lines)  # a quarter of the memory of tuples


def _is_measurements(values: object) -> bool:
    return isinstance(values, list) and all(is_number(value) and value >= 0 for value in values)
