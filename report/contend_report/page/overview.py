"""The headline figures in words: a table for the page, and a few lines for the terminal."""

from collections.abc import Sequence
from functools import partial

from .. import peers, stats
from ..grouping import grouped
from ..model import CAVEAT_MARK, Family, Run
from ..outline import Section
from ..tables import captions
from ..tables.arrange import Table, tables_of
from ..tables.grids import Cell, Grid, number
from ..tables.headlines import MOST_HEADLINE_SWEEPS, SIZE, Headline, Lead, at_other_sizes, headlines
from ..text import DASH, axis_name, axis_value, counted, joined, listing, span, three_digits, times
from . import facts
from .own_section import own_lines

UNMARKED_KERNELS = (
    "This result file does not say which kernels are inside the library, so every strategy but "
    "the library's calls counts as an alternative."
)


def headline_section(run: Run) -> Section | None:
    rows, notes = [], []
    for family in run.families:
        found = headlines(family, tables_of(family))
        for name, some in found.items():
            cells = [_headline_cells(family, name, each) for each in some]
            rows += cells or [_headline_cells(family, name, None)]
        every = [each for some in found.values() for each in some]
        best = (name for each in every if each.alternative for name in each.alternative.rivals)
        footnotes = captions.footnotes(family, [*found, *family.peer_calls, *best]) if found else []
        notes += [f"In {family.name}, {note}" for note in footnotes]
        gaps = captions.missing_calls(family, {axes for each in every for axes in each.peer.inputs})
        notes += [f"In {family.name}: {gap}" for gap in gaps]
    if not rows:
        return None
    unmarked = not any(family.marks_library for family in run.families)
    grid = Grid(
        title="Headlines",
        caption="The speed of Contend's library relative to the peer (usually the vendor's) "
        "and to the best alternative. Above 1× is faster. Each figure is the geometric mean over "
        "the inputs of one sweep, with their range. A number after a name says on how many inputs "
        f"it was the best. A family with more than {MOST_HEADLINE_SWEEPS} sweeps shows only the "
        "first that has both the strategy and the peer.",
        header=[
            *("Family", "Strategy", "Peer", "Over the peer"),
            *("Best alternative", "Over the best alternative", "Inputs", "Conditions"),
        ],
        rows=rows,
        notes=notes + [UNMARKED_KERNELS] * unmarked,
    )
    return Section.of(grid)


def summary(run: Run) -> list[str]:
    lines = [
        f"{captions.run_title(run)}: {facts.counts(run)}",
        *(f"  Warning: {warning}" for warning in facts.warnings(run)),
        *(
            f"  {captions.family_title(family)}: {line}"
            for family in run.families
            for line in list(own_lines(family)) or _family_lines(family)
        ),
    ]
    if any(CAVEAT_MARK in line for line in lines):
        lines.append(f"  {CAVEAT_MARK} asks more of its caller; the page says what.")
    return lines


def _headline_cells(family: Family, strategy: str, result: Headline | None) -> list[Cell]:
    cells = [Cell(captions.family_title(family)), Cell(family.label(strategy))]
    lacking = partial(peers.missing_calls, family)
    for lead in (result.peer, result.alternative) if result else (None, None):
        speed = captions.marked(times(lead.mean), [_range(lead)]) if lead else DASH
        rivals = _rivals(family, lead) if lead else DASH
        if result and lead is result.peer and all(map(lacking, result.peer.inputs)):
            rivals = f"only {rivals}"
        cells += [Cell(rivals), number(speed)]
    if not result:
        return [*cells, number("0"), Cell("No sweep has a figure for it and the peer.")]
    return [*cells, number(_coverage(result)), Cell(_conditions(family, result))]


def _range(lead: Lead) -> str:
    ratios = lead.ratios
    return f"{times(min(ratios))} to {times(max(ratios))}" if len(ratios) > 1 else ""


def _rivals(family: Family, lead: Lead) -> str:
    names = (
        family.label(name) + f" ({count})" * (len(lead.rivals) > 1)
        for name, count in lead.rivals.items()
    )
    return listing(names, "; ")  # a name may have a comma


def _coverage(result: Headline) -> str:
    """Says so when inputs are missing, since a mean over the survivors may flatter."""
    used, planned = len(result.peer.pairs), result.table.planned_inputs
    return str(used) if used == planned else f"{used} of {planned}"


def _settings(lead: Lead) -> str:
    """Every value of every axis that the ratio was measured at."""
    settings = dict.fromkeys(each for pair in lead.pairs for each in pair.subject.axes)
    values = grouped((axis_name(name), axis_value(name, value)) for name, value in settings)
    return listing((f"{name} = {joined(some)}" for name, some in values.items()), "; ")


def _conditions(family: Family, result: Headline) -> str:
    leads = filter(None, [result.peer, result.alternative])
    cases = {c.name: c for lead in leads for p in lead.pairs for c in (p.subject, p.base)}
    throttled = sum(case.throttled for case in cases.values())
    parts = [
        _settings(result.peer),
        *captions.conditions(list(cases.values())),
        throttled and f"{counted(throttled, 'case')} throttled",
    ]
    sizes = at_other_sizes(family, result)
    return f"{result.table.title}: {listing(parts, '; ')}." + "".join(
        f" With {SIZE} = {axis_value(SIZE, size)} it is {times(lead.mean)} over the peer."
        for size, lead in sizes.items()
    )


def _family_lines(family: Family) -> list[str]:
    tables = tables_of(family)
    claims, inputs = [], set()
    for some in headlines(family, tables).values():
        claims += [f"{e.table.title}: " * (len(some) > 1) + _claim(family, e) for e in some]
        inputs |= {axes for each in some for axes in each.peer.inputs}
    if not claims:
        return [_range_of_winners(family, tables)]
    notes = captions.footnotes(family, family.peer_calls)
    return [*claims, *notes, *captions.missing_calls(family, inputs)]


def _claim(family: Family, result: Headline) -> str:
    tuned = family.label(result.strategy)
    peer = captions.peer_label(family, result.peer.inputs)
    claim = f"{tuned} is {times(result.peer.mean)} as fast as {peer}"
    if len(result.peer.pairs) > 1:
        claim += f" (geometric mean of {_coverage(result)}, {_range(result.peer)})"
    elif result.table.planned_inputs > 1:
        claim += f" ({_coverage(result)} inputs)"
    if best := result.alternative:
        rivals = _rivals(family, best)
        claim += f", and {times(best.mean)} as fast as the best alternative: {rivals}"
    settings = _settings(result.peer)
    return f"{claim}. For {settings}." if settings else f"{claim}."


def _range_of_winners(family: Family, tables: Sequence[Table]) -> str:
    for table in tables:
        leaders = (stats.leaders(row.cases.values()) for row in table.rows)
        if winners := [cases[0] for cases in leaders if cases]:
            figures = span(map(stats.figure, winners), three_digits)
            mark = CAVEAT_MARK * any(family.strategy(case.strategy).caveat for case in winners)
            return f"{figures} {family.unit_label} at best{mark} ({table.title})."
    return "no figure to compare."
