"""Which charts share a picture file, and what the file is called."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

from ..model import Run
from ..tables.arrange import Table
from ..tables.pivots import pivots_of
from ..text import slug
from .heat_maps import heat_map_of
from .kinds import AnyChart, Chart, HeatMap
from .sweeps import chart_of

PLOTS_FOLDER = "plots"
MOST_PANELS = 6  # in a family's picture; with more, a plot is screens away from its table


@dataclass(frozen=True)
class Plot:
    """One picture file."""

    title: str  # empty if the chart's own title says it all
    charts: Sequence[AnyChart]
    path: str


class Album:
    """Names the pictures of one subject, such as a family."""

    def __init__(self, title: str, folder: str, stem: str, taken: set[str]) -> None:
        """`taken` holds the stems that are in use in the folder."""
        self._title, self._folder, self._taken = title, folder, taken
        self._stem = claim(stem, taken)
        self.anchor = f"{folder}-{self._stem}"

    def whole(self, charts: Sequence[AnyChart]) -> Plot:
        return self._plot(self._stem, charts)

    def part(self, name: str, chart: AnyChart) -> Plot:
        return self._plot(claim(f"{self._stem}-{slug(name)}", self._taken), [chart])

    def _plot(self, stem: str, charts: Sequence[AnyChart]) -> Plot:
        return Plot(self._title, charts, f"{PLOTS_FOLDER}/{self._folder}/{stem}.png")


def plots_of(run: Run, tables: Sequence[Table], album: Album) -> tuple[list[Plot], dict[int, Plot]]:
    """One picture for the family, or else one for each table that has a figure, by its index."""
    charts = {
        index: _main_chart(table, run)
        for index, table in enumerate(tables)
        if any(case.figures for case in table.cases)
    }
    if len(charts) > 1 and sum(len(chart.panels) for chart in charts.values()) > MOST_PANELS:
        return [], {index: album.part(chart.title, chart) for index, chart in charts.items()}
    return [album.whole(list(charts.values()))] if charts else [], {}


def claim(wanted: str, taken: set[str]) -> str:
    """Different names can have one slug, and must not overwrite each other's plots."""
    names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    name = next(name for name in names if name not in taken)
    taken.add(name)
    return name


def _main_chart(table: Table, run: Run) -> Chart | HeatMap:
    pivots = pivots_of(table)
    return heat_map_of(table, pivots) if pivots else chart_of(table, [run])
