"""The headline figures in words: a table for the page, and a line a family for the terminal."""

from collections.abc import Sequence

from .. import stats
from ..model import Family, Run
from ..tables import captions
from ..tables.arrange import Table, tables_of
from ..tables.grids import Cell, Grid
from ..tables.headlines import MOST_HEADLINE_SWEEPS, Headline, headlines, tuned_strategies
from ..text import DASH, counted, listing, three_digits, times
from . import facts


def headline_grid(run: Run) -> Grid | None:
    rows, notes = [], []
    for family in run.families:
        tables = tables_of(family)
        tuned = tuned_strategies(family)
        for name in tuned:
            found = [
                _headline_cells(family, name, each) for each in headlines(family, tables, name)
            ]
            rows += found or [_headline_cells(family, name, None)]
        caveats = captions.caveats(family, [*tuned, family.peer]) if tuned else []
        notes += [f"In {family.name}, {caveat}" for caveat in caveats]
    if not rows:
        return None
    return Grid(
        title="Headlines",
        caption="Speed over the peer's, as the geometric mean over the inputs of a sweep that has "
        f"both. A family with more than {MOST_HEADLINE_SWEEPS} sweeps shows only the first such. "
        "Above 1× is faster.",
        header=["Family", "Strategy", "Peer", "Speed", "Inputs", "Range", "Sweep"],
        rows=rows,
        notes=notes,
    )


def summary(run: Run) -> list[str]:
    lines = [
        f"{captions.run_title(run)}: {facts.counts(run)}",
        *(f"  Warning: {warning}" for warning in facts.warnings(run)),
        *(
            f"  {captions.family_title(family)}: {line}"
            for family in run.families
            for line in _family_lines(family)
        ),
    ]
    if any(captions.CAVEAT_MARK in line for line in lines):
        lines.append(f"  {captions.CAVEAT_MARK} asks more of its caller; the page says what.")
    return lines


def _headline_cells(family: Family, strategy: str, result: Headline | None) -> list[Cell]:
    names = [
        captions.family_title(family),
        captions.strategy_label(family, strategy),
        captions.strategy_label(family, family.peer) or DASH,
    ]
    figures, remarks = [DASH, "0", DASH], "No sweep has a figure for both."
    if result:
        figures = [times(result.mean), _coverage(result), _range(result) or DASH]
        remarks = _remarks(result)
    return [*map(Cell, names), *(Cell(text, numeric=True) for text in figures), Cell(remarks)]


def _range(result: Headline) -> str:
    ratios = result.ratios
    return f"{times(min(ratios))} to {times(max(ratios))}" if len(ratios) > 1 else ""


def _coverage(result: Headline) -> str:
    """Says so when inputs are missing, since a mean over the survivors may flatter."""
    used, planned = len(result.matches), result.table.planned_inputs
    return str(used) if used == planned else f"{used} of {planned}"


def _remarks(result: Headline) -> str:
    cases = [case for match in result.matches for case in (match.tuned, match.peer)]
    throttled = sum(case.throttled for case in cases)
    parts = [*captions.conditions(cases), throttled and f"{counted(throttled, 'case')} throttled"]
    return f"{result.table.title}: {listing(parts, '; ')}."


def _family_lines(family: Family) -> list[str]:
    tables = tables_of(family)
    claims = []
    for strategy in tuned_strategies(family):
        found = headlines(family, tables, strategy)
        claims += [
            listing([len(found) > 1 and each.table.title, _claim(family, each)], ": ")
            for each in found
        ]
    return claims or [_range_of_winners(family, tables)]


def _claim(family: Family, result: Headline) -> str:
    tuned, peer = (captions.strategy_label(family, name) for name in (result.strategy, family.peer))
    claim = f"{tuned} is {times(result.mean)} as fast as {peer}"
    if len(result.matches) > 1:
        return f"{claim} (geometric mean of {_coverage(result)}, {_range(result)})."
    return (
        f"{claim} ({_coverage(result)} inputs)." if result.table.planned_inputs > 1 else f"{claim}."
    )


def _range_of_winners(family: Family, tables: Sequence[Table]) -> str:
    for table in tables:
        leaders = (stats.leaders(row.cases.values(), family.unit) for row in table.rows)
        if winners := [cases[0] for cases in leaders if cases]:
            figures = sorted(map(stats.figure, winners))
            ends = dict.fromkeys(map(three_digits, (figures[0], figures[-1])))
            caveat = any(family.strategy(case.strategy).caveat for case in winners)
            return (
                f"{listing(ends, ' to ')} {family.unit.label(family.item)} at best"
                f"{captions.CAVEAT_MARK * caveat} ({table.title})."
            )
    return "no figure to compare."
