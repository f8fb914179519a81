"""Which pages there are, and what is on the front page: warnings, answers and the list of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..analysis import facts
from ..analysis.captions import run_title, short_names
from ..analysis.facts import slow_cards
from ..model import Run
from ..plots.albums import Plot
from ..text import counted, listing
from . import history
from .answers import entries as answers
from .answers.entries import QUESTIONS, Entry, entries_of
from .glossary import GLOSSARY
from .markdown import FRONT_NAME
from .outline import (
    Block,
    Code,
    Document,
    Items,
    Place,
    Section,
    Span,
    Strong,
    Text,
    prose,
    separated,
    terms,
    walk,
)
from .runs import DETAILS_FOLDER, RunPages, run_pages
from .side_by_side import FOLDER, case_list, side_by_side

MOST_INLINE_CASES = 1500  # with more, GitHub might not show the whole front page
SIDE_BY_SIDE = Place("GPUs side by side", FOLDER, f"{DETAILS_FOLDER}/{FOLDER}.md")
HISTORY = Place("History", history.FOLDER, f"{DETAILS_FOLDER}/{history.FOLDER}.md")
TERMS = Place("Reading the tables", "reading-the-tables", f"{DETAILS_FOLDER}/terms.md")
EVERY_CASE = Place("Every case", "every-case", "")
OLDER = "Only the newest run of each device, back end and label is shown in full."
RUNS = Place("All tables", "the-runs", FRONT_NAME, within=True)
LEAD = (
    "How to use atomics, locks and waiting on a GPU. Each recommendation is chosen from the "
    "measurements, and every kernel's output was checked."
)
RULE = (
    "The recommended strategy has the best geometric mean over a question's inputs, unless a "
    "simpler one is never slower. The advice in bold is that of most GPUs, and each row gives the "
    "figures for its own GPU's advice. A difference within the noise of the measurement is a tie."
)
ELSEWHERE = "Paths that start with `kernels/` or `docs/` are in Contend's repository."
FILES = {"index.html": "all pages, to search and sort", "results.csv": "a row per case and run"}
UNTRACKED = "`contend-report render results --out results` writes it."
NEEDS_GPU = "The front page's questions need a GPU, and this run had none."


@dataclass(frozen=True)
class Page:
    title: str
    documents: Sequence[Document]  # the front page first
    entries: Sequence[Entry]
    runs: Sequence[RunPages]
    closing: Sequence[Place]  # the end of index.html's menu
    slow_cards: Sequence[str]
    every_run: Sequence[Run]  # shown or not

    @property
    def plots(self) -> list[Plot]:
        blocks = walk(block for document in self.documents for block in document.blocks)
        return [block for block in blocks if isinstance(block, Plot)]

    @property
    def views(self) -> list[Document]:
        """Those of index.html, which alone can search and sort a list of every case."""
        table = case_list([each.run for each in self.runs])
        section = Section(table.title, [table], searchable=False)
        return [*self.documents, Document(EVERY_CASE, [section], EVERY_CASE.anchor)]


def page_of(shown: Sequence[Run], older: Sequence[Run], sources: str | None = None) -> Page:
    """`sources` is the path from the output folder to Contend's checkout, if there is one."""
    title = "Benchmark results" if all(run.foreign for run in shown) else "Contend results"
    home, folders = Place(title, "front", FRONT_NAME), {FOLDER, history.FOLDER, answers.FOLDER}
    runs = [run_pages(*pair, folders) for pair in zip(shown, short_names(shown), strict=True)]
    cards = [run for run in shown if run.gpu and not run.excerpt]
    entries, slow = entries_of(shown), slow_cards(cards)
    glossary = Section(TERMS.title, [Items(terms(GLOSSARY))], searchable=False)
    # One run that answers no question has its tables on the front page, which has nothing else.
    inline = len(shown) == 1 and len(shown[0].cases) <= MOST_INLINE_CASES and not entries
    others = {
        SIDE_BY_SIDE: side_by_side(cards),
        HISTORY: history.histories([*shown, *older]),
        TERMS: [] if inline else [glossary],
    }
    more = [place for place, sections in others.items() if sections]
    menu = Text(separated([home] if inline else [home, TERMS]), "navigation")
    details = [] if inline else [each for run in runs for each in run.documents(runs, menu)]
    details += [Document(place, [menu, *others[place]], place.anchor) for place in more]
    blocks: list[Block] = [Items([[note] for note in slow], "warning")]
    if inline:
        blocks += _inline(runs[0], more, sources)
    else:
        blocks += front_blocks(entries, runs, more, sources)
    blocks += [_older(older), replace(glossary, anchor=TERMS.anchor) if inline else None]
    closing = list(dict.fromkeys([*more, TERMS, EVERY_CASE]))
    documents = [Document(home, blocks, "front"), *details]
    return Page(title, documents, entries, runs, closing, slow, [*shown, *older])


def _inline(run: RunPages, more: Sequence[Place], sources: str | None) -> list[Block]:
    links = [Place(each.title, each.anchor, FRONT_NAME, True) for each in run.families.values()]
    links += [replace(TERMS, file=FRONT_NAME, within=True), *more]
    section = run.section(Text(separated(links), "navigation"), list(run.families.values()))
    return [other_files(sources), unanswered([], [run]), section]


def _older(runs: Sequence[Run]) -> Section | None:
    lines = [[f"{run.file_name}: {run_title(run)}, {facts.summary(run)}"] for run in runs]
    blocks: list[Block] = [Text([f"{OLDER} results.csv has the older ones too."]), Items(lines)]
    return Section(counted(len(runs), "older run"), blocks, folds=True) if runs else None


def front_blocks(
    entries: Sequence[Entry], runs: Sequence[RunPages], more: Sequence[Place], sources: str | None
) -> Iterator[Block]:
    """`more` are the other pages. `sources` is the path to Contend's checkout, if there is one."""
    yield Text([LEAD], "lead") if entries else None
    for each in runs:
        links = (("See ", each.place_of(n), " for its failures.") for n in each.run.failed_families)
        lines: list[Sequence[Span]] = [[each.place], *each.warnings.lines, *links]
        yield Items(lines, "warning") if each.warnings.lines else None
    yield from (Section(f"Your strategies on {each.name}", [each.own]) for each in runs if each.own)
    topics = [replace(RUNS, title=each.question.topic, anchor=each.anchor) for each in entries]
    yield Text(separated([*topics, RUNS]), "navigation") if entries else None
    yield from (_answer(entry, runs, sources) for entry in entries)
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


def _answer(entry: Entry, runs: Sequence[RunPages], sources: str | None) -> Section:
    question = entry.question
    links = (
        Place(PurePosixPath(path).name, "", sources + link) if sources else Code(path)
        for link in question.links
        if (path := link.partition("#")[0])
    )
    family = next(each for each in runs if each.run is entry.main.run).place_of(question.family)
    blocks: list[Block] = [
        Text(prose(entry.advice), "advice"),
        entry.plot,
        Text(prose(question.setting)),
        Items([[Strong(f"{n}:"), " ", *prose(advice)] for n, advice in entry.other_advice.items()]),
        entry.table,
        *entry.snippets,
        Text(separated([*links, replace(family, title="All figures")]), "links"),
    ]
    keywords = f"{question.topic} {question.synonyms}"
    return Section(question.title, blocks, entry.anchor, keywords=keywords)
