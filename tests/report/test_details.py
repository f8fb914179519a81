import io

import pytest
from matplotlib import colormaps
from PIL import Image

from charts import panels
from contend_report.errors import InputError
from contend_report.plots.drawing.pictures import page_picture
from contend_report.site.contents import page_of
from result_files import document, load, markdown, rows, table


def detailed(case, *details):
    """A round for each detail."""
    plain = rows(case, *[100] * len(details))
    return [{**row, "detail": detail} for row, detail in zip(plain, details, strict=True)]


def matrices(*each):
    return detailed("cub/n:1", *({"matrix": one, "matrix_title": "Trip"} for one in each))


def cycles(case, *each, title="Cycles"):
    return detailed(case, *({"distribution": one, "distribution_title": title} for one in each))


def test_an_ordinary_table_marks_only_what_is_emulated_and_lists_instructions():
    native = {"implementation": "native", "instruction": "REDG.E.ADD"}
    emulated = {"implementation": "emulated", "instruction": "ATOMG.E.CAS"}
    unknown = {"implementation": "unknown"}
    page = markdown(document(detailed("cub/n:1", native), detailed("cub/n:2", unknown, emulated)))
    assert [row["cub"] for row in table(page, "Sizes")] == ["40.0", "40.0 (emulated)"]
    assert [list(row.values()) for row in table(page, "Instructions")] == [
        ["cub", "1", "native", "REDG.E.ADD"],
        ["cub", "2", "emulated", "ATOMG.E.CAS"],
    ]


def test_a_matrix_is_the_median_of_each_element_without_the_diagonal():
    content = document(matrices([[0, 1], [90, 0]], [[0, 50], [10, 0]], [[0, 4], [20, 0]]))
    plot = page_of([load(content)], []).plots[1]
    assert plot.path == "plots/test-gpu-0/sum-matrix-sizes.png"
    assert {(p.label, p.column): p.values for p in plot.charts[0].points} == {
        ("0", "0"): (),
        ("0", "1"): (4,),
        ("1", "0"): (20,),
        ("1", "1"): (),
    }
    assert "Least 4, median 12, most 20." in markdown(content)


def test_distributions_are_pooled_over_rounds():
    content = document(cycles("cub/n:1", [1, 2, 3], [4, 500]), cycles("cub/n:2", [1234, 1237.2]))
    assert [list(row.values()) for row in table(markdown(content), "Cycles")] == [
        ["cub", "1", "1", "3", "500", "5"],
        ["cub", "2", "1,234", "1,236", "1,237", "2"],
    ]
    (chart,) = page_of([load(content)], []).plots[1].charts
    assert ([point.label for point in chart.points], chart.figure_scale) == (
        ["cub · 1", "cub · 2"],
        "log",
    )
    axes = panels(chart)[0]
    (box,) = axes.containers[0]
    assert list(axes.lines[0].get_xdata()) == [1, 500]
    assert (box.get_x(), box.get_x() + box.get_width()) == (2, 4)
    assert axes.collections[1].get_segments()[0][0][0] == 3


def test_distributions_in_different_units_do_not_share_a_picture():
    content = document(cycles("cub/n:1", [1]), cycles("cub/n:2", [2], title="ns"))
    plots = page_of([load(content)], []).plots[1:]
    assert [plot.charts[0].title for plot in plots] == ["Cycles", "ns"]
    assert plots[0].path != plots[1].path


@pytest.mark.filterwarnings("error::UserWarning")
def test_details_without_any_range_are_drawn_on_a_scale_that_holds_them():
    content = document(matrices([[0, 5], [5, 0]]), cycles("cub/n:2", [0]))
    _, matrix, strips = page_of([load(content)], []).plots
    tiles, bar = panels(matrix.charts[0])
    assert (tiles.images[0].get_array() == 1).all(axis=2).tolist() == [[True, False], [False, True]]
    assert bar.get_xlim() == (0, 5)
    assert panels(strips.charts[0])[0].get_xlim() == (0, 1)
    with Image.open(io.BytesIO(page_picture(matrix))) as picture:
        colour = colormaps["viridis"](1.0, bytes=True)[:3]
        counts = {each: count for count, each in picture.getcolors(1 << 24)}
        assert counts[colour] > picture.width * picture.height / 5


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        (["native"], "detail must be an object"),
        ([{"implementation": "fast"}], "detail.implementation must be one of native"),
        ([{"instruction": 3}], "detail.instruction must be a string"),
        ([{"matrix": [[0, 1]]}], "detail.matrix must be a square"),
        ([{"matrix": [[0, 1], [True, 0]]}], "detail.matrix must be a square"),
        ([{"matrix": [[1]]}, {"matrix": [[0, 1], [1, 0]]}], "a matrix of 1 by 1"),
        ([{"distribution": [1, None]}], "detail.distribution must be a list of numbers"),
        ([{"distribution": [-1]}], "none below zero"),
    ],
)
def test_a_malformed_detail_is_refused_with_the_file_and_the_cause(details, cause):
    with pytest.raises(InputError, match=rf"run\.json: benchmarks\[\d\].*{cause}"):
        load(document(detailed("cub/n:1", *details)))
