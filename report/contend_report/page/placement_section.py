"""The table and plot of a run's placement spreads."""

from statistics import median

from ..charts.detail_charts import BOX_NOTE
from ..charts.kinds import Strips
from ..charts.plots import PLOTS_FOLDER, Plot, claim
from ..model import Run
from ..outline import Section
from ..placement import MOVES, placed_families
from ..tables.grids import Cell, Grid, number
from ..text import percent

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
    grid = Grid(
        title=TITLE,
        caption=f"{CAPTION} Only cases that were tried at several addresses are counted.",
        header=["Family", "Cases", f"Over {MOVES:.0%}", "Median", "Worst", "Worst case"],
        rows=[
            [
                Cell(each.family),
                *(number(f"{count:,}") for count in (len(each.spreads), each.moved)),
                number(percent(median(each.spreads))),
                number(percent(max(each.spreads))),
                Cell(each.worst.name),
            ]
            for each in families
        ],
    )
    path = f"{PLOTS_FOLDER}/{folder}/{claim('placement-spread', taken)}.png"
    return Section(TITLE, plot=Plot(f"{TITLE} on {run.platform}", [chart], path), grid=grid)
