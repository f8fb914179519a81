"""What a case is compared with: the peer's best call, and the best of all alternatives."""

from collections.abc import Iterable
from dataclasses import dataclass

from . import stats
from .model import Case, Family, Input


@dataclass(frozen=True)
class LaterCall:
    """A call of a peer that older result files neither measured nor name."""

    name: str
    instead: str  # what those files measured
    types: tuple[str, ...] = ()  # the only values of the axis `type` that it applies to


LATER_CALLS = {  # by family and peer
    ("histogram", "cub"): LaterCall("cub_float", "the call with integer levels"),
    ("scatter", "global"): LaterCall("global_paired", "the scalar 16-bit add", ("f16", "bf16")),
}


def measured_calls(family: Family, axes: Input) -> list[Case]:
    return [case for case in family.by_input.get(axes, ()) if case.strategy in family.peer_calls]


def best_call(family: Family, axes: Input) -> Case | None:
    """The base of every ratio over the peer."""
    return stats.fastest(measured_calls(family, axes), family.unit)


def missing_calls(family: Family, axes: Input) -> list[str]:
    """The calls that apply to an input but have no figure there, although another call has."""
    measured = [case.strategy for case in measured_calls(family, axes)]
    missing = [
        name
        for name in family.peer_calls
        if name not in measured
        and any(name in sweep.strategies and sweep.covers(axes) for sweep in family.sweeps)
    ]
    later = later_call(family)
    if later and (not later.types or dict(axes).get("type") in later.types):
        missing.append(later.name)
    return missing if measured else []


def later_call(family: Family) -> LaterCall | None:
    later = LATER_CALLS.get((family.name, family.peer))
    return later if later and later.name not in family.peer_calls else None


def is_tuned(strategy: str) -> bool:
    """Whether it is a call of the library, as opposed to a kernel inside one or a rival."""
    return strategy.startswith("tuned")


def in_library(family: Family, strategy: str) -> bool:
    declared = family.strategy(strategy).library
    return is_tuned(strategy) if declared is None else declared


def best_alternative(family: Family, case: Case) -> Case | None:
    """The fastest competitor from outside the library, with a caveat only if `case` has one."""
    lenient = bool(family.strategy(case.strategy).caveat)
    alternatives = (
        other
        for other in family.by_input.get(case.input, ())
        if other.competes
        and not in_library(family, other.strategy)
        and (lenient or not family.strategy(other.strategy).caveat)
    )
    return stats.fastest(alternatives, family.unit)


def calls_among(family: Family, inputs: Iterable[Input]) -> list[str]:
    """The names of the calls that have a figure on any of the inputs."""
    names = {case.strategy for axes in inputs for case in measured_calls(family, axes)}
    return [name for name in family.peer_calls if name in names]
