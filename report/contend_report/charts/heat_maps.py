"""Decides what the heat map of a sweep with a grid shows."""

from collections.abc import Sequence

from .. import stats
from ..model import Case
from ..tables import captions
from ..tables.arrange import Table
from ..tables.pivots import Pivot
from ..text import listing
from .kinds import HeatMap, Tile
from .sweeps import scale_for


def heat_map_of(table: Table, pivots: Sequence[Pivot]) -> HeatMap:
    panels = [(p.table.title, [list(map(_tile, cases)) for cases in p.cells]) for p in pivots]
    tiles = [tile for _, lines in panels for line in lines for tile in line]
    figures = [tile.figure for tile in tiles if tile.figure is not None]
    scale = scale_for(figures)
    spread = captions.worst_spread(table.cases)
    legend = {
        "An emulated operation is a compare-and-swap loop.": any(tile.emulated for tile in tiles),
        "A blank cell has no case.": any(not tile.text for tile in tiles),
    }
    key = listing((words for words, applies in legend.items() if applies), " ")
    return HeatMap(
        title=table.title,
        caption=captions.caption(table, spread),
        notes=list(filter(None, [key, *captions.notes(table, table.strategies)])),
        panels=panels,
        rows=pivots[0].rows,
        columns=pivots[0].columns,
        figure_title=captions.measure(table.family),
        scale=scale,
        # Linear colours start at zero, so that noise does not look like a pattern.
        limits=(min(figures) if scale == "log" else 0, max(figures)),
    )


def _tile(case: Case | None) -> Tile:
    if not case:
        return Tile()
    if not case.figures:
        return Tile(text=captions.figure(case))
    return Tile(stats.figure(case), captions.figure(case), case.emulated)
