"""The charts of distributions, with a box for each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..analysis import captions
from ..analysis.views import View
from ..text import listing
from .chart import SEPARATOR, Axis, Chart, Point, Series, Style, scale_for

BOX = Series("", Style("#56B4E9"))
QUANTILES = [0, 0.25, 0.5, 0.75, 1]
NOTE = "A box holds the middle half, with a line at the median. The whiskers reach the extremes."


def box_chart(title: str, caption: str, heading: str, rows: Mapping[str, Sequence[float]]) -> Chart:
    """The title holds the unit. `heading` says what the rows' labels are."""
    points = [Point(BOX, label, tuple(np.quantile(rows[label], QUANTILES))) for label in rows]
    return Chart(title, caption, [NOTE], "boxes", points, Axis(title, "linear"), Axis(heading))


def distribution_chart(view: View) -> Chart:
    rows = {listing(view.case_labels(c), SEPARATOR): c.detail.distribution for c in view.cases}
    heading = listing(["strategy", *view.headings], SEPARATOR)
    chart = box_chart(view.title, captions.caption(view, "pooled over rounds"), heading, rows)
    figures = Axis(view.title, scale_for([v for some in rows.values() for v in some], "linear"))
    return replace(chart, notes=[NOTE, *captions.notes(view, view.strategies)], figures=figures)
