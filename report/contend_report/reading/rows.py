"""Gathers the rows of any version of Google Benchmark into cases."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from ..compare.samples import Sample, from_aggregates, from_rounds
from ..model import Status
from .fields import LARGEST_NUMBER, Fields, is_number
from .load_cases import SECONDS
from .timings import Timing

AGGREGATES = ("mean", "median", "stddev", "cv", "min", "max")
COMPLEXITY = ("BigO", "RMS")


@dataclass
class _Rows:
    rounds: list[Fields] = field(default_factory=list)
    aggregates: dict[str, Fields] = field(default_factory=dict)


def read_cases(rows: Sequence[Fields], *, contend: bool, on_gpu: bool) -> dict[str, Timing]:
    names = [row.text("name") for row in rows]
    known = set(names)
    groups: dict[str, dict[tuple[int | None, ...], _Rows]] = {}
    for row, row_name in zip(rows, names, strict=True):
        name, aggregate = _case_and_aggregate(row, row_name, known)
        if aggregate in COMPLEXITY:
            continue
        # Two benchmarks may be registered under one name; their rounds must not be mixed.
        instance = tuple(map(row.optional_count, ("family_index", "per_family_instance_index")))
        group = groups.setdefault(name, {}).setdefault(instance, _Rows())
        if aggregate:
            group.aggregates[aggregate] = row
        else:
            group.rounds.append(row)

    cases: dict[str, Timing] = {}
    for name, instances in groups.items():
        for number, group in enumerate(instances.values(), 1):
            unique = name if number == 1 else f"{name} #{number}"
            while number > 1 and unique in groups:
                unique += "#"
            timing = _contend_timing(group) if contend else _timing(group)
            cases[unique] = replace(timing, host=on_gpu and name.startswith("host/"))
    return cases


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


def _timing(group: _Rows) -> Timing:
    rows = [*group.rounds, *group.aggregates.values()]
    for row in rows:
        if row.flag("error_occurred"):
            return Timing(Status.FAILED, reason=row.text("error_message", ""))
    if all(row.flag("skipped") for row in group.rounds or rows):
        return Timing(Status.SKIPPED, reason=rows[0].text("skip_message", ""))
    sample = _of_rounds(group.rounds) if group.rounds else _of_aggregates(group.aggregates)
    return Timing(Status.MEASURED, sample)


def _contend_timing(group: _Rows) -> Timing:
    """Contend promises more than a time: a round that was not verified has no speed."""
    timing = _timing(group)
    ran = [row for row in group.rounds if not row.flag("skipped")]
    if any(row.flag("demonstration") for row in group.rounds):
        return replace(timing, demonstration=True)
    if timing.status is not Status.MEASURED:
        return timing
    if any(row.flag("gave_up") or row.optional_count("lost_updates") for row in ran):
        return Timing(Status.FAILED, reason="It gave up or lost updates.")
    if not all(row.flag("verified") for row in ran):
        return Timing(Status.FAILED, reason="The answer was not verified.")
    if timing.sample is None:
        return Timing(Status.FAILED, reason="Its real_time is not above zero.")
    return replace(timing, throttled=any(row.flag("throttled") for row in ran))


def _of_rounds(rows: Sequence[Fields]) -> Sample | None:
    seconds = [_seconds(row) for row in rows if not row.flag("skipped")]
    return from_rounds(seconds) if all(seconds) else None


def _of_aggregates(rows: dict[str, Fields]) -> Sample | None:
    centre = rows.get("median") or rows.get("mean")
    if centre is None:
        return None
    middle, mean = _seconds(centre), _seconds(rows.get("mean", centre))
    if not (middle and mean):
        return None
    if "stddev" not in rows or not is_number(rows["stddev"].values.get("real_time")):
        return from_rounds([middle])
    # Old versions do not give the count; a deviation takes at least two.
    rounds = centre.optional_count("repetitions") or 2
    return from_aggregates(middle, mean, _seconds(rows["stddev"]), rounds)


def _seconds(row: Fields) -> float:
    """Zero for whatever has no logarithm."""
    time = row.values.get("real_time")
    if not isinstance(time, int | float) or isinstance(time, bool):
        if row.has("real_time") or "real_time" not in row.values:
            row.refuse("real_time", "a number")
        return 0.0  # JSON tools rewrite NaN as null
    unit = row.choice("time_unit", SECONDS) if row.has("time_unit") else "ns"
    return time * SECONDS[unit] if 1 / LARGEST_NUMBER < time < LARGEST_NUMBER else 0.0
