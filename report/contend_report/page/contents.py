"""What the pages say and which plots they have, apart from any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..across import history
from ..across.side_by_side import ANCHOR, short_names, side_by_side
from ..across.slow_cards import slow_cards
from ..charts.plots import Plot, claim
from ..findings.questions import Finding
from ..model import Run, Status
from ..outline import Section
from ..tables import captions
from ..text import listing, slug
from . import article, facts
from .article import Entry
from .family_sections import family_section
from .overview import headline_section
from .own_section import own_section
from .placement_section import placement_section

DETAILS_FOLDER = "details"
MOST_INLINE_CASES = 1500  # with more, GitHub might not show the whole front page
NEEDS_GPU = "The front page's questions need a GPU, and this run had none."


@dataclass(frozen=True)
class Place:
    """Where a part of the report is."""

    title: str
    anchor: str  # in index.html, and in its Markdown file
    file: str  # below the output folder


SIDE_BY_SIDE = Place("GPUs side by side", ANCHOR, f"{DETAILS_FOLDER}/{ANCHOR}.md")
HISTORY = Place("History", history.FOLDER, f"{DETAILS_FOLDER}/{history.FOLDER}.md")
TERMS = Place("Reading the tables", "reading-the-tables", f"{DETAILS_FOLDER}/terms.md")


@dataclass(frozen=True)
class FamilyPage:
    name: str
    place: Place
    section: Section
    failed: bool


@dataclass(frozen=True)
class RunSection:
    run: Run
    name: str  # short, but different for each run
    title: str
    anchor: str
    warnings: Sequence[str]
    facts: Mapping[str, str]
    summary: str
    counts: str
    own: Section | None
    summaries: Sequence[Section]
    families: Sequence[FamilyPage]

    @property
    def place(self) -> Place:
        return Place(self.title, f"run-{self.anchor}", f"{DETAILS_FOLDER}/{self.anchor}.md")


@dataclass(frozen=True)
class Page:
    title: str
    entries: Sequence[Entry]
    runs: Sequence[RunSection]
    slow_cards: Sequence[str]
    side_by_side: Section | None
    histories: Sequence[Section]
    older: Sequence[str]
    shown: Sequence[Run]
    sources: Sequence[Run]  # every run, shown or not

    @property
    def inline(self) -> bool:
        """Whether the one run's tables are on the front page, which has nothing else to show."""
        alone = len(self.shown) == 1 and len(self.shown[0].cases) <= MOST_INLINE_CASES
        return alone and not self.entries

    @property
    def foreign(self) -> bool:
        return all(run.foreign for run in self.shown)

    @property
    def unanswered(self) -> str:
        """Why questions are missing, where a reader would look for them."""
        if self.entries:
            topics = listing(article.unanswered(self.entries))
            return topics and f"These runs did not measure the other topics: {topics}."
        general = (run for run in self.runs if not (run.own or run.run.foreign or run.run.advice))
        return NEEDS_GPU * (any(general) and not any(run.gpu for run in self.shown))

    @property
    def across(self) -> list[Place]:
        return [SIDE_BY_SIDE] * bool(self.side_by_side) + [HISTORY] * bool(self.histories)

    @property
    def plots(self) -> list[Plot]:
        sections = [
            *(s for r in self.runs for s in (*(f.section for f in r.families), *r.summaries)),
            *filter(None, [self.side_by_side, *self.histories]),
        ]
        answers = filter(None, (entry.plot for entry in self.entries))
        return [*(plot for section in sections for plot in section.plots()), *answers]

    def evidence_for(self, found: Finding) -> Place:
        """The sweep that shows the most of its cases."""
        run = next(each for each in self.runs if each.run is found.run)
        sweeps = [(family, sweep) for family in run.families for sweep in family.section.parts]
        family, sweep = max(sweeps, key=lambda pair: len(found.cases & pair[1].case_names))
        if found.cases & sweep.case_names:
            return Place(sweep.title, sweep.anchor, family.place.file)
        return SIDE_BY_SIDE if self.side_by_side else run.place


def page_of(shown: Sequence[Run], older: Sequence[Run]) -> Page:
    folders = {ANCHOR, history.FOLDER, article.FOLDER}
    cards = [run for run in shown if run.gpu and not run.excerpt]
    names = short_names(shown)
    return Page(
        title="Benchmark results" if all(run.foreign for run in shown) else "Contend results",
        entries=article.entries_of(shown),
        runs=[_run_section(run, name, folders) for run, name in zip(shown, names, strict=True)],
        slow_cards=slow_cards(cards),
        side_by_side=side_by_side(cards),
        histories=history.histories([*shown, *older]),
        shown=shown,
        older=[
            f"{run.file_name}: {captions.run_title(run)}, {facts.run_settings(run)}. "
            + facts.counts(run)
            for run in older
        ],
        sources=[*shown, *older],
    )


def _run_section(run: Run, name: str, folders: set[str]) -> RunSection:
    folder = claim(
        listing([slug(run.platform), slug(run.label), run.excerpt and slug(run.excerpt)], "-"),
        folders,
    )
    stems: set[str] = set()
    families = []
    for family in run.families:
        section = family_section(run, family, folder, stems)
        file = f"{DETAILS_FOLDER}/{folder}/{section.anchor.removeprefix(f'{folder}-')}.md"
        failed = any(case.status is Status.FAILED for case in family.cases)
        place = Place(section.title, section.anchor, file)
        families.append(FamilyPage(family.name, place, section, failed))
    own = own_section(run)
    # A run of a user's cases lacks most of the alternatives that the headlines are taken to.
    headlines = None if own and run.filtered else headline_section(run)
    return RunSection(
        run=run,
        name=name,
        title=captions.run_title(run),
        anchor=folder,
        warnings=facts.warnings(run),
        facts=facts.facts(run),
        summary=facts.summary(run),
        counts=facts.counts(run),
        own=own,
        summaries=list(filter(None, [headlines, placement_section(run, folder, stems)])),
        families=families,
    )
