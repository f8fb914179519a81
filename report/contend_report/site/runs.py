"""One run's pages: its own, and one for each family."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..analysis import facts
from ..analysis.captions import run_title
from ..model import Run
from ..tables.headlines import headline_table, own_table
from ..tables.table import Table
from ..text import claim, listing, slug
from .family_sections import family_section
from .outline import Block, Document, Items, Place, Section, Text, separated, terms
from .placement_section import placement_section

DETAILS_FOLDER = "details"


@dataclass(frozen=True)
class RunPages:
    run: Run
    name: str  # short, but different for each run
    folder: str
    own: Table | None
    summaries: Sequence[Block]
    families: Mapping[str, Section]

    @property
    def place(self) -> Place:
        file = f"{DETAILS_FOLDER}/{self.folder}.md"
        return Place(run_title(self.run), f"run-{self.folder}", file)

    @property
    def warnings(self) -> Items:
        return Items([[line] for line in facts.warnings(self.run)], "warning")

    def place_of(self, family: str) -> Place:
        section = self.families[family]
        stem = section.anchor.removeprefix(f"{self.folder}-")
        return Place(section.title, section.anchor, f"{DETAILS_FOLDER}/{self.folder}/{stem}.md")

    def section(self, contents: Block, after: Sequence[Block] = ()) -> Section:
        known = Items(terms(facts.facts(self.run)), "facts")
        counts = Text([facts.counts(self.run)], "facts")
        blocks = [self.warnings, known, counts, contents, *self.summaries, *after]
        return Section(self.place.title, blocks, self.place.anchor, searchable=False)

    def documents(self, runs: Sequence["RunPages"], menu: Text) -> Iterator[Document]:
        questions = {f.name: f.question and f": {f.question}" for f in self.run.families}
        contents = Items([(self.place_of(n), text) for n, text in questions.items()], "navigation")
        yield Document(self.place, [menu, self.section(contents)], "run", self.folder)
        for name, section in self.families.items():
            others = (run for run in runs if run is not self and name in run.families)
            links = (replace(run.place_of(name), title=f"{name} on {run.name}") for run in others)
            above = [menu, Text([self.place], "facts"), Text(separated(links), "navigation")]
            blocks: list[Block] = [*above, self.warnings, section]
            yield Document(self.place_of(name), blocks, f"family {name}", self.folder)


def run_pages(run: Run, name: str, folders: set[str]) -> RunPages:
    parts = [slug(run.platform), slug(run.label), run.excerpt and slug(run.excerpt)]
    folder, own = claim(listing(parts, "-"), folders), own_table(run)
    stems: set[str] = set()
    families = {each.name: family_section(run, each, folder, stems) for each in run.families}
    # A run of a user's cases lacks most of the alternatives that the headlines are taken to.
    tables = own, None if own and run.filtered else headline_table(run)
    summaries = [*map(Section.of, filter(None, tables)), placement_section(run, folder, stems)]
    return RunPages(run, name, folder, own, summaries, families)
