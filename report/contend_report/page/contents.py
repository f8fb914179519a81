"""What the page says and which plots it has, apart from any format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..across import history
from ..across.side_by_side import ANCHOR, side_by_side
from ..across.slow_cards import slow_cards
from ..charts.plots import Plot, claim
from ..findings.questions import Finding, findings_of
from ..model import Run
from ..outline import Section
from ..tables import captions
from ..text import listing, slug
from . import facts
from .family_sections import family_section
from .overview import headline_section
from .own_section import own_section
from .placement_section import placement_section

NEEDS_GPU = "There are no findings: their questions need a GPU, and this run had none."
Link = tuple[str, str]  # the text and the anchor


@dataclass(frozen=True)
class RunSection:
    title: str
    anchor: str
    warnings: Sequence[str]
    facts: Mapping[str, str]
    counts: str
    findings: Sequence[tuple[Finding, Sequence[Link]]]
    no_findings: str  # why not, where a reader would miss them
    summaries: Sequence[Section]
    families: Sequence[Section]


@dataclass(frozen=True)
class Page:
    title: str
    runs: Sequence[RunSection]
    slow_cards: Sequence[str]
    side_by_side: Section | None
    histories: Sequence[Section]
    older: Sequence[str]
    shown: Sequence[Run]
    sources: Sequence[Run]  # every run, shown or not

    @property
    def across(self) -> list[Section]:
        return list(filter(None, [self.side_by_side, *self.histories]))

    @property
    def plots(self) -> list[Plot]:
        own = (section for run in self.runs for section in (*run.families, *run.summaries))
        return [plot for section in (*own, *self.across) for plot in section.plots()]


def page_of(shown: Sequence[Run], older: Sequence[Run]) -> Page:
    folders = {ANCHOR, history.FOLDER}
    cards = [run for run in shown if run.gpu and not run.excerpt]
    return Page(
        title="Benchmark results" if all(run.foreign for run in shown) else "Contend results",
        runs=[_run_section(run, folders) for run in shown],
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


def _run_section(run: Run, folders: set[str]) -> RunSection:
    folder = claim(
        listing([slug(run.platform), slug(run.label), run.excerpt and slug(run.excerpt)], "-"),
        folders,
    )
    stems: set[str] = set()
    families = [family_section(run, family, folder, stems) for family in run.families]
    own = own_section(run)
    # A run of a user's cases lacks most of what the findings and the best alternatives come from.
    general = not (own and run.filtered)
    headlines = headline_section(run) if general else None
    summaries = own, headlines, placement_section(run, folder, stems)
    findings = findings_of(run) if general else []
    return RunSection(
        title=captions.run_title(run),
        anchor=folder,
        warnings=facts.warnings(run),
        facts=facts.facts(run),
        counts=facts.counts(run),
        findings=[(finding, list(_links(finding, families))) for finding in findings],
        no_findings="" if run.gpu or run.foreign or run.advice or not general else NEEDS_GPU,
        summaries=list(filter(None, summaries)),
        families=families,
    )


def _links(finding: Finding, families: Sequence[Section]) -> Iterator[Link]:
    """To few sweeps that together show all its cases, the one that shows the most first."""
    sweeps = [(family, sweep) for family in families for sweep in family.parts]
    wanted = {case.name for case in finding.cases}
    while any(wanted & sweep.case_names for _, sweep in sweeps):
        family, sweep = max(sweeps, key=lambda pair: len(wanted & pair[1].case_names))
        # A link leads to the plot, which some sweeps share at the head of their family.
        yield f"{family.title}: {sweep.title}", (sweep if sweep.plot else family).anchor
        wanted -= sweep.case_names
