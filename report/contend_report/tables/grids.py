"""Tables as cells of plain text, ready for any format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .. import stats
from ..model import Axes, Case, Family, Input, Role
from ..text import (
    DASH,
    axis_settings,
    counter_value,
    listing,
    percent,
    three_digits,
    times,
)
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


@dataclass(frozen=True)
class Grid:
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    findings: Sequence[str] = ()


def results_grid(family: Family, table: Table, remarks: Sequence[str]) -> Grid:
    neighbours, inputs = table.cases, table.inputs
    competitors = list(
        dict.fromkeys(case.strategy for case in neighbours if _may_win(family, case))
    )
    verdicts = {row.axes: _verdict(family, row, competitors, inputs) for row in table.rows}
    headings = [
        heading
        for heading in verdicts[table.rows[0].axes]
        if any(verdict[heading].text != DASH for verdict in verdicts.values())
    ]

    def cells(row: Row) -> list[Cell]:
        leaders = stats.leaders(row.cases.values()) if len(competitors) > 1 else ()
        figures = [
            Cell(outcome(family, case, neighbours), numeric=True, strong=case in leaders)
            if (case := row.cases.get(name))
            else Cell(DASH, numeric=True)
            for name in table.strategies
        ]
        return figures + [verdicts[row.axes][heading] for heading in headings]

    header, rows = _lay_out(family, table, headings, cells)
    subject = captions.measure(family) if any(case.figures for case in neighbours) else ""
    caption = captions.caption(family, table, subject)
    notes = [*captions.footnotes(family, [*table.strategies, *family.peer_calls]), *remarks]
    return Grid(table.title, caption, header, rows, notes, crossings(family, table))


def counter_grid(family: Family, whole: Table, counter: str) -> Grid | None:
    cases = [case for case in whole.cases if counter in case.counters]
    if not cases:
        return None
    table = arrange(family, family.counter_titles[counter], cases, whole.sweep)

    def text(case: Case) -> str:
        return captions.marked(counter_value(case.counters[counter]), ["emulated"] * case.emulated)

    def cells(row: Row) -> list[Cell]:
        found = map(row.cases.get, table.strategies)
        return [Cell(text(case) if case else DASH, numeric=True) for case in found]

    header, rows = _lay_out(family, table, [], cells)
    caption = captions.caption(family, table, f"median {counter} over rounds")
    return Grid(table.title, caption, header, rows, captions.footnotes(family, table.strategies))


def losses_grid(family: Family, losses: Sequence[stats.Pair]) -> Grid:
    table = arrange(family, "", [case for loss in losses for case in (loss.subject, loss.base)])
    rival, inputs = losses[0].base.strategy, table.inputs
    to_peer = rival in family.peer_calls
    peer = (
        captions.peer_label(family, inputs) if to_peer else captions.strategy_label(family, rival)
    )

    def rival_cell(case: Case) -> Cell:
        marks = [captions.call_mark(family, case, inputs)] * to_peer
        return Cell(captions.marked(outcome(family, case, table.cases), marks), numeric=True)

    rows = [
        [
            Cell(captions.strategy_label(family, loss.subject.strategy)),
            *axis_cells(table, loss.subject.axes),
            Cell(outcome(family, loss.subject, table.cases), numeric=True),
            rival_cell(loss.base),
            Cell(times(loss.speed) + " (tie)" * (not loss.lead), numeric=True),
        ]
        for loss in losses
    ]
    return Grid(
        title=f"Where {peer} is faster",
        caption=captions.caption(family, table, captions.measure(family)),
        header=["Strategy", *table.headings, "Its figure", peer, f"vs {peer}"],
        rows=rows,
        notes=[
            *captions.footnotes(family, [*table.strategies, *family.peer_calls * to_peer]),
            *captions.missing_calls(family, inputs) * to_peer,
        ],
    )


def _lay_out(
    family: Family, table: Table, extra: Sequence[str], cells: Callable[[Row], list[Cell]]
) -> tuple[list[str], list[list[Cell]]]:
    """A row an input, or a column an input where that is needed to stay narrow."""
    labels = [captions.strategy_label(family, name) for name in table.strategies] + list(extra)
    if len(table.strategies) <= max(MOST_STRATEGY_COLUMNS, len(table.rows)):
        rows = [axis_cells(table, row.axes) + cells(row) for row in table.rows]
        return [*table.headings, *labels], rows
    header = ["Strategy", *(axis_settings(row.axes) or "Figure" for row in table.rows)]
    columns = [list(map(Cell, labels)), *map(cells, table.rows)]
    return header, [list(row) for row in zip(*columns, strict=True)]


def axis_cells(table: Table, axes: Axes) -> list[Cell]:
    return list(map(Cell, table.labels(axes)))


def outcome(
    family: Family, case: Case, neighbours: Sequence[Case], name_implementation: bool = False
) -> str:
    text = three_digits(stats.figure(case)) if case.figures else captions.no_figure(case)
    marks = captions.exceptions(family, case, neighbours) if case.rounds else []
    if name_implementation:
        marks.insert(0, case.detail.implementation)
    if case.figures and case.role is Role.DEMONSTRATION:
        marks += ["lost no updates"] * (case.lost_updates is not None)
    return captions.marked(text, marks)


def _may_win(family: Family, case: Case) -> bool:
    """A case that was not measured may not have recorded its role."""
    return (case.role if case.rounds else family.role_of(case.strategy)) is Role.COMPETITOR


def _verdict(
    family: Family, row: Row, competitors: Sequence[str], inputs: Sequence[Input]
) -> dict[str, Cell]:
    """By heading. Where only one strategy could win, none is said to."""
    leaders = stats.leaders(row.cases.values())
    best = leaders[0] if leaders else None
    ratio = DASH
    if best and row.peer:
        speed = stats.speed_ratio(best, row.peer)
        ratio = captions.marked(times(speed), [captions.call_mark(family, row.peer, inputs)])
    versus = f"vs {captions.peer_label(family, inputs)}"
    spreads = {}
    measures = {"spread": stats.spread, "placement spread": stats.placement_spread}
    for name, measure in measures.items():
        worst = stats.worst_spread(row.cases.values(), measure)
        if len(competitors) > 1:
            both = listing(map(percent, [measure(best) if best else None, worst]))
            heading = f"{name.capitalize()}: winner, worst"
            spreads[heading] = Cell(DASH if worst is None else both, numeric=True)
        else:
            spreads[f"Worst {name}"] = Cell(percent(worst), numeric=True)
    if len(competitors) > 1:
        return {
            "Winner": Cell(_winners(family, leaders)),
            f"Winner {versus}": Cell(ratio, numeric=True),
            **spreads,
        }
    alone = {
        f"{captions.strategy_label(family, name)} {versus}": Cell(ratio, numeric=True)
        for name in competitors
        if name != family.peer
    }
    return {**alone, **spreads}


def _winners(family: Family, leaders: Sequence[Case]) -> str:
    if len(leaders) > MOST_TIED_NAMES:
        caveat = any(family.strategy(case.strategy).caveat for case in leaders)
        return f"tie of the {len(leaders)} in bold" + captions.CAVEAT_MARK * caveat
    names = listing(captions.strategy_label(family, case.strategy) for case in leaders)
    return f"tie: {names}" if len(leaders) > 1 else names or DASH
