"""Rendering another project's file. test_compare_reading has the traits of the format."""

import csv

from contend_report.cli import main
from result_files import load, markdown, table, write


def row(name, time=1500, **extra):
    return {"name": name, "real_time": time, "time_unit": "ns", **extra}


def file(*rows):
    return {"context": {"executable": "C:\\build\\bench.exe"}, "benchmarks": rows}


def test_times_share_a_unit_and_what_has_none_says_why():
    page = markdown(
        file(
            *(row("sort/1", time) for time in (1400, 1500, 9000)),
            row("sort/2", 0.003, time_unit="ms"),
            row("sort/3", 0),
            row("sort/4", 1, error_occurred=True, error_message="Oh."),
            row("sort/5_median", 2500, run_type="aggregate", aggregate_name="median"),
            {"name": "sort_BigO"},
        )
    )
    times = [each["time"] for each in table(page, "All cases")]
    assert times == ["1.50", "3.00", "skipped", "failed", "2.50"]
    assert "µs per iteration, lower is better." in page
    assert "Its time is zero or not a number." in page


def test_nothing_is_claimed_that_the_file_does_not_say():
    page = markdown(file(row("a"))).partition("## Reading the tables")[0]
    assert "## Unnamed machine, bench.exe" in page
    assert [word for word in ["verified", "checked", "cache", "GPU", "WARN"] if word in page] == []


def test_many_cases_are_split_into_plots_that_can_be_read():
    run = load(file(*(row(f"sort/{size}") for size in range(50)), row("lone")))
    sizes = {family.name: len(family.cases) for family in run.families}
    assert sizes == {"sort, part 1": 40, "sort, part 2": 10, "Benchmarks": 1}


def test_a_name_stays_text_in_every_file(tmp_path, capsys):
    name = "=../<b>$x^$|\x1b[1m"
    source = write(tmp_path / "run.json", file(*(row(f"{name}/{size}") for size in range(4))))
    out = tmp_path / "out"
    assert main(["render", str(source), "--out", str(out)]) == 0
    assert "\x1b" not in capsys.readouterr().out
    assert "<b>$x" not in (out / "index.html").read_text(encoding="utf-8")
    assert "../<b>" not in (out / "README.md").read_text(encoding="utf-8")
    assert (out / "plots/unnamed-machine-bench-exe/unnamed.png").is_file()
    with (out / "results.csv").open(encoding="utf-8") as lines:
        assert next(csv.DictReader(lines))["name"].startswith("'=")
