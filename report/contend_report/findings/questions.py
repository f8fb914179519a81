"""The questions, in the order of the page, and each run's answer to one."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Case, Run, Strategy
from ..text import listing
from . import atomics, claims, histograms, jobs, locks, scatters, vulkan, waiting
from .answers import Answer, Question
from .evidence import Evidence

QUESTIONS = (
    *histograms.QUESTIONS,
    *scatters.QUESTIONS,
    *jobs.QUESTIONS,
    atomics.COST,
    locks.HANGS,
    locks.FASTEST,
    atomics.FENCES,
    *claims.QUESTIONS,
    *waiting.QUESTIONS,
    vulkan.QUESTION,
)


@dataclass(frozen=True)
class Finding:
    run: Run
    answer: Answer
    named: Sequence[Strategy]  # their caveats must follow it
    gaps: Sequence[str]  # what it had to leave out
    cases: frozenset[str]  # the names of those that it looked at
    chosen: Sequence[Case]  # of each strategy that it found the fastest of several

    @property
    def support(self) -> str:
        return listing([*self.answer.figures, *self.gaps], " ")


def finding(question: Question, run: Run, cuda_run: Run | None = None) -> Finding | None:
    """None if the run lacks the question's cases. `cuda_run` is on the same model of GPU."""
    family = next((each for each in run.families if each.name == question.family), None)
    if not family:
        return None
    evidence = Evidence(run, family, cuda_run)
    answer = question.answer(evidence)
    if not answer:
        return None
    cases = frozenset(evidence.cases)
    return Finding(run, answer, evidence.named(), evidence.gaps(), cases, evidence.chosen)
