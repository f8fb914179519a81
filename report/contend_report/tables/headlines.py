"""A run at a glance: how the library's calls, and a user's own strategies, fare against others."""

from collections.abc import Iterator
from functools import partial

from ..analysis import captions, peers, stats
from ..analysis.headlines import SIZE, Headline, Lead, at_other_sizes, headlines, lead_of, over_peer
from ..analysis.views import views_of
from ..model import CAVEAT_MARK, Case, Family, Kind, Run
from ..text import DASH, axis_settings, axis_value, counted, listing, span, three_digits, times
from .table import Cell, Table, number

MEANS = "Ratios are geometric means over the inputs, with their range. Above 1× is faster."
MARKED = f"{CAVEAT_MARK} marks a caveat."
SHORT = f"Mean and worst speed over the peer, and mean over the {{}}. {MARKED}"
SHORT_HEADER = ["Peer", "vs peer", "At worst"]
OWN_HEADER = ["Family", "Strategy", "Figures"]
NO_HEADLINE = [*[Cell(DASH), number(DASH)] * 2, number("0"), Cell("No sweep has it and the peer.")]
UNMARKED_KERNELS = (
    "This result file does not say which kernels are inside the library, so every strategy but "
    "the library's calls counts as an alternative."
)


def headline_table(run: Run) -> Table | None:
    rows: list[list[Cell]] = []
    notes: list[str] = []
    for family in run.families:
        found = headlines(family, views_of(family))
        for name, some in found.items():
            results = [_headline_cells(family, each) for each in some] or [NO_HEADLINE]
            rows += ([*_names(family, name), *cells] for cells in results)
        every = [each for some in found.values() for each in some]
        best = (name for each in every if each.alternative for name in each.alternative.rivals)
        footnotes = captions.footnotes(family, [*found, *family.peer_calls, *best]) if found else []
        notes += [f"In {family.name}, {note}" for note in footnotes] + _gaps(family, every)
    if not any(family.marks_library for family in run.families):
        notes.append(UNMARKED_KERNELS)
    caption = (
        "The speed of Contend's library relative to the peer (usually the vendor's) and to the "
        f"best alternative, in a family's main sweeps. {MEANS} A number after a name says on how "
        "many inputs it was the best."
    )
    header = ["Family", "Strategy", "Peer", "Over the peer"]
    header += ["Best alternative", "Over the best alternative", "Inputs", "Conditions"]
    return Table("Headlines", caption, header, rows, notes) if rows else None


def short_headline_table(families: list[Family]) -> Table | None:
    """A row per call of the library, over all its headline sweeps. Main calls come first."""
    rows, notes = [], []
    for family in families:
        found = [some for some in headlines(family, views_of(family)).values() if some]
        for rank, some in enumerate(found):
            leads = Lead.pooled(h.peer for h in some), Lead.pooled(h.alternative for h in some)
            rows.append((rank, [*_names(family, some[0].strategy), *_short_cells(family, *leads)]))
        notes += _gaps(family, [each for some in found for each in some])
    cells = [row for _, row in sorted(rows, key=lambda pair: pair[0])]
    header = ["Family", "Strategy", *SHORT_HEADER, "vs best"]
    return (
        Table("Headlines", SHORT.format("best alternative"), header, cells, notes) if rows else None
    )


def best_figures_table(families: list[Family]) -> Table | None:
    """For each family without a headline, the winners' figures in its first sweep that has any."""
    rows = []
    for family in families:
        views = views_of(family)
        for view in () if any(headlines(family, views).values()) else views:
            if winners := [c for row in view.rows for c in row.leaders[:1]]:
                caveat = any(family.strategy(case.strategy).caveat for case in winners)
                figures = _figures(family, winners) + (CAVEAT_MARK if caveat else "")
                title = captions.family_title(family)
                rows.append([Cell(title), Cell(figures), Cell(view.title)])
                break
    caption = f"The fastest strategy on each input of one sweep. {MARKED}"
    return Table("Best figures", caption, ["Family", "Figures", "Sweep"], rows) if rows else None


def own_table(run: Run) -> Table | None:
    rows = [[*cells, *_over(f, peer), *_over(f, library)] for f, cells, peer, library in _own(run)]
    caption = f"Your speed relative to the peer and to Contend's library. {MEANS}"
    header = [*OWN_HEADER, "Peer", "Over the peer", "Library", "Over the library"]
    return Table("Your strategies", caption, header, rows) if rows else None


def short_own_table(run: Run) -> Table | None:
    rows = [[*cells, *_short_cells(f, peer, library)] for f, cells, peer, library in _own(run)]
    header = [*OWN_HEADER, *SHORT_HEADER, "vs library"]
    return Table("Your strategies", SHORT.format("library"), header, rows) if rows else None


def _own(run: Run) -> Iterator[tuple[Family, list[Cell], Lead | None, Lead | None]]:
    """For each strategy: its names and figures, and its lead over the peer and the library."""
    for family in run.families:
        best_library_call = partial(peers.best_rival, family, lambda each: each.kind is Kind.TUNED)
        for name in (each.name for each in family.strategies if each.own):
            if cases := [case for case in family.cases if case.strategy == name]:
                peer = None if name in family.peer_calls else over_peer(family, cases)
                cells = [*_names(family, name), number(_figures(family, cases))]
                yield family, cells, peer, lead_of(cases, best_library_call)


def _short_cells(family: Family, peer: Lead | None, other: Lead | None) -> list[Cell]:
    worst = min(pair.speed for pair in peer.pairs) if peer else None
    speeds = peer.mean if peer else None, worst, other.mean if other else None
    name = captions.peer_label(family, peer.inputs) if peer else DASH
    return [Cell(name), *(number(times(speed)) for speed in speeds)]


def _names(family: Family, strategy: str) -> list[Cell]:
    return [Cell(captions.family_title(family)), Cell(family.label(strategy))]


def _figures(family: Family, cases: list[Case]) -> str:
    figures = span((stats.figure(case) for case in cases if case.figures), three_digits)
    return f"{figures} {family.unit_label}" if figures else "no figure"


def _over(family: Family, lead: Lead | None, prefix: str = "") -> list[Cell]:
    """The rivals, and the speed over them."""
    if not lead:
        return [Cell(DASH), number(DASH)]
    names = (
        family.label(name) + (f" ({count})" if len(lead.rivals) > 1 else "")
        for name, count in lead.rivals.items()
    )
    return [Cell(prefix + listing(names, "; ")), number(lead.text)]  # a name may have a comma


def _gaps(family: Family, found: list[Headline]) -> list[str]:
    inputs = {axes for each in found for axes in each.peer.inputs}
    return [f"In {family.name}: {gap}" for gap in captions.missing_calls(family, inputs)]


def _headline_cells(family: Family, result: Headline) -> list[Cell]:
    lacking = all(peers.missing_calls(family, axes) for axes in result.peer.inputs)
    # A mean over the inputs that are left may flatter, so the table says when some are missing.
    used, planned = len(result.peer.pairs), result.planned_inputs
    return [
        *_over(family, result.peer, "only " if lacking else ""),
        *_over(family, result.alternative),
        number(str(used) if used == planned else f"{used} of {planned}"),
        Cell(_conditions(family, result)),
    ]


def _conditions(family: Family, result: Headline) -> str:
    leads = filter(None, [result.peer, result.alternative])
    cases = {c.name: c for lead in leads for p in lead.pairs for c in (p.subject, p.base)}
    throttled = sum(case.throttled for case in cases.values())
    parts = [
        axis_settings(result.view.constants),
        *captions.conditions(list(cases.values())),
        throttled and f"{counted(throttled, 'case')} throttled",
    ]
    return f"{result.view.title}: {listing(parts, '; ')}." + "".join(
        f" With {SIZE} = {axis_value(SIZE, size)} it is {times(lead.mean)} over the peer."
        for size, lead in at_other_sizes(family, result).items()
    )
