"""Every case of the shown runs in one table, a column per run."""

from collections import ChainMap
from collections.abc import Sequence

from ..analysis import captions
from ..analysis.costs import costs_of, speeds_over
from ..grouping import grouped
from ..model import CAVEAT_MARK, Case, Family, Run
from ..text import DASH, times
from .table import Cell, Table, number


def case_list(runs: Sequence[Run]) -> Table:
    names = captions.short_names(runs)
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
    return number(captions.marked(captions.figure(case), marks if case.figures else []))
