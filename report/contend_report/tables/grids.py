"""Tables as cells of plain text, ready for any format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .. import stats
from ..model import CAVEAT_MARK, Case, Family, Role
from ..peers import best_call
from ..text import DASH, axis_settings, counter_value, detail_value, listing, percent, times
from . import captions
from .arrange import Row, Table, arrange
from .crossings import crossings

MOST_STRATEGY_COLUMNS = 5  # with the axes and the verdict, about what GitHub shows unscrolled
MOST_TIED_NAMES = 2  # beyond this the bold figures say who ties, and the column stays narrow


@dataclass(frozen=True)
class Cell:
    text: str
    numeric: bool = False
    strong: bool = False


Rows = Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Grid:
    title: str
    caption: str
    header: Sequence[str]
    rows: Rows
    notes: Sequence[str] = ()
    findings: Sequence[str] = ()


def number(text: str, strong: bool = False) -> Cell:
    return Cell(text, numeric=True, strong=strong)


def grid_of(table: Table, subject: str, header: Sequence[str], rows: Rows) -> Grid:
    """With the table's title, conditions and footnotes."""
    notes = captions.footnotes(table.family, table.strategies)
    return Grid(table.title, captions.caption(table, subject), header, rows, notes)


def results_grid(table: Table, remarks: Sequence[str]) -> Grid:
    family = table.family
    competitors = list(dict.fromkeys(c.strategy for c in table.cases if _may_win(family, c)))
    verdicts = {row.axes: _verdict(table, row, competitors) for row in table.rows}
    headings = [
        heading
        for heading in verdicts[table.rows[0].axes]
        if any(verdict[heading].text != DASH for verdict in verdicts.values())
    ]

    def cells(row: Row) -> list[Cell]:
        leaders = stats.leaders(row.cases.values()) if len(competitors) > 1 else ()
        found = map(row.cases.get, table.strategies)
        figures = [number(outcome(table, c) if c else DASH, strong=c in leaders) for c in found]
        return figures + [verdicts[row.axes][heading] for heading in headings]

    header, rows = _lay_out(table, headings, cells)
    subject = captions.measure(family) if any(case.figures for case in table.cases) else ""
    caption = captions.caption(table, subject)
    notes = [*captions.footnotes(family, [*table.strategies, *family.peer_calls]), *remarks]
    return Grid(table.title, caption, header, rows, notes, crossings(table))


def counter_grid(whole: Table, counter: str) -> Grid | None:
    cases = [case for case in whole.cases if counter in case.counters]
    if not cases:
        return None
    table = arrange(whole.family, whole.family.counter_titles[counter], cases, whole.sweep)

    def text(case: Case) -> str:
        return captions.marked(counter_value(case.counters[counter]), ["emulated"] * case.emulated)

    def cells(row: Row) -> list[Cell]:
        return [number(text(c) if c else DASH) for c in map(row.cases.get, table.strategies)]

    return grid_of(table, f"median {counter} over rounds", *_lay_out(table, [], cells))


def losses_grid(family: Family, losses: Sequence[stats.Pair]) -> Grid:
    table = arrange(family, "", [case for loss in losses for case in (loss.subject, loss.base)])
    rival, inputs = losses[0].base.strategy, table.inputs
    to_peer = rival in family.peer_calls
    peer = captions.peer_label(family, inputs) if to_peer else family.label(rival)

    def cells(loss: stats.Pair) -> list[Cell]:
        marks = [captions.call_mark(table, loss.base)] * to_peer
        return [
            *map(Cell, [family.label(loss.subject.strategy), *table.labels(loss.subject.axes)]),
            number(outcome(table, loss.subject)),
            number(captions.marked(outcome(table, loss.base), marks)),
            number(times(loss.speed) + " (tie)" * (not loss.lead)),
        ]

    return Grid(
        title=f"Where {peer} is faster",
        caption=captions.caption(table, captions.measure(family)),
        header=["Strategy", *table.headings, "Its figure", peer, f"vs {peer}"],
        rows=list(map(cells, losses)),
        notes=[
            *captions.footnotes(family, [*table.strategies, *family.peer_calls * to_peer]),
            *captions.missing_calls(family, inputs) * to_peer,
        ],
    )


def instructions_grid(table: Table) -> Grid | None:
    rows = [
        [*map(Cell, [*table.case_labels(case), detail.implementation or DASH, detail.instruction])]
        for case in table.cases
        if (detail := case.detail).instruction
    ]
    header = ["Strategy", *table.headings, "Implementation", "Instruction"]
    caption = "From the disassembly of the build that was measured."
    return Grid("Instructions", caption, header, rows) if rows else None


def distribution_grid(table: Table) -> Grid:
    def cells(case: Case) -> list[Cell]:
        values = case.detail.distribution
        figures = [*stats.least_median_most(values), len(values)]
        return [*map(Cell, table.case_labels(case)), *(number(detail_value(f)) for f in figures)]

    header = ["Strategy", *table.headings, "Least", "Median", "Most", "Values"]
    return grid_of(table, "pooled over rounds", header, list(map(cells, table.cases)))


def _lay_out(
    table: Table, extra: Sequence[str], cells: Callable[[Row], list[Cell]]
) -> tuple[list[str], Rows]:
    """A row per input, or a column per input where that is needed to stay narrow."""
    labels = [*map(table.family.label, table.strategies), *extra]
    if len(table.strategies) <= max(MOST_STRATEGY_COLUMNS, len(table.rows)):
        rows = [[*map(Cell, table.labels(row.axes)), *cells(row)] for row in table.rows]
        return [*table.headings, *labels], rows
    header = ["Strategy", *(axis_settings(row.axes) or "Figure" for row in table.rows)]
    return header, list(zip(map(Cell, labels), *map(cells, table.rows), strict=True))


def outcome(table: Table, case: Case, name_implementation: bool = False) -> str:
    marks = captions.exceptions(table, case) if case.rounds else []
    if name_implementation:
        marks.insert(0, case.detail.implementation)
    if case.figures and case.role is Role.DEMONSTRATION:
        marks += ["lost no updates"] * (case.lost_updates is not None)
        if (weak := case.weak_per_million) is not None:
            marks.append(f"weak in {weak:,.0f} per million" if weak else "allowed, but not seen")
    return captions.marked(captions.figure(case), marks)


def _may_win(family: Family, case: Case) -> bool:
    """A case that was not measured may not have recorded its role."""
    return (case.role if case.rounds else family.role_of(case.strategy)) is Role.COMPETITOR


def _verdict(table: Table, row: Row, competitors: Sequence[str]) -> dict[str, Cell]:
    """By heading. Where only one strategy could win, none is said to."""
    family, leaders = table.family, stats.leaders(row.cases.values())
    ratio = DASH
    # The peer's best call counts whether or not the table shows it.
    if leaders and (peer := best_call(family, row.input)):
        speed = stats.speed_ratio(leaders[0], peer)
        ratio = captions.marked(times(speed), [captions.call_mark(table, peer)])
    versus = f"vs {captions.peer_label(family, table.inputs)}"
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
        return f"tie of the {len(leaders)} in bold" + CAVEAT_MARK * caveat
    names = listing((family.label(case.strategy) for case in leaders), " and ")
    return f"tie: {names}" if len(leaders) > 1 else names or DASH
