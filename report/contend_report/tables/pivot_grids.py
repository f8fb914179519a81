"""Pivot tables as cells of plain text."""

from collections.abc import Callable

from ..model import Case, Family
from ..text import DASH, counter_value, listing
from . import captions
from .grids import Cell, Grid, outcome
from .pivots import Pivot


def results_pivot(family: Family, pivot: Pivot) -> Grid:
    cases = pivot.table.cases
    measured = any(case.figures for case in cases)
    spreads = captions.worst_spread(cases), captions.worst_placement_spread(cases)
    subject = listing([measured and captions.measure(family), *spreads], "; ")
    return _grid(
        family,
        pivot,
        pivot.table.title,
        subject,
        lambda case: outcome(family, case, cases, name_implementation=True),
    )


def counter_pivot(family: Family, pivot: Pivot, counter: str) -> Grid | None:
    def text(case: Case) -> str:
        value = case.counters.get(counter)
        if value is None:
            return DASH if case.rounds else case.status.value
        return captions.marked(counter_value(value), [case.detail.implementation])

    if all(counter not in case.counters for case in pivot.table.cases):
        return None
    title = f"{family.counter_titles[counter]} ({pivot.table.title})"
    return _grid(family, pivot, title, f"median {counter} over rounds", text)


def _grid(
    family: Family, pivot: Pivot, title: str, subject: str, text: Callable[[Case], str]
) -> Grid:
    return Grid(
        title=title,
        caption=captions.caption(family, pivot.table, subject),
        header=[f"{pivot.rows.title} ↓ {pivot.columns.title} →", *pivot.columns.labels],
        rows=[
            [Cell(label), *(Cell(text(case) if case else "", numeric=True) for case in cases)]
            for label, cases in zip(pivot.rows.labels, pivot.cells, strict=True)
        ],
        notes=captions.footnotes(family, pivot.table.strategies),
    )
