"""Several GPUs in one table or plot."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import geometric_mean

from ..charts.gpus import gpu_chart_of
from ..charts.plots import Album, claim
from ..grouping import grouped
from ..model import Family, Input, Run, Strategy
from ..outline import Section
from ..tables.arrange import Table, tables_of
from ..tables.captions import missing_calls, run_title, titles
from ..tables.grids import Cell, Grid, number, results_grid
from ..text import DASH, counted, distinct, listing, slug, times
from .costs import Costs, Ratios, costs_of, differences, method_changes, time_ratios

ANCHOR = "side-by-side"
AXIS = "GPU"
MOST_MODELS = 4  # in a family's table and plot, which grow by a whole sweep with each
EXTREMES = 8  # cases listed at each end


def side_by_side(runs: Sequence[Run]) -> Section | None:
    """Given one whole run per card. Speeds are relative to the first."""
    if len(runs) < 2:
        return None
    names = short_names(runs)
    costs = list(map(costs_of, runs))
    # The base's time over the other's is the other's speed over the base's.
    speeds = {name: time_ratios(costs[0], c) for name, c in zip(names[1:], costs[1:], strict=True)}
    if not any(speeds.values()):
        return None
    models: dict[str, tuple[str, Run]] = {}
    for name, run in zip(names, runs, strict=True):
        models.setdefault(run.platform, (name, run))
    cards = dict(list(models.values())[:MOST_MODELS])
    extremes = [_extremes(names[0], name, speeds[name]) for name in cards if speeds.get(name)]
    grids = map(Section.of, [_summary(runs, names[0], costs, speeds), *extremes])
    return Section("GPUs side by side", ANCHOR, parts=[*grids, *_contrasts(cards)])


def short_names(runs: Sequence[Run]) -> list[str]:
    """Distinct, and with the label only where the model alone is not."""
    models = [run.platform.removeprefix("NVIDIA ") for run in runs]
    taken: set[str] = set()
    return [
        claim(listing([model, models.count(model) > 1 and run.label, run.excerpt], " · "), taken)
        for model, run in zip(models, runs, strict=True)
    ]


def _summary(
    runs: Sequence[Run], base: str, costs: Sequence[Costs], speeds: dict[str, Ratios]
) -> Grid:
    def cell(some: Sequence[float]) -> Cell:
        if not some:
            return number(DASH)
        spread = f"{times(min(some))} to {times(max(some))}, of {len(some):,}"
        return number(f"{times(geometric_mean(some))} ({spread})")

    differing = differences(runs)
    notes = [f"The runs also differ in {differing}."] * bool(differing)
    notes += [
        f"For {name}, this leaves out {counted(count, 'case')} measured by another method."
        for name, theirs in zip(speeds, costs[1:], strict=True)
        if (count := method_changes(theirs, costs[0]))
    ]
    notes += [f"Another process was using {run_title(run)}." for run in runs if run.other_processes]
    notes += [f"{run_title(run)} is a MIG slice." for run in runs if run.mig]
    return Grid(
        title="Speed by family",
        caption=f"Speed relative to {base}; above 1× is faster. Each cell gives the geometric mean "
        "over the cases that both GPUs measured, then their range and their number.",
        header=["Family", *speeds],
        rows=[
            [Cell(family), *(cell(list(each.get(family, {}).values())) for each in speeds.values())]
            for family in dict.fromkeys(cost.family for cost in costs[0].values())
        ],
        notes=notes,
    )


def _extremes(base: str, other: str, speeds: Ratios) -> Grid:
    ranked = sorted((-ratio, name) for some in speeds.values() for name, ratio in some.items())
    ends = dict.fromkeys([*ranked[:EXTREMES], *ranked[-EXTREMES:]])
    return Grid(
        title=f"Where {other} differs most",
        caption=f"Its speed relative to {base}, in the cases where it leads or trails the most. "
        "A noisy case can get here by chance: see its spread in each GPU's tables.",
        header=["Case", "Speed"],
        rows=[[Cell(name), number(times(-ratio))] for ratio, name in ends],
    )


def _contrasts(cards: dict[str, Run]) -> Iterator[Section]:
    """Each family's first sweep, on each model of GPU."""
    versions: dict[str, dict[str, Family]] = {}
    for card, run in cards.items():
        for family in run.families:
            if family.processor == "gpu":
                versions.setdefault(family.name, {})[card] = family
    stems: set[str] = set()
    for name, families in versions.items():
        if table := _merged(families):
            album = Album(f"{name} on each GPU", ANCHOR, slug(name), stems)
            remarks, chart = _remarks(families, table), gpu_chart_of(table, AXIS, cards)
            plot = album.part("first sweep", replace(chart, notes=[*chart.notes, *remarks]))
            yield Section(f"{name}: {table.title}", plot=plot, figures=results_grid(table, remarks))


def _remarks(families: dict[str, Family], table: Table) -> list[str]:
    """Why the GPUs' figures in a merged table may not compare."""
    remarks = []
    for card, family in families.items():
        inputs = [axes - {(AXIS, card)} for axes in table.inputs if (AXIS, card) in axes]
        remarks += [f"{card}: {gap}" for gap in missing_calls(family, inputs)]
    methods: dict[tuple[str, Input], set[int]] = {}
    for case in table.cases:
        if case.figures:
            axes = frozenset(pair for pair in case.axes if pair[0] != AXIS)
            methods.setdefault((case.strategy, axes), set()).add(case.method)
    if mixed := [strategy for (strategy, _), some in methods.items() if len(some) > 1]:
        which = f"{len(mixed)} of {counted(len(methods), 'case')}"
        if len(mixed) < len(methods):
            which += f" ({titles(table.family, dict.fromkeys(mixed))})"
        remarks.append(
            f"Do not compare the GPUs' times in {which}: they were measured by different methods."
        )
    return remarks


def _common_strategies(families: Iterable[Family]) -> tuple[Strategy, ...]:
    """The library's call has another name on each back end, so there a note gives those."""
    versions = grouped((each.name, each) for family in families for each in family.strategies)
    common = []
    for first, *others in versions.values():
        if first.name == "tuned" and any(other.title != first.title for other in others):
            note = f"{distinct((each.title for each in (first, *others)), ' or ')}, by back end"
            first = replace(first, known_as="Contend", note=note)
        common.append(first)
    return tuple(common)


def _merged(families: dict[str, Family]) -> Table | None:
    """The first sweep that has figures from several GPUs, with the GPU as one more axis."""
    first = next(iter(families.values()))
    one_peer = all(each.peer == first.peer for each in families.values())
    family = replace(
        first,
        best_call_title=first.best_call_title if one_peer else "the fastest peer",
        strategies=_common_strategies(families.values()),
        peer_calls=tuple(dict.fromkeys(n for f in families.values() for n in f.peer_calls)),
        later_call=first.later_call if all(f.later_call for f in families.values()) else None,
        sweeps=tuple(replace(s, axes={**s.axes, AXIS: tuple(families)}) for s in first.sweeps),
        cases=tuple(
            replace(case, name=f"{case.name}/{AXIS}:{card}", axes=(*case.axes, (AXIS, card)))
            for card, each in families.items()
            if each.unit is first.unit
            for case in each.cases
        ),
    )
    for table in tables_of(family):
        if len({dict(case.axes)[AXIS] for case in table.cases if case.figures}) > 1:
            return table
    return None
