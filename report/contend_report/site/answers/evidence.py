"""Looks up the cases of one answer, and remembers what the answer rests on."""

from collections.abc import Iterable, Mapping

from ...analysis import captions, peers
from ...grouping import grouped
from ...model import Case, Family, Input, Role, Run, Status, Strategy
from ...text import axis_value, counted

Inputs = Mapping[str, str]  # `axis:value/...`, by what the reader sees of each input


def inputs(template: str, values: Iterable[object], label: str = "{}") -> dict[str, str]:
    """Each value takes the place of `{}`: as it is in the template, and as printed in the label."""
    (axis,) = (part.removesuffix(":{}") for part in template.split("/") if part.endswith(":{}"))
    return {label.format(axis_value(axis, str(each))): template.format(each) for each in values}


class Evidence:
    """Inputs are named in full, so that an answer never quotes another input than it states."""

    def __init__(self, run: Run, family: Family, cuda_run: Run | None = None) -> None:
        self.run, self.family = run, family
        self.cuda_run = cuda_run  # on the same model of GPU
        self.chosen: list[Case] = []  # of each strategy that was chosen from several
        self.cases: dict[str, Case] = {}
        self.named: list[Strategy] = []  # their caveats must follow the answer
        ours = (case for case in family.cases if not family.strategy(case.strategy).own)
        self._by_input = grouped((case.input, case) for case in ours)
        self._peer_inputs: set[Input] = set()

    def of(self, name: str) -> "Evidence | None":
        """For another family of the run. What the answer takes from it is remembered here."""
        if not (family := next((each for each in self.run.families if each.name == name), None)):
            return None
        other = Evidence(self.run, family)
        other.cases, other.named = self.cases, self.named
        return other

    def outcomes(self, axes: str) -> dict[str, Case]:
        """By strategy, Contend's cases that ran, including demonstrations that went wrong."""
        wanted = frozenset(part.partition(":")[::2] for part in axes.split("/"))
        cases = self._by_input.get(wanted, [])
        self.cases |= {case.name: case for case in cases}
        return {case.strategy: case for case in cases if case.status is Status.MEASURED}

    def name(self, strategy: str) -> str:
        self.named.append(self.family.strategy(strategy))
        return self.family.label(strategy, Role.COMPETITOR)

    def peer_name(self, calls: Iterable[Case]) -> str:
        """The name for these best calls of the peer."""
        quoted = {case.input for case in calls}
        self._peer_inputs |= quoted
        measured = peers.calls_among(self.family, quoted)
        if len(measured) == 1:
            return self.name(measured[0])
        self.named += map(self.family.strategy, measured)
        return self.family.peer_title

    def gaps(self) -> list[str]:
        """Why this run's answer may be incomplete."""
        cases = list(self.cases.values())
        notes = captions.missing_calls(self.family, self._peer_inputs)
        for status in (Status.FAILED, Status.SKIPPED):
            if count := sum(case.status is status for case in cases):
                notes.append(f"This leaves out {counted(count, f'{status.value} case')}.")
        return notes + captions.throttling(cases)
