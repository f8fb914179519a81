"""What a question is, and what a run answers. Text in backticks is code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..charts.kinds import Summary
from .evidence import Evidence


@dataclass(frozen=True)
class Way:
    """One way to do a job."""

    action: str  # an imperative clause
    snippet: str = ""  # the name of its code


@dataclass(frozen=True)
class Answer:
    advice: str  # what to do, in one sentence
    figures: Sequence[str]  # the sentences that support it; an empty one was not measured
    chart: Summary | None
    snippets: Sequence[str] = ()


@dataclass(frozen=True)
class Question:
    topic: str  # a word or two, for the list of contents and the anchor
    title: str
    setting: str  # what was measured, and what its terms mean
    family: str
    answer: Callable[[Evidence], Answer | None]  # None if the run lacks the cases
    links: Mapping[str, str] = field(default_factory=dict)  # by text, paths in Contend's source
    shader: str = ""  # the path of the same job in GLSL
    synonyms: str = ""  # more words that a search finds it by
