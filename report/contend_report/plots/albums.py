"""Which charts share a picture file, and what the file is called."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..analysis.views import View, grids_of
from ..model import Run
from ..text import claim, slug
from .chart import Chart
from .maps import heat_map
from .sweeps import sweep_chart

PLOTS_FOLDER = "plots"
MOST_PANELS = 6  # in a family's picture; with more, a plot is screens away from its table


@dataclass(frozen=True)
class Plot:
    """One picture file."""

    title: str  # empty if the chart's own title says it all
    charts: Sequence[Chart]
    path: str
    small: bool = False  # narrow, and with large text

    @property
    def description(self) -> str:
        """For a reader who cannot see it."""
        chart = self.charts[0]
        return f"Plot of {chart.title}" + (f". {chart.caption}" if self.small else "")


class Album:
    """Names the pictures of one subject, such as a family."""

    def __init__(self, title: str, folder: str, stem: str, taken: set[str]) -> None:
        """`taken` holds the stems that are in use in the folder."""
        self._title, self._folder, self._taken = title, folder, taken
        self._stem = claim(stem, taken)
        self.anchor = f"{folder}-{self._stem}"

    def plot(self, *charts: Chart, part: str | None = None) -> Plot:
        """The subject's main picture, unless it is that of a named part."""
        stem = self._stem if part is None else claim(f"{self._stem}-{slug(part)}", self._taken)
        return Plot(self._title, charts, f"{PLOTS_FOLDER}/{self._folder}/{stem}.png")


def plots_of(run: Run, views: Sequence[View], album: Album) -> tuple[list[Plot], dict[int, Plot]]:
    """One picture for the family, or else one for each main table and each curve, by index."""
    charts = {
        index: heat_map(view, grids) if (grids := grids_of(view)) else sweep_chart(view, run)
        for index, view in enumerate(views)
        if any(case.figures for case in view.cases)
        and (view.along or view.family.is_main(view.sweep))
    }
    if len(charts) > 1 and sum(len(chart.panels) for chart in charts.values()) > MOST_PANELS:
        return [], {at: album.plot(chart, part=chart.title) for at, chart in charts.items()}
    return [album.plot(*charts.values())] if charts else [], {}
