"""What is assumed from a strategy's name where a file does not declare it."""

from dataclasses import replace

from ..model import Family, Kind, Strategy

KINDS = {"global": Kind.PLAIN, "ceiling": Kind.CEILING}
LATER_CALLS: dict[tuple[str, str], dict[str, tuple[str, ...]]] = {  # by family and peer
    ("histogram", "cub"): {"cub_float": ()},
    ("scatter", "global"): {"global_paired": ("f16", "bf16")},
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
    known = LATER_CALLS.get((family.name, family.peer), {})
    later = {name: types for name, types in known.items() if name not in calls}
    every = *strategies.values(), *(Strategy(name, "") for name in later if name not in strategies)
    return replace(family, strategies=every, peer_calls=calls, later_calls=later)
