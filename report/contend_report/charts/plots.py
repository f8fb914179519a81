"""Which charts share a picture file, and what the file is called."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model import Family, Run
from ..tables import captions
from ..tables.arrange import Table
from ..tables.pivots import pivots_of
from ..text import slug
from .ceilings import ceiling_bars_of
from .heat_maps import heat_map_of
from .kinds import AnyChart, Chart, HeatMap
from .sweeps import chart_of
from .winners import winner_map_of

PLOTS_FOLDER = "plots"
MOST_PANELS = 6  # in a family's picture; with more, a plot is screens away from its table


@dataclass(frozen=True)
class Plot:
    """One picture file."""

    title: str
    charts: Sequence[AnyChart]
    path: str
    headline_path: str = ""  # where its first chart is also written, for other pages to show


@dataclass(frozen=True)
class Album:
    """Names the pictures of one family."""

    title: str
    folder: str
    stem: str
    taken: set[str]  # the stems in use in the folder

    def whole(self, charts: Sequence[AnyChart]) -> Plot:
        return Plot(self.title, charts, self._path(self.stem), self._new_path("headline"))

    def part(self, name: str, chart: AnyChart, headline: bool = False) -> Plot:
        headline_path = self._new_path("headline") if headline else ""
        return Plot(self.title, [chart], self._new_path(name), headline_path)

    def _new_path(self, name: str) -> str:
        return self._path(claim(f"{self.stem}-{slug(name)}", self.taken))

    def _path(self, stem: str) -> str:
        return f"{PLOTS_FOLDER}/{self.folder}/{stem}.png"


def album_of(run: Run, family: Family, folder: str, taken: set[str]) -> Album:
    device = run.cpu_name if family.processor == "cpu" else run.platform
    title = f"{captions.family_title(family)} on {device}"
    return Album(title, folder, claim(slug(family.name), taken), taken)


def plots_of(tables: Sequence[Table], album: Album) -> tuple[Plot | None, dict[int, Plot]]:
    """One picture for the family, or else one for each table that has a figure, by its index."""
    charts = {
        index: main_chart(table)
        for index, table in enumerate(tables)
        if any(case.figures for case in table.cases)
    }
    if len(charts) > 1 and sum(len(chart.panels) for chart in charts.values()) > MOST_PANELS:
        return None, {
            index: album.part(chart.title, chart, headline=index == min(charts))
            for index, chart in charts.items()
        }
    return album.whole(list(charts.values())) if charts else None, {}


def summaries_of(family: Family, tables: Sequence[Table], album: Album) -> list[Plot]:
    charts = {"winners": winner_map_of(family, tables), "ceiling": ceiling_bars_of(tables)}
    return [album.part(name, chart) for name, chart in charts.items() if chart]


def claim(wanted: str, taken: set[str]) -> str:
    """Different names can have one slug, and must not overwrite each other's plots."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}-{number}"
    taken.add(name)
    return name


def main_chart(table: Table) -> Chart | HeatMap:
    pivots = pivots_of(table)
    return heat_map_of(table, pivots) if pivots else chart_of(table)
