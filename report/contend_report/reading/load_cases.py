"""The part of the reader that gathers rows, one a round, into cases."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..model import Axes, Case, Detail, Family, Role, Round, Status
from .fields import LARGEST_NUMBER, Fields
from .groups import SECONDS, distrust
from .load_detail import read_detail

PROCESSORS = ("gpu", "cpu")
CASE_NAME = r"[^/]+/[^/]+(/[^/:]+:[^/]*)*"


class _UntrustedError(Exception):
    """A well-formed row that supports no figure. It fails its case, not the whole file."""


def read_cases(
    rows: Sequence[Fields], families: Mapping[str, Family], method: int
) -> dict[str, list[Case]]:
    """The cases of each family, in the order in which the file first names them."""
    groups: dict[tuple[str, str, frozenset[tuple[str, str]]], dict[int, Fields]] = {}
    for row in rows:
        row.choice("run_type", ["iteration"])
        family, strategy, axes = _split_name(row)
        if family not in families:
            row.refuse("name", "a case of one of context.families")
        group = groups.setdefault((family, strategy, frozenset(axes)), {})
        if group.setdefault(row.count("repetition_index"), row) is not row:
            row.refuse("repetition_index", f"a new round of {row.text('name')}")

    cases: dict[str, list[Case]] = {name: [] for name in families}
    for (family, _, _), group in groups.items():
        rounds = [group[index] for index in sorted(group)]
        cases[family].append(_case(rounds, families[family], method))
    return cases


def _split_name(row: Fields) -> tuple[str, str, Axes]:
    name = row.matching("name", CASE_NAME, "family/strategy/axis:value/...")
    family, strategy, axes = _parts(name)
    if len(dict(axes)) < len(axes):
        row.refuse("name", "a name that gives each axis once")
    return family, strategy, axes


@lru_cache(maxsize=1 << 14)  # every round of every run repeats the name
def _parts(name: str) -> tuple[str, str, Axes]:
    family, strategy, *parts = name.split("/")
    return family, strategy, tuple(part.partition(":")[::2] for part in parts)


def _case(rows: Sequence[Fields], family: Family, method: int) -> Case:
    role = _role(rows)
    rounds, errors, skips = [], [], []
    for row, detail in zip(rows, _details(rows), strict=True):
        if row.flag("error_occurred"):
            errors.append(row.text("error_message", "") or "No reason was given.")
        elif row.flag("skipped"):
            skips.append(row.text("skip_message", "") or "No reason was given.")
        else:
            try:
                rounds.append(_round(row, detail, role, family, method))
            except _UntrustedError as error:
                errors.append(str(error))

    _, strategy, axes = _split_name(rows[0])
    return Case(
        name=rows[0].text("name"),
        strategy=strategy,
        axes=axes,
        role=role,
        status=Status.FAILED if errors else Status.MEASURED if rounds else Status.SKIPPED,
        reason="; ".join(dict.fromkeys(errors or skips)),
        rounds=() if errors else tuple(rounds),
    )


def _details(rows: Sequence[Fields]) -> list[Detail]:
    details = list(map(read_detail, rows))
    size = next((len(each.matrix) for each in details if each.matrix), 0)
    for row, detail in zip(rows, details, strict=True):
        if len(detail.matrix) not in (0, size):
            row.refuse("detail", f"one with a matrix of {size} by {size}, as in an earlier round")
    return details


def _role(rows: Sequence[Fields]) -> Role:
    if any(row.flag("demonstration") for row in rows):
        return Role.DEMONSTRATION
    return Role.YARDSTICK if any(row.flag("reference") for row in rows) else Role.COMPETITOR


def _round(row: Fields, detail: Detail, role: Role, family: Family, method: int) -> Round:
    seconds = row.number("real_time") * SECONDS[row.choice("time_unit", SECONDS)]
    lost_updates, gave_up = row.optional_count("lost_updates"), row.flag("gave_up")
    went_wrong = bool(lost_updates) or gave_up
    if role is not Role.DEMONSTRATION and (reason := distrust(row)):
        raise _UntrustedError(reason)
    placements = row.positive_count("placements", 1) if row.has("placements") else None
    spread = row.optional_number("placement_spread")
    if spread is not None and spread < 0:
        row.refuse("placement_spread", "zero or more")
    return Round(
        seconds=seconds,
        figure=None if went_wrong else _figure(row, seconds, family),
        counters={name: row.number(name) for name in family.counter_titles if row.has(name)},
        processor=row.choice("processor", PROCESSORS),
        cache=row.choice("cache", ["cold", "warm"]),
        end_to_end=row.choice("timing", ["gated", "end_to_end", "host"]) == "end_to_end",
        throttled=row.flag("throttled"),
        sm_clock_mhz=row.optional_number("sm_clock_mhz"),
        lost_updates=lost_updates,
        gave_up=gave_up,
        detail=detail,
        placements=placements,
        placement_spread=None if placements == 1 else spread,
        method=row.positive_count("method", method),
    )


def _figure(row: Fields, seconds: float, family: Family) -> float:
    source = family.unit.source
    readings = {"real_time": seconds}
    if source not in readings:
        readings[source] = row.number(source)
    for name, value in readings.items():
        if value < 1 / LARGEST_NUMBER:
            raise _UntrustedError(f"Its {name} is not above zero.")
    return family.unit.convert(readings[source])
