"""Compares strategies on some inputs, and chooses the one to recommend."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import geometric_mean

from ...analysis import stats
from ...analysis.stats import Pair
from ...model import Case, Kind
from ...plots.chart import Chart
from ...text import span, times
from .answer import Answer, Cells, Over, Way, sentence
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

    @property
    def speeds(self) -> list[float]:
        return sorted(pair.speed for pair in self.pairs.values())

    @property
    def tie(self) -> str:
        """The remark, if every input is a tie."""
        return "" if any(pair.lead for pair in self.pairs.values()) else " (tie)"

    @property
    def mean(self) -> Over:
        return Over(times(geometric_mean(self.speeds)) + self.tie, self.base)

    @property
    def extremes(self) -> Cells:
        lost = sorted((pair.speed, label) for label, pair in self.pairs.items() if pair.lead < 0)
        return {
            "At worst": times(self.speeds[0]),
            "At best": times(self.speeds[-1]),
            "Inputs lost": f"{len(lost)} of {len(self.pairs)}",
            "Worst loss": lost[0][1] if lost else "",
        }


def range_of(claim: Comparison | None) -> Over:
    """From the worst input to the best."""
    return Over(span(claim.speeds) + claim.tie, claim.base) if claim else Over("")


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
                return Comparison(ours, theirs, pairs)
        return None

    def standing(self, subject: str, base: str = PEER) -> Cells:
        """How the subject fares against the usual way, and against the fastest alternative."""
        usual, fastest = self.compare(subject, base), self.compare(subject, REST)
        hardest = fastest or usual
        return {
            "Over {}": usual.mean if usual else "",
            "Over the fastest alternative": fastest.mean.text if fastest else "",
            **(hardest.extremes if hardest else {}),
        }

    def answer(
        self, best: str, ways: Mapping[str, Way], chart: Chart | None, base: str = PEER
    ) -> Answer:
        way = ways[best]
        return Answer(sentence(way.action), self.standing(best, base), chart, [way.snippet])

    def name(self, strategy: str, cases: Iterable[Case]) -> str:
        if strategy == PEER:
            return self.evidence.peer_name(cases)
        names = {case.strategy for case in cases}
        return self.evidence.name(*names) if len(names) == 1 else "the fastest alternative"
