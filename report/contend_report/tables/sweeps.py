"""The tables of one family in one run: its figures, counters and losses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from ..analysis import captions, stats
from ..analysis.peers import best_call
from ..analysis.views import Grid, Row, View, arrange, grids_of
from ..grouping import grouped
from ..model import CAVEAT_MARK, Case, Family, Role
from ..text import DASH, axis_settings, counter_value, detail_value, listing, percent, times
from .table import Cell, Rows, Table, number

MOST_STRATEGY_COLUMNS = 5  # with the axes and the verdict, about what GitHub shows unscrolled
MOST_TIED_NAMES = 2  # beyond this the bold figures say who ties, and the column stays narrow


def table_of(view: View, subject: str, header: Sequence[str], rows: Rows) -> Table:
    """With the table's title, conditions and footnotes."""
    notes = captions.footnotes(view.family, view.strategies)
    return Table(view.title, captions.caption(view, subject), header, rows, notes)


def counter_tables(whole: View, counter: str) -> Iterator[Table]:
    """Laid out as the figures are. Only a grid names an implementation that is not emulated."""
    title, subject = whole.family.counter_titles[counter], f"median {counter} over rounds"
    grids = grids_of(whole)

    def text(case: Case) -> str:
        if counter not in case.counters:
            return DASH if case.rounds else case.status.value
        mark = (grids or case.emulated) and case.detail.implementation
        return captions.marked(counter_value(case.counters[counter]), [mark])

    for grid in grids:
        if any(counter in case.counters for case in grid.view.cases):
            yield replace(_grid_table(grid, subject, text), title=f"{title} ({grid.view.title})")
    if not grids and (cases := [case for case in whole.cases if counter in case.counters]):
        view = arrange(whole.family, title, cases, whole.sweep)
        yield _sweep_table(view, subject, lambda _, case: number(text(case)), {})


def results_tables(view: View) -> list[Table]:
    """One for the sweep, or one for each of its grids."""
    if grids := grids_of(view):
        return list(map(_results_grid, grids))
    family = view.family
    competitors = list(dict.fromkeys(c.strategy for c in view.cases if _may_win(family, c)))
    verdicts = grouped(p for row in view.rows for p in _verdict(view, row, competitors).items())
    filled = {name: cells for name, cells in verdicts.items() if any(c.text != DASH for c in cells)}

    def cell(row: Row, case: Case) -> Cell:
        wins = len(competitors) > 1 and case in row.leaders
        return number(outcome(view, case), strong=wins)

    subject = captions.measure(family) if any(case.figures for case in view.cases) else ""
    notes = captions.footnotes(family, [*view.strategies, *family.peer_calls])
    notes += captions.missing_calls(family, view.inputs)
    return [
        replace(
            _sweep_table(view, subject, cell, filled), notes=[*captions.crossings(view), *notes]
        )
    ]


def losses_table(family: Family, losses: Sequence[stats.Pair]) -> Table:
    view = arrange(family, "", [case for loss in losses for case in (loss.subject, loss.base)])
    rival, inputs = losses[0].base.strategy, view.inputs
    to_peer = rival in family.peer_calls
    peer = captions.peer_label(family, inputs) if to_peer else family.label(rival)

    def cells(loss: stats.Pair) -> list[Cell]:
        marks = [captions.call_mark(view, loss.base)] if to_peer else []
        return [
            *map(Cell, [family.label(loss.subject.strategy), *view.labels(loss.subject.axes)]),
            number(outcome(view, loss.subject)),
            number(captions.marked(outcome(view, loss.base), marks)),
            number(captions.speed_text(loss)),
        ]

    notes = captions.footnotes(family, [*view.strategies, *(family.peer_calls if to_peer else ())])
    notes += captions.missing_calls(family, inputs) if to_peer else []
    header = ["Strategy", *view.headings, "Its figure", peer, f"vs {peer}"]
    caption = captions.caption(view, captions.measure(family))
    return Table(f"Where {peer} is faster", caption, header, list(map(cells, losses)), notes)


def instructions_table(view: View) -> Table | None:
    rows = [
        [*map(Cell, [*view.case_labels(case), detail.implementation or DASH, detail.instruction])]
        for case in view.cases
        if (detail := case.detail).instruction
    ]
    header = ["Strategy", *view.headings, "Implementation", "Instruction"]
    caption = "From the disassembly of the build that was measured."
    return Table("Instructions", caption, header, rows) if rows else None


def distribution_table(view: View) -> Table:
    def cells(case: Case) -> list[Cell]:
        values = case.detail.distribution
        figures = [*stats.least_median_most(values), len(values)]
        return [*map(Cell, view.case_labels(case)), *(number(detail_value(f)) for f in figures)]

    header = ["Strategy", *view.headings, "Least", "Median", "Most", "Values"]
    return table_of(view, "pooled over rounds", header, list(map(cells, view.cases)))


def _results_grid(grid: Grid) -> Table:
    view = grid.view
    placed = stats.worst_spread(view.cases, "placement spread")
    parts = [
        any(case.figures for case in view.cases) and captions.measure(view.family),
        captions.worst_spread(view.cases),
        placed is not None and f"worst placement spread {placed:.1%}",
    ]
    return _grid_table(grid, listing(parts, "; "), partial(outcome, view, name_implementation=True))


def _grid_table(grid: Grid, subject: str, text: Callable[[Case], str]) -> Table:
    header = [f"{grid.down} ↓ {grid.across} →", *next(iter(grid.cells.values()))]
    rows = [
        [Cell(label), *(number(text(case) if case else "") for case in cases.values())]
        for label, cases in grid.cells.items()
    ]
    return table_of(grid.view, subject, header, rows)


def _sweep_table(
    view: View, subject: str, cell: Callable[[Row, Case], Cell], extra: Mapping[str, list[Cell]]
) -> Table:
    """A row per input, or a column per input where that is needed to stay narrow."""
    labels = [*map(view.family.label, view.strategies), *extra]
    lines = [
        [cell(row, row.cases[name]) if name in row.cases else number(DASH) for row in view.rows]
        for name in view.strategies
    ] + list(extra.values())
    if len(view.strategies) <= max(MOST_STRATEGY_COLUMNS, len(view.rows)):
        inputs = zip(view.rows, *lines, strict=True)
        rows = [[*map(Cell, view.labels(row.axes)), *cells] for row, *cells in inputs]
        return table_of(view, subject, [*view.headings, *labels], rows)
    header = ["Strategy", *(axis_settings(row.axes) or "Figure" for row in view.rows)]
    rows = [[Cell(label), *cells] for label, cells in zip(labels, lines, strict=True)]
    return table_of(view, subject, header, rows)


def outcome(view: View, case: Case, name_implementation: bool = False) -> str:
    marks = captions.exceptions(view, case) if case.rounds else []
    if name_implementation:
        marks.insert(0, case.detail.implementation)
    if case.figures and case.role is Role.DEMONSTRATION:
        marks += ["lost no updates"] if case.lost_updates is not None else []
        if (weak := case.weak_per_million) is not None:
            marks.append(f"weak in {weak:,.0f} per million" if weak else "allowed, but not seen")
    return captions.marked(captions.figure(case), marks)


def _may_win(family: Family, case: Case) -> bool:
    """A case that was not measured may not have recorded its role."""
    return (case.role if case.rounds else family.role_of(case.strategy)) is Role.COMPETITOR


def _verdict(view: View, row: Row, competitors: Sequence[str]) -> dict[str, Cell]:
    """By heading. Where only one strategy could win, none is said to."""
    family, leaders = view.family, row.leaders
    ratio = DASH
    # The peer's best call counts whether or not the table shows it.
    if leaders and (peer := best_call(family, row.input)):
        speed = stats.speed_ratio(leaders[0], peer)
        ratio = captions.marked(times(speed), [captions.call_mark(view, peer)])
    versus = f"vs {captions.peer_label(family, view.inputs)}"
    if len(competitors) > 1:
        cells = {"Winner": Cell(_winners(family, leaders)), f"Winner {versus}": number(ratio)}
    else:
        names = (family.label(name) for name in competitors if name != family.peer)
        cells = {f"{name} {versus}": number(ratio) for name in names}
    for name, measure in stats.SPREADS.items():
        worst = stats.worst_spread(row.cases.values(), name)
        if len(competitors) > 1:
            both = listing(map(percent, [measure(leaders[0]) if leaders else None, worst]))
            cells[f"{name.capitalize()}: winner, worst"] = number(DASH if worst is None else both)
        else:
            cells[f"Worst {name}"] = number(percent(worst))
    return cells


def _winners(family: Family, leaders: Sequence[Case]) -> str:
    if len(leaders) > MOST_TIED_NAMES:
        caveat = any(family.strategy(case.strategy).caveat for case in leaders)
        return f"tie of the {len(leaders)} in bold" + (CAVEAT_MARK if caveat else "")
    names = listing((family.label(case.strategy) for case in leaders), " and ")
    return f"tie: {names}" if len(leaders) > 1 else names or DASH
