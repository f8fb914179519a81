"""What the page has under one family's heading."""

from collections.abc import Iterator, Sequence

from ..analysis import captions
from ..analysis.headlines import losses
from ..analysis.views import View, arrange, views_of
from ..grouping import grouped
from ..model import CAVEAT_MARK, Case, Family, Run, Status
from ..plots.albums import Album, Plot, plots_of
from ..plots.boxes import distribution_chart
from ..plots.maps import matrix_map, winner_map
from ..plots.sweeps import ceiling_chart
from ..tables import sweeps
from ..text import counted, listing, slug
from .outline import Block, Items, Section, Text, terms

NAMING = "A case's name, which --filter matches, has its family, its strategy and its input"
OMISSIONS = {
    Status.FAILED: "Failed",
    Status.SKIPPED: "Skipped",
    Status.MEASURED: "Skipped in some rounds",
}


def family_section(run: Run, family: Family, folder: str, stems: set[str]) -> Section:
    title, views = captions.family_title(family), views_of(family)
    device = run.cpu_name if family.processor == "cpu" else run.platform
    album = Album(f"{title} on {device}", folder, slug(family.name), stems)
    overviews, own = plots_of(run, views, album)
    ceiling = next(filter(None, map(ceiling_chart, views)), None)
    charts = {"winners": winner_map(family, views), "ceiling": ceiling}
    overviews += [album.part(name, chart) for name, chart in charts.items() if chart]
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
    return Section(view.title, blocks, anchor, case_names=frozenset(c.name for c in view.cases))


def _details(view: View, album: Album) -> Iterator[Section]:
    for case in view.cases:
        if chart := matrix_map(view.family, case):
            plot = album.part(f"matrix {view.title}", chart)
            yield Section(chart.title, [plot, Text([chart.caption], "note")])
    # The title holds the unit, so only cases with the same one may share an axis.
    titled = ((c.detail.distribution_title, c) for c in view.cases if c.detail.distribution)
    for title, cases in grouped(titled).items():
        pooled = arrange(view.family, title, cases)
        plot = album.part(f"distribution {view.title}", distribution_chart(pooled))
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
