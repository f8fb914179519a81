import io
import math
import re
from base64 import b64decode
from itertools import pairwise

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from contend_report.charts.kinds import Point
from contend_report.charts.sweeps import scale_for
from contend_report.drawing.series import draw_chart
from contend_report.drawing.styles import FIXED, styles_for
from contend_report.page.contents import page_of
from contend_report.writing.output import write_page
from result_files import document, failed, load, rows, simple, sweep


def plot(*cases, **settings):
    return page_of([load(document(*cases, unit="us", **settings))], []).plots[0]


def drawn(one):
    figure = draw_chart(one.charts[0], styles_for([one]))
    FigureCanvasAgg(figure).draw()
    return figure.axes[0]


def one_case_each(names, **extra):
    cases = (rows(f"{name}/n:1", 1, **extra) for name in names)
    return plot(*cases, sweeps=[sweep(strategies=names)])


@pytest.mark.parametrize(
    ("values", "scale"),
    [([1, 8], "linear"), ([1, 100], "log"), ([0, 1, 100], "symlog"), ([-1, 1, 100], "linear")],
)
def test_a_scale_is_logarithmic_only_over_decades(values, scale):
    assert scale_for(values) == scale


def test_curves_have_a_panel_for_each_combination_of_the_other_axes():
    cases = [rows(f"cub/type:{t}/n:{n}", n, 2 * n, 4 * n) for t in "ab" for n in (100, 1)]
    (chart,) = plot(*cases, sweeps=[sweep(along="n", type="ab", n=[100, 1])]).charts
    assert [panel.title for panel in chart.panels] == ["type = a", "type = b"]
    first, last = chart.panels[0].points[chart.series[0]]
    assert first == Point(1, pytest.approx(2), pytest.approx(1), pytest.approx(4))
    assert last.place == 100


def test_an_axis_of_words_is_drawn_as_dots():
    cases = rows("cub/keys:zipf", 1), rows("cub/keys:sorted", 2)
    axes = drawn(plot(*cases, sweeps=[sweep(along="keys", keys=["zipf", "sorted"])]))
    assert [label.get_text() for label in axes.get_yticklabels()] == ["keys", "zipf", "sorted"]
    assert list(axes.lines[0].get_xdata()) == pytest.approx([1, 2])
    assert (axes.get_xlim()[0], axes.get_xlabel()) == (0, "µs per launch, lower is better")


def test_a_curve_has_a_gap_where_a_case_failed():
    cases = rows("cub/n:0", 5), failed("cub/n:1"), rows("cub/n:100", 7)
    one = plot(*cases, sweeps=[sweep(along="n", n=[0, 1, 100])])
    assert list(drawn(one).lines[0].get_ydata()) == pytest.approx([5, math.nan, 7], nan_ok=True)
    assert one.charts[0].notes == ["Not drawn: 1 case failed (cub)."]


@pytest.mark.parametrize(
    ("strategies", "inputs", "along", "layout"),
    [
        (2, 1, None, "ladder"),
        (5, 4, None, "dots"),
        (14, 4, None, "ladder"),
        (14, 5, None, "dots"),
        (8, 4, "n", "curves"),
        (14, 4, "n", "ladder"),
    ],
)
def test_many_strategies_on_few_inputs_get_a_row_each(strategies, inputs, along, layout):
    names, sizes = [f"s{index}" for index in range(strategies)], range(inputs)
    cases = (rows(f"{name}/n:{n}", 1) for name in names for n in sizes)
    assert plot(*cases, sweeps=[sweep("A", names, along, n=sizes)]).charts[0].layout == layout


def test_a_ladder_prints_each_figure_or_what_went_wrong():
    one = plot(rows("global/n:1", 1, demonstration=1, lost_updates=7), rows("cub/n:1", 25))
    axes = drawn(one)
    assert [label.get_text() for label in axes.get_yticklabels()] == [
        "global (demonstration)",
        "cub",
    ]
    assert [text.get_text() for text in axes.texts] == ["lost 7 updates", "25.0"]
    assert not one.charts[0].notes


def test_a_strategy_that_gives_up_on_one_input_keeps_one_row_of_a_ladder():
    gave_up = rows("cub/n:2", 1, demonstration=1, gave_up=1, verified=None)
    (chart,) = plot(rows("cub/n:1", 25), gave_up).charts
    (series,) = chart.series
    assert chart.panels[1].gaps == {series: "gave up (demonstration)"}


def test_tick_labels_do_not_overlap():
    sizes = [1 << shift for shift in range(10, 30)]
    cases = (rows(f"cub/type:{t}/footprint:{size}", 1) for size in sizes for t in "abc")
    axes = drawn(plot(*cases, sweeps=[sweep(along="footprint", type="abc", footprint=sizes)]))
    boxes = [label.get_window_extent() for label in axes.get_xticklabels() if label.get_text()]
    assert len(boxes) >= 3
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


def test_styles_are_distinct_within_a_family_and_the_same_across_families():
    names = [*FIXED, "tuned_other", *"abcdefghijklmn"]
    big, small = one_case_each(names), one_case_each(["z", "n", "cub"])
    styles = {series.strategy: style for series, style in styles_for([small, big]).items()}
    assert len({styles[name] for name in names}) == len(names)
    assert styles["z"] != styles["n"]
    assert styles["cub"] == FIXED["cub"]


def test_yardsticks_are_grey_hollow_and_dashed():
    (style,) = styles_for([one_case_each(["ceiling"], reference=1)]).values()
    assert (style.colour, style.hollow, style.line) == ("#666666", True, "--")


def test_the_page_embeds_a_plots_own_pixels_in_fewer_bytes(tmp_path):
    write_page(page_of([load(simple())], []), tmp_path)
    (text,) = re.findall(r'base64,([^"]*)', (tmp_path / "index.html").read_text())
    (file,) = tmp_path.glob("plots/*/sum.png")
    with Image.open(io.BytesIO(b64decode(text))) as embedded, Image.open(file) as plot:
        assert embedded.convert("RGB").tobytes() == plot.convert("RGB").tobytes()
    assert len(b64decode(text)) < 0.8 * file.stat().st_size


@pytest.mark.parametrize(
    ("l2", "marks"), [(50 << 20, {50 << 20: "L2 cache, 50 MiB"}), (4 << 30, {})]
)
def test_a_curve_by_footprint_marks_the_l2_cache_if_that_lies_on_it(l2, marks):
    sizes = [1 << 20, 1 << 30]
    cases = (rows(f"cub/footprint:{size}", 1) for size in sizes)
    one = plot(*cases, sweeps=[sweep(along="footprint", footprint=sizes)], context={"l2_bytes": l2})
    assert one.charts[0].marks == marks
    assert [line.get_xdata()[0] for line in drawn(one).lines[1:]] == list(marks)
