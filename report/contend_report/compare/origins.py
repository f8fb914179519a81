"""Where a run's times come from, and which files are reruns of one measurement."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import isclose

from ..grouping import grouped
from ..model import STEADY_CLOCK, UNKNOWN_COMMIT, Case, Run, Status
from ..text import listing


def device_of(run: Run) -> str:
    """Describes the device by everything that must match for times to be comparable."""
    if not run.gpu:
        return "unnamed device" if run.foreign else run.platform
    sms, memory = run.gpu.sm_count, run.gpu.memory_bytes
    # Drivers reserve slightly different amounts, and a new driver is not a new GPU.
    return listing([run.platform, sms and f"{sms} SMs", memory and f"{memory / 2**30:.0f} GiB"])


def origin_of(run: Run) -> tuple[object, ...]:
    """The device and the build."""
    if run.foreign:
        return ()
    return device_of(run), run.device_index, run.commit, run.build_type, run.build_digest


def code_in(run: Run) -> tuple[object, ...]:
    """The source that was measured. It is the same for all of another project's files."""
    is_known = run.commit != UNKNOWN_COMMIT and not run.uncommitted
    return run.commit, run.project, None if is_known else run.build_digest


def has_same_clock(one: Run, other: Run) -> bool:
    """Whether neither's clock was locked, or both at the same speed."""
    clocks = one.locked_clock_mhz or 0, other.locked_clock_mhz or 0
    return isclose(*clocks, rel_tol=STEADY_CLOCK)


def reruns_among(runs: Iterable[Run]) -> list[list[Run]]:
    """Groups files of one repetition that have the same program and cases. Others stay alone."""

    def measurement(run: Run) -> object:
        rounds = [case.rounds for case in run.cases if case.rounds]
        if 2 * rounds.count(1) <= len(rounds) or any(case.aggregates for case in run.cases):
            return run.path
        flaws = run.partial, run.other_processes
        return origin_of(run), run.label, run.card, flaws, frozenset(run.by_name)

    return list(grouped((measurement(run), run) for run in runs).values())


def as_rounds(reruns: Sequence[Run]) -> Run:
    """Returns the last rerun, with the rounds of all of them."""

    def joined(cases: Sequence[Case]) -> Case:
        if failure := next((case for case in cases if case.status is Status.FAILED), None):
            return failure
        seconds = tuple(each for case in cases for each in case.seconds)
        throttled = any(case.throttled for case in cases)
        return replace(max(cases, key=lambda c: c.rounds), seconds=seconds, throttled=throttled)

    if len(reruns) == 1:
        return reruns[0]
    cases = grouped((case.name, case) for run in reruns for case in run.cases)
    return replace(reruns[-1], cases=tuple(map(joined, cases.values())))
