"""A run at a glance: how the library's calls, and a user's own strategies, fare against others."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from ..analysis import captions, peers, stats
from ..analysis.headlines import SIZE, Headline, Lead, at_other_sizes, headlines, lead_of, over_peer
from ..analysis.views import View, views_of
from ..model import CAVEAT_MARK, Case, Family, Kind, Run
from ..text import DASH, axis_settings, axis_value, counted, listing, span, three_digits, times
from .table import Cell, Table, number

MEANS = "Ratios are geometric means over the inputs, with their range. Above 1× is faster."
SHORT = "Mean speedups in the main sweeps, and the worst on any input. † marks a caveat."
SHORT_OWN = "Mean speedups, and the worst over the peer. † marks a caveat."
BEST = "The fastest strategy on each input of one sweep. † marks a caveat."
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


def short_tables(run: Run) -> list[Table]:
    """For a terminal: a user's strategies, the library's calls, and the other families."""
    own = [[*cells, *_short_cells(f, peer, peer, other)] for f, cells, peer, other in _own(run)]
    ranked, best, gaps = [], [], []
    for family in (f for f in run.families if not any(each.own for each in f.strategies)):
        views = views_of(family)
        found = [some for some in headlines(family, views).values() if some]
        ranked += [(rank, _pooled_cells(family, some)) for rank, some in enumerate(found)]
        best += [] if found else list(islice(_best_figures(family, views), 1))
        gaps += _gaps(family, [each for some in found for each in some])
    calls = [row for _, row in sorted(ranked, key=lambda pair: pair[0])]  # main calls first
    own_header = ["Family", "Strategy", "Figures", "Peer", "vs peer", "Worst", "vs library"]
    header = ["Family", "Strategy", "Peer", "vs peer", "Worst", "vs best other"]
    return [
        Table("Your strategies", SHORT_OWN, own_header, own),
        Table("Headlines", SHORT, header, calls, gaps),
        Table("Best figures", BEST, ["Family", "Figures", "Sweep"], best),
    ]


def _pooled_cells(family: Family, found: list[Headline]) -> list[Cell]:
    """The means are those of its headlines. The worst is of every input, so it hides no loss."""
    name = found[0].strategy
    every = over_peer(family, (case for case in family.cases if case.strategy == name))
    leads = Lead.pooled(h.peer for h in found), Lead.pooled(h.alternative for h in found)
    return [*_names(family, name), *_short_cells(family, every, *leads)]


def _best_figures(family: Family, views: Sequence[View]) -> Iterator[list[Cell]]:
    for view in views:
        if winners := [case for row in view.rows for case in row.leaders[:1]]:
            caveat = any(family.strategy(case.strategy).caveat for case in winners)
            figures = _figures(family, winners) + (CAVEAT_MARK if caveat else "")
            yield [Cell(captions.family_title(family)), number(figures), Cell(view.title)]


def own_table(run: Run) -> Table | None:
    rows = [[*cells, *_over(f, peer), *_over(f, library)] for f, cells, peer, library in _own(run)]
    caption = f"Your speed relative to the peer and to Contend's library. {MEANS}"
    header = ["Family", "Strategy", "Figures", "Peer", "Over the peer"]
    header += ["Library", "Over the library"]
    return Table("Your strategies", caption, header, rows) if rows else None


def _own(run: Run) -> Iterator[tuple[Family, list[Cell], Lead | None, Lead | None]]:
    """For each strategy: its names and figures, and its lead over the peer and the library."""
    for family in run.families:
        best_library_call = partial(peers.best_rival, family, lambda each: each.kind is Kind.TUNED)
        for name in (each.name for each in family.strategies if each.own):
            if cases := [case for case in family.cases if case.strategy == name]:
                peer = None if name in family.peer_calls else over_peer(family, cases)
                cells = [*_names(family, name), number(_figures(family, cases))]
                yield family, cells, peer, lead_of(cases, best_library_call)


def _short_cells(
    family: Family, every: Lead | None, peer: Lead | None, other: Lead | None
) -> list[Cell]:
    worst = min(pair.speed for pair in every.pairs) if every else None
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
