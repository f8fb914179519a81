"""Several runs in one table or plot."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import geometric_mean

from ..analysis.captions import figure, marked, run_title, short_names
from ..analysis.chosen.entries import Entry, Source
from ..analysis.chosen.selection import selection_of
from ..analysis.costs import Costs, Ratios, costs_of, method_changes, speeds_over
from ..analysis.facts import differences
from ..analysis.views import views_of
from ..grouping import grouped
from ..model import CAVEAT_MARK, Case, Family, Run
from ..plots.albums import Album
from ..plots.sweeps import gpu_chart
from ..tables.chosen import chosen_table
from ..tables.table import Cell, Table, number
from ..text import DASH, counted, slug, times
from .outline import Section

FOLDER = "side-by-side"
MOST_MODELS = 4  # in a family's table and plot, which grow by a whole sweep with each
BY_BACKEND = "Where a strategy has a name for each back end, a slash separates the names."
EXTREMES = 8  # cases listed at each end


def side_by_side(runs: Sequence[Run]) -> list[Section]:
    """Given one whole run per card. Speeds are relative to the first."""
    if len(runs) < 2:
        return []
    names = short_names(runs)
    costs = list(map(costs_of, runs))
    speeds = {name: speeds_over(costs[0], c) for name, c in zip(names[1:], costs[1:], strict=True)}
    if not any(speeds.values()):
        return []
    models: dict[str, Source] = {}
    for name, run in zip(names, runs, strict=True):
        models.setdefault(run.platform, Source(run, name))
    cards = list(models.values())[:MOST_MODELS]
    extremes = [_extremes(names[0], c.name, speeds[c.name]) for c in cards if speeds.get(c.name)]
    tables = map(Section.of, [_summary(runs, names[0], costs, speeds), *extremes])
    return [Section("GPUs side by side", [*tables, *_contrasts(cards)])]


def _summary(
    runs: Sequence[Run], base: str, costs: Sequence[Costs], speeds: dict[str, Ratios]
) -> Table:
    def cell(family: str, ratios: Ratios) -> Cell:
        some = [ratio for key, ratio in ratios.items() if key.family == family]
        if not some:
            return number(DASH)
        spread = f"{times(min(some))} to {times(max(some))}, of {len(some):,}"
        return number(f"{times(geometric_mean(some))} ({spread})")

    differing = differences(runs)
    notes = [f"The runs also differ in {differing}."] if differing else []
    notes += [
        f"For {name}, this leaves out {counted(count, 'case')} measured by another method."
        for name, theirs in zip(speeds, costs[1:], strict=True)
        if (count := method_changes(theirs, costs[0]))
    ]
    notes += [f"Another process was using {run_title(run)}." for run in runs if run.other_processes]
    notes += [f"{run_title(run)} is a MIG slice." for run in runs if run.mig]
    return Table(
        title="Speed by family",
        caption=f"Speed relative to {base}; above 1× is faster. Each cell gives the geometric mean "
        "over the cases that both GPUs measured, then their range and their number.",
        header=["Family", *speeds],
        rows=[
            [Cell(family), *(cell(family, each) for each in speeds.values())]
            for family in dict.fromkeys(key.family for key in costs[0])
        ],
        notes=notes,
    )


def _extremes(base: str, other: str, speeds: Ratios) -> Table:
    ranked = sorted((-ratio, key.case) for key, ratio in speeds.items())
    ends = dict.fromkeys([*ranked[:EXTREMES], *ranked[-EXTREMES:]])
    return Table(
        title=f"Where {other} differs most",
        caption=f"Its speed relative to {base}, in the cases where it leads or trails the most. "
        "A noisy case can get here by chance: see its spread in each GPU's tables.",
        header=["Case", "Speed"],
        rows=[[Cell(name), number(times(-ratio))] for ratio, name in ends],
    )


def _contrasts(cards: Sequence[Source]) -> Iterator[Section]:
    """Each family's first sweep that has figures on several models of GPU."""
    every = (Entry(card, f, c) for card in cards for f in card.run.families for c in f.cases)
    on_gpus = (entry for entry in every if entry.family.processor == "gpu")
    stems: set[str] = set()
    for (name, _), entries in grouped(((e.family.name, e.family.unit), e) for e in on_gpus).items():
        for view in views_of(replace(entries[0].family, cases=tuple(e.case for e in entries))):
            names = {case.name for case in view.cases}
            chosen = [entry for entry in entries if entry.case.name in names]
            if len({entry.source for entry in chosen if entry.case.figures}) > 1:
                selection = selection_of(chosen, [])
                album = Album(f"{name} on each GPU", FOLDER, slug(name), stems)
                plot = album.plot(gpu_chart(view, selection, cards), part="first sweep")
                table = chosen_table(selection, columns="run", spread=False)
                if len({entry.source.run.backend for entry in chosen}) > 1:
                    table = replace(table, notes=[*table.notes, BY_BACKEND])
                figures = Section("The figures", [table], folds=True)
                yield Section(f"{name}: {view.title}", [plot, figures])
                break


def case_list(runs: Sequence[Run]) -> Table:
    """Every case of the shown runs in one table, a column per run."""
    names = short_names(runs)
    found = [{c.name: (family, c) for family in run.families for c in family.cases} for run in runs]
    # Ratios are between whole runs on GPUs, as in the section on GPUs side by side.
    cards = [at for at, run in enumerate(runs) if run.gpu and not run.excerpt]
    costs = [costs_of(runs[at]) for at in cards]
    speeds = [{key.case: r for key, r in speeds_over(costs[0], c).items()} for c in costs[1:]]
    first = ChainMap(*found)
    methods = grouped({(c.name, c.method) for run in runs for c in run.cases if c.figures})
    rows = [
        [
            Cell(name + family.marks(case.strategy, case.role)),
            *(_figure(cases.get(name), family, len(methods.get(name, ())) > 1) for cases in found),
            Cell(family.unit_label),
            *(number(times(each.get(name))) for each in speeds),
        ]
        for name, (family, case) in sorted(first.items())
    ]
    base = f" Speeds are relative to {names[cards[0]]}." if cards[1:] else ""
    return Table(
        title="Every case",
        caption="These are the names that --filter matches. Search first, then sort: figures with "
        "different units or inputs cannot be compared. "
        f"{CAVEAT_MARK} marks a caveat, which the family's section gives." + base,
        header=["Case", *names, "Unit", *(f"Speed of {names[at]}" for at in cards[1:])],
        rows=rows,
    )


def _figure(found: tuple[Family, Case] | None, listed: Family, name_method: bool) -> Cell:
    if not found:
        return number(DASH)
    family, case = found
    unit = family.unit_label if family.unit_label != listed.unit_label else ""
    marks = [unit, case.throttled and "throttled", name_method and f"method {case.method}"]
    return number(marked(figure(case), marks if case.figures else []))
