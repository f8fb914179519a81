"""Decides what the pictures of matrices and distributions show."""

from .. import stats
from ..model import Case, Family
from ..tables import captions
from ..tables.arrange import Table, arrange
from ..text import detail_value, listing
from .kinds import MatrixMap, Strips
from .sweeps import SEPARATOR, scale_for

BOX_NOTE = (
    "A box holds the middle half, with a line at the median. "
    "The whiskers run from the minimum to the maximum."
)


def matrix_map_of(family: Family, case: Case) -> MatrixMap | None:
    matrix = stats.matrix(case) if case.detail.matrices else []
    values = [value for line in matrix for value in line if value is not None]
    if not values:
        return None
    least, middle, most = map(detail_value, stats.least_median_most(values))
    source = "each element's median over rounds" if case.rounds > 1 else "one round"
    table = arrange(family, "", [case])
    caption = captions.caption(table, source)
    return MatrixMap(
        title=case.detail.matrix_title,
        caption=f"{family.label(case.strategy, case.role)}: {caption} "
        f"Least {least}, median {middle}, most {most}.",
        notes=captions.notes(table, table.strategies),
        values=matrix,
        scale=scale_for(values, with_zero="linear"),
        limits=(min(values), max(values)),
    )


def strips_of(table: Table) -> Strips:
    values = [case.detail.distribution for case in table.cases]
    return Strips(
        title=table.title,
        caption=captions.caption(table, "pooled over rounds"),
        notes=[BOX_NOTE, *captions.notes(table, table.strategies)],
        label_title=listing(["strategy", *table.headings], SEPARATOR),
        labels=[listing(table.case_labels(case), SEPARATOR) for case in table.cases],
        values=values,
        scale=scale_for([value for some in values for value in some], with_zero="linear"),
    )
