"""Decides what the map of which strategy wins where shows."""

from collections.abc import Sequence

from .. import stats
from ..model import Case, Family
from ..peers import best_call
from ..tables import captions
from ..tables.arrange import Table
from ..tables.pivots import Heading
from ..text import axis_settings, listing, times
from .kinds import Series, Win, WinnerMap

LEAST_INPUTS = 4
LEAST_RIVALS = 3
MOST_COLUMNS = 6  # with more, a cell is too narrow for a name


def winner_map_of(family: Family, tables: Sequence[Table]) -> WinnerMap | None:
    """Over the largest sweep of one or two axes. Other sweeps' cases on its inputs compete too.

    None where one strategy wins everywhere, which the tables say as well.
    """
    # The peer enters once, with its best call.
    rivals = {
        axes: [
            case
            for case in cases
            if case.competes
            and (case.strategy not in family.peer_calls or case is best_call(family, axes))
        ]
        for axes, cases in family.by_input.items()
    }

    def contests(table: Table) -> list[list[Case]]:
        found = (rivals.get(axes, []) for axes in table.inputs)
        return [cases for cases in found if len(cases) >= LEAST_RIVALS]

    # The first sweep asks the family's question. If that is about one type, so is the map.
    main_type = dict(tables[0].constants).get("type") if tables else None
    fitting = [
        table
        for table in tables
        if table.sweep
        and 1 <= len(table.varying) <= 2
        and main_type in (None, dict(table.constants).get("type"))
    ]
    table = max(fitting, key=lambda table: len(contests(table)), default=None)
    if not table or len(contests(table)) < LEAST_INPUTS:
        return None
    values = {n: list(dict.fromkeys(dict(r.axes)[n] for r in table.rows)) for n in table.varying}
    *others, down = sorted(values, key=lambda name: len(values[name]))
    across = others[0] if others else ""
    if len(values.get(across, [])) > MOST_COLUMNS:
        return None

    def win(cases: list[Case]) -> Win:
        axes = dict(cases[0].axes)
        column = values[across].index(axes[across]) if across else 0
        return _win(family, cases, values[down].index(axes[down]), column)

    everyone = contests(table)
    plain = [[case for case in some if not family.is_tuned(case.strategy)] for some in everyone]
    wins = {"Every strategy": list(map(win, everyone))}
    if plain != everyone and (rest := [win(cases) for cases in plain if len(cases) > 1]):
        wins[_without_library(family, everyone)] = rest
    every = [each for some in wins.values() for each in some]
    if len({each.winner for each in every}) < 2:
        return None
    named = (name for each in every for name in (each.winner.strategy, each.runner_up))
    ties = ["A pale cell is a tie."] * any(each.tie for each in every)
    notes = captions.footnotes(family, named) + captions.missing_calls(family, table.inputs)
    subject = "the fastest strategy on each input, and its lead over the next fastest"
    return WinnerMap(
        title="Which strategy wins where",
        caption=listing([axis_settings(table.constants), subject], "; ") + ".",
        notes=[*ties, *notes],
        panels=wins,
        rows=Heading.of(down, values[down]),
        columns=Heading.of(across, values.get(across, [""])),
    )


def _without_library(family: Family, contests: Sequence[Sequence[Case]]) -> str:
    calls = {c.strategy for cases in contests for c in cases if family.is_tuned(c.strategy)}
    return "Without " + (captions.titles(family, calls) if len(calls) == 1 else "Contend's calls")


def _win(family: Family, cases: Sequence[Case], row: int, column: int) -> Win:
    best, *tied = stats.leaders(cases)
    second = tied[0] if tied else stats.ranked(cases)[1]
    lead = "ties" if tied else times(stats.speed_ratio(best, second))
    remark = f"{lead} {family.label(second.strategy, second.role)}"
    return Win(row, column, Series.of(family, best.strategy), second.strategy, bool(tied), remark)
