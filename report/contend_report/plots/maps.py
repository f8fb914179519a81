"""The charts of coloured tiles: a sweep's grid, a case's matrix, and the map of winners."""

from collections.abc import Sequence
from dataclasses import replace

from ..analysis import captions, stats
from ..analysis.peers import best_call
from ..analysis.views import Grid, View, arrange
from ..model import Case, Family, Input
from ..text import axis_name, axis_settings, axis_value, detail_value, listing, times
from .chart import Axis, Chart, Point, Series
from .styles import numbered, series_of

UNNAMED = Series("", numbered(0))
LEAST_INPUTS = 4
LEAST_RIVALS = 3
MOST_COLUMNS = 6  # of winners; with more, a tile is too narrow for a name


def heat_map(view: View, grids: Sequence[Grid]) -> Chart:
    points = [
        replace(_tile(case), label=row, column=column, panel=grid.view.title)
        for grid in grids
        for row, cases in grid.cells.items()
        for column, case in cases.items()
    ]
    keys = {
        "An emulated operation is a compare-and-swap loop.": any(p.doubtful for p in points),
        "A blank cell has no case.": any(not point.text for point in points),
    }
    notes = [*(key for key in keys if keys[key]), *captions.notes(view, view.strategies)]
    caption = captions.caption(view, captions.worst_spread(view.cases))
    titles = captions.measure(view.family), grids[0].down, grids[0].across
    return Chart(view.title, caption, notes, "heat", points, *map(Axis, titles))


def _tile(case: Case | None) -> Point:
    if not (case and case.figures):
        return Point(UNNAMED, "", text=captions.figure(case) if case else "")
    text = captions.figure(case) + ("\nemulated" if case.emulated else "")
    return Point(UNNAMED, "", (stats.figure(case),), text, doubtful=case.emulated)


def matrix_map(family: Family, case: Case) -> Chart | None:
    points = [
        Point(UNNAMED, str(row), () if value is None else (value,), column=str(column))
        for row, line in enumerate(stats.matrix(case) if case.detail.matrices else [])
        for column, value in enumerate(line)
    ]
    if not (values := [point.figure for point in points if point.values]):
        return None
    least, middle, most = map(detail_value, stats.least_median_most(values))
    view, title = arrange(family, "", [case]), case.detail.matrix_title
    source = "each element's median over rounds" if case.rounds > 1 else "one round"
    caption = f"{family.label(case.strategy, case.role)}: {captions.caption(view, source)}"
    caption += f" Least {least}, median {middle}, most {most}."
    notes = captions.notes(view, view.strategies)
    return Chart(title, caption, notes, "heat", points, Axis(title), Axis("SM"), Axis("SM"))


def winner_map(family: Family, views: Sequence[View]) -> Chart | None:
    """Over the largest sweep of one or two axes. Other sweeps' cases on its inputs compete too.

    None where one strategy wins everywhere, which the tables say as well.
    """
    rivals = {axes: _rivals(family, axes) for axes in family.by_input}
    races = {axes: cases for axes, cases in rivals.items() if len(cases) >= LEAST_RIVALS}
    # The first sweep asks the family's question. If that is about one type, so is the map.
    main_type = dict(views[0].constants).get("type") if views else None
    fitting = (v for v in views if v.sweep and family.is_main(v.sweep) and 1 <= len(v.varying) <= 2)
    fitting = (v for v in fitting if main_type in (None, dict(v.constants).get("type")))
    view = max(fitting, key=lambda view: len(races.keys() & view.inputs), default=None)
    if not view or len(races.keys() & view.inputs) < LEAST_INPUTS:
        return None
    sizes = {name: len({dict(row.axes)[name] for row in view.rows}) for name in view.varying}
    *_, across, down = "", *sorted(sizes, key=lambda name: sizes[name])
    everyone = [races.get(axes, []) for axes in view.inputs]
    panels = {"Every strategy": everyone}
    rest = [[case for case in some if not family.is_tuned(case.strategy)] for some in everyone]
    if rest != everyone and any(len(cases) > 1 for cases in rest):
        calls = {c.strategy for cases in everyone for c in cases if family.is_tuned(c.strategy)}
        without = captions.titles(family, calls) if len(calls) == 1 else "Contend's calls"
        panels[f"Without {without}"] = rest
    points, named = [], []
    for panel, contests in panels.items():
        for row, cases in zip(view.rows, contests, strict=True):
            label, column = (axis_value(n, dict(row.axes).get(n, "")) for n in (down, across))
            points.append(replace(_win(family, cases), label=label, column=column, panel=panel))
            named += [case.strategy for case in sorted(cases, key=stats.slowness)[:2]]
    if sizes.get(across, 0) > MOST_COLUMNS or len({p.series for p in points if p.text}) < 2:
        return None
    notes = ["A pale cell is a tie."] if any(point.doubtful for point in points) else []
    notes += captions.footnotes(family, named) + captions.missing_calls(family, view.inputs)
    subject = "the fastest strategy on each input, and its lead over the next fastest."
    caption = listing([axis_settings(view.constants), subject], "; ")
    axes = Axis(), Axis(axis_name(down)), Axis(axis_name(across))
    return Chart("Which strategy wins where", caption, notes, "winners", points, *axes)


def _rivals(family: Family, axes: Input) -> list[Case]:
    """The peer enters once, with its best call."""
    call, cases = best_call(family, axes), family.by_input[axes]
    return [c for c in cases if c.competes and (c is call or c.strategy not in family.peer_calls)]


def _win(family: Family, cases: Sequence[Case]) -> Point:
    if len(cases) < 2:
        return Point(UNNAMED, "")
    best, *tied = stats.leaders(cases)
    second = tied[0] if tied else sorted(cases, key=stats.slowness)[1]
    lead = "ties" if tied else times(stats.speed_ratio(best, second))
    text = f"{lead} {family.label(second.strategy, second.role)}"
    return Point(series_of(family, best.strategy), "", text=text, doubtful=bool(tied))
