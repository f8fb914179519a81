"""Gathers the rows of any version of Google Benchmark into cases."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..units import SECONDS
from .fields import LARGEST_NUMBER, Fields, is_number

AGGREGATES = ("mean", "median", "stddev", "cv", "min", "max")
COMPLEXITY = ("BigO", "RMS")


@dataclass
class Group:
    """The rows of one case."""

    rounds: list[Fields] = field(default_factory=list)
    aggregates: dict[str, Fields] = field(default_factory=dict)

    @property
    def rows(self) -> list[Fields]:
        return [*self.rounds, *self.aggregates.values()]

    def flag(self, key: str) -> bool:
        return any(row.flag(key) for row in self.rows)

    @cached_property
    def measured(self) -> list[Fields]:
        """The rounds that have a time, or else the aggregates' median or mean."""
        centre = self.aggregates.get("median") or self.aggregates.get("mean")
        rows = self.rounds or filter(None, [centre])
        return [row for row in rows if not (error_of(row) or skip_of(row))]


def groups_of(rows: Sequence[Fields]) -> dict[str, Group]:
    names = [row.text("name") for row in rows]
    known = set(names)
    groups: dict[str, dict[tuple[int | None, ...], Group]] = {}
    for row, row_name in zip(rows, names, strict=True):
        name, aggregate = _case_and_aggregate(row, row_name, known)
        if aggregate in COMPLEXITY:
            continue
        # Two benchmarks may be registered under one name; their rounds must not be mixed.
        instance = tuple(map(row.optional_count, ("family_index", "per_family_instance_index")))
        group = groups.setdefault(name, {}).setdefault(instance, Group())
        if aggregate:
            group.aggregates[aggregate] = row
        else:
            group.rounds.append(row)

    cases = {}
    for name, instances in groups.items():
        for number, group in enumerate(instances.values(), 1):
            unique = name if number == 1 else f"{name} #{number}"
            while number > 1 and unique in groups:
                unique += "#"
            cases[unique] = group
    return cases


def _message(row: Fields, flag: str, key: str) -> str:
    """Empty unless the flag is set. A number with no message is a counter of the same name."""
    if flag not in row.values or (is_number(row.values[flag]) and not row.has(key)):
        return ""
    return (row.text(key, "") or "No reason was given.") if row.flag(flag) else ""


error_of = partial(_message, flag="error_occurred", key="error_message")
skip_of = partial(_message, flag="skipped", key="skip_message")


def _case_and_aggregate(row: Fields, name: str, names: Collection[str]) -> tuple[str, str]:
    stem, _, suffix = name.rpartition("_")
    if row.has("run_type"):
        if row.choice("run_type", ["iteration", "aggregate"]) == "iteration":
            return name, ""
        aggregate = row.text("aggregate_name", "") or suffix
        return name.removesuffix(f"_{aggregate}"), aggregate
    # Old versions give only the suffix, and a benchmark may well be called running_mean.
    has_siblings = f"{stem}_mean" in names and f"{stem}_stddev" in names
    if suffix in COMPLEXITY or (suffix in AGGREGATES and has_siblings):
        return stem, suffix
    return name, ""


def seconds_of(row: Fields) -> float:
    """Zero for whatever has no logarithm."""
    time = row.values.get("real_time")
    if not isinstance(time, int | float) or isinstance(time, bool):
        if row.has("real_time") or "real_time" not in row.values:
            row.refuse("real_time", "a number")
        return 0.0  # JSON tools rewrite NaN as null
    unit = row.choice("time_unit", SECONDS) if row.has("time_unit") else "ns"
    return time * SECONDS[unit] if 1 / LARGEST_NUMBER < time < LARGEST_NUMBER else 0.0
