"""What the page has under one family's heading."""

from collections.abc import Iterator, Sequence

from ..charts.ceilings import ceiling_bars_of
from ..charts.detail_charts import matrix_map_of, strips_of
from ..charts.plots import Album, Plot, plots_of
from ..charts.winners import winner_map_of
from ..grouping import grouped
from ..model import CAVEAT_MARK, Case, Family, Run, Status
from ..outline import Section
from ..tables import captions
from ..tables.arrange import Table, arrange, tables_of
from ..tables.grids import (
    counter_grid,
    distribution_grid,
    instructions_grid,
    losses_grid,
    results_grid,
)
from ..tables.headlines import losses
from ..tables.pivots import counter_pivot, pivots_of, results_pivot
from ..text import counted, listing, slug

OMISSIONS = {
    Status.FAILED: "Failed",
    Status.SKIPPED: "Skipped",
    Status.MEASURED: "Skipped in some rounds",
}


def family_section(run: Run, family: Family, folder: str, stems: set[str]) -> Section:
    title, tables = captions.family_title(family), tables_of(family)
    device = run.cpu_name if family.processor == "cpu" else run.platform
    album = Album(f"{title} on {device}", folder, slug(family.name), stems)
    overviews, own = plots_of(run, tables, album)
    charts = {"winners": winner_map_of(family, tables), "ceiling": ceiling_bars_of(tables)}
    overviews += [album.part(name, chart) for name, chart in charts.items() if chart]
    parts = [
        # No slug has two hyphens in a row, so this is not another family's anchor.
        _sweep_section(table, f"{album.anchor}--{index + 1}", own.get(index), album)
        for index, table in enumerate(tables)
        if any(case.status is not Status.SKIPPED for case in table.cases)
    ]
    if descriptions := _descriptions(family):
        parts.append(Section("Strategies", text=_naming(run, family), terms=descriptions))
    parts += [Section.of(losses_grid(family, lost)) for lost in losses(family)]
    if omissions := list(_omissions(family.cases)):
        parts.append(Section("Failed and skipped cases", parts=omissions, searchable=False))
    return Section(title, album.anchor, family.question, overviews, parts=parts)


def _sweep_section(table: Table, anchor: str, plot: Plot | None, album: Album) -> Section:
    pivots, names = pivots_of(table), table.family.counter_titles
    if pivots:
        results = None
        counters = [counter_pivot(pivot, name) for name in names for pivot in pivots]
    else:
        results = results_grid(table, captions.missing_calls(table.family, table.inputs))
        counters = [counter_grid(table, name) for name in names]
    parts = [
        *(Section.of(results_pivot(pivot)) for pivot in pivots),
        *_details(table, album),
        *(Section.of(grid, folds=True) for grid in [*counters, instructions_grid(table)] if grid),
    ]
    cases = frozenset(case.name for case in table.cases)
    return Section(table.title, anchor, plot=plot, grid=results, parts=parts, case_names=cases)


def _details(table: Table, album: Album) -> Iterator[Section]:
    for case in table.cases:
        if chart := matrix_map_of(table.family, case):
            plot = album.part(f"matrix {table.title}", chart)
            yield Section(chart.title, plot=plot, text=chart.caption)
    # The title holds the unit, so only cases with the same one may share an axis.
    titled = ((c.detail.distribution_title, c) for c in table.cases if c.detail.distribution)
    for title, cases in grouped(titled).items():
        pooled = arrange(table.family, title, cases)
        plot = album.part(f"distribution {table.title}", strips_of(pooled))
        yield Section(title, plot=plot, grid=distribution_grid(pooled))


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


def _naming(run: Run, family: Family) -> str:
    if run.foreign:
        return ""
    return (
        "A case's name, which --filter matches, has its family, its strategy and its input: "
        f"{family.cases[0].name}"
    )


def _omissions(cases: Sequence[Case]) -> Iterator[Section]:
    for status, verdict in OMISSIONS.items():
        reasons = grouped((c.reason, c.name) for c in cases if c.status is status and c.reason)
        for reason, names in reasons.items():
            title = f"{verdict}, {counted(len(names), 'case')}: {reason}"
            yield Section(title, lines=names, folds=True, open=status is Status.FAILED)
