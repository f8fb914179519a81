"""How much the times of a run's cases depend on the address of their contended words."""

from statistics import median

from ..model import Run
from ..plots.albums import Album
from ..plots.boxes import box_chart
from ..tables.table import Cell, Table, number
from ..text import counted, percent
from .outline import Section, Text

MOVES = 0.05  # the placement spread above which a case is said to move
TITLE = "Placement spread by family"
CAPTION = "How much a case's time differs between the addresses of its contended words."


def placement_section(run: Run, folder: str, taken: set[str]) -> Section | None:
    families = [
        (family.name, spreads)
        for family in run.families
        if (spreads := {c.name: s for c in family.cases if (s := c.placement_spread) is not None})
    ]
    if not families:
        return None
    families.sort(key=lambda pair: -max(pair[1].values()))
    boxes = {f"{name} ({len(some):,})": [100 * s for s in some.values()] for name, some in families}
    chart = box_chart("Placement spread, %", CAPTION, "family (cases)", boxes)
    plot = Album(f"{TITLE} on {run.platform}", folder, "placement-spread", taken).whole([chart])
    header = ["Family", "Cases", f"Over {MOVES:.0%}", "Median", "Worst", "Worst case"]
    caption = f"{CAPTION} Only cases that were tried at several addresses are counted."
    table = Table(TITLE, caption, header, [_cells(*each) for each in families])
    every = [spread for _, some in families for spread in some.values()]
    lead = (
        f"Of {counted(len(every), 'case')} tried at several addresses, "
        f"{sum(spread > MOVES for spread in every):,} moved by over {MOVES:.0%}, "
        f"and the worst by {percent(max(every))}."
    )
    return Section(TITLE, [Text([lead]), plot, table])


def _cells(family: str, spreads: dict[str, float]) -> list[Cell]:
    worst, values = max(spreads, key=lambda name: spreads[name]), spreads.values()
    counts = (f"{count:,}" for count in (len(values), sum(each > MOVES for each in values)))
    shares = map(percent, (median(values), max(values)))
    return [Cell(family), *map(number, [*counts, *shares]), Cell(worst)]
