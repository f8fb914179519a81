"""What the page says and which plots it has, apart from any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from . import captions, facts
from .charts import Plot, plot_of
from .grids import Grid, counter_grid, losses_grid, results_grid
from .headlines import losses, rivals
from .model import Case, Family, Run, Status
from .overview import headline_grid
from .tables import tables_of
from .text import listing, slug

PLOTS_FOLDER = "plots"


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
    plot: Plot | None
    results: Sequence[Grid]
    counters: Sequence[Grid]
    strategies: Mapping[str, str]
    losses: Sequence[Grid]
    omissions: Sequence[Omission]


@dataclass(frozen=True)
class RunSection:
    title: str
    anchor: str
    warnings: Sequence[str]
    facts: Mapping[str, str]
    counts: str
    headlines: Grid | None
    families: Sequence[FamilySection]


@dataclass(frozen=True)
class Page:
    runs: Sequence[RunSection]
    older: Sequence[str]

    @property
    def plots(self) -> list[Plot]:
        return [family.plot for run in self.runs for family in run.families if family.plot]


def page_of(shown: Sequence[Run], older: Sequence[Run]) -> Page:
    folders: set[str] = set()
    return Page(
        runs=[
            _run_section(run, _claim(f"{slug(run.device_name)}-{slug(run.label)}", folders))
            for run in shown
        ],
        older=[
            f"{run.file_name}: {captions.run_title(run)}, {facts.run_settings(run)}. "
            + facts.counts(run)
            for run in older
        ],
    )


def _claim(wanted: str, taken: set[str]) -> str:
    """Different names can have one slug, and must not overwrite each other's plots."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}-{number}"
    taken.add(name)
    return name


def _run_section(run: Run, folder: str) -> RunSection:
    stems: set[str] = set()
    return RunSection(
        title=captions.run_title(run),
        anchor=folder,
        warnings=facts.warnings(run),
        facts=facts.facts(run),
        counts=facts.counts(run),
        headlines=headline_grid(run),
        families=[_family_section(run, family, folder, stems) for family in run.families],
    )


def _family_section(run: Run, family: Family, folder: str, stems: set[str]) -> FamilySection:
    stem = _claim(slug(family.name), stems)
    path, headline_path = (
        f"{PLOTS_FOLDER}/{folder}/{name}.png" for name in (stem, _claim(f"{stem}-headline", stems))
    )
    tables = tables_of(family)
    return FamilySection(
        title=captions.family_title(family),
        anchor=f"{folder}-{stem}",
        question=family.question,
        plot=plot_of(run, family, tables, path, headline_path),
        results=[
            results_grid(family, table)
            for table in tables
            if any(case.status is not Status.SKIPPED for case in table.cases)
        ],
        counters=[grid for name in family.counter_titles if (grid := counter_grid(family, name))],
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
