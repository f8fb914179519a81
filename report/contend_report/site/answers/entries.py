"""The front page: each question with its advice, and a table with a row per model of GPU."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...analysis.captions import short_names, strategy_notes, titles
from ...grouping import grouped
from ...model import Run
from ...plots.albums import PLOTS_FOLDER, Plot
from ...tables.table import Cell, Rows, Table
from ...text import DASH, distinct, joined, slug
from ..outline import Snippet
from . import atomics, cost_model, histograms, in_kernels, jobs, locks, scatters, vulkan, waiting
from .answer import Answer, Over, Question, Rule
from .evidence import Evidence
from .snippets import LANGUAGES, snippets_of

RULES = (
    *(atomics.cost, cost_model.rule, atomics.hot_counters),
    *(histograms.counting, histograms.sorted_keys),
    *(scatters.stored_updates, scatters.adding_rows, in_kernels.computed_updates),
    *(in_kernels.vector_atomics, in_kernels.shared_floats, in_kernels.taking_slots),
    *(in_kernels.float_maximum, jobs.selecting, jobs.summing),
    *(locks.hanging, locks.fastest_lock, atomics.fences, jobs.depth_test, jobs.claiming),
    *(waiting.passing_a_token, waiting.spinning, waiting.queueing, vulkan.differences),
)
QUESTIONS = [question for question, _ in RULES]
FOLDER = "answers"
BACKENDS = list(LANGUAGES)  # in the order in which their answers are given
WORDS = ("GPU", "Worst loss", "Where they spin")  # the other columns hold figures
INCOMPLETE = "A strategy that this run left out may be faster."


@dataclass(frozen=True)
class Finding:
    """One run's answer."""

    name: str
    run: Run
    answer: Answer
    evidence: Evidence


@dataclass(frozen=True)
class Entry:
    question: Question
    findings: Sequence[Finding]

    @cached_property
    def main(self) -> Finding:
        """The first with the commonest advice. A run that lacks another's choice has no vote."""
        kind = [each for each in self.findings if _rank(each.run) == _rank(self.findings[0].run)]
        chosen = {case.name for each in kind for case in each.evidence.chosen}
        voters = [each for each in kind if chosen <= each.run.by_name.keys()] or kind
        return max(grouped((each.answer.advice, each) for each in voters).values(), key=len)[0]

    @property
    def anchor(self) -> str:
        return slug(self.question.topic)

    @property
    def advice(self) -> str:
        return self.main.answer.advice

    @property
    def other_advice(self) -> dict[str, str]:
        """By the names of the runs that give it."""
        givers = grouped((each.answer.advice, each.name) for each in self.findings)
        return {joined(names): advice for advice, names in givers.items() if advice != self.advice}

    @property
    def plot(self) -> Plot | None:
        chart, run = self.main.answer.chart, self.main.run
        if not (chart and chart.points):
            return None
        subject = distinct([self.question.topic, run.backend_title])
        chart = replace(chart, title=f"{subject} on {run.device_name}")
        return Plot("", [chart], f"{PLOTS_FOLDER}/{FOLDER}/{self.anchor}.png", small=True)

    @property
    def table(self) -> Table:
        header, rows, notes = _grid([{"GPU": f.name, **f.answer.cells} for f in self.findings])
        gaps = grouped((note, f.name) for f in self.findings for note in _notes(f, self.main))
        notes += [
            note if len(names) == len(rows) else f"{joined(names)}: {note}"
            for note, names in gaps.items()
        ]
        notes += strategy_notes(each for found in self.findings for each in found.evidence.named)
        return Table(self.question.title, self.question.legend, header, rows, notes)

    @property
    def snippets(self) -> list[Snippet]:
        """Beside CUDA code, GLSL would repeat it. The answer about Vulkan has that."""
        named = [(f.run.backend, n) for f in (self.main, *self.findings) for n in f.answer.snippets]
        shown = self.main.run.backend, "pytorch"
        found = (snippets_of(backend).get(name) for backend, name in named if backend in shown)
        return list(dict.fromkeys(filter(None, found)))


def entries_of(shown: Sequence[Run]) -> list[Entry]:
    """The questions that some run answers."""
    runs = [pair for pair in zip(short_names(shown), shown, strict=True) if _is_asked(pair[1])]
    runs.sort(key=lambda pair: _rank(pair[1]))
    entries = (Entry(each, list(_findings(each, rule, dict(runs)))) for each, rule in RULES)
    return [entry for entry in entries if entry.findings]


def _rank(run: Run) -> tuple[bool, int]:
    return bool(run.excerpt), BACKENDS.index(run.backend)


def _grid(answers: Sequence[Mapping[str, str | Over]]) -> tuple[list[str], Rows, list[str]]:
    """The header, rows and notes. A heading names one base, and a letter marks any other."""
    columns: dict[str, list[Cell]] = {}
    letters: dict[str, str] = {}
    for heading in dict.fromkeys(heading for row in answers for heading in row):
        given = (row.get(heading, "") for row in answers)
        values = [each if isinstance(each, Over) else Over(each) for each in given]
        if not (first := next((each for each in values if each.text), None)):
            continue
        column = columns[heading.format(first.base)] = []
        for each in values:
            other = "{}" in heading and each.base not in ("", first.base)
            mark = letters.setdefault(each.base, chr(ord("a") + len(letters))) if other else ""
            column.append(Cell(each.text or DASH, heading not in WORDS, marks=mark))
    notes = [f"({letter}) Over {base}." for base, letter in letters.items()]
    return list(columns), list(zip(*columns.values(), strict=True)), notes


def _is_asked(run: Run) -> bool:
    """Advice is about one user's data, and a run of a user's cases lacks most alternatives."""
    own = any(each.own for family in run.families for each in family.strategies)
    return bool(run.gpu) and run.backend in BACKENDS and not (run.advice or (own and run.filtered))


def _findings(question: Question, rule: Rule, runs: Mapping[str, Run]) -> Iterator[Finding]:
    """One per model and back end, so that a fleet of like cards does not lengthen the page."""
    platforms = set()
    for name, run in runs.items():
        family = next((each for each in run.families if each.name == question.family), None)
        if not family or run.platform in platforms:
            continue
        cuda = [r for r in runs.values() if (r.backend, r.platform) == ("cuda", run.device_name)]
        same_card = [each for each in cuda if each.card == run.card and not each.excerpt]
        evidence = Evidence(run, family, next(iter(same_card or cuda), None))
        if answer := rule(evidence):
            platforms.add(run.platform)
            yield Finding(name, run, answer, evidence)


def _notes(found: Finding, first: Finding) -> list[str]:
    """Where its advice differs for lack of a strategy, the reader must not blame the GPU."""
    run, notes = found.run, [*filter(None, found.answer.notes), *found.evidence.gaps()]
    differs = run.backend == first.run.backend and found.answer.advice != first.answer.advice
    lacking = {case.strategy: 0 for case in first.evidence.chosen if case.name not in run.by_name}
    if differs and lacking:
        names = titles(first.evidence.family, lacking)
        notes.append(f"This run lacks figures for {names}, which may be why its advice differs.")
    elif found.evidence.chosen and (run.excerpt or run.preset == "quick"):
        notes.append(INCOMPLETE)
    return notes
