"""Looks up the cases of one answer, and remembers what the answer rests on."""

from collections.abc import Iterable, Mapping

from .. import peers
from ..model import Case, Family, Input, Role, Run, Status, Strategy
from ..tables import captions
from ..text import axis_value, counted
from .nouns import noun

Inputs = Mapping[str, str]  # `axis:value/...`, by what the reader sees of each input


def inputs(template: str, axis: str, values: Iterable[object]) -> Inputs:
    """The template with each value in place of its `{}`, keyed as the tables print the value."""
    return {axis_value(axis, str(value)): template.format(value) for value in values}


class Evidence:
    """Inputs are named in full, so that an answer never quotes another input than it states."""

    def __init__(self, run: Run, family: Family, cuda_run: Run | None = None) -> None:
        self.run, self.family = run, family
        self.cuda_run = cuda_run  # on the same model of GPU
        self.chosen: list[Case] = []  # of each strategy that was chosen from several
        self.cases: dict[str, Case] = {}
        self._named: list[str] = []
        self._peer_inputs: set[Input] = set()

    def outcomes(self, axes: str) -> dict[str, Case]:
        """By strategy, Contend's cases that ran, including demonstrations that went wrong."""
        wanted = frozenset(tuple(part.split(":")) for part in axes.split("/"))
        family = self.family
        cases = [
            c for c in family.cases if c.input == wanted and not family.strategy(c.strategy).own
        ]
        self.cases |= {case.name: case for case in cases}
        return {case.strategy: case for case in cases if case.status is Status.MEASURED}

    def name(self, strategy: str) -> str:
        """The strategy as a sentence prints it. Its caveat then follows the answer."""
        self._named.append(strategy)
        return noun(self.family, strategy) + self.family.marks(strategy, Role.COMPETITOR)

    def peer_name(self, calls: Iterable[Case]) -> str:
        """The name for these best calls of the peer."""
        quoted = {case.input for case in calls}
        self._peer_inputs |= quoted
        measured = peers.calls_among(self.family, quoted)
        if len(measured) == 1:
            return self.name(measured[0])
        self._named += measured
        return self.family.best_call_title

    def figure(self, case: Case) -> str:
        return f"{captions.figure(case)} {self.family.unit_label}"

    def named(self) -> list[Strategy]:
        return list(map(self.family.strategy, self._named))

    def gaps(self) -> list[str]:
        """Why this run's answer may be incomplete."""
        cases = list(self.cases.values())
        notes = captions.missing_calls(self.family, self._peer_inputs)
        for status in (Status.FAILED, Status.SKIPPED):
            if count := sum(case.status is status for case in cases):
                notes.append(f"This leaves out {counted(count, f'{status.value} case')}.")
        return notes + captions.throttling(cases)
