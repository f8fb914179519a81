"""What `plot` draws, and where it writes."""

import shutil
import subprocess
import warnings
from itertools import product
from pathlib import Path

import pytest

from charts import points
from command_line import AWKWARD, pair, run_of, svg_texts
from command_line import report as report
from contend_report.analysis.chosen.selection import Request, select
from contend_report.plots.chosen import chosen_charts
from contend_report.plots.styles import numbered
from result_files import document, failed, load, rows, write


def chart(*documents, bars_by=None, **request):
    (only,) = chosen_charts(select(list(map(load, documents)), Request(**request)), bars_by)
    return only


def curve(strategy, sizes=(1, 10, 100, 1000), **fields):
    return [row for n in sizes for row in rows(f"{strategy}/n:{n}", 4000 / n, **fields)]


def test_a_bar_is_the_median_with_the_range_of_its_rounds():
    drawn = chart(run_of(rows("tuned/n:1", 100, 50, 80)))
    assert [(point.text, point.values) for point in drawn.points] == [("50.0", (40, 50, 80))]


def test_speedups_replace_the_figures_and_their_whiskers():
    run = document(rows("cub/n:1", 100), rows("tuned/n:1", 50, 25, 100), unit="us")
    drawn = chart(run, base_strategy="cub")
    assert drawn.points[0].values == pytest.approx((1, 2, 4))
    assert drawn.figures.title == "speedup over cub, higher is better"


def test_one_numeric_axis_gives_curves_unless_bars_are_asked_for():
    run = run_of(curve("tuned"), curve("cub"))
    drawn = chart(run)
    assert (drawn.layout, drawn.place_scale) == ("curves", "log")
    assert {p.place: p.figure for p in points(drawn, "tuned")} == pytest.approx(
        {n: n for n in (1, 10, 100, 1000)}
    )
    assert chart(run, bars_by="strategy").layout == "bars"


def test_each_strategy_has_a_colour_and_each_run_a_line_style():
    drawn = chart(*(run_of(curve("tuned"), curve("cub"), gpu_name=name) for name in "AB"))
    assert {f"{each.label}, {each.variant}": each.style for each in drawn.series} == {
        "tuned, A": numbered(0, 0),
        "tuned, B": numbered(0, 1),
        "cub, A": numbered(1, 0),
        "cub, B": numbered(1, 1),
    }


def test_every_gap_in_the_curves_is_explained():
    gappy = run_of(curve("tuned"), curve("cub", (1, 10)), failed("cub/n:100"), gpu_name="A")
    notes = chart(gappy, run_of(curve("tuned"), gpu_name="B")).notes
    assert {"cub, A: failed at n = 100.", "cub, A: not run at n = 1,000.", "cub, B: not run."} <= {
        *notes
    }


def test_a_failed_case_is_a_word_in_place_of_a_bar(report):
    done = report("plot", run_of(rows("tuned/n:1", 50), failed("cub/n:1")), "--out=a.svg")
    assert done.status == 1
    assert {"80.0", "failed", "1 case failed: Wrong sum."} <= set(svg_texts("a.svg"))


@pytest.mark.parametrize(("fields", "hatched"), [({}, False), ({"throttled": 1}, True)])
def test_a_disturbed_figure_is_hatched(report, fields, hatched):
    report("plot", run_of(rows("tuned/n:1", 50), rows("cub/n:1", 99, **fields)), "--out=a.svg")
    assert ("<pattern" in Path("a.svg").read_text(encoding="utf-8")) == hatched


def test_the_caption_is_drawn_or_else_printed_and_the_notes_are_always_drawn(report):
    run = run_of(curve("tuned", throttled=1))
    report("plot", run, "--out=with.svg")
    printed = report("plot", run, "--out=without.svg", "--no-caption").out
    drawn, bare = (" ".join(svg_texts(name)) for name in ("with.svg", "without.svg"))
    assert ["0123abc" in text for text in (drawn, bare, printed)] == [True, False, True]
    assert "Throttled" in bare


@pytest.mark.parametrize("name", [AWKWARD, "_hidden", "Zoë Ωλ", "日本"])
def test_names_stay_text_in_svg(report, name):
    report("plot", run_of(curve(name), curve("cub")), "--out=a.svg")
    assert name in svg_texts("a.svg")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_names_stay_text_in_pdf(report):
    report("plot", pair(gpu_name=f"{AWKWARD} Zoë Ω"), "--out=a.pdf")
    text = subprocess.run(["pdftotext", "a.pdf", "-"], capture_output=True, check=True).stdout
    assert f"{AWKWARD} Zoë Ω" in text.decode()


def test_a_character_that_no_font_has_is_refused_rather_than_drawn_as_a_box(report, monkeypatch):
    monkeypatch.setattr(
        "contend_report.plots.drawing.fonts._lacking", lambda _, some: some & {"日"}
    )
    done = report("plot", pair(label="日"), "--out=a.png")
    assert (done.status, "the characters 日" in done.error, Path("a.png").exists()) == (
        2,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<?xml"), ("a.pdf", b"%PDF"), ("a.PNG", b"\x89PNG")]
)
def test_the_same_input_gives_the_same_bytes_at_any_time(report, monkeypatch, name, start):
    versions = set()
    for time in ("0", "1000000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", time)
        assert report("plot", pair(other_processes=1), f"--out=new/{name}").status == 0
        versions.add(Path("new", name).read_bytes())
    assert [content[: len(start)] for content in versions] == [start]
    assert [path.name for path in Path("new").iterdir()] == [name]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([pair(), "--filter=x"], "matches none"),
        ([run_of(failed("cub/n:1"))], "nothing to plot: no chosen case has a value (failed)"),
        ([run_of(*(rows(f"cub/k:v{n}", 1) for n in range(61)))], "need 61 bars, and 60 fit"),
        ([pair(label=str(n)) for n in range(9)], "run has 9 values, and 8 fit"),
        ([pair(), document(rows("a/n:1", 1, family="b"), name="b")], "--filter '^sum/'"),
        ([pair(), "--bars-by=keys"], "--bars-by: these cases have no 'keys'"),
    ],
)
def test_a_plot_that_cannot_be_drawn_leaves_the_old_file(report, arguments, cause):
    Path("a.svg").write_text("old")
    done = report("plot", *arguments, "--out=a.svg")
    assert (done.status, Path("a.svg").read_text()) == (2, "old")
    assert cause in done.error


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("a.jpg", "must end in .svg, .pdf or .png"),
        ("run.json", "must end in .svg, .pdf or .png"),
        ("run.json/a.svg", "cannot write there: not a folder"),
        ("folder.svg", "not a regular file"),
        ("link.svg", "is one of the input files"),
    ],
)
def test_a_wrong_output_is_refused_and_the_input_is_kept(report, out, cause):
    before = write(Path("run.json"), pair()).read_bytes()
    Path("folder.svg").mkdir()
    Path("link.svg").symlink_to("run.json")
    done = report("plot", "run.json", "--out", out)
    assert (done.status, Path("run.json").read_bytes()) == (2, before)
    assert cause in done.error


def test_a_full_disk_leaves_the_old_file_and_no_other(report, monkeypatch):
    def fill(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("a.svg").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill)
    done = report("plot", pair(), "--out=a.svg")
    assert (done.status, "No space left" in done.error) == (2, True)
    assert sorted(path.name for path in Path().iterdir()) == ["0.json", "a.svg"]
    assert Path("a.svg").read_text() == "old"


def test_a_character_that_the_usual_font_lacks_comes_from_another(report):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        label = "\N{MATHEMATICAL SCRIPT CAPITAL A}"  # in the STIX fonts, which matplotlib has too
        assert report("plot", pair(label=label), "--out=a.png").status == 0


def test_a_logarithmic_axis_keeps_its_zero(report):
    run = run_of(*(rows(f"tuned/work:{work}", 50) for work in (0, 16, 256, 4096)))
    report("plot", run, "--out=a.svg")
    assert {"0", "16", "256", "4,096", "work (log scale, with 0 added)"} <= set(svg_texts("a.svg"))


def test_long_names_that_differ_only_in_the_middle_stay_different(report):
    names = [f"{'a' * 150}<{kind}>{'z' * 150}" for kind in ("float", "double")]
    strategies = [{"name": f"s{i}", "title": name} for i, name in enumerate(names)]
    run = document(rows("s0/n:1", 1), rows("s1/n:1", 2), strategies=strategies, peer="s0")
    report("plot", run, "--out=a.svg")
    text = "".join(svg_texts("a.svg"))
    assert all(name in text for name in names)


def grid(strategy, pairs, **fields):
    return [row for n, k in pairs for row in rows(f"{strategy}/n:{n}/k:{k}", 40 / n / k, **fields)]


def test_two_numeric_axes_give_a_map_with_a_panel_for_each_strategy():
    run = run_of(grid("tuned", product((2, 1), (1, 4))), grid("cub", [(1, 1), (1, 4), (2, 1)]))
    drawn = chart(run)
    assert (drawn.layout, drawn.places.title, drawn.columns.title) == ("heat", "n", "k")
    assert [(p.label, p.column, p.text) for p in drawn.panels["cub"]] == [
        *[("1", "1", "100"), ("1", "4", "400")],
        *[("2", "1", "200"), ("2", "4", "not run")],
    ]
    assert chart(run, base_strategy="cub").panels["tuned"][0].text == "1.00×"
    assert chart(run, bars_by="strategy").layout == "bars"


def test_a_map_gives_the_largest_spread_in_its_caption():
    run = run_of(grid("tuned", [(1, 1), (1, 2), (2, 1)]), rows("tuned/n:2/k:2", 9, 10, 11))
    assert "is at most 20.0%" in chart(run).caption


def test_an_axis_that_is_too_long_for_the_columns_of_a_map_gives_the_rows():
    assert chart(run_of(grid("tuned", product((1, 2), range(1, 20))))).places.title == "k"


def test_axes_that_change_together_give_bars_instead_of_a_blank_map():
    assert chart(run_of(grid("tuned", [(1, 1), (2, 2), (3, 3)]))).layout == "bars"
