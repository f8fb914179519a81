"""The table and plot of a run's placement spreads."""

from statistics import median

from ..charts.detail_charts import BOX_NOTE
from ..charts.kinds import Strips
from ..charts.plots import Album
from ..model import Run
from ..outline import Section
from ..placement import MOVES, Placed, placed_families
from ..tables.grids import Cell, Grid, number
from ..text import counted, percent

TITLE = "Placement spread by family"
CAPTION = "How much a case's time differs between the addresses of its contended words."


def placement_section(run: Run, folder: str, taken: set[str]) -> Section | None:
    families = placed_families(run)
    if not families:
        return None
    chart = Strips(
        title="Placement spread, %",
        caption=CAPTION,
        notes=[BOX_NOTE],
        label_title="family (cases)",
        labels=[f"{each.family} ({len(each.spreads):,})" for each in families],
        values=[[100 * spread for spread in each.spreads] for each in families],
        scale="linear",
    )
    header = ["Family", "Cases", f"Over {MOVES:.0%}", "Median", "Worst", "Worst case"]
    caption = f"{CAPTION} Only cases that were tried at several addresses are counted."
    grid = Grid(TITLE, caption, header, list(map(_cells, families)))
    album = Album(f"{TITLE} on {run.platform}", folder, "placement-spread", taken)
    tried, moved = sum(len(e.spreads) for e in families), sum(each.moved for each in families)
    lead = (
        f"Of {counted(tried, 'case')} tried at several addresses, {moved:,} moved by over "
        f"{MOVES:.0%}, and the worst by {percent(max(families[0].spreads))}."
    )
    return Section(TITLE, lead=lead, plot=album.whole([chart]), grid=grid)


def _cells(placed: Placed) -> list[Cell]:
    counts = (f"{count:,}" for count in (len(placed.spreads), placed.moved))
    spreads = map(percent, (median(placed.spreads), max(placed.spreads)))
    return [Cell(placed.family), *map(number, [*counts, *spreads]), Cell(placed.worst.name)]
