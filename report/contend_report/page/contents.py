"""What the page says and which plots it has, apart from any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..across import history
from ..across.side_by_side import ANCHOR, SideBySide, side_by_side
from ..across.slow_cards import slow_cards
from ..charts.plots import Exhibit, Plot, album_of, claim
from ..findings import Finding, findings_of
from ..model import Run
from ..tables import captions
from ..tables.grids import Grid
from ..text import listing, slug
from . import facts
from .family_sections import FamilySection, family_section
from .links import Link, links_to
from .overview import headline_grid
from .placement_section import placement_section

NEEDS_GPU = "There are no findings: their questions need a GPU, and this run had none."


@dataclass(frozen=True)
class RunSection:
    title: str
    anchor: str
    warnings: Sequence[str]
    facts: Mapping[str, str]
    counts: str
    findings: Sequence[tuple[Finding, Sequence[Link]]]
    no_findings: str  # why not, where a reader would miss them
    headlines: Grid | None
    placement: Exhibit | None
    families: Sequence[FamilySection]


@dataclass(frozen=True)
class Page:
    title: str
    runs: Sequence[RunSection]
    slow_cards: Sequence[str]
    side_by_side: SideBySide | None
    histories: Sequence[history.History]
    older: Sequence[str]
    shown: Sequence[Run]
    sources: Sequence[Run]  # every run, shown or not

    @property
    def plots(self) -> list[Plot]:
        contrasts = self.side_by_side.contrasts if self.side_by_side else ()
        return [
            *(plot for run in self.runs for family in run.families for plot in family.plots),
            *(run.placement.plot for run in self.runs if run.placement),
            *(each.plot for each in contrasts),
            *(each.plot for each in self.histories),
        ]


def page_of(shown: Sequence[Run], older: Sequence[Run]) -> Page:
    folders = {ANCHOR, history.FOLDER}
    cards = [run for run in shown if run.gpu and not run.excerpt]
    return Page(
        title="Benchmark results" if all(run.foreign for run in shown) else "Contend results",
        runs=[_run_section(run, claim(_folder(run), folders)) for run in shown],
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


def _folder(run: Run) -> str:
    return listing([slug(run.platform), slug(run.label), run.excerpt], "-")


def _run_section(run: Run, folder: str) -> RunSection:
    stems: set[str] = set()
    families = [
        family_section(family, album_of(run, family, folder, stems)) for family in run.families
    ]
    # A link leads to the plot, which some sweeps share at the head of their family.
    sections = {
        Link(
            f"{family.title}: {sweep.title}", (sweep if sweep.plot else family).anchor
        ): sweep.case_names
        for family in families
        for sweep in family.sweeps
    }
    return RunSection(
        title=captions.run_title(run),
        anchor=folder,
        warnings=facts.warnings(run),
        facts=facts.facts(run),
        counts=facts.counts(run),
        findings=[
            (finding, links_to((case.name for case in finding.cases), sections))
            for finding in findings_of(run)
        ],
        no_findings="" if run.gpu or run.foreign or run.advice else NEEDS_GPU,
        headlines=headline_grid(run),
        placement=placement_section(run, folder, stems),
        families=families,
    )
