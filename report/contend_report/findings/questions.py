"""The questions, in the order of the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..model import Case, Run
from . import atomics, waiting
from .evidence import Evidence

QUESTIONS: Mapping[str, Callable[[Evidence], str]] = {
    "How much does an atomic cost beside a store?": atomics.beside_a_store,
    "Do atomics coalesce?": atomics.coalescing,
    "Does sorted input slow a histogram?": atomics.sorted_keys,
    "Atomics or a scan, to keep 0.1% of a megapixel?": atomics.append_or_scan,
    "How should a float matrix be updated irregularly?": atomics.float_updates,
    "What does a lock around a few sums cost beside a reduction?": atomics.lock_or_reduction,
    "Which lock patterns hang or lose updates, and which is fastest?": waiting.lock_patterns,
    "When does an optimistic claim beat a lock?": waiting.optimistic_claim,
    "What does passing a token cost?": waiting.token_hop,
    "Do spinning threads slow the rest?": waiting.spinners,
    "Is a persistent queue faster than relaunching?": waiting.persistent_queue,
}


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str
    notes: Sequence[str]  # caveats, and what the answer had to leave out
    cases: Sequence[Case]  # those that the answer rests on


def findings_of(run: Run) -> list[Finding]:
    """None for a run without a GPU, since every question is about one."""
    if not run.gpu:
        return []
    findings = []
    for question, answer_from in QUESTIONS.items():
        evidence = Evidence(run)
        answer = answer_from(evidence)
        cases = list(evidence.quoted.values())
        findings.append(Finding(question, answer if cases else "Not run.", evidence.notes(), cases))
    return findings
