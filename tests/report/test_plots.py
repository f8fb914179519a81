import io
import math
import re
from base64 import b64decode
from itertools import pairwise

import pytest
from matplotlib.text import Text
from PIL import Image

from charts import panels
from contend_report.plots.chart import scale_for
from contend_report.plots.drawing.fonts import width_of, wrapped
from contend_report.plots.drawing.pictures import page_picture
from contend_report.plots.styles import series_of
from contend_report.site.contents import page_of
from contend_report.site.output import write_page
from result_files import document, failed, load, rows, simple, sweep


def plot(*cases, **settings):
    return page_of([load(document(*cases, unit="us", **settings))], []).plots[0]


def drawn(one):
    return panels(one.charts[0])[0]


@pytest.mark.parametrize(
    ("values", "scale"),
    [([1, 8], "linear"), ([1, 100], "log"), ([0, 1, 100], "symlog"), ([-1, 1, 100], "linear")],
)
def test_a_scale_is_logarithmic_only_over_decades(values, scale):
    assert scale_for(values) == scale


def test_curves_have_a_panel_for_each_combination_of_the_other_axes():
    cases = [rows(f"cub/type:{t}/n:{n}", n, 2 * n, 4 * n) for t in "ab" for n in (100, 1)]
    (chart,) = plot(*cases, sweeps=[sweep(along="n", type="ab", n=[100, 1])]).charts
    assert list(chart.panels) == ["type = a", "type = b"]
    assert {point.place: point.values for point in chart.panels["type = a"]} == {
        1: pytest.approx((1, 2, 4)),
        100: pytest.approx((100, 200, 400)),
    }


def test_an_axis_of_words_is_drawn_as_dots():
    cases = rows("cub/keys:zipf", 1), rows("cub/keys:sorted", 2)
    axes = drawn(plot(*cases, sweeps=[sweep(along="keys", keys=["zipf", "sorted"])]))
    assert [(text.get_text(), text.get_position()[1]) for text in axes.texts] == [
        ("zipf", 0),
        ("sorted", 1),
    ]
    assert list(axes.lines[0].get_xdata()) == pytest.approx([1, 2])
    assert axes.get_xlim()[0] == 0
    assert {"keys", "µs per launch, lower is better"} <= {t.get_text() for t in axes.figure.texts}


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
    (chart,) = plot(*cases, sweeps=[sweep("A", names, along, n=sizes)]).charts
    assert (
        "ladder" if [point.label for point in chart.points][:2] == names[:2] else chart.layout
    ) == layout


def test_a_ladder_prints_each_figure_or_what_went_wrong():
    one = plot(rows("global/n:1", 1, demonstration=1, lost_updates=7), rows("cub/n:1", 25))
    axes = drawn(one)
    assert [
        (text.get_text(), round(getattr(text, "xy", text.get_position())[1])) for text in axes.texts
    ] == [
        ("global (demonstration)", 0),
        ("cub", 1),
        ("lost 7 updates", 0),
        ("25.0", 1),
    ]
    assert not one.charts[0].notes


def test_a_strategy_that_gives_up_on_one_input_keeps_one_row_of_a_ladder():
    gave_up = rows("cub/n:2", 1, demonstration=1, gave_up=1, verified=None)
    (chart,) = plot(rows("cub/n:1", 25), gave_up).charts
    assert [(p.label, p.text) for p in chart.points] == [
        ("cub", "25.0"),
        ("cub", "gave up (demonstration)"),
    ]


def test_tick_labels_do_not_overlap():
    sizes = [1 << shift for shift in range(10, 30)]
    cases = (rows(f"cub/type:{t}/footprint:{size}", 1) for size in sizes for t in "abc")
    axes = drawn(plot(*cases, sweeps=[sweep(along="footprint", type="abc", footprint=sizes)]))
    boxes = [label.get_window_extent() for label in axes.get_xticklabels() if label.get_text()]
    assert len(boxes) >= 3
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


def styles(names, **fields):
    cases = (rows(f"{name}/n:1", 1, **fields) for name in names)
    (family,) = load(document(*cases, sweeps=[sweep(strategies=names)])).families
    return {
        each.strategy: series_of(family, each.strategy, each.role).style for each in family.cases
    }


def test_styles_are_distinct_within_a_family_and_follow_a_strategys_kind():
    names = ["global", "cub", "cub_float", "tuned", "tuned_other", *"abcdefghijklmn"]
    big, small = styles(names), styles(["z", "cub", "tuned", "global"])
    assert len(set(big.values())) == len(names)
    assert [small[name] for name in ("cub", "tuned", "global")] == [
        big[name] for name in ("cub", "tuned", "global")
    ]
    assert [small[name].colour for name in ("cub", "tuned", "global")] == [
        "#0072B2",
        "#D55E00",
        "#000000",
    ]


def test_yardsticks_are_grey_hollow_and_dashed():
    (style,) = styles(["ceiling"], reference=1).values()
    assert (style.colour, style.hollow, style.line) == ("#666666", True, "--")


def test_the_page_embeds_a_plots_own_pixels(tmp_path):
    write_page(page_of([load(simple())], []), tmp_path)
    (text,) = re.findall(r'base64,([^"]*)', (tmp_path / "index.html").read_text())
    (file,) = tmp_path.glob("plots/*/sum.png")
    with Image.open(io.BytesIO(b64decode(text))) as embedded, Image.open(file) as plot:
        assert embedded.convert("RGB").tobytes() == plot.convert("RGB").tobytes()


def test_a_plot_has_few_greys_so_that_its_file_is_small():
    with Image.open(io.BytesIO(page_picture(page_of([load(simple())], []).plots[0]))) as picture:
        colours = [colour for _, colour in picture.convert("RGB").getcolors()]
    assert 4 <= sum(red == green == blue for red, green, blue in colours) <= 7


@pytest.mark.parametrize(
    ("l2", "marks"), [(50 << 20, {50 << 20: "L2 cache, 50 MiB"}), (4 << 30, {})]
)
def test_a_curve_by_footprint_marks_the_l2_cache_if_that_lies_on_it(l2, marks):
    sizes = [1 << 20, 1 << 30]
    cases = (rows(f"cub/footprint:{size}", 1) for size in sizes)
    one = plot(*cases, sweeps=[sweep(along="footprint", footprint=sizes)], context={"l2_bytes": l2})
    assert one.charts[0].places.marks == marks
    assert [line.get_xdata()[0] for line in drawn(one).lines[1:]] == list(marks)


@pytest.mark.parametrize("along", ["n", None])
def test_long_words_stay_within_the_picture(along):
    names, sizes = ["cub", "W" * 60, "a long name " * 12], [10**n for n in range(9, 15)]
    cases = (rows(f"{name}/n:{n}", 10**7) for name in names for n in sizes)
    sweeps = [sweep("A long title " * 12, names, along, n=sizes)]
    figure = drawn(plot(*cases, sweeps=sweeps)).figure
    boxes = [
        text.get_window_extent()
        for text in figure.findobj(Text)
        if text.get_text() and text.get_visible()
    ]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in (box.p0, box.p1))


def test_a_line_breaks_between_words_but_not_within_a_setting():
    room = width_of("keys = zipf, n =")
    assert wrapped("keys = zipf, n = 1,024", room) == ["keys = zipf,", "n = 1,024"]
