"""The words that must go with a figure wherever it is quoted: table, plot or terminal."""

from collections.abc import Iterable, Sequence

from .model import Case, Family, Role, Run
from .tables import Table
from .text import axis_settings, listing

CAVEAT_MARK = "†"


def run_title(run: Run) -> str:
    device = run.device_name if run.gpu else f"{run.device_name} (CPU only)"
    return listing([device, run.label and f"label {run.label}"])


def family_title(family: Family) -> str:
    return f"{family.name} (CPU figures)" if family.processor == "cpu" else family.name


def strategy_label(family: Family, strategy: str, role: Role | None = None) -> str:
    role = role or family.role_of(strategy)
    mark = CAVEAT_MARK if family.strategy(strategy).caveat else ""
    return strategy + mark + ("" if role is Role.COMPETITOR else f" ({role.value})")


def caveats(family: Family, strategies: Iterable[str]) -> list[str]:
    described = map(family.strategy, dict.fromkeys(strategies))
    return [f"{CAVEAT_MARK} {each.name}: {each.caveat}" for each in described if each.caveat]


def measure(family: Family) -> str:
    direction = "higher" if family.unit.higher_is_better else "lower"
    return f"{family.unit.label(family.item)}, {direction} is better"


def caption(family: Family, table: Table, subject: str) -> str:
    parts = [
        "CPU figures" if family.processor == "cpu" else "",
        axis_settings(table.constants),
        subject,
        *conditions(table.cases),
    ]
    return listing(parts, "; ") + "."


def conditions(cases: Sequence[Case]) -> list[str]:
    """How the cases were measured. Where they differ, this names the exceptions' strategies."""
    measured = [case for case in cases if case.rounds]
    warm = [case for case in measured if _warm(case)]
    ungated = [case for case in measured if _end_to_end(case)]

    def among(some: Sequence[Case]) -> str:
        names = dict.fromkeys(case.strategy for case in some)
        totals = {name: sum(case.strategy == name for case in measured) for name in names}
        return listing(
            name if sum(case.strategy == name for case in some) == total else f"part of {name}"
            for name, total in totals.items()
        )

    notes = []
    if warm:
        mixed = len(warm) < len(measured)
        notes.append(f"cold cache, but warm for {among(warm)}" if mixed else "warm cache")
    elif measured:
        notes.append("cold cache")
    if ungated:
        which = f"{among(ungated)} " if len(ungated) < len(measured) else ""
        notes.append(f"{which}timed end to end with no gate")
    return notes


def exceptions(family: Family, case: Case, neighbours: Sequence[Case]) -> list[str]:
    """What sets a measured case apart from the others of its table."""
    others = [other for other in neighbours if other.rounds]
    processor = case.rounds[0].processor
    marks = {
        case.role.value: case.role is not family.role_of(case.strategy),
        processor.upper(): processor != family.processor,
        "warm": _warm(case) and not all(map(_warm, others)),
        "end to end": _end_to_end(case) and not all(map(_end_to_end, others)),
        "throttled": case.throttled,
    }
    return [mark for mark, applies in marks.items() if applies]


def _warm(case: Case) -> bool:
    return any(each.cache == "warm" for each in case.rounds)


def _end_to_end(case: Case) -> bool:
    return any(each.end_to_end for each in case.rounds)
