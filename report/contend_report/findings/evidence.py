"""Looks up the cases of one answer, and remembers what the answer rests on."""

from collections.abc import Collection, Mapping, Sequence

from .. import peers, stats
from ..model import Case, Input, Role, Run, Status
from ..stats import Pair
from ..tables import captions
from ..text import counted


class Evidence:
    """Cases are named in full, so that an answer never quotes another input than it states."""

    def __init__(self, run: Run) -> None:
        self._families = {family.name: family for family in run.families}
        self._cases = {family.name: family.cases for family in run.families}
        self._lacking: dict[str, Case] = {}
        self._named: dict[str, list[str]] = {}
        self._peer_inputs: dict[str, set[Input]] = {}  # by family, where its peer was quoted
        self._incomplete = bool(run.excerpt) or run.preset in ("quick", "small")
        self._ranked = False
        self.backend = run.backend
        self.quoted: dict[str, Case] = {}

    def on_input(self, family: str, axes: str) -> dict[str, Case]:
        """Every strategy's case on `axis:value/...`, whatever became of it."""
        wanted = frozenset(tuple(part.split(":")) for part in axes.split("/"))
        return {case.strategy: case for case in self._cases.get(family, ()) if case.input == wanted}

    def outcomes(self, family: str, axes: str) -> Sequence[Case]:
        """The cases on an input that ran, including demonstrations that went wrong."""
        return self._quoted(self._measured(self.on_input(family, axes).values()))

    def pair(self, subject: str, base: str) -> Pair | None:
        first, second = self._with_figure(subject), self._with_figure(base)
        return Pair(*self._quoted([first, second])) if first and second else None

    def versus(self, family: str, subject: str, base: str, axes: str) -> Pair | None:
        return self.pair(f"{family}/{subject}/{axes}", f"{family}/{base}/{axes}")

    def series(
        self, family: str, subject: str, base: str, inputs: Mapping[str, str]
    ) -> dict[str, Pair | None]:
        return {key: self.versus(family, subject, base, axes) for key, axes in inputs.items()}

    def everywhere(self, family: str, subject: str, base: str) -> list[Pair]:
        """On each input on which both have a figure."""
        cases = self._cases.get(family, ())
        inputs = ("/".join(map(":".join, c.axes)) for c in cases if c.strategy == base and c.axes)
        return list(filter(None, (self.versus(family, subject, base, axes) for axes in inputs)))

    def leaders(self, family: str, axes: str) -> Sequence[Case]:
        """The fastest and those that tie with it. A lone competitor has beaten nobody."""
        cases = self._measured(self.on_input(family, axes).values())
        if sum(case.competes for case in cases) < 2:
            return ()
        self._ranked = True
        return self._quoted(stats.leaders(cases))

    def name(self, case: Case) -> str:
        """The strategy as an answer prints it. Its caveat then follows the answer."""
        family = self._families[case.family]
        self._named.setdefault(family.name, []).append(case.strategy)
        return family.label(case.strategy, Role.COMPETITOR)

    def strategy(self, strategy: str) -> str:
        """As `name`, for a strategy that may have no case among those quoted so far."""
        for name, inputs in self._peer_inputs.items():
            if (family := self._families[name]).peer == strategy:
                self._named.setdefault(name, []).extend(family.peer_calls)
                return captions.peer_label(family, inputs)
        quoted = (case for case in self.quoted.values() if case.strategy == strategy)
        return next(map(self.name, quoted), strategy)

    def figure(self, case: Case) -> str:
        return f"{captions.figure(case)} {self._families[case.family].unit_label}"

    def notes(self) -> list[str]:
        notes = []
        for family, strategies in self._named.items():
            notes += captions.footnotes(self._families[family], strategies)
        for family, inputs in self._peer_inputs.items():
            notes += captions.missing_calls(self._families[family], inputs)
        for status in (Status.FAILED, Status.SKIPPED):
            if count := sum(case.status is status for case in self._lacking.values()):
                notes.append(f"This leaves out {counted(count, f'{status.value} case')}.")
        if self._ranked and self._incomplete:
            notes.append("A strategy that this run left out may be faster.")
        return notes + captions.throttling(list(self.quoted.values()))

    def _with_figure(self, name: str) -> Case | None:
        """The name of a family's peer stands for its best call."""
        family_name, strategy, axes = name.split("/", 2)
        cases = self.on_input(family_name, axes)
        if cases and (family := self._families[family_name]).peer == strategy:
            self._measured([cases[call] for call in family.peer_calls if call in cases])
            if best := peers.best_call(family, next(iter(cases.values())).input):
                self._peer_inputs.setdefault(family_name, set()).add(best.input)
            return best
        case = cases.get(strategy)
        return case if case and self._measured([case]) and case.figures else None

    def _measured(self, cases: Collection[Case]) -> list[Case]:
        self._lacking |= {case.name: case for case in cases if case.status is not Status.MEASURED}
        return [case for case in cases if case.status is Status.MEASURED]

    def _quoted(self, cases: Sequence[Case]) -> Sequence[Case]:
        self.quoted |= {case.name: case for case in cases}
        return cases
