"""The headline figures in words: a table for the page, and a line a family for the terminal."""

from collections.abc import Sequence

from . import captions, facts, stats
from .grids import Cell, Grid
from .headlines import Headline, headline, tuned_strategies
from .model import Family, Run
from .tables import Table, tables_of
from .text import DASH, counted, listing, three_digits, times


def headline_grid(run: Run) -> Grid | None:
    rows = []
    for family in run.families:
        tables = tables_of(family)
        for strategy in tuned_strategies(family):
            result = headline(family, tables, strategy)
            notes = [
                *(_remarks(result) if result else ["No sweep has a figure for both."]),
                *captions.caveats(family, [strategy, family.peer]),
            ]
            rows.append([*_headline_cells(family, strategy, result), Cell(listing(notes, " "))])
    if not rows:
        return None
    return Grid(
        title="Headlines",
        caption="Speed over the peer's, as the geometric mean over the inputs of the family's "
        "first sweep that has both. Above 1× is faster.",
        header=["Family", "Strategy", "Peer", "Speed", "Inputs", "Least", "Greatest", "Notes"],
        rows=rows,
    )


def summary(run: Run) -> list[str]:
    return [
        f"{captions.run_title(run)}: {facts.counts(run)}",
        *(f"  Warning: {warning}" for warning in facts.warnings(run)),
        *(f"  {captions.family_title(family)}: {_family_line(family)}" for family in run.families),
    ]


def _headline_cells(family: Family, strategy: str, result: Headline | None) -> list[Cell]:
    names = [
        captions.family_title(family),
        captions.strategy_label(family, strategy),
        captions.strategy_label(family, family.peer) or DASH,
    ]
    figures = [DASH, "0", DASH, DASH]
    if result:
        extremes = min(result.ratios), max(result.ratios)
        figures = [times(result.mean), _coverage(result), *map(times, extremes)]
    return [*map(Cell, names), *(Cell(text, numeric=True) for text in figures)]


def _coverage(result: Headline) -> str:
    """Says so when inputs are missing, since a mean over the survivors may flatter."""
    used, planned = len(result.matches), result.table.planned_inputs
    return str(used) if used == planned else f"{used} of {planned}"


def _remarks(result: Headline) -> list[str]:
    cases = [case for match in result.matches for case in (match.tuned, match.peer)]
    throttled = sum(case.throttled for case in cases)
    parts = [*captions.conditions(cases), throttled and f"{counted(throttled, 'case')} throttled"]
    return [f"{result.table.title}: {listing(parts, '; ')}."]


def _family_line(family: Family) -> str:
    tables = tables_of(family)
    found = (headline(family, tables, strategy) for strategy in tuned_strategies(family))
    results = [result for result in found if result]
    if not results:
        return _range_of_winners(family, tables)
    peer = captions.strategy_label(family, family.peer)
    claims = (
        f"{captions.strategy_label(family, result.strategy)} is {times(result.mean)} "
        f"as fast as {peer} (geometric mean, {_coverage(result)} "
        f"input{'s' * (result.table.planned_inputs > 1)}, "
        f"{times(min(result.ratios))} to {times(max(result.ratios))})"
        for result in results
    )
    quoted = [*(result.strategy for result in results), family.peer]
    return listing([listing(claims, "; ") + ".", *captions.caveats(family, quoted)], " ")


def _range_of_winners(family: Family, tables: Sequence[Table]) -> str:
    for table in tables:
        leaders = (stats.leaders(row.cases.values(), family.unit) for row in table.rows)
        if winners := [cases[0] for cases in leaders if cases]:
            figures = sorted(map(stats.figure, winners))
            ends = dict.fromkeys(map(three_digits, (figures[0], figures[-1])))
            caveats = captions.caveats(family, (case.strategy for case in winners))
            line = (
                f"{listing(ends, ' to ')} {family.unit.label(family.item)} at best"
                f"{captions.CAVEAT_MARK * bool(caveats)}, "
                f"over {counted(len(winners), 'input')} ({table.title})."
            )
            return listing([line, *caveats], " ")
    return "no figure to compare."
