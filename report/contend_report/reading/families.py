"""The families that a Contend file declares, each with its cases."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from math import prod

from ..model import Case, Family, Input, Kind, Strategy, Sweep
from ..units import UNITS
from .fields import Fields
from .figures import PROCESSORS, with_figures
from .groups import Group
from .names import known_title, peer_title

KINDS = [kind.value for kind in Kind]
# What is assumed from a strategy's name where a file does not declare it.
KINDS_BY_NAME = {"global": Kind.PLAIN, "ceiling": Kind.CEILING}
LATER_CALLS: dict[tuple[str, str], dict[str, tuple[str, ...]]] = {  # by family and peer
    ("histogram", "cub"): {"cub_float": ()},
    ("scatter", "global"): {"global_paired": ("f16", "bf16")},
}


def declared_families(
    context: Fields, cases: Iterable[Case], groups: Mapping[str, Group], backend: str
) -> tuple[Family, ...]:
    """Those that have cases, which keep the order in which the file first names them."""
    families: dict[str, Family] = {}
    for fields in context.objects("families"):
        family = _family(fields)
        if families.setdefault(family.name, family) is not family:
            fields.refuse("name", "a name that no other family has")
    members: dict[str, dict[tuple[str, Input], Case]] = {name: {} for name in families}
    for each in cases:
        group = groups[each.name]
        if each.family not in families:
            group.rows[0].refuse("name", "a case of one of context.families")
        case = with_figures(each, group, families[each.family])
        if members[case.family].setdefault((case.strategy, case.input), case) is not case:
            group.rows[0].refuse("name", "a name with its axes in the order of the earlier rounds")
    return tuple(
        _titled(_completed(replace(family, cases=tuple(members[name].values()))), backend)
        for name, family in families.items()
        if members[name]
    )


def _titled(family: Family, backend: str) -> Family:
    """With the titles that an old file lacks. No two strategies are left with the same one."""

    def title(each: Strategy) -> str:
        known = "" if each.own else known_title(backend, family.name, each.name)
        return each.title or known or each.name

    titles = Counter(map(title, family.strategies))
    strategies = tuple(
        replace(each, title=title(each) + (f" ({each.name})" if titles[title(each)] > 1 else ""))
        for each in family.strategies
    )
    family = replace(family, strategies=strategies)
    best_call = f"{family.strategy(family.peer).title}'s best call"
    return replace(
        family, peer_title=family.peer_title or peer_title(backend, family.peer) or best_call
    )


def _family(fields: Fields) -> Family:
    peer, calls = fields.text("peer", ""), fields.texts("peer_calls", required=False)
    if calls and peer not in calls:
        fields.refuse("peer_calls", "a list that includes the peer")
    strategies, figures = fields.objects("strategies"), fields.objects("figures", required=False)
    return Family(
        name=fields.text("name"),
        question=fields.text("question", ""),
        processor=fields.choice("processor", PROCESSORS),
        unit=UNITS[fields.choice("unit", UNITS)],
        item=fields.text("item", "") or "item",
        peer=peer,
        peer_calls=calls,
        peer_title=fields.text("peer_title", ""),
        strategies=tuple(map(_strategy, strategies)),
        marks_library=any(each.has("library") for each in strategies),
        counter_titles={each.text("counter"): each.text("title") for each in figures},
        sweeps=tuple(map(_sweep, fields.objects("sweeps"))),
    )


def _strategy(fields: Fields) -> Strategy:
    name = fields.text("name")
    kind = Kind(fields.choice("kind", KINDS)) if fields.has("kind") else _kind_of(name)
    library = fields.flag("library") if fields.has("library") else kind is Kind.TUNED
    words = {key: fields.text(key, "") for key in ("about", "caveat", "note")}
    return Strategy(name, fields.text("title", ""), kind, library, own=fields.flag("own"), **words)


def _sweep(fields: Fields) -> Sweep:
    axes = {each.text("name"): each.texts("values") for each in fields.objects("axes")}
    along = fields.text("along", "")
    if along and along not in axes:
        fields.refuse("along", "the name of one of the sweep's axes")
    return Sweep(
        title=fields.text("title"),
        axes=axes,
        along=along,
        strategies=fields.texts("strategies"),
        grid=_grid(fields, axes),
        input_count=fields.optional_count("input_count") or prod(map(len, axes.values())),
    )


def _grid(fields: Fields, axes: Collection[str]) -> tuple[str, str] | None:
    if fields.values.get("grid") in (None, []):
        return None
    names = fields.texts("grid")
    if len(fields.values["grid"]) != 2 or len(names) != 2 or not set(names) <= set(axes):
        fields.refuse("grid", "the names of two different axes of the sweep")
    return names[0], names[1]


def _kind_of(name: str) -> Kind:
    return Kind.TUNED if name.startswith("tuned") else KINDS_BY_NAME.get(name, Kind.OTHER)


def _completed(family: Family) -> Family:
    """With a strategy for every case, and the calls of its peer."""
    strategies = {each.name: each for each in family.strategies}
    for case in family.cases:
        kind = _kind_of(case.strategy)
        strategies.setdefault(case.strategy, Strategy(case.strategy, "", kind, kind is Kind.TUNED))
    of_cub = [n for n in strategies if n.startswith("cub") and family.peer.startswith("cub")]
    calls = family.peer_calls or tuple(filter(None, dict.fromkeys([family.peer, *of_cub])))
    known = LATER_CALLS.get((family.name, family.peer), {})
    later = {name: types for name, types in known.items() if name not in calls}
    every = *strategies.values(), *(Strategy(name, "") for name in later if name not in strategies)
    return replace(family, strategies=every, peer_calls=calls, later_calls=later)
