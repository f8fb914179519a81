"""What is assumed from a strategy's name where a file does not declare it."""

from dataclasses import replace

from ..model import Family, Kind, LaterCall, Strategy

KINDS = {"global": Kind.PLAIN, "ceiling": Kind.CEILING}
LATER_CALLS = {  # by family and peer
    ("histogram", "cub"): LaterCall("cub_float"),
    ("scatter", "global"): LaterCall("global_paired", ("f16", "bf16")),
}


def kind_of(name: str) -> Kind:
    return Kind.TUNED if name.startswith("tuned") else KINDS.get(name, Kind.OTHER)


def completed(family: Family) -> Family:
    """With a strategy for every case, and the calls of its peer."""
    strategies = {each.name: each for each in family.strategies}
    for case in family.cases:
        kind = kind_of(case.strategy)
        strategies.setdefault(case.strategy, Strategy(case.strategy, "", kind, kind is Kind.TUNED))
    of_cub = [n for n in strategies if n.startswith("cub") and family.peer.startswith("cub")]
    calls = family.peer_calls or tuple(filter(None, dict.fromkeys([family.peer, *of_cub])))
    later = LATER_CALLS.get((family.name, family.peer))
    later = later if later and later.name not in calls else None
    if later:
        strategies.setdefault(later.name, Strategy(later.name, ""))
    return replace(
        family, strategies=tuple(strategies.values()), peer_calls=calls, later_call=later
    )
