"""The front page: warnings, a user's own strategies, the answers, and the list of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from ..analysis import facts
from ..text import listing
from . import side_by_side
from .answers.entries import QUESTIONS, Entry, Finding
from .markdown import FRONT_NAME
from .outline import Block, Code, Items, Place, Section, Span, Strong, Text, prose, separated
from .runs import RunPages

RUNS = Place("All tables", "the-runs", FRONT_NAME, within=True)
LEAD = (
    "How to use atomics, locks and waiting on a GPU. Each recommendation is chosen from the "
    "measurements, and every kernel's output was checked."
)
RULE = (
    "The recommended strategy has the best geometric mean over a question's inputs, unless a "
    "simpler one is never slower. The advice in bold and the chart come from the first GPU in the "
    "table. A difference within the noise of the measurement is a tie."
)
ELSEWHERE = "Paths that start with `kernels/` or `docs/` are in Contend's repository."
FILES = {"index.html": "all pages, to search and sort", "results.csv": "a row per case and run"}
UNTRACKED = "`contend-report render results --out results` writes it."
NEEDS_GPU = "The front page's questions need a GPU, and this run had none."


def front_blocks(
    entries: Sequence[Entry], runs: Sequence[RunPages], more: Sequence[Place], sources: str | None
) -> Iterator[Block]:
    """`more` are the other pages. `sources` is the path to Contend's checkout, if there is one."""
    yield Text([LEAD], "lead") if entries else None
    for each in runs:
        failed = dict.fromkeys(case.family for case in each.run.failures)
        links: list[list[Span]] = [["See ", each.place_of(n), " for its failures."] for n in failed]
        lines: list[Sequence[Span]] = [[each.place], *each.warnings.lines, *links]
        yield Items(lines, "warning") if each.warnings.lines else None
    yield from (Section(f"Your strategies on {each.name}", [each.own]) for each in runs if each.own)
    topics = [replace(RUNS, title=each.question.topic, anchor=each.anchor) for each in entries]
    yield Text(separated([*topics, RUNS]), "navigation") if entries else None
    yield from (_answer(entry, runs, more, sources) for entry in entries)
    blocks: list[Block] = [
        unanswered(entries, runs),
        Items([[r.place, f": {facts.summary(r.run)}"] for r in runs], "facts"),
        Text(["Each run has a page of tables and plots per family. See also:"], "navigation"),
        Items([[place] for place in more], "navigation"),
        other_files(sources),
        Text([RULE]) if entries else None,
        Text(prose(ELSEWHERE)) if entries and not sources else None,
    ]
    yield Section("The runs", blocks, RUNS.anchor, searchable=False)


def unanswered(entries: Sequence[Entry], runs: Sequence[RunPages]) -> Text | None:
    """Why questions are missing, where a reader would look for them."""
    if entries:
        topics = listing(q.topic for q in QUESTIONS if all(q is not e.question for e in entries))
        return Text([f"These runs did not measure the other topics: {topics}."]) if topics else None
    general = any(not (each.own or each.run.foreign or each.run.advice) for each in runs)
    return Text([NEEDS_GPU], "facts") if general and not any(r.run.gpu for r in runs) else None


def other_files(sources: str | None) -> Items:
    """Git does not track these two in `results`, so there a link would lead nowhere."""
    if sources == "../":
        lines = [prose(f"`{name}`: {about}. {UNTRACKED}") for name, about in FILES.items()]
    else:
        lines = [[Place(name, "", name), f": {about}"] for name, about in FILES.items()]
    return Items(lines, "navigation")


def _answer(
    entry: Entry, runs: Sequence[RunPages], more: Sequence[Place], sources: str | None
) -> Section:
    question = entry.question
    links = (
        Place(PurePosixPath(path).name, "", sources + link) if sources else Code(path)
        for link in entry.links
        if (path := link.partition("#")[0])
    )
    tables = (replace(_evidence(each, runs, more), title=each.name) for each in entry.findings)
    blocks: list[Block] = [
        Text(prose(entry.advice), "advice"),
        entry.plot,
        Text(prose(question.setting)),
        Items([[Strong(f"{n}:"), " ", *prose(advice)] for n, advice in entry.other_advice.items()]),
        entry.table,
        *entry.snippets,
        Text([*separated(links), " · Tables: ", *separated(tables, ", ")], "links"),
    ]
    keywords = f"{question.topic} {question.synonyms}"
    return Section(question.title, blocks, entry.anchor, keywords=keywords)


def _evidence(found: Finding, runs: Sequence[RunPages], more: Sequence[Place]) -> Place:
    """The sweep that shows the most of its cases. An answer without one compares two runs."""
    run = next(each for each in runs if each.run is found.run)
    family, cases = found.evidence.family.name, found.evidence.cases.keys()
    sweeps = [block for block in run.families[family].blocks if isinstance(block, Section)]
    sweep = max(sweeps, key=lambda each: len(cases & each.case_names))
    if cases & sweep.case_names:
        return replace(run.place_of(family), anchor=sweep.anchor, within=True)
    return next((place for place in more if place.anchor == side_by_side.FOLDER), run.place)
