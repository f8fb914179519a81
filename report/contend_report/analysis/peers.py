"""What a case is compared with: the peer's best call, and the best of all alternatives."""

from collections.abc import Callable, Iterable

from ..model import Case, Family, Input, Strategy
from . import stats


def measured_calls(family: Family, axes: Input) -> list[Case]:
    return [case for case in family.by_input.get(axes, ()) if case.strategy in family.peer_calls]


def best_call(family: Family, axes: Input) -> Case | None:
    """The base of every ratio over the peer."""
    return stats.fastest(measured_calls(family, axes))


def missing_calls(family: Family, axes: Input) -> list[str]:
    """The calls that apply to an input but have no figure there, although another call has."""
    measured = [case.strategy for case in measured_calls(family, axes)]
    unmeasured = (name for name in family.peer_calls if name not in measured)
    missing = [name for name in unmeasured if any(s.has(name, axes) for s in family.sweeps)]
    kind = dict(axes).get("type")
    missing += [name for name, types in family.later_calls.items() if not types or kind in types]
    return missing if measured else []


def best_rival(family: Family, counts: Callable[[Strategy], bool], case: Case) -> Case | None:
    """The fastest competitor that counts, with a caveat only if `case` has one."""
    lenient = bool(family.strategy(case.strategy).caveat)
    return stats.fastest(
        other
        for other in family.by_input.get(case.input, ())
        if other.competes
        and counts(strategy := family.strategy(other.strategy))
        and (lenient or not strategy.caveat)
    )


def calls_among(family: Family, inputs: Iterable[Input]) -> list[str]:
    """The names of the calls that have a figure on any of the inputs."""
    names = {case.strategy for axes in inputs for case in measured_calls(family, axes)}
    return [name for name in family.peer_calls if name in names]
