"""The front page: each question, with the answer of each model of GPU."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..across.side_by_side import short_names
from ..charts.plots import PLOTS_FOLDER, Plot
from ..findings.answers import Question
from ..findings.nouns import noun
from ..findings.questions import QUESTIONS, Finding, finding
from ..findings.snippets import SOURCES, Snippet, snippets_of
from ..model import Run
from ..tables.captions import strategy_notes
from ..text import joined, listing, slug

FOLDER = "answers"
BACKENDS = list(SOURCES)  # in the order in which their answers are given
INCOMPLETE = "A strategy that this run left out may be faster."


@dataclass(frozen=True)
class Line:
    """One run's part of an answer."""

    name: str
    advice: str  # empty where it is the entry's
    support: str
    finding: Finding


@dataclass(frozen=True)
class Entry:
    question: Question
    anchor: str
    advice: str
    plot: Plot | None
    lines: Sequence[Line]
    snippets: Sequence[Snippet]
    caveats: Sequence[str]

    @property
    def links(self) -> Mapping[str, str]:
        """By text, paths in Contend's source."""
        on_vulkan = any(line.finding.run.backend == "vulkan" for line in self.lines)
        shader = {"Shader": self.question.shader} if on_vulkan and self.question.shader else {}
        return {**self.question.links, **shader}


def entries_of(shown: Sequence[Run]) -> list[Entry]:
    """The questions that some run answers. The first run gives the advice and the chart."""
    runs = sorted(
        filter(_is_asked, shown), key=lambda run: (bool(run.excerpt), BACKENDS.index(run.backend))
    )
    names = dict(zip(map(id, shown), short_names(shown), strict=True))
    answered = ((question, list(_findings(question, runs))) for question in QUESTIONS)
    return [_entry(question, found, names) for question, found in answered if found]


def unanswered(entries: Sequence[Entry]) -> list[str]:
    topics = {entry.question.topic for entry in entries}
    return [each.topic for each in QUESTIONS if each.topic not in topics]


def _is_asked(run: Run) -> bool:
    """Advice is about one user's data, and a run of a user's cases lacks most alternatives."""
    own = any(each.own for family in run.families for each in family.strategies)
    return bool(run.gpu) and run.backend in BACKENDS and not (run.advice or (own and run.filtered))


def _findings(question: Question, runs: Sequence[Run]) -> Iterator[Finding]:
    """One per model and back end, so that a fleet of like cards does not lengthen the page."""
    platforms = set()
    for run in runs:
        cuda = [each for each in runs if (each.backend, each.platform) == ("cuda", run.device_name)]
        same_card = [each for each in cuda if each.card == run.card and not each.excerpt]
        if run.platform in platforms:
            continue
        if found := finding(question, run, next(iter(same_card or cuda), None)):
            platforms.add(run.platform)
            yield found


def _entry(question: Question, found: Sequence[Finding], names: Mapping[int, str]) -> Entry:
    first, anchor = found[0], slug(question.topic)
    plot = None
    if chart := first.answer.chart:
        titled = replace(chart, caption=f"{first.run.platform}. {chart.caption}")
        plot = Plot("", [titled], f"{PLOTS_FOLDER}/{FOLDER}/{anchor}.png")
    lines = [
        Line(
            name=names[id(each.run)],
            advice=each.answer.advice * (each.answer.advice != first.answer.advice),
            support=listing(
                [each.support, _unmeasured(first, each) or INCOMPLETE * _is_incomplete(each)], " "
            ),
            finding=each,
        )
        for each in found
    ]
    # Beside CUDA code, GLSL would repeat it. The answer about Vulkan has that.
    coded = (each for each in found if each.run.backend in (first.run.backend, "pytorch"))
    snippets = (snippets_of(e.run.backend).get(name) for e in coded for name in e.answer.snippets)
    return Entry(
        question=question,
        anchor=anchor,
        advice=first.answer.advice,
        plot=plot,
        lines=lines,
        snippets=list(dict.fromkeys(filter(None, snippets))),
        caveats=strategy_notes(strategy for each in found for strategy in each.named),
    )


def _unmeasured(first: Finding, other: Finding) -> str:
    """Otherwise the reader would put the other advice down to the GPU."""
    run = other.run
    if run.backend != first.run.backend or other.answer.advice == first.answer.advice:
        return ""
    families = {family.name: family for family in first.run.families}
    lacking = (case for case in first.chosen if case.name not in run.by_name)
    if not (names := dict.fromkeys(noun(families[each.family], each.strategy) for each in lacking)):
        return ""
    return f"This run lacks figures for {joined(names)}, which may be why its advice differs."


def _is_incomplete(found: Finding) -> bool:
    return bool(found.chosen) and (bool(found.run.excerpt) or found.run.preset == "quick")
