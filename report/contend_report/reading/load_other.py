"""Makes a run of another project's file, which has times but no families, axes or checks."""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from statistics import median

from ..model import UNDATED, Case, Family, Role, Round, Run, Status
from ..units import time_unit
from .groups import Group, groups_of
from .source import Source

STRATEGY, AXIS = "time", "benchmark"
LEAST_IN_FAMILY = 4  # benchmarks with fewer cases share a family
MOST_IN_FAMILY = 40  # what one plot has room for
ABOUT = (
    "The real time of one iteration; a round is a repetition. Where the file has only aggregates, "
    "their median, or else their mean, counts as one round."
)


def other_run(source: Source, file_name: str) -> Run:
    context = source.context
    groups = groups_of(source.rows)
    return Run(
        file_name=file_name,
        foreign=True,
        date=source.date or UNDATED,
        cpu_name=context.text("host_name", "") or "Unnamed machine",
        num_cpus=context.optional_count("num_cpus"),
        # This kind of path splits at both kinds of slash.
        label=PureWindowsPath(context.text("executable", "")).name,
        version=context.text("library_version", ""),
        build_type=context.text("library_build_type", ""),
        families=tuple(_family(name, members) for name, members in _by_function(groups)),
    )


def _by_function(groups: dict[str, Group]) -> Iterator[tuple[str, dict[str, Group]]]:
    functions: dict[str, list[str]] = {}
    for name in groups:
        functions.setdefault(name.partition("/")[0], []).append(name)
    families: dict[str, list[str]] = {}
    for function, names in functions.items():
        own = function and len(names) >= LEAST_IN_FAMILY
        families.setdefault(function if own else "Benchmarks", []).extend(names)
    for family, names in families.items():
        for part, start in enumerate(range(0, len(names), MOST_IN_FAMILY), 1):
            title = f"{family}, part {part}" if len(names) > MOST_IN_FAMILY else family
            yield title, {name: groups[name] for name in names[start : start + MOST_IN_FAMILY]}


def _family(name: str, groups: dict[str, Group]) -> Family:
    outcomes = {case: _outcome(group) for case, group in groups.items()}
    unit = time_unit(median([t for _, _, times in outcomes.values() for t in times] or [1.0]))
    cases = (
        Case(
            name=case,
            strategy=STRATEGY,
            axes=((AXIS, case.removeprefix(f"{name}/")),),
            role=Role.COMPETITOR,
            status=status,
            reason=reason,
            rounds=tuple(Round(seconds, unit.convert(seconds)) for seconds in times),
        )
        for case, (status, reason, times) in outcomes.items()
    )
    return Family(name, ABOUT, "", unit, "iteration", "", (), {}, (), tuple(cases))


def _outcome(group: Group) -> tuple[Status, str, list[float]]:
    status, reason = group.outcome()
    if status is not Status.MEASURED:
        return status, reason or "No reason was given.", []
    if times := group.times():
        return status, "", times
    return Status.SKIPPED, "Its time is zero or not a number.", []
