"""The questions, in the order of the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..model import Case, Run
from ..placement import MOVES, Placed, placed_families
from ..tables.captions import throttling
from ..text import counted, joined, listing, percent
from . import atomics, jobs, locks, pytorch, waiting
from .evidence import Evidence
from .phrases import NOT_RUN, Answer

QUESTIONS: Mapping[str, Callable[[Evidence], Answer]] = {
    "How much does an atomic cost beside a store?": atomics.beside_a_store,
    "Do atomics coalesce?": atomics.coalescing,
    "Does sorted input slow a histogram?": atomics.sorted_keys,
    "Atomics or a scan, to keep 0.1% of a megapixel?": jobs.append_or_scan,
    "How should a float matrix be updated irregularly?": jobs.float_updates,
    "What does a lock around a few sums cost beside a reduction?": jobs.lock_or_reduction,
    "Which lock patterns hang or lose updates, and which is fastest?": locks.lock_patterns,
    "When does an optimistic claim beat a lock?": locks.optimistic_claim,
    "What does passing a token cost?": waiting.token_hop,
    "Do spinning threads slow the rest?": waiting.spinners,
    "Is a persistent queue faster than relaunching?": waiting.persistent_queue,
}
PYTORCH_QUESTIONS: Mapping[str, Callable[[Evidence], Answer]] = {
    "Does Contend count keys faster than PyTorch?": pytorch.counting,
    "Does Contend add single values faster than PyTorch?": pytorch.adding_values,
    "Does Contend add rows faster than PyTorch?": pytorch.adding_rows,
    "Which adds rows faster with the same bits on every run?": pytorch.deterministic_rows,
}


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str  # one line
    detail: str  # the figures behind it
    notes: Sequence[str]  # caveats, and what the answer had to leave out
    cases: Sequence[Case]  # those that the answer rests on

    @property
    def small_print(self) -> str:
        return listing([self.detail, *self.notes], " ")


def findings_of(run: Run) -> list[Finding]:
    """None for a run without a GPU, since every question is about one, or for advice."""
    if not run.gpu or run.advice:
        return []
    findings = []
    questions = PYTORCH_QUESTIONS if run.backend == "pytorch" else QUESTIONS
    for question, answer_from in questions.items():
        evidence = Evidence(run)
        line, detail = answer_from(evidence)
        cases = list(evidence.quoted.values())
        if not cases:
            line, detail = "Not run.", ""
        line = line or f"Its main cases were {NOT_RUN}."
        findings.append(Finding(question, line, detail, evidence.notes(), cases))
    if families := placed_families(run):
        findings.append(_addresses(families))
    return findings


def _addresses(families: Sequence[Placed]) -> Finding:
    """Unlike the other findings, this rests on whichever cases the run tried at several."""
    tried, worst = sum(len(each.spreads) for each in families), families[0]
    shares = joined(
        f"{each.moved:,} of {len(each.spreads):,} in {each.family}" for each in families
    )
    return Finding(
        question="How much does the address matter?",
        answer=f"Of {counted(tried, 'case')} tried at several addresses, "
        f"{sum(each.moved for each in families):,} moved by over {MOVES:.0%}, "
        f"and the worst by {percent(max(worst.spreads))}.",
        detail=f"The worst is {worst.worst.name}. Those that moved are {shares}. "
        "A case's figure comes from its mean time over the addresses.",
        notes=throttling([worst.worst]),
        cases=[worst.worst],
    )
