"""Makes families of another project's cases, which have times but no checks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median

from ..grouping import grouped
from ..model import Axes, Case, Family, Run, Status
from ..text import claim
from ..units import time_unit

STRATEGY, AXIS = "time", "benchmark"
ARGUMENT = re.compile(r"(?:([^<>]+):)?(-?[0-9]+(?:\.[0-9]+)?)")
SETTING = re.compile(r"(min_time|min_warmup_time|iterations|repeats):|(real|manual|process)_time$")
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


def by_arguments(run: Run) -> Run:
    """With one family, whose strategies are the functions and whose axes are their arguments."""
    parts = {case.name: _parts(case.name, keep_settings=False) for case in run.cases}
    # Where names would become one case, more of them must count as the function.
    for longer in (lambda name: _parts(name, keep_settings=True), lambda name: (name, ())):
        uses = grouped(((f, frozenset(axes)), name) for name, (f, axes) in parts.items())
        parts |= {name: longer(name) for some in uses.values() if len(some) > 1 for name in some}
    cases = [replace(c, strategy=parts[c.name][0], axes=parts[c.name][1]) for c in run.cases]
    return replace(run, families=(timed_family("Benchmarks", cases),))


def _parts(name: str, keep_settings: bool) -> tuple[str, Axes]:
    """The function keeps its fixture, template and capture, and the number of a repeated name."""
    stem, *repeat = re.split(r" (?=#[0-9]+#*$)", name)
    function, *rest = stem.split("/")
    axes: dict[str, str] = {}
    for at, part in enumerate(rest, 1):
        in_template = sum(later.count(">") - later.count("<") for later in rest[at:]) > 0
        if not in_template and (argument := ARGUMENT.fullmatch(part)) and not SETTING.match(part):
            axes[claim(argument[1] or f"arg{len(axes) + 1}", set(axes))] = argument[2]
        elif keep_settings or not SETTING.match(part):
            function += f"/{part}"
    return " ".join([function, *repeat]), tuple(axes.items())


def timed_family(name: str, cases: Sequence[Case]) -> Family:
    unit = time_unit(median([t for case in cases if case.timed for t in case.seconds] or [1.0]))

    def shown(case: Case) -> Case:
        if case.status is Status.MEASURED and not case.timed:
            reason = "Its time is zero or not a number."
            case = replace(case, status=Status.SKIPPED, reason=reason, seconds=())
        whole = replace(case, strategy=STRATEGY, axes=((AXIS, case.name.removeprefix(f"{name}/")),))
        case = case if case.strategy else whole  # the page does not take names apart
        return replace(case, unit=unit, figures=tuple(map(unit.convert, case.seconds)))

    return Family(name, ABOUT, unit, "iteration", cases=tuple(map(shown, cases)))
