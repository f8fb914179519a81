"""Which pages there are, and what is on each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..analysis import facts
from ..analysis.captions import run_title, short_names
from ..analysis.slow_cards import slow_cards
from ..model import Run
from ..plots.albums import Plot
from ..tables.case_list import case_list
from ..text import counted
from . import front, history
from .answers import entries as answers
from .glossary import GLOSSARY
from .markdown import FRONT_NAME
from .outline import Block, Document, Items, Place, Section, Text, separated, terms, walk
from .runs import DETAILS_FOLDER, RunPages, run_pages
from .side_by_side import FOLDER, side_by_side

MOST_INLINE_CASES = 1500  # with more, GitHub might not show the whole front page
SIDE_BY_SIDE = Place("GPUs side by side", FOLDER, f"{DETAILS_FOLDER}/{FOLDER}.md")
HISTORY = Place("History", history.FOLDER, f"{DETAILS_FOLDER}/{history.FOLDER}.md")
TERMS = Place("Reading the tables", "reading-the-tables", f"{DETAILS_FOLDER}/terms.md")
EVERY_CASE = Place("Every case", "every-case", "")
OLDER = "Only the newest run of each device, back end and label is shown in full."


@dataclass(frozen=True)
class Page:
    title: str
    documents: Sequence[Document]  # the front page first
    entries: Sequence[answers.Entry]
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
    entries, slow = answers.entries_of(shown), slow_cards(cards)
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
        blocks += front.front_blocks(entries, runs, more, sources)
    blocks += [_older(older), replace(glossary, anchor=TERMS.anchor) if inline else None]
    closing = list(dict.fromkeys([*more, TERMS, EVERY_CASE]))
    documents = [Document(home, blocks, "front"), *details]
    return Page(title, documents, entries, runs, closing, slow, [*shown, *older])


def _inline(run: RunPages, more: Sequence[Place], sources: str | None) -> list[Block]:
    links = [Place(each.title, each.anchor, FRONT_NAME, True) for each in run.families.values()]
    links += [replace(TERMS, file=FRONT_NAME, within=True), *more]
    section = run.section(Text(separated(links), "navigation"), list(run.families.values()))
    return [front.other_files(sources), front.unanswered([], [run]), section]


def _older(runs: Sequence[Run]) -> Section | None:
    lines = [[f"{run.file_name}: {run_title(run)}, {facts.summary(run)}"] for run in runs]
    blocks: list[Block] = [Text([f"{OLDER} results.csv has the older ones too."]), Items(lines)]
    return Section(counted(len(runs), "older run"), blocks, folds=True) if runs else None
