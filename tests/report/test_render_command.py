import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import contend_report
from answers import answered
from contend_report.cli import main
from result_files import document, failed, rows, simple, sweep, write


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def render(content, out="out"):
    return main(["render", str(write(Path("run.json"), content)), "--out", out])


def files(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_render_writes_the_page_and_plots_and_prints_a_summary(capsys):
    assert render(simple(sweeps=[sweep("A", n=[1]), sweep("B")])) == 0
    assert capsys.readouterr().out.splitlines() == [
        "Test GPU, label 0: every answer was right.",
        "2 cases: 2 verified, 0 skipped, 0 failed.",
        "",
        "Headlines. Mean speedups in the main sweeps, and the worst on any input. "
        "† marks a caveat.",
        "Family  Strategy  Peer  vs peer  Worst  vs best other",
        "sum     tuned     cub     2.00×  2.00×          2.00×",
        "Wrote out/index.html",
        "Wrote out/README.md",
    ]
    assert b"(plots/test-gpu-0/sum.png)" in files("out")["README.md"]
    assert sorted(files("out")) == [
        "README.md",
        "index.html",
        "plots/test-gpu-0/sum.png",
        "results.csv",
    ]


@pytest.mark.parametrize("content", [simple(), answered()], ids=["tables", "answers"])
def test_another_process_with_other_settings_writes_the_same_bytes(content):
    render(content)
    Path("matplotlibrc").write_text("font.size: 20\n")
    settings = {
        "PYTHONPATH": str(Path(contend_report.__file__).parents[1]),
        "PYTHONIOENCODING": "ascii",
    }
    command = [sys.executable, "-m", "contend_report", "render", "run.json", "--out", "again"]
    subprocess.run(command, env=os.environ | settings, check=True)
    assert files("again") == files("out")


def test_a_failed_case_exits_1_with_the_page_written():
    assert render(document(failed("cub/n:1"))) == 1
    assert sorted(files("out")) == ["README.md", "index.html", "results.csv"]


def test_an_older_run_is_listed_and_its_failures_do_not_count():
    older = document(failed("cub/n:1"), context={"date": "2020-01-01T00:00:00Z"})
    write(Path("runs/old.json"), older)
    write(Path("runs/new.json"), document())
    assert main(["render", "runs", "--out", "out"]) == 0
    assert b"- old.json: Test GPU, label 0, 2020-01-01" in files("out")["README.md"]


def test_only_stale_plots_of_an_earlier_render_are_removed():
    render(simple())
    shutil.copy("out/plots/test-gpu-0/sum.png", "out/plots/test-gpu-0/kept.png")
    Path("out/plots/test-gpu-0/mine.png").write_text("not a plot")
    render(document())
    assert set(files("out/plots")) == {"test-gpu-0/kept.png", "test-gpu-0/mine.png"}


@pytest.mark.parametrize(
    "name", ["README.md", "index.html", "results.csv", "plots/test-gpu-0/sum.png"]
)
def test_a_users_own_file_is_refused_and_nothing_changes(capsys, name):
    Path("out", name).parent.mkdir(parents=True)
    Path("out", name).write_text("file,date\n# My notes\n")
    assert render(simple()) == 2
    assert f"out/{name} was not written by contend-report" in capsys.readouterr().err
    assert files("out") == {name: b"file,date\n# My notes\n"}


def test_pages_of_details_that_are_no_longer_written_are_removed_but_not_a_users():
    assert render(answered()) == 0
    folder = Path("out/details/test-gpu-0")
    shutil.copy(folder / "scatter.md", folder / "copy.md")
    (folder / "notes.md").write_text("# My notes")
    render(document())
    assert set(files("out/details")) == {"test-gpu-0/copy.md", "test-gpu-0/notes.md"}


def test_a_users_page_in_place_of_a_familys_is_refused(capsys):
    Path("out/details/test-gpu-0").mkdir(parents=True)
    Path("out/details/test-gpu-0/scatter.md").write_text("# My notes")
    assert render(answered()) == 2
    assert "scatter.md was not written by contend-report" in capsys.readouterr().err
    assert list(files("out")) == ["details/test-gpu-0/scatter.md"]


def test_a_users_picture_in_place_of_a_plot_keeps_the_earlier_page_too():
    render(simple())
    Image.new("RGB", (4, 4)).save("out/plots/test-gpu-0/sum.png")
    before = files("out")
    assert render(simple(context={"commit": "other"})) == 2
    assert files("out") == before


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_page_can_be_rendered_over_whatever_its_line_ends(line_end):
    render(simple())
    for name in ["README.md", "index.html", "results.csv"]:
        Path("out", name).write_bytes(Path("out", name).read_bytes().replace(b"\n", line_end))
    assert render(document()) == render(document(), "fresh") == 0
    assert files("out") == files("fresh")


@pytest.mark.filterwarnings("error::UserWarning")
def test_odd_names_are_drawn_as_they_are():
    name = r"_$\nonsense$ 中 " + "long" * 50
    content = document(rows(f"{name}/n:1", 1), context={"gpu_name": f"../{name}"})
    assert render(content) == 0
    assert len(files("out")) == 4


@pytest.mark.parametrize(
    ("source", "out", "message"),
    [
        ("missing.json", "out", "missing.json: No such file or directory"),
        ("empty", "out", "empty: no *.json file"),
        ("run.json", "run.json", "run.json: cannot write there: not a folder"),
        ("run.json", "run.json/out", "run.json/out: cannot write there"),
    ],
)
def test_a_wrong_path_exits_2_with_the_cause(capsys, source, out, message):
    write(Path("run.json"), simple())
    Path("empty").mkdir()
    assert main(["render", source, "--out", out]) == 2
    assert capsys.readouterr().err.startswith(f"contend-report: {message}")
    assert not Path("out").exists()


@pytest.mark.parametrize("arguments", [[], ["render", "a"], ["render", "a", "--out", ""]])
def test_a_wrong_command_exits_2(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
