"""What the page says and which plots it has, apart from any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..charts.plots import Album, Plot, album_of, claim, plots_of
from ..findings import Finding, findings_of
from ..model import Case, Family, Run, Status
from ..tables import captions
from ..tables.arrange import tables_of
from ..tables.grids import Grid, losses_grid
from ..tables.headlines import losses, rivals
from ..text import listing, slug
from . import facts
from .links import Link, links_to
from .overview import headline_grid
from .sweep_sections import SweepSection, sweep_section


@dataclass(frozen=True)
class Omission:
    verdict: str
    reason: str
    names: Sequence[str]


@dataclass(frozen=True)
class FamilySection:
    title: str
    anchor: str
    question: str
    plot: Plot | None  # unless each sweep has its own
    sweeps: Sequence[SweepSection]
    strategies: Mapping[str, str]
    losses: Sequence[Grid]
    omissions: Sequence[Omission]

    @property
    def plots(self) -> list[Plot]:
        whole = [self.plot] if self.plot else []
        return whole + [plot for sweep in self.sweeps for plot in sweep.plots]


@dataclass(frozen=True)
class RunSection:
    title: str
    anchor: str
    warnings: Sequence[str]
    facts: Mapping[str, str]
    counts: str
    findings: Sequence[tuple[Finding, Sequence[Link]]]  # none without a GPU
    headlines: Grid | None
    families: Sequence[FamilySection]


@dataclass(frozen=True)
class Page:
    runs: Sequence[RunSection]
    older: Sequence[str]
    sources: Sequence[Run]  # every run, shown or not

    @property
    def plots(self) -> list[Plot]:
        return [plot for run in self.runs for family in run.families for plot in family.plots]


def page_of(shown: Sequence[Run], older: Sequence[Run]) -> Page:
    folders: set[str] = set()
    return Page(
        runs=[
            _run_section(run, claim(f"{slug(run.device_name)}-{slug(run.label)}", folders))
            for run in shown
        ],
        older=[
            f"{run.file_name}: {captions.run_title(run)}, {facts.run_settings(run)}. "
            + facts.counts(run)
            for run in older
        ],
        sources=[*shown, *older],
    )


def _run_section(run: Run, folder: str) -> RunSection:
    stems: set[str] = set()
    families = [
        _family_section(family, album_of(run, family, folder, stems)) for family in run.families
    ]
    sections = {
        Link(f"{family.title}: {sweep.title}", sweep.anchor): sweep.case_names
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
        headlines=headline_grid(run),
        families=families,
    )


def _family_section(family: Family, album: Album) -> FamilySection:
    tables = tables_of(family)
    whole, parts = plots_of(family, tables, album)
    anchor = f"{album.folder}-{album.stem}"
    return FamilySection(
        title=captions.family_title(family),
        anchor=anchor,
        question=family.question,
        plot=whole,
        sweeps=[
            # No slug has two hyphens in a row, so this is not another family's anchor.
            sweep_section(family, table, f"{anchor}--{index + 1}", parts.get(index), album)
            for index, table in enumerate(tables)
            if any(case.status is not Status.SKIPPED for case in table.cases)
        ],
        strategies=_descriptions(family),
        losses=[
            losses_grid(family, lost) for name in rivals(family) if (lost := losses(family, name))
        ],
        omissions=_omissions(family.cases),
    )


def _descriptions(family: Family) -> dict[str, str]:
    attempted = {case.strategy for case in family.cases if case.status is not Status.SKIPPED}
    return {
        captions.strategy_label(family, each.name): listing(
            [each.about.rstrip("."), each.caveat and f"{captions.CAVEAT_MARK} {each.caveat}"], ". "
        )
        for each in family.strategies
        if each.name in attempted
    }


def _omissions(cases: Sequence[Case]) -> list[Omission]:
    verdicts = {
        Status.FAILED: "Failed",
        Status.SKIPPED: "Skipped",
        Status.MEASURED: "Skipped in some rounds",
    }
    groups: dict[tuple[str, str], list[str]] = {}
    for status, verdict in verdicts.items():
        for case in cases:
            if case.status is status and case.reason:
                groups.setdefault((verdict, case.reason), []).append(case.name)
    return [Omission(verdict, reason, names) for (verdict, reason), names in groups.items()]
