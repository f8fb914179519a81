"""Compares strategies on some inputs, and chooses the one to recommend."""

from collections.abc import Iterable, Mapping
from statistics import geometric_mean

from .. import stats
from ..model import Case, Kind
from ..stats import Pair
from .evidence import Evidence, Inputs
from .phrases import Comparison, stated

# These stand for a strategy that may differ from input to input. No real one has a slash.
PEER = "/peer"  # the peer's best call
REST = "/rest"  # the fastest alternative to the subject


class Contest:
    def __init__(self, evidence: Evidence, inputs: Inputs) -> None:
        self.evidence, self.family = evidence, evidence.family
        self._planned = len(inputs)
        self._cases: dict[str, dict[str, Case]] = {}
        for label, axes in inputs.items():
            cases = {name: c for name, c in evidence.outcomes(axes).items() if c.figures}
            calls = (cases[name] for name in self.family.peer_calls if name in cases)
            best = stats.fastest(calls)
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
        self.evidence.chose = True
        first = next(iter(finishers.values()))
        best = max(
            finishers.values(), key=lambda some: geometric_mean(map(stats.speed_ratio, some, first))
        )
        return next(
            name
            for name, some in finishers.items()
            if all(pair.lead >= 0 for pair in map(Pair, some, best))
        )

    def alternatives(self, subject: str) -> dict[str, Case]:
        """On each input, the fastest other strategy, with a caveat only if the subject has one.

        The library does not compete with itself, and the kernels inside it are no alternatives.
        """
        family = self.family
        own = family.strategy(subject)

        def counts(name: str) -> bool:
            strategy = family.strategy(name)
            if name in (subject, PEER) or (subject == PEER and name in family.peer_calls):
                return False
            if strategy.caveat and not own.caveat:
                return False
            return not strategy.library or (strategy.kind is Kind.TUNED and not own.library)

        best = {
            label: stats.fastest(c for name, c in some.items() if c.competes and counts(name))
            for label, some in self._cases.items()
        }
        return {label: case for label, case in best.items() if case}

    def pairs(self, subject: str, base: str) -> dict[str, Pair]:
        """On each input on which both have a figure, and are not the same case."""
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
                return Comparison(
                    subject=self.name(subject, {key: p.subject for key, p in pairs.items()}),
                    base=self.name(base, {key: p.base for key, p in pairs.items()}),
                    pairs=pairs,
                    planned=self._planned,
                )
        return None

    def report(self, subject: str, base: str, opening: str = "") -> str:
        """How the subject fares against the usual way, and against the fastest alternative."""
        usual, fastest = self.compare(subject, base), self.compare(subject, REST)
        if not usual or not fastest or usual.pairs == fastest.pairs:
            return stated(usual or fastest, opening)
        return f"{stated(usual, opening)} It {fastest.predicate}."

    def headline(self, subject: str, *bases: str) -> str:
        """A chart's title. Empty if none of the bases was measured beside the subject."""
        claim = self.compare(subject, *bases)
        return claim.headline if claim else ""

    def name(self, strategy: str, cases: Mapping[str, Case]) -> str:
        if strategy == PEER:
            return self.evidence.peer_name(cases.values())
        names = {case.strategy for case in cases.values()}
        return self.evidence.name(*names) if len(names) == 1 else "the fastest alternative"
