"""How the library's own strategies fare against their rivals: overall, and where they lose."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import geometric_mean

from ..grouping import grouped
from ..model import Case, Family, Input, Kind
from ..text import times
from . import peers
from .stats import Pair
from .views import View

MOST_HEADLINE_SWEEPS = 3  # a row for each of any more would bury the other families
SIZE = "n"  # the axis


@dataclass(frozen=True)
class Lead:
    """One strategy's speed over its rival's, on at least one input."""

    pairs: tuple[Pair, ...]

    @classmethod
    def pooled(cls, leads: Iterable["Lead | None"]) -> "Lead | None":
        """On all of their inputs, each once."""
        pairs = {pair.subject.name: pair for lead in leads if lead for pair in lead.pairs}
        return cls(tuple(pairs.values())) if pairs else None

    @property
    def mean(self) -> float:
        return geometric_mean(pair.speed for pair in self.pairs)

    @property
    def text(self) -> str:
        """The mean, and the range if there are several inputs."""
        least, *rest = sorted(pair.speed for pair in self.pairs)
        return times(self.mean) + (f" ({times(least)} to {times(rest[-1])})" if rest else "")

    @property
    def inputs(self) -> list[Input]:
        return [pair.subject.input for pair in self.pairs]

    @property
    def rivals(self) -> dict[str, int]:
        """On how many inputs each strategy was the rival, the most frequent first."""
        return dict(Counter(pair.base.strategy for pair in self.pairs).most_common())


@dataclass(frozen=True)
class Headline:
    strategy: str
    view: View
    peer: Lead
    alternative: Lead | None  # on the same inputs
    planned_inputs: int  # how many there would be had no filter left any out


def over_peer(family: Family, cases: Iterable[Case]) -> Lead | None:
    """Over the peer's best call on each case's input."""
    return lead_of(cases, lambda case: peers.best_call(family, case.input))


def _tuned_strategies(family: Family) -> list[str]:
    names = (case.strategy for case in family.cases if case.strategy not in family.peer_calls)
    return sorted(set(filter(family.is_tuned, names)))


def _has_many_sweeps(family: Family) -> bool:
    return sum(map(family.is_main, family.sweeps)) > MOST_HEADLINE_SWEEPS


def headlines(family: Family, views: Sequence[View]) -> dict[str, list[Headline]]:
    """For each tuned strategy, the sweeps that have it and the peer: all, or the first of many."""
    found: dict[str, list[Headline]] = {name: [] for name in _tuned_strategies(family)}
    best_alternative = partial(peers.best_rival, family, lambda each: not each.library)
    for name, view in product(found, views):
        if found[name] and (_has_many_sweeps(family) or not family.is_main(view.sweep)):
            continue
        peer = over_peer(family, (case for case in view.cases if case.strategy == name))
        if peer and view.sweep and set(family.peer_calls) & set(view.strategies):
            best = lead_of((pair.subject for pair in peer.pairs), best_alternative)
            found[name].append(Headline(name, view, peer, best, view.sweep.input_count))
    return found


def at_other_sizes(family: Family, headline: Headline) -> dict[str, Lead]:
    """The lead over the peer at each other size at which all of a headline's inputs ran too."""
    size = dict(headline.view.constants).get(SIZE)
    # A family with few sweeps has a headline for each of its sizes already.
    if size is None or not _has_many_sweeps(family):
        return {}
    wanted = {axes - {(SIZE, size)} for axes in headline.peer.inputs}
    sized = ((dict(c.axes).get(SIZE, size), c) for c in family.cases)
    ours = ((n, case) for n, case in sized if case.strategy == headline.strategy)
    cases = grouped((n, case) for n, case in ours if case.input - {(SIZE, n)} in wanted)
    leads = {other: over_peer(family, some) for other, some in cases.items() if other != size}
    return {other: lead for other, lead in leads.items() if lead and len(lead.pairs) == len(wanted)}


def losses(family: Family) -> list[list[Pair]]:
    """Where a tuned strategy loses, the worst first: to the peer, then to the plain atomic."""
    names = _tuned_strategies(family)
    tuned = [case for case in family.cases if case.strategy in names]
    leads = [over_peer(family, tuned)]
    plain = family.first_of(Kind.PLAIN)
    theirs = {c.input: c for c in family.cases if c.strategy == plain and c.figures}
    if plain not in family.peer_calls and any(case.competes for case in theirs.values()):
        leads.append(lead_of(tuned, lambda case: theirs.get(case.input)))
    lost = ([pair for pair in lead.pairs if pair.speed < 1] for lead in leads if lead)
    return [sorted(some, key=lambda pair: pair.speed) for some in lost if some]


def lead_of(cases: Iterable[Case], rival_of: Callable[[Case], Case | None]) -> Lead | None:
    pairs = tuple(
        Pair(case, rival) for case in cases if case.competes and (rival := rival_of(case))
    )
    return Lead(pairs) if pairs else None
