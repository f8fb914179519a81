"""Answers about Contend's Python calls beside PyTorch's own."""

from statistics import geometric_mean

from ..text import counted, span, times
from .evidence import Evidence
from .phrases import Answer


def _beside(evidence: Evidence, family: str, subject: str, base: str, title: str) -> Answer:
    pairs = evidence.everywhere(family, subject, base)
    if not pairs:
        return "", ""
    speeds = [pair.speed for pair in pairs]
    wins, ties, losses = (sum(pair.lead == lead for pair in pairs) for lead in (1, 0, -1))
    worst = min(pairs, key=lambda pair: pair.speed)
    return (
        f"Contend is {times(geometric_mean(speeds))} as fast as {title}, "
        f"as a geometric mean over {counted(len(pairs), 'input')}.",
        f"It is {span(speeds)} as fast: it wins on {wins}, ties on {ties} and loses on {losses}. "
        f"It does least well in {worst.subject.name}, beside {evidence.name(worst.base)}.",
    )


def counting(evidence: Evidence) -> Answer:
    return _beside(evidence, "histogram", "tuned", "torch_bincount", "PyTorch's best call")


def adding_values(evidence: Evidence) -> Answer:
    return _beside(evidence, "scatter", "tuned", "torch_index_add", "PyTorch's best call")


def adding_rows(evidence: Evidence) -> Answer:
    return _beside(evidence, "rows", "tuned", "torch_index_add", "PyTorch's best call")


def deterministic_rows(evidence: Evidence) -> Answer:
    base, title = "torch_index_add_deterministic", "PyTorch's deterministic index_add_"
    return _beside(evidence, "rows", "tuned_deterministic", base, title)
