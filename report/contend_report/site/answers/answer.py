"""What a question is, and what a run answers. Text in backticks is code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ...plots.chart import Chart
from ...text import capitalised, listing
from .evidence import Evidence

STANDING = (
    "The recommended strategy's speed, as a geometric mean; above 1× is faster. The worst and best "
    "inputs and the losses are against the fastest alternative. A tie is no loss."
)


@dataclass(frozen=True)
class Way:
    """One way to do a job."""

    action: str  # an imperative clause
    snippet: str = ""  # the name of its code


@dataclass(frozen=True)
class Over:
    """A ratio whose base may differ between GPUs. The base takes the place of `{}` in a heading."""

    text: str
    base: str = ""


Cells = dict[str, str | Over]


@dataclass(frozen=True)
class Answer:
    advice: str  # what to do, in one sentence
    cells: Mapping[str, str | Over]  # its row of the table, by heading; empty if not measured
    chart: Chart | None
    snippets: Sequence[str] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Question:
    topic: str  # a word or two, for the list of contents and the anchor
    title: str
    setting: str  # what was measured, and what its terms mean
    family: str
    synonyms: str  # more words that a search finds it by
    links: Sequence[str]  # paths in Contend's source
    legend: str = STANDING  # the table's caption

    def __call__(self, rule: "Rule") -> tuple["Question", "Rule"]:
        """A question decorates the function that answers it."""
        return self, rule


Rule = Callable[[Evidence], Answer | None]  # None if the run lacks the cases


def sentence(*clauses: str, separator: str = "; ") -> str:
    """Of the clauses that are there."""
    return f"{capitalised(listing(clauses, separator))}."
