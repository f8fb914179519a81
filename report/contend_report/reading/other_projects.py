"""Makes families of another project's cases, which have times but no axes or checks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median

from ..grouping import grouped
from ..model import Case, Family, Status
from ..units import time_unit

STRATEGY, AXIS = "time", "benchmark"
LEAST_IN_FAMILY = 4  # benchmarks with fewer cases share a family
MOST_IN_FAMILY = 40  # what one plot has room for
ABOUT = (
    "The real time of one iteration; a round is a repetition. Where the file has only aggregates, "
    "their median, or else their mean, counts as one round."
)


def families_by_function(cases: Iterable[Case]) -> tuple[Family, ...]:
    families: dict[str, list[Case]] = {}
    for function, some in grouped((case.family, case) for case in cases).items():
        own = function and len(some) >= LEAST_IN_FAMILY
        families.setdefault(function if own else "Benchmarks", []).extend(some)
    return tuple(
        timed_family(
            f"{name}, part {part}" if len(some) > MOST_IN_FAMILY else name,
            some[start : start + MOST_IN_FAMILY],
        )
        for name, some in families.items()
        for part, start in enumerate(range(0, len(some), MOST_IN_FAMILY), 1)
    )


def timed_family(name: str, cases: Sequence[Case], whole_names: bool = False) -> Family:
    unit = time_unit(median([t for case in cases if case.timed for t in case.seconds] or [1.0]))

    def shown(case: Case) -> Case:
        if case.status is Status.MEASURED and not case.timed:
            reason = "Its time is zero or not a number."
            case = replace(case, status=Status.SKIPPED, reason=reason, seconds=())
        axes = ((AXIS, case.name if whole_names else case.name.removeprefix(f"{name}/")),)
        figures = tuple(map(unit.convert, case.seconds))
        return replace(case, strategy=STRATEGY, axes=axes, unit=unit, figures=figures)

    return Family(name, ABOUT, unit, "iteration", cases=tuple(map(shown, cases)))
