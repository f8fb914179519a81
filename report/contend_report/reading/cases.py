"""What became of each case, and how long its rounds took."""

from collections.abc import Mapping
from dataclasses import replace
from math import isclose
from statistics import median

from ..model import STEADY_CLOCK, Aggregates, Case, Role, Run, Status
from ..text import distinct
from .fields import Fields, is_number
from .groups import Group, error_of, seconds_of, skip_of

LOW_CLOCK_SHARE = 0.9  # of the usual clock, as in the program's own `throttled`
MANY_READINGS = 50
LEAST_STEADY_SHARE = 0.9  # of the readings of a locked clock


def read_cases(groups: Mapping[str, Group], run: Run, context: Fields) -> tuple[Case, ...]:
    if run.foreign:
        return tuple(_case(name, group) for name, group in groups.items())
    families = context.objects("families", required=False)
    processors = {each.text("name"): each.text("processor", "") for each in families}
    return tuple(_contend_case(name, group, run, processors) for name, group in groups.items())


def locked_clock(groups: Mapping[str, Group], run: Run) -> float | None:
    """A low clock that is steady, with no throttling to explain it, was chosen by the owner."""
    clocks = [clock for group in groups.values() for clock in _clocks(group)]
    # A clock that the power cap sets would differ between cases, so many readings rule that out.
    harmless = {"power cap"} if len(clocks) >= MANY_READINGS else set()
    if not clocks or set(run.throttle_reasons) - harmless:
        return None
    usual = median(clocks)
    if usual >= LOW_CLOCK_SHARE * _peak(run):
        return None
    steady = sum(isclose(clock, usual, rel_tol=STEADY_CLOCK) for clock in clocks)
    return usual if steady >= LEAST_STEADY_SHARE * len(clocks) else None


def _peak(run: Run) -> float:
    return (run.gpu and run.gpu.peak_sm_clock_mhz) or 0


def _clocks(group: Group) -> tuple[float, ...]:
    clocks = (row.values.get("sm_clock_mhz", 0) for row in group.rows)
    return tuple(clock for clock in clocks if is_number(clock) and clock > 0)


def failed(case: Case, reason: str) -> Case:
    """A case that went wrong even once has no time."""
    return replace(case, status=Status.FAILED, reason=reason, seconds=(), aggregates=None)


def _case(name: str, group: Group) -> Case:
    rows = group.rows
    skips = list(map(skip_of, group.rounds or rows))
    case = Case(
        name=name,
        status=Status.SKIPPED if all(skips) else Status.MEASURED,
        reason=distinct(skips, "; "),
        seconds=tuple(map(seconds_of, group.measured)),
        aggregates=_aggregates(group),
        clocks_mhz=_clocks(group),
    )
    errors = distinct(map(error_of, rows), "; ")
    return failed(case, errors) if errors else case


def _aggregates(group: Group) -> Aggregates | None:
    deviation = group.aggregates.get("stddev")
    if group.rounds or not (group.measured and deviation):
        return None
    (centre,) = group.measured
    mean = seconds_of(group.aggregates.get("mean", centre))
    if not (mean and is_number(deviation.values.get("real_time"))):
        return None
    # Old versions do not give the count; a deviation takes at least two.
    return Aggregates(mean, seconds_of(deviation), centre.optional_count("repetitions") or 2)


def _contend_case(name: str, group: Group, run: Run, processors: Mapping[str, str]) -> Case:
    case, rows = _case(name, group), group.rows
    low_clock = LOW_CLOCK_SHARE * (run.locked_clock_mhz or _peak(run))
    # Files up to version 0.2 mark every case that ran at a locked clock.
    marked = group.flag("throttled") and not run.locked_clock_mhz
    role = Role.YARDSTICK if group.flag("reference") else Role.COMPETITOR
    case = replace(
        case,
        role=Role.DEMONSTRATION if group.flag("demonstration") else role,
        processor=rows[0].text("processor", "") or processors.get(case.family, ""),
        throttled=marked or any(clock < low_clock for clock in case.clocks_mhz),
        times_host=any(map(_times_host, rows)),
        depends_on_card=group.flag("depends_on_card"),
        # A skipped round does not say.
        method=min(row.positive_count("method", run.method) for row in rows),
    )
    if case.status is not Status.MEASURED or case.role is Role.DEMONSTRATION:
        return case
    reasons = distinct(map(_distrust, group.measured), "; ")
    if reasons or not case.timed:
        return failed(case, reasons or "Its real_time is not above zero.")
    return case


def _times_host(row: Fields) -> bool:
    if row.has("times_host"):
        return row.flag("times_host")
    return row.text("timing", "") == "end_to_end"


def _distrust(row: Fields) -> str:
    """Contend promises more than a time. This says why one of its rounds has no speed, if so."""
    if row.flag("gave_up"):
        return "It gave up."
    if row.optional_count("lost_updates"):
        return "It lost updates."
    return "" if row.flag("verified") else "The answer was not verified."
