"""What the page has under one family's heading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..charts.plots import Album, Plot, plots_of, summaries_of
from ..grouping import grouped
from ..model import Case, Family, Status
from ..tables import captions
from ..tables.arrange import tables_of
from ..tables.grids import Grid, losses_grid
from ..tables.headlines import losses
from ..text import listing
from .sweep_sections import SweepSection, sweep_section


@dataclass(frozen=True)
class FamilySection:
    title: str
    anchor: str
    question: str
    overviews: Sequence[Plot]  # the sweeps, unless each has its own; winners; the ceiling
    sweeps: Sequence[SweepSection]
    strategies: Mapping[str, str]
    losses: Sequence[Grid]
    omissions: Mapping[tuple[str, str], Sequence[str]]  # the cases, by verdict and reason

    @property
    def plots(self) -> list[Plot]:
        return [*self.overviews, *(plot for sweep in self.sweeps for plot in sweep.plots)]


def family_section(family: Family, album: Album) -> FamilySection:
    tables = tables_of(family)
    whole, parts = plots_of(family, tables, album)
    anchor = f"{album.folder}-{album.stem}"
    return FamilySection(
        title=captions.family_title(family),
        anchor=anchor,
        question=family.question,
        overviews=[*filter(None, [whole]), *summaries_of(family, tables, album)],
        sweeps=[
            # No slug has two hyphens in a row, so this is not another family's anchor.
            sweep_section(family, table, f"{anchor}--{index + 1}", parts.get(index), album)
            for index, table in enumerate(tables)
            if any(case.status is not Status.SKIPPED for case in table.cases)
        ],
        strategies=_descriptions(family),
        losses=[losses_grid(family, lost) for lost in losses(family)],
        omissions=_omissions(family.cases),
    )


def _descriptions(family: Family) -> dict[str, str]:
    attempted = {case.strategy for case in family.cases if case.status is not Status.SKIPPED}
    return {
        captions.strategy_label(family, each.name): listing(
            [
                each.about.rstrip("."),
                each.note.rstrip("."),
                each.caveat and f"{captions.CAVEAT_MARK} {each.caveat}",
            ],
            ". ",
        )
        for each in family.strategies
        if each.name in attempted
    }


def _omissions(cases: Sequence[Case]) -> dict[tuple[str, str], list[str]]:
    verdicts = {
        Status.FAILED: "Failed",
        Status.SKIPPED: "Skipped",
        Status.MEASURED: "Skipped in some rounds",
    }
    return grouped(
        ((verdict, case.reason), case.name)
        for status, verdict in verdicts.items()
        for case in cases
        if case.status is status and case.reason
    )
