"""What the page has under one sweep's heading."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..charts.detail_charts import matrix_map_of, strips_of
from ..charts.plots import Album, Exhibit, Plot
from ..grouping import grouped
from ..model import Family
from ..tables import captions
from ..tables.arrange import Table
from ..tables.detail_grids import distribution_grid, instructions_grid
from ..tables.grids import Grid, counter_grid, results_grid
from ..tables.pivot_grids import counter_pivot, results_pivot
from ..tables.pivots import pivots_of


@dataclass(frozen=True)
class SweepSection:
    title: str
    anchor: str
    case_names: frozenset[str]
    plot: Plot | None
    results: Grid | None  # unless it has pivots
    pivots: Sequence[Grid]
    folded: Sequence[Grid]
    exhibits: Sequence[Exhibit]

    @property
    def plots(self) -> list[Plot]:
        return list(filter(None, [self.plot, *(each.plot for each in self.exhibits)]))


def sweep_section(
    family: Family, table: Table, anchor: str, plot: Plot | None, album: Album
) -> SweepSection:
    pivots = pivots_of(family, table)
    missing = captions.missing_calls(family, table.inputs)
    names = family.counter_titles
    if pivots:
        counters = [counter_pivot(family, pivot, name) for name in names for pivot in pivots]
    else:
        counters = [counter_grid(family, table, name) for name in names]
    return SweepSection(
        title=table.title,
        anchor=anchor,
        case_names=frozenset(case.name for case in table.cases),
        plot=plot,
        results=None if pivots else results_grid(family, table, missing),
        pivots=[results_pivot(family, pivot) for pivot in pivots],
        folded=list(filter(None, [*counters, instructions_grid(family, table)])),
        exhibits=_exhibits(family, table, album),
    )


def _exhibits(family: Family, table: Table, album: Album) -> list[Exhibit]:
    matrices = [
        Exhibit(chart.title, album.part(f"matrix {table.title}", chart), text=chart.caption)
        for case in table.cases
        if (chart := matrix_map_of(family, case))
    ]
    # The title holds the unit, so only cases with the same one may share an axis.
    by_title = grouped(
        (c.detail.distribution_title, c) for c in table.cases if c.detail.distribution
    )
    distributions = [
        Exhibit(
            title,
            album.part(f"distribution {table.title}", strips_of(family, title, cases)),
            grid=distribution_grid(family, title, cases),
        )
        for title, cases in by_title.items()
    ]
    return matrices + distributions
