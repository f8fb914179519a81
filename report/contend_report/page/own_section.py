"""How a user's own strategies fare beside the peer and the library: a table, and terminal lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from .. import peers, stats
from ..model import Family, Run
from ..outline import Section
from ..tables import captions
from ..tables.grids import Cell, Grid, number
from ..tables.headlines import Lead, lead_of, over_peer
from ..text import DASH, counted, span, three_digits, times


@dataclass(frozen=True)
class Standing:
    family: Family
    strategy: str
    figures: list[float]  # one per input
    peer: Lead | None
    library: Lead | None

    @property
    def figure_range(self) -> str:
        if not self.figures:
            return "no figure"
        return f"{span(self.figures, three_digits)} {self.family.unit_label}"

    @property
    def rivals(self) -> list[tuple[str, Lead | None]]:
        inputs = self.peer.inputs if self.peer else []
        calls = [self.family.label(name) for name in self.library.rivals] if self.library else []
        library = calls[0] if len(calls) == 1 else "best call"
        library = "Contend's " * (not library.startswith("contend")) + library
        return [
            (captions.peer_label(self.family, inputs), self.peer),
            (library, self.library),
        ]


def standings(family: Family) -> Iterator[Standing]:
    for strategy in (each for each in family.strategies if each.own):
        if cases := [case for case in family.cases if case.strategy == strategy.name]:
            figures = [stats.figure(case) for case in cases if case.figures]
            peer = None if strategy.name in family.peer_calls else over_peer(family, cases)
            library = lead_of(cases, partial(peers.best_library_call, family))
            yield Standing(family, strategy.name, figures, peer, library)


def own_lines(family: Family) -> Iterator[str]:
    for each in standings(family):
        line = f"{family.label(each.strategy)}: {each.figure_range}."
        for rival, lead in each.rivals:
            if lead:
                line += f" {times(lead.mean)} as fast as {rival}{_spread(lead)}."
        yield line


def own_section(run: Run) -> Section | None:
    rows = [_cells(each) for family in run.families for each in standings(family)]
    if not rows:
        return None
    grid = Grid(
        title="Your strategies",
        caption="Your speed relative to the peer (usually the vendor's library) and to Contend's "
        "library. Above 1× is faster. Each figure is the geometric mean over the inputs that both "
        "ran on, with their range. Each family's tables list those inputs.",
        header=[
            *("Family", "Strategy", "Figures", "Peer", "Over the peer"),
            *("Library", "Over the library"),
        ],
        rows=rows,
        notes=[],
    )
    return Section.of(grid)


def _cells(each: Standing) -> list[Cell]:
    family = each.family
    cells = [Cell(captions.family_title(family)), Cell(family.label(each.strategy))]
    cells.append(number(each.figure_range))
    for rival, lead in each.rivals:
        speed = times(lead.mean) + _spread(lead) if lead else DASH
        cells += [Cell(rival if lead else DASH), number(speed)]
    return cells


def _spread(lead: Lead) -> str:
    if len(lead.pairs) == 1:
        return ""
    inputs = counted(len(lead.pairs), "input")
    return f" ({times(min(lead.ratios))} to {times(max(lead.ratios))} over {inputs})"
