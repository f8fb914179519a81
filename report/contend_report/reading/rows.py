"""Reduces each case's rows to the timing that a comparison needs."""

from collections.abc import Sequence
from dataclasses import replace

from ..compare.samples import Sample, from_aggregates, from_rounds
from ..model import Status
from .fields import Fields, is_number
from .groups import Group, distrust, groups_of, seconds_of
from .provenance import Provenance
from .timings import Timing

LOW_CLOCK_SHARE = 0.9  # of the peak, as in the program's own `throttled`


def read_cases(rows: Sequence[Fields], made: Provenance | None) -> dict[str, Timing]:
    return {
        name: _with_conditions(name, group.rounds, _contend_timing(group), made)
        if made
        else _timing(group)
        for name, group in groups_of(rows).items()
    }


def has_clock(row: Fields) -> bool:
    return is_number(row.values.get("sm_clock_mhz")) and row.number("sm_clock_mhz") > 0


def _with_conditions(name: str, rows: Sequence[Fields], timing: Timing, made: Provenance) -> Timing:
    def low_clock(row: Fields) -> bool:
        return has_clock(row) and row.number("sm_clock_mhz") < LOW_CLOCK_SHARE * made.peak_clock_mhz

    def times_host(row: Fields) -> bool:
        said = row.has("times_host")
        return row.flag("times_host") if said else row.text("timing", "") == "end_to_end"

    return replace(
        timing,
        host=bool(made.gpu_name) and name.startswith("host/"),
        throttled=any(row.flag("throttled") or low_clock(row) for row in rows),
        times_host=any(map(times_host, rows)),
        depends_on_card=any(row.flag("depends_on_card") for row in rows),
        # A skipped round does not say.
        method=min(
            (row.optional_count("method") or made.method for row in rows), default=made.method
        ),
    )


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
    return timing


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
