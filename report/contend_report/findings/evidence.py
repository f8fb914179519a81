"""Looks up the cases of one answer, and remembers what the answer rests on."""

from collections.abc import Iterable, Mapping

from .. import peers, stats
from ..model import Case, Family, Input, Role, Run, Status
from ..stats import Pair
from ..tables import captions
from ..text import counted


class Evidence:
    """Cases are named in full, so that an answer never quotes another input than it states."""

    def __init__(self, run: Run) -> None:
        self._families = {family.name: family for family in run.families}
        self._lacking: dict[str, Case] = {}
        self._named: dict[str, list[str]] = {}
        self._peer_inputs: dict[str, set[Input]] = {}  # by family, where its peer was quoted
        self._incomplete = bool(run.excerpt) or run.preset == "quick"
        self._ranked = False
        self.quoted: dict[str, Case] = {}

    def on_input(self, family: str, axes: str) -> dict[str, Case]:
        """Every strategy's case on `axis:value/...`, whatever became of it."""
        wanted = frozenset(tuple(part.split(":")) for part in axes.split("/"))
        cases = self._families[family].cases if family in self._families else ()
        return {case.strategy: case for case in cases if case.input == wanted}

    def outcomes(self, family: str, axes: str) -> list[Case]:
        """The cases on an input that ran, including demonstrations that went wrong."""
        cases = self._measured(self.on_input(family, axes).values())
        self._quote(cases)
        return cases

    def pair(self, subject: str, base: str) -> Pair | None:
        first, second = self._with_figure(subject), self._with_figure(base)
        if not (first and second):
            return None
        self._quote([first, second])
        return Pair(first, second)

    def versus(self, family: str, subject: str, base: str, axes: str) -> Pair | None:
        return self.pair(f"{family}/{subject}/{axes}", f"{family}/{base}/{axes}")

    def series(
        self, family: str, subject: str, base: str, inputs: Mapping[str, str]
    ) -> dict[str, Pair | None]:
        return {key: self.versus(family, subject, base, axes) for key, axes in inputs.items()}

    def everywhere(self, family: str, subject: str, base: str) -> list[Pair]:
        """On each input on which both have a figure."""
        cases = self._families[family].cases if family in self._families else ()
        inputs = ("/".join(map(":".join, c.axes)) for c in cases if c.strategy == base and c.axes)
        return list(filter(None, (self.versus(family, subject, base, axes) for axes in inputs)))

    def leaders(self, family: str, axes: str) -> tuple[Case, ...]:
        """The fastest and those that tie with it. A lone competitor has beaten nobody."""
        cases = self._measured(self.on_input(family, axes).values())
        if sum(case.competes for case in cases) < 2:
            return ()
        self._ranked = True
        leaders = stats.leaders(cases)
        self._quote(leaders)
        return leaders

    def family(self, case: Case) -> Family:
        return self._families[case.family]

    def name(self, case: Case) -> str:
        """The strategy as an answer prints it. Its caveat then follows the answer."""
        family = self.family(case)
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
        return f"{captions.figure(case)} {self.family(case).unit_label}"

    def notes(self) -> list[str]:
        notes = [
            note
            for family, strategies in self._named.items()
            for note in captions.footnotes(self._families[family], strategies)
        ]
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
            self._measured(cases[call] for call in family.peer_calls if call in cases)
            if best := peers.best_call(family, next(iter(cases.values())).input):
                self._peer_inputs.setdefault(family_name, set()).add(best.input)
            return best
        case = cases.get(strategy)
        return case if case and self._measured([case]) and case.figures else None

    def _measured(self, cases: Iterable[Case]) -> list[Case]:
        measured = []
        for case in cases:
            if case.status is Status.MEASURED:
                measured.append(case)
            else:
                self._lacking[case.name] = case
        return measured

    def _quote(self, cases: Iterable[Case]) -> None:
        self.quoted.update((case.name, case) for case in cases)
