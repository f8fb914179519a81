"""Compares strategies on some inputs, and chooses the one to recommend."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

from ...analysis import stats
from ...analysis.headlines import Lead
from ...analysis.stats import Pair
from ...model import CAVEAT_MARK, Case, Kind
from ...text import counted, span, times
from .evidence import Evidence, Inputs

# These stand for a strategy that may differ from input to input. No real one has a slash.
PEER = "/peer"  # the peer's best call
REST = "/rest"  # the fastest alternative to the subject


@dataclass(frozen=True)
class Comparison:
    """One strategy beside another, on at least one input. A tie is never called a win or a loss."""

    subject: str
    base: str
    pairs: Mapping[str, Pair]  # by input
    planned: int  # how many inputs the question has

    @property
    def losses(self) -> str:
        lost = sorted((pair.speed, label) for label, pair in self.pairs.items() if pair.lead < 0)
        return f"{len(lost)} of {len(self.pairs)}, worst: {lost[0][1]}" if lost else "none"

    @property
    def headline(self) -> str:
        """The title of a chart, which marks caveats where it draws a strategy."""
        tie = not any(pair.lead for pair in self.pairs.values())
        speeds = span(pair.speed for pair in self.pairs.values())
        claim = " ties with" if tie else f": {speeds} the speed of"
        return f"{self.subject}{claim} {self.base}".replace(CAVEAT_MARK, "")


def speed_of(claim: Comparison | None, with_base: bool = False) -> str:
    """For a cell. It names the base if the column's heading does not."""
    if not claim:
        return ""
    lead = Lead(tuple(claim.pairs.values()))
    text = lead.text if any(pair.lead for pair in lead.pairs) else f"{times(lead.mean)} (tie)"
    text += f" over {claim.base}" if with_base else ""
    count = len(lead.pairs)
    return f"{text}, on {counted(count, 'input')}" if count < claim.planned else text


versus = partial(speed_of, with_base=True)


class Contest:
    def __init__(self, evidence: Evidence, inputs: Inputs) -> None:
        self.evidence, self.family = evidence, evidence.family
        self._cases: dict[str, dict[str, Case]] = {}
        for label, axes in inputs.items():
            cases = {name: c for name, c in evidence.outcomes(axes).items() if c.figures}
            best = stats.fastest(cases[name] for name in self.family.peer_calls if name in cases)
            self._cases[label] = cases | ({PEER: best} if best else {})

    def cases(self, strategy: str) -> dict[str, Case]:
        """By input."""
        return {label: some[strategy] for label, some in self._cases.items() if strategy in some}

    def choose(self, simplest_first: Iterable[str]) -> str:
        """The strategy with the best geometric mean, or a simpler one that it never beats.

        Only inputs with two of the strategies count, and only strategies that did the job on all
        of those. Empty if no two remain, since a lone strategy has beaten nobody.
        """
        entered = {
            name: {label: case for label, case in self.cases(name).items() if case.competes}
            for name in simplest_first
        }
        contested = [
            label
            for label in self._cases
            if len({some[label].name for some in entered.values() if label in some}) > 1
        ]
        finishers = {
            name: [some[label] for label in contested]
            for name, some in entered.items()
            if contested and all(label in some for label in contested)
        }
        if len(finishers) < 2:
            return ""
        first = next(iter(finishers.values()))
        best = max(
            finishers.values(), key=lambda some: geometric_mean(map(stats.speed_ratio, some, first))
        )
        chosen = next(
            name
            for name, some in finishers.items()
            if all(pair.lead >= 0 for pair in map(Pair, some, best))
        )
        self.evidence.chosen += finishers[chosen]
        return chosen

    def alternatives(self, subject: str) -> dict[str, Case]:
        """On each input, the fastest other strategy. The kernels inside the library do not count.

        As in the headlines, the library is not compared with itself, nor one call of the peer with
        another, and a caveat counts only against a caveat, unless that leaves no alternative.
        """
        family, own = self.family, self.family.strategy(subject)
        is_peer = subject == PEER or subject in family.peer_calls
        fair: dict[str, list[Case]] = {}
        every: dict[str, list[Case]] = {}
        for label in self.cases(subject):
            for name, case in self._cases[label].items():
                other = family.strategy(name)
                inner = other.library and other.kind is not Kind.TUNED
                if name in (subject, PEER) or inner or not case.competes:
                    continue
                every.setdefault(label, []).append(case)
                related = (own.library and other.library) or (is_peer and name in family.peer_calls)
                if not related and (own.caveat or not other.caveat):
                    fair.setdefault(label, []).append(case)
        return {label: min(some, key=stats.slowness) for label, some in (fair or every).items()}

    def pairs(self, subject: str, base: str) -> dict[str, Pair]:
        """On each input on which both have a figure, and are not the same case."""
        if base == PEER and subject in self.family.peer_calls:
            return {}
        bases = self.alternatives(subject) if base == REST else self.cases(base)
        return {
            label: Pair(case, bases[label])
            for label, case in self.cases(subject).items()
            if bases.get(label, case) is not case
        }

    def compare(self, subject: str, *bases: str) -> Comparison | None:
        """With the first of the bases that was measured beside the subject."""
        for base in bases:
            if pairs := self.pairs(subject, base):
                if base == REST and pairs == self.pairs(subject, PEER):
                    base = PEER
                ours = self.name(subject, [pair.subject for pair in pairs.values()])
                theirs = self.name(base, [pair.base for pair in pairs.values()])
                return Comparison(ours, theirs, pairs, len(self._cases))
        return None

    def standing(self, subject: str, base: str) -> dict[str, str]:
        """How the subject fares against the usual way, and against the fastest alternative."""
        usual, fastest = self.compare(subject, base), self.compare(subject, REST)
        hardest = fastest or usual
        return {
            "Against the usual way": versus(usual),
            "Against the fastest alternative": speed_of(fastest),
            "Inputs lost": hardest.losses if hardest else "",
        }

    def headline(self, subject: str, *bases: str) -> str:
        """A chart's title. Empty if none of the bases was measured beside the subject."""
        claim = self.compare(subject, *bases)
        return claim.headline if claim else ""

    def name(self, strategy: str, cases: Iterable[Case]) -> str:
        if strategy == PEER:
            return self.evidence.peer_name(cases)
        names = {case.strategy for case in cases}
        return self.evidence.name(*names) if len(names) == 1 else "the fastest alternative"
