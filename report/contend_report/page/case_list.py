"""Every case of the shown runs in one table, a column a run."""

from collections.abc import Sequence

from .. import stats
from ..across.costs import costs_of, time_ratios
from ..across.side_by_side import short_names
from ..model import Case, Family, Run
from ..tables import captions
from ..tables.grids import Cell, Grid
from ..text import DASH, three_digits, times


def case_list(runs: Sequence[Run]) -> Grid:
    names = short_names(runs)
    found = [{c.name: (family, c) for family in run.families for c in family.cases} for run in runs]
    costs = list(map(costs_of, runs))
    # Ratios are between whole runs on GPUs, as in the section on GPUs side by side.
    cards = [at for at, run in enumerate(runs) if run.gpu and not run.excerpt]
    speeds = [time_ratios(costs[cards[0]], costs[at]) for at in cards[1:]]
    first: dict[str, tuple[Family, Case]] = {}
    for cases in found:
        first = cases | first
    mixed = {
        name
        for name in first
        if len({each[name][1].method for each in found if name in each and each[name][1].figures})
        > 1
    }
    rows = [
        [
            Cell(name + captions.marks(family, case.strategy, case.role)),
            *(_figure(cases.get(name), family, name in mixed) for cases in found),
            Cell(family.unit_label),
            *(Cell(times(each.get(family.name, {}).get(name)), numeric=True) for each in speeds),
        ]
        for name, (family, case) in sorted(first.items())
    ]
    base = f" Speeds are over that of {names[cards[0]]}." if cards[1:] else ""
    return Grid(
        title="Every case",
        caption="Figures of different units or inputs do not compare: search first, then sort. "
        f"{captions.CAVEAT_MARK} marks a caveat, which the family's section gives." + base,
        header=["Case", *names, "Unit", *(f"Speed of {names[at]}" for at in cards[1:])],
        rows=rows,
    )


def _figure(found: tuple[Family, Case] | None, listed: Family, name_method: bool) -> Cell:
    if not found:
        return Cell(DASH, numeric=True)
    family, case = found
    if not case.figures:
        return Cell(captions.no_figure(case), numeric=True)
    unit = family.unit_label
    marks = [unit * (unit != listed.unit_label), "throttled" * case.throttled]
    marks += [f"method {case.method}"] * name_method
    return Cell(captions.marked(three_digits(stats.figure(case)), marks), numeric=True)
