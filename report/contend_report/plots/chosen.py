"""The chart of the cases that a user chose: curves or a map for numeric axes, or else bars."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, product

from ..analysis import stats
from ..analysis.captions import measure, outcome
from ..analysis.chosen import captions
from ..analysis.chosen.entries import Dimension, Entry, Facet, Selection
from ..analysis.chosen.labels import Labels, heading, is_number, setting, value_of
from ..analysis.chosen.pivot import Pivot, check_dimension, pivot
from ..errors import InputError
from ..grouping import grouped
from ..text import counted, distinct, listing, three_digits, times
from .chart import Axis, Chart, Layout, Point, Series
from .maps import UNNAMED
from .styles import COLOURS, LINES, numbered

MOST_BARS = 60
MOST_CURVES = 16
MOST_CHARTS = 16
MOST_MAP_ROWS = 60  # of all panels
TILE_CHARACTERS, MAP_CHARACTERS = 7, 80  # the room of a figure, and of a row of tiles
LEAST_CURVE_POINTS = 4
MOST_CURVE_AXES = 3  # a tick has no room for more values
DOUBTFUL = {"curves": "Hollow points", "bars": "Hatched bars", "heat": "Figures in italics"}
WHISKERS = "Whiskers run from the slowest round to the fastest."


def chosen_charts(selections: Sequence[Selection], series: str | None = None) -> list[Chart]:
    """`series` asks for bars, and names their colours. The last chart has the words for all."""
    check_dimension(selections, "--bars-by", series)
    entries = tuple(entry for each in selections for entry in each.entries)
    if len(selections) > 1 and not all(entry.run.foreign for entry in entries):
        names = distinct(f"{each.family.name} ({each.family.unit_label})" for each in selections)
        raise InputError(
            f"a plot shows one family, but these cases are from {len(selections)}: {names}. "
            f"Choose one, as with --filter '^{selections[0].family.name}/'"
        )
    charts = list(islice((c for each in selections for c in _parts(each, series)), MOST_CHARTS + 1))
    if len(charts) > MOST_CHARTS:
        raise InputError(f"too many cases for {MOST_CHARTS} charts: give a narrower --filter")
    if not (drawn := [chart for chart in charts if any(point.values for point in chart.points)]):
        causes = distinct(point.text for chart in charts for point in chart.points)
        raise InputError(f"nothing to plot: no chosen case has a value ({causes})")
    whole = replace(selections[0], entries=entries, base=distinct(s.base for s in selections))
    # A plot of the base's own 1× alone would hide that nothing could be compared with it.
    others = [e for e in entries if e.base and e.base is not e.case]
    if others and not any(entry.speedup for entry in others):
        causes = distinct(remark.meaning for entry in others for remark in entry.speedup_remarks)
        raise InputError(
            f"nothing to plot: no case has a speedup over {whole.base}, since {causes}. "
            "Leave out --ratio-to-run to plot the figures"
        )
    ways = (captions.LARGEST_SPREAD if chart.layout == "heat" else WHISKERS for chart in drawn)
    words = [*captions.definitions(whole, distinct(ways, " ")), *captions.provenance(whole.sources)]
    notes = dict.fromkeys(chain(*(c.notes for c in charts), *map(captions.notes, selections)))
    *first, last = (replace(chart, notes=[]) for chart in drawn)
    return [*first, replace(last, caption=listing(words, " "), notes=list(notes))]


def _parts(selection: Selection, series: str | None) -> Iterator[Chart]:
    """Another project's cases are split until they fit: by function, and then by an axis."""
    labels = Labels(selection)
    axes = [dimension for dimension in labels.varying if isinstance(dimension, str)]
    by: Sequence[Dimension] = [Facet.STRATEGY] if Facet.STRATEGY in labels.varying else axes
    numeric = not series and all(is_number(value) for a in axes for value in labels.values[a])
    inputs = {tuple(value_of(entry, axis) for axis in axes) for entry in selection.entries}
    rising = numeric and inputs == set(zip(*(labels.values[axis] for axis in axes), strict=False))
    along = rising and len(inputs) >= LEAST_CURVE_POINTS and len(axes) <= MOST_CURVE_AXES
    chart = _curves(labels, axes) if along else None
    if numeric and len(axes) == 2 and not along:
        chart = _map(labels, *axes) or _map(labels, *reversed(axes))
    table = pivot(labels, series)
    crowded = len(table.rows) * len(table.columns) > MOST_BARS or (along and by != axes)
    if chart or not (labels.foreign and crowded and by):
        yield chart or _bars(labels, table)
        return
    dimension = min(by, key=lambda each: len(labels.values[each]))
    values = list(labels.values[dimension])
    step = 1 if dimension in axes and len(values) <= MOST_CHARTS / 2 else (len(values) + 1) // 2
    for some in (values[start : start + step] for start in range(0, len(values), step)):
        entries = tuple(e for e in selection.entries if value_of(e, dimension) in some)
        yield from _parts(replace(selection, entries=entries), series)


def _map(labels: Labels, down: str, across: str) -> Chart | None:
    """A panel for each strategy and run. None if it is too large, or mostly blank."""
    entries, facets = labels.selection.entries, _curve_facets(labels)
    rows, columns = labels.values[down].values(), labels.values[across].values()
    panels = grouped((listing(labels.of(e, facet) for facet in facets), e) for e in entries)
    too_wide = len(columns) * max(TILE_CHARACTERS, *map(len, columns)) > MAP_CHARACTERS
    sparse = 2 * len({entry.case.input for entry in entries}) <= len(rows) * len(columns)
    if too_wide or sparse or len(panels) * len(rows) > MOST_MAP_ROWS:
        return None
    found = {(p, labels.of(e, down), labels.of(e, across)): e for p in panels for e in panels[p]}
    points = [
        _filled(Point(UNNAMED, row, panel=p, column=col), found.get((p, row, col)), labels, True)
        for p, row, col in product(panels, rows, columns)
    ]
    chart = _chart(labels, [*facets, down, across], "heat", points, [])
    return replace(chart, places=Axis(heading(down)), columns=Axis(heading(across)))


def _curve_facets(labels: Labels) -> list[Dimension]:
    """The first gives a curve its colour, and any second its line style."""
    return [facet for facet in Facet if facet in labels.varying] or [Facet.STRATEGY]


def _curves(labels: Labels, axes: Sequence[str]) -> Chart | None:
    """The first axis places the points. Any other rises with it, and joins its labels."""
    facets, axis, title = _curve_facets(labels), axes[0], listing(map(heading, axes), " / ")
    steps = zip(*(labels.values[each].values() for each in axes), strict=True)
    ticks = dict(zip(labels.values[axis], map(" / ".join, steps), strict=True))
    colours, styles, *_ = *(len(labels.values[facet]) for facet in facets), 1
    if colours > len(COLOURS) or styles > len(LINES) or colours * styles > MOST_CURVES:
        return None
    found = {tuple(value_of(e, d) for d in (*facets, axis)): e for e in labels.selection.entries}
    points, gaps = [], []
    for curve in product(*(enumerate(labels.values[facet].items()) for facet in facets)):
        ranks, named = zip(*curve, strict=True)
        key, (name, *variant) = zip(*named, strict=True)
        series = Series(name, numbered(*ranks), *variant)
        some = [
            _filled(Point(series, tick, place=float(at)), found.get((*key, at)), labels, False)
            for at, tick in ticks.items()
            if (*key, at) in found or not labels.foreign  # each function has its range
        ]
        points += some
        # A curve has no room to say why a point is missing.
        for cause, places in grouped((p.text, p.label) for p in some if not p.values).items():
            where = f" at {title} = {listing(places, '; ')}" if len(places) < len(some) else ""
            gaps.append(f"{listing([name, *variant])}: {cause}{where}.")
    chart = _chart(labels, [*facets, *axes], "curves", points, gaps)
    return replace(chart, places=Axis(title))


def _bars(labels: Labels, table: Pivot) -> Chart:
    bars = len(table.rows) * len(table.columns)
    if bars > MOST_BARS:
        varying = listing(f"{heading(d)} ({len(labels.values[d])})" for d in labels.varying)
        raise InputError(
            f"too many cases for one plot: they need {counted(bars, 'bar')}, and {MOST_BARS} fit. "
            f"Give fewer files or a narrower --filter. These vary: {varying}"
        )
    if len(table.columns) > len(COLOURS):
        raise InputError(
            f"too many colours for one plot: {heading(table.across)} has {len(table.columns)} "
            f"values, and {len(COLOURS)} fit. Choose fewer, or give another --bars-by"
        )
    series = [Series(name, numbered(at)) for at, name in enumerate(table.columns)]
    points = [
        _filled(Point(each, label), entry, labels, True)
        for names, entries in table.rows
        for label in [listing(map(setting, table.dimensions, names))]
        for entry, each in zip(entries, series, strict=True)
    ]
    return _chart(labels, [*table.dimensions, table.across], "bars", points, [])


def _filled(point: Point, entry: Entry | None, labels: Labels, has_room: bool) -> Point:
    """With the figure, or the speedup over any base. A curve has no room to print it."""
    if entry is None:
        return replace(point, text="not run")
    case = entry.case
    marks = listing([labels.figure_marks(entry), labels.marks(entry.speedup_remarks)], ",")
    values: tuple[float, ...] = ()
    text = "no speedup" if case.figures else outcome(case)
    if entry.base and entry.speedup:
        values, text = stats.speed_range(case, entry.base), times(entry.speedup)
    elif case.figures and not labels.selection.base:
        values, text = stats.least_median_most(case.figures), three_digits(stats.figure(case))
    text = listing([text if has_room or not values else "", marks and f"({marks})"], " ")
    doubtful = bool(values and (set(entry.remarks) - {captions.UNVERIFIED} or marks))
    return replace(point, values=values, text=text, doubtful=doubtful)


def _chart(
    labels: Labels, shown: Sequence[Dimension], layout: Layout, points: list[Point], gaps: list[str]
) -> Chart:
    selection = labels.selection
    notes = [*labels.notes, *gaps]
    if any(point.doubtful for point in points):
        notes.insert(0, f"{DOUBTFUL[layout]} have a remark, which the notes below explain.")
    speedup = Axis(f"speedup over {selection.base}, higher is better", marks={1: ""})
    figures = speedup if selection.base else Axis(measure(selection.family))
    return Chart(labels.title(shown), "", notes, layout, points, figures)
