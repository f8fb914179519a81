"""What `render` prints of a run."""

from ..analysis import captions, facts
from ..model import CAVEAT_MARK, Run
from ..tables.console import lines_of
from ..tables.headlines import best_figures_table, own_table, short_headline_table


def summary(run: Run) -> list[str]:
    others = [family for family in run.families if not any(s.own for s in family.strategies)]
    lines = [f"Warning: {warning}" for warning in facts.warnings(run)]
    for table in own_table(run), short_headline_table(others), best_figures_table(others):
        lines += ["", *lines_of(table)] if table else []
    if any(CAVEAT_MARK in line for line in lines):
        lines.append(f"{CAVEAT_MARK} asks more of its caller; the page says what.")
    return [f"{captions.run_title(run)}: {facts.counts(run)}", *(f"  {s}".rstrip() for s in lines)]
