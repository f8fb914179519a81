"""One run's pages: its own, and one for each family."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ..analysis import captions, facts
from ..analysis.captions import run_title
from ..analysis.headlines import losses
from ..analysis.views import View, arrange, views_of
from ..grouping import grouped
from ..model import CAVEAT_MARK, Case, Family, Run, Status
from ..plots.albums import Album, Plot, plots_of
from ..plots.maps import matrix_map, winner_map
from ..plots.sweeps import box_chart, ceiling_chart, distribution_chart
from ..tables import sweeps
from ..tables.headlines import headline_table, own_table
from ..tables.table import Cell, Table, number
from ..text import claim, counted, listing, percent, slug
from .outline import Block, Document, Items, Place, Section, Text, separated, terms

DETAILS_FOLDER = "details"
MOVES = 0.05  # the placement spread above which a case is said to move
PLACEMENT_TITLE = "Placement spread by family"
PLACEMENT_CAPTION = "How much a case's time differs between the addresses of its contended words."
NAMING = "A case's name, which --filter matches, has its family, its strategy and its input"
OMISSIONS = {
    Status.FAILED: "Failed",
    Status.SKIPPED: "Skipped",
    Status.MEASURED: "Skipped in some rounds",
}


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


def placement_section(run: Run, folder: str, taken: set[str]) -> Section | None:
    """How much the cases' times depend on the address of their contended words."""
    families = [
        (family.name, spreads)
        for family in run.families
        if (spreads := {c.name: s for c in family.cases if (s := c.placement_spread) is not None})
    ]
    if not families:
        return None
    families.sort(key=lambda pair: -max(pair[1].values()))
    boxes = {f"{name} ({len(some):,})": [100 * s for s in some.values()] for name, some in families}
    chart = box_chart("Placement spread, %", PLACEMENT_CAPTION, "family (cases)", boxes)
    album = Album(f"{PLACEMENT_TITLE} on {run.platform}", folder, "placement-spread", taken)
    header = ["Family", "Cases", f"Over {MOVES:.0%}", "Median", "Worst", "Worst case"]
    caption = f"{PLACEMENT_CAPTION} Only cases that were tried at several addresses are counted."
    rows = []
    for name, some in families:
        worst, values = max(some, key=some.__getitem__), some.values()
        counts = (f"{count:,}" for count in (len(values), sum(each > MOVES for each in values)))
        shares = map(percent, (median(values), max(values)))
        rows.append([Cell(name), *map(number, [*counts, *shares]), Cell(worst)])
    table = Table(PLACEMENT_TITLE, caption, header, rows)
    return Section(PLACEMENT_TITLE, [album.plot(chart), table])


def family_section(run: Run, family: Family, folder: str, stems: set[str]) -> Section:
    title, views = captions.family_title(family), views_of(family)
    device = run.cpu_name if family.processor == "cpu" else run.platform
    album = Album(f"{title} on {device}", folder, slug(family.name), stems)
    overviews, own = plots_of(run, views, album)
    ceiling = next(filter(None, map(ceiling_chart, views)), None)
    charts = {"winners": winner_map(family, views), "ceiling": ceiling}
    overviews += [album.plot(chart, part=name) for name, chart in charts.items() if chart]
    parts = [
        # No slug has two hyphens in a row, so this is not another family's anchor.
        _sweep_section(view, f"{album.anchor}--{index + 1}", own.get(index), album)
        for index, view in enumerate(views)
        if any(case.status is not Status.SKIPPED for case in view.cases)
    ]
    if descriptions := _descriptions(family):
        naming = None if run.foreign else Text([f"{NAMING}: {family.cases[0].name}"], "note")
        parts.append(Section("Strategies", [naming, Items(terms(descriptions))]))
    parts += [Section.of(sweeps.losses_table(family, lost)) for lost in losses(family)]
    if omissions := list(_omissions(family.cases)):
        parts.append(Section("Failed and skipped cases", omissions, searchable=False))
    return Section(title, [Text([family.question]), *overviews, *parts], album.anchor)


def _sweep_section(view: View, anchor: str, plot: Plot | None, album: Album) -> Section:
    tables = sweeps.results_tables(view)
    results = (each if each.title == view.title else Section.of(each) for each in tables)
    counters = (t for name in view.family.counter_titles for t in sweeps.counter_tables(view, name))
    folded = (Section.of(t, folds=True) for t in (*counters, sweeps.instructions_table(view)) if t)
    blocks: list[Block] = [plot, *results, *_details(view, album), *folded]
    return Section(view.title, blocks, anchor)


def _details(view: View, album: Album) -> Iterator[Section]:
    for case in view.cases:
        if chart := matrix_map(view.family, case):
            plot = album.plot(chart, part=f"matrix {view.title}")
            yield Section(chart.title, [plot, Text([chart.caption], "note")])
    # The title holds the unit, so only cases with the same one may share an axis.
    titled = ((c.detail.distribution_title, c) for c in view.cases if c.detail.distribution)
    for title, cases in grouped(titled).items():
        pooled = arrange(view.family, title, cases)
        plot = album.plot(distribution_chart(pooled), part=f"distribution {view.title}")
        yield Section(title, [plot, sweeps.distribution_table(pooled)])


def _descriptions(family: Family) -> dict[str, str]:
    attempted = {case.strategy for case in family.cases if case.status is not Status.SKIPPED}
    descriptions = {}
    for each in family.strategies:
        if each.name in attempted:
            caveat = each.caveat and f"{CAVEAT_MARK} {each.caveat}"
            named = each.title != each.name and f"In case names: {each.name}"
            text = listing([named, each.about.rstrip("."), each.note.rstrip("."), caveat], ". ")
            descriptions[family.label(each.name)] = text
    return descriptions


def _omissions(cases: Sequence[Case]) -> Iterator[Section]:
    for status, verdict in OMISSIONS.items():
        reasons = grouped((c.reason, c.name) for c in cases if c.status is status and c.reason)
        for reason, names in reasons.items():
            title = f"{verdict}, {counted(len(names), 'case')}: {reason}"
            lines = Items([[name] for name in names])
            yield Section(title, [lines], folds=True, open=status is Status.FAILED)
