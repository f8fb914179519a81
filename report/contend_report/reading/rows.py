"""Reduces each case's rows to the timing that a comparison needs."""

from collections.abc import Sequence
from dataclasses import replace

from ..compare.samples import Sample, from_aggregates, from_rounds
from ..model import Status
from .fields import Fields, is_number
from .groups import Group, distrust, groups_of, seconds_of
from .timings import Timing


def read_cases(rows: Sequence[Fields], *, contend: bool, on_gpu: bool) -> dict[str, Timing]:
    timing = _contend_timing if contend else _timing
    return {
        name: replace(timing(group), host=on_gpu and name.startswith("host/"))
        for name, group in groups_of(rows).items()
    }


def _timing(group: Group) -> Timing:
    status, reason = group.outcome()
    return Timing(status, _sample(group) if status is Status.MEASURED else None, reason)


def _contend_timing(group: Group) -> Timing:
    timing = _timing(group)
    ran = [row for row in group.rounds if not row.flag("skipped")]
    if any(row.flag("demonstration") for row in group.rounds):
        return replace(timing, demonstration=True)
    if timing.status is not Status.MEASURED:
        return timing
    if reason := next(filter(None, map(distrust, ran)), ""):
        return Timing(Status.FAILED, reason=reason)
    if timing.sample is None:
        return Timing(Status.FAILED, reason="Its real_time is not above zero.")
    return replace(timing, throttled=any(row.flag("throttled") for row in ran))


def _sample(group: Group) -> Sample | None:
    times, centre = group.times(), group.centre
    if not times:
        return None
    if group.rounds or centre is None:
        return from_rounds(times)
    mean = seconds_of(group.aggregates.get("mean", centre))
    deviation = group.aggregates.get("stddev")
    if not mean:
        return None
    if not (deviation and is_number(deviation.values.get("real_time"))):
        return from_rounds(times)
    # Old versions do not give the count; a deviation takes at least two.
    rounds = centre.optional_count("repetitions") or 2
    return from_aggregates(times[0], mean, seconds_of(deviation), rounds)
