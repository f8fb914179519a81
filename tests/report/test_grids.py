import pytest
from matplotlib import colormaps

from charts import panels
from contend_report.errors import InputError
from contend_report.site.contents import page_of
from result_files import document, failed, load, markdown, rows, skipped, sweep, table

CORNER = "op ↓ type →"


def crossed(*cases, grid=("op", "type"), figures=(), **axes):
    one = sweep(op=["add", "min"], type=["u32", "f32", "f64"], **axes)
    return document(*cases, sweeps=[{**one, "grid": grid}], figures=figures)


def sparse():
    return crossed(
        rows("global/op:min/type:u32", 10, 10, 11, detail={"implementation": "native"}, rate=2.5),
        rows("global/op:add/type:f32", 400, detail={"implementation": "emulated"}, rate=0.125),
        skipped("global/op:add/type:f64"),
        failed("global/op:min/type:f64"),
        figures=[{"counter": "rate", "title": "Rate"}],
    )


def heat_map(content):
    return page_of([load(content)], []).plots[0].charts[0]


def test_a_pivot_table_has_each_case_in_its_cell_and_the_worst_spread():
    page = markdown(sparse())
    assert table(page, "global") == [
        {CORNER: "add", "u32": "", "f32": "10.0 (emulated)", "f64": "skipped"},
        {CORNER: "min", "u32": "400 (native)", "f32": "", "f64": "failed"},
    ]
    assert "worst spread 10.0%" in page


def test_a_counter_is_pivoted_like_the_figure():
    assert table(markdown(sparse()), "Rate (global)") == [
        {CORNER: "add", "u32": "", "f32": "0.125 (emulated)", "f64": "skipped"},
        {CORNER: "min", "u32": "2.50 (native)", "f32": "", "f64": "failed"},
    ]


def test_a_heat_map_draws_each_figure_where_its_labels_say():
    chart = heat_map(sparse())
    assert [(p.column, p.values, p.text) for p in chart.points if p.label == "add"] == [
        ("u32", (), ""),
        ("f32", pytest.approx((10,)), "10.0\nemulated"),
        ("f64", (), "skipped"),
    ]
    axes = panels(chart)[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["u32", "f32", "f64"]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["add", "min"]
    assert tuple(axes.images[0].get_array()[1, 0]) == colormaps["viridis"](1.0)[:3]
    assert {text.get_position(): text.get_text() for text in axes.texts} == {
        (1, 0): "10.0\nemulated",
        (2, 0): "skipped",
        (0, 1): "400",
        (2, 1): "failed",
    }


def test_each_strategy_and_other_setting_has_a_panel_on_one_scale():
    times = {("global", "a"): 1, ("global", "b"): 10, ("cub", "a"): 100}
    cases = (rows(f"{s}/op:add/type:u32/keys:{k}", time) for (s, k), time in times.items())
    content = crossed(*cases, keys="ab")
    chart = heat_map(content)
    titles = ["global: keys = a", "global: keys = b", "cub: keys = a"]
    assert list(chart.panels) == titles
    page = markdown(content)
    assert [table(page, title)[0]["u32"] for title in titles] == ["4,000", "400", "40.0"]
    assert chart.figure_scale == "log"
    *maps, bar = panels(chart)
    assert bar.get_xlim() == pytest.approx((40, 4000))
    for axes, share in zip(maps, [1.0, 0.5, 0.0], strict=True):
        assert tuple(axes.images[0].get_array()[0, 0]) == pytest.approx(
            colormaps["viridis"](share)[:3], abs=0.01
        )


@pytest.mark.parametrize("grid", ["op", ["op"], ["op", "op"], ["op", "n"], ["op", "type", "op"]])
def test_a_malformed_grid_is_refused(grid):
    with pytest.raises(InputError, match=r"run\.json: .*sweeps\[0\]\.grid must be"):
        load(crossed(grid=grid))


@pytest.mark.parametrize(
    ("count", "names"), [(6, ["sum"]), (7, [f"sum-size-{n}" for n in range(7)])]
)
def test_a_family_of_many_panels_has_a_picture_under_each_sweep(count, names):
    sweeps = [sweep(f"Size {n}", n=[n]) for n in range(count)]
    content = document(*(rows(f"cub/n:{n}", 1) for n in range(count)), sweeps=sweeps)
    plots = page_of([load(content)], []).plots
    assert [plot.path for plot in plots] == [f"plots/test-gpu-0/{name}.png" for name in names]
    under_heading = "#### Size 3\n\n![Plot of Size 3](plots/test-gpu-0/sum-size-3.png)"
    assert (under_heading in markdown(content)) == (count == 7)
