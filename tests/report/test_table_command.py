"""Which figures `table` gives, and what it says of them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import contend_report
from command_line import AWKWARD, pair, run_of
from command_line import report as report
from contend_report.errors import InputError
from contend_report.reading.filters import matching
from result_files import document, failed, merged_run, rows, skipped, write

SIZES = [
    rows(f"{name}/n:{n}", time * n) for name, time in [("cub", 100), ("tuned", 50)] for n in (2, 1)
]


def test_a_figure_is_the_median_to_three_digits_with_its_unit_and_spread(report):
    done = report("table", run_of(rows("tuned/n:1", 30, 27, 33)))
    assert done.status == 0
    assert done.rows == [["strategy", "Test GPU, GB/s", "spread"], ["tuned", "133", "20.0%"]]
    assert "higher is better" in done.text
    assert "median of 3 rounds. Spread is (max - min) / median" in done.text


def test_one_round_has_no_spread(report):
    done = report("table", pair())
    assert done.rows[1:] == [["tuned", "80.0"], ["cub", "40.0"]]
    assert "no spread" in done.text


def test_without_spread_columns_the_caption_gives_the_largest(report):
    done = report(
        "table", run_of(rows("cub/n:1", 99, 101), rows("tuned/n:1", 45, 55)), "--no-spread"
    )
    assert len(done.rows[0]) == 2
    assert "is at most 20.0%" in done.text


def test_the_caption_gives_hardware_versions_and_commit(report):
    facts = {"driver": "580.1", "toolkit": "13.0", "cccl_version": "3.0", "contend_version": "9.9"}
    caption = report("table", pair(sm_count=132, dirty=True, **facts)).text.splitlines()[0]
    for fact in ("Test GPU", "132 SMs", "driver 580.1", "CUDA 13.0", "CCCL 3.0", "Contend 9.9"):
        assert fact in caption
    assert "commit 0123abc with uncommitted changes" in caption


def test_the_caption_says_once_what_all_runs_share(report):
    text = report("table", pair(driver="1"), pair(driver="2", gpu_name="Other")).text
    assert "Test GPU: driver 1. Other: driver 2. Both runs:" in text
    assert text.count("0123abc") == 1


def test_a_few_strategies_of_one_run_are_columns_and_numbers_rise(report):
    assert report("table", run_of(*SIZES)).rows == [
        ["n", "tuned, GB/s", "cub, GB/s"],
        ["1", "80.0", "40.0"],
        ["2", "40.0", "20.0"],
    ]


def test_an_axis_can_be_the_columns(report):
    assert report("table", run_of(*SIZES), "--columns", "n").rows == [
        ["strategy", "n = 1, GB/s", "n = 2, GB/s"],
        ["tuned", "80.0", "40.0"],
        ["cub", "40.0", "20.0"],
    ]


@pytest.mark.parametrize(
    ("other", "names"),
    [
        ({"gpu_name": "Other"}, ["Test GPU", "Other"]),
        ({"backend": "vulkan"}, ["Test GPU (CUDA)", "Test GPU (Vulkan)"]),
        ({"label": "rack"}, ["Test GPU, label 0", "Test GPU, label rack"]),
        ({"commit": "fedcba9876"}, ["Test GPU, 0123abc", "Test GPU, fedcba9"]),
        ({"date": "2026-01-31T13:00:00Z"}, ["Test GPU, 12:00:00", "Test GPU, 13:00:00"]),
        ({}, ["Test GPU, 0.json", "Test GPU, 1.json"]),
    ],
)
def test_two_runs_are_named_by_what_differs(report, other, names):
    header, first, _ = report("table", pair(), pair(tuned=25, **other)).rows
    assert header[1:] == [f"{name}, GB/s" for name in names]
    assert first == ["tuned", "80.0", "160"]


def test_runs_that_differ_only_in_their_folder_are_numbered(report):
    files = [str(write(Path(folder, "run.json"), pair())) for folder in "ab"]
    assert report("table", *files).rows[0][1:] == ["Test GPU, run 1, GB/s", "Test GPU, run 2, GB/s"]


def test_a_run_with_none_of_the_cases_is_named(report):
    other = run_of(rows("cub/n:1", 1), gpu_name="Other")
    assert (
        "None of these cases is in “Other”" in report("table", pair(), other, "--filter=tuned").text
    )


def test_figures_in_different_units_never_share_a_table(report):
    in_time = document(rows("tuned/n:1", 50), unit="us", context={"gpu_name": "Other"})
    first, one, second, two = report("table", pair(), in_time, "--filter=tuned").rows
    assert ("GB/s" in first[1], one[1], "µs" in second[1], two[1]) == (True, "80.0", True, "50.0")


def test_other_projects_files_share_one_unit_and_are_marked_unverified(report):
    def foreign(host, time):
        row = {"name": "BM_sort/8", "real_time": time, "time_unit": "us"}
        return {"context": {"host_name": host}, "benchmarks": [row]}

    header, row = report("table", foreign("a", 900), foreign("b", 3000)).rows
    assert header[1].startswith("a (unverified), ms")
    assert row[1:] == ["0.900", "3.00"]


def test_strategies_have_known_names_and_csv_has_both(report):
    run = document(rows("global/n:1", 50, family="histogram"), name="histogram")
    assert report("table", run).rows[1][0] == "atomicAdd"
    assert report("table", run, "--raw-names").rows[1][0] == "global"
    (record,) = report("table", run, "--format=csv").records
    assert (record["strategy"], record["strategy_name"]) == ("global", "atomicAdd")


@pytest.mark.parametrize(
    ("case", "word", "cause", "status"),
    [
        (failed("cub/n:1"), "failed", "Wrong sum", 1),
        (rows("cub/n:1", 10, verified=0), "failed", "not verified", 1),
        (skipped("cub/n:1"), "skipped", "Too big", 0),
        (rows("cub/n:1", 10, demonstration=1, gave_up=1), "gave up", "deadline", 0),
        (rows("cub/n:1", 10, demonstration=1, lost_updates=3), "lost updates", "wrong", 0),
    ],
)
def test_a_case_that_did_not_do_the_job_has_no_figure(report, case, word, cause, status):
    run = run_of(rows("tuned/n:1", 50), case)
    done = report("table", run)
    assert (done.status, done.rows[2][1], bool(done.error)) == (status, word, bool(status))
    assert cause in done.text
    record = report("table", run, "--format=csv").records[1]
    assert (record["status"], record["figure"]) == (word, "")


def test_a_case_that_one_run_lacks_is_shown_as_missing(report):
    runs = pair(), run_of(rows("tuned/n:1", 50), gpu_name="Other")
    assert report("table", *runs).rows[2] == ["cub", "40.0", "–"]
    records = report("table", *runs, "--format=csv").records
    assert [each["run"] for each in records if each["status"] == "not run"] == ["Other"]


@pytest.mark.parametrize(
    ("context", "word"),
    [
        ({"other_processes": 1}, "shared GPU"),
        ({"mig": True}, "MIG slice"),
        ({"device_type": "software"}, "software device"),
        ({"build_type": "Debug"}, "unoptimised"),
        ({"rounds": 3}, "fewer rounds"),
        ({"extra": {"throttled": 1}}, "throttled"),
        ({"extra": {"processor": "cpu"}}, "CPU figures"),
    ],
)
def test_a_disturbed_run_carries_the_remark_in_its_name(report, context, word):
    assert report("table", pair(**context)).rows[0][1] == f"Test GPU ({word}), GB/s"
    assert report("table", pair(**context), "--format=csv").records[0]["remarks"] == word


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({"demonstration": 1}, "demonstration"),
        ({"reference": 1}, "yardstick"),
        ({"cache": "warm"}, "warm cache"),
        ({"timing": "end_to_end"}, "end to end"),
        ({"times_host": 1}, "host-dependent"),
        ({"detail": {"implementation": "emulated"}}, "emulated"),
    ],
)
def test_an_unlike_strategy_carries_the_remark_in_its_name(report, fields, word):
    done = report("table", run_of(rows("tuned/n:1", 50), rows("cub/n:1", 100, **fields)))
    assert [row[0] for row in done.rows[1:]] == ["tuned", f"cub ({word})"]
    assert f"- {word.capitalize()}: " in done.text


def test_a_remark_on_one_figure_is_a_letter_with_a_note(report):
    done = report("table", run_of(rows("tuned/n:1", 50), rows("cub/n:1", 100, throttled=1)))
    assert done.rows[1:] == [["tuned", "80.0"], ["cub", "40.0 (a)"]]
    assert "(a) Throttled: " in done.text


def test_only_cases_whose_method_changed_are_marked(report):
    newer = run_of(rows("tuned/n:1", 50), rows("cub/n:1", 100, method=1), method=2, label="new")
    done = report("table", pair(), newer)
    assert done.rows[1:] == [["tuned", "80.0 (a)", "80.0"], ["cub", "40.0", "40.0"]]
    assert "(a) Method 1: " in done.text


def test_a_caveat_goes_with_its_strategy(report):
    done = report("table", document(rows("tuned/n:1", 50), caveat="Unordered."))
    assert done.rows[1][0] == "tuned†"
    assert "† tuned: Unordered." in done.text


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("", {"a/b/n:1", "a/c/n:16", "b/a/n:x"}),
        ("b/", {"a/b/n:1", "b/a/n:x"}),
        ("^a/(b|c)/n:1$", {"a/b/n:1"}),
        ("n:[[:digit:]]{2}", {"a/c/n:16"}),
        ("^b[^]*x", {"b/a/n:x"}),
        ("^a/(?!b)", {"a/c/n:16"}),
        ("A", set()),
    ],
)
def test_the_filter_finds_a_match_anywhere_in_a_name(pattern, found):
    assert matching(["a/b/n:1", "a/c/n:16", "b/a/n:x"], pattern) == found


def test_a_filter_that_would_never_finish_is_stopped():
    with pytest.raises(InputError, match="too much time"):
        matching(["a" * 80], "(.*)*x", cpu_seconds=0.01)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--filter=tund"], "matches none of the 2 cases. A name looks like sum/cub/n:1"),
        (["--filter=("], "is not a regular expression"),
        (["--filter=[[:punct:]]"], "is not a regular expression"),
        (["--columns=keys"], "Give one of: strategy, run, n"),
        (["--filter=tuned", "--ratio-to-strategy=CUB"], "or one of: cub, tuned"),
        (["--ratio-to-run=H100"], "fits no run. Give a file, or one of: 'Test GPU'"),
        (["missing.json"], "missing.json: No such file"),
    ],
)
def test_a_wrong_request_names_its_cause_and_prints_no_table(report, flags, cause):
    done = report("table", pair(), *flags)
    assert (done.status, done.out) == (2, "")
    assert cause in done.error


def test_a_file_without_cases_is_refused(report):
    assert report("table", run_of()).error == "contend-report: no case in 0.json\n"


def test_names_stay_text_in_markdown(report):
    done = report("table", run_of(rows(f"{AWKWARD}/n:1", 50), gpu_name=AWKWARD))
    assert done.rows == [["strategy", f"{AWKWARD}, GB/s"], [AWKWARD, "80.0"]]
    assert r"\=a_b %c \&d \#e \$f\$ \|g \*h\* \<i\> \\j {k} \~l ^m" in done.out


def test_names_stay_text_in_csv(report):
    (record,) = report("table", pair(label=AWKWARD), "--filter=cub", "--format=csv").records
    assert record["label"] == f"'{AWKWARD}"


def test_csv_has_plain_numbers_and_the_origin_in_every_row(report):
    run = run_of(rows("cub/n:1048576", 4), rows("tuned/n:1048576", 3, 2, 2.5), driver="580")
    record = report("table", run, "--format=csv", "--ratio-to-strategy=cub").records[1]
    expected = {"axis_n": "1048576", "figure": "1600", "min": "1333.33", "max": "2000"}
    expected |= {"spread": "0.4", "unit": "GB/s", "better": "higher", "speedup": "1.6"}
    expected |= {"speedup_over": "cub", "commit": "0123abc", "driver": "580"}
    assert {column: record[column] for column in expected} == expected


@pytest.mark.parametrize("form", ["markdown", "latex", "csv"])
def test_the_bytes_do_not_depend_on_the_process_or_its_locale(tmp_path, form):
    files = [write(tmp_path / f"{n}.json", run_of(*SIZES, label=f"é日{n}")) for n in range(3)]
    command = [sys.executable, "-m", "contend_report", "table", *files, "--format", form]
    environment = os.environ | {"PYTHONPATH": str(Path(contend_report.__file__).parents[1])}
    first, second = (
        subprocess.run(command, env=environment | more, capture_output=True, check=True).stdout
        for more in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2", "PYTHONIOENCODING": "ascii"})
    )
    assert first == second
    assert "é日2".encode() in first


def test_a_litmus_test_gives_its_weak_outcomes(report):
    run = run_of(
        rows("tuned/n:1", 50), rows("cub/n:1", 100, demonstration=1, weak_per_million=1234)
    )
    assert [row[-1] for row in report("table", run).rows] == ["weak per million", "", "1,234"]
    assert report("table", run, "--format=csv").records[1]["weak_per_million"] == "1234"


def test_a_filter_that_matches_nothing_gets_an_example_from_its_own_family(report):
    other = document(rows("a/n:1", 1, family="b"), name="b")
    assert "looks like b/a/n:1" in report("table", pair(), other, "--filter=^b/x").error


@pytest.fixture
def history(report):
    """The folder `runs`. Only its oldest run has n:2, and only PyTorch's has `torch`."""
    runs = {
        "full": run_of(*SIZES, preset="full", commit="aaaaaaa", date="2026-01-01T00:00:00Z"),
        "new": pair(tuned=25, commit="ccccccc"),
        "old": pair(tuned=40, commit="bbbbbbb", date="2026-01-02T00:00:00Z"),
        "other": pair(tuned=20, gpu_name="Other", date="2026-01-01T00:00:00Z"),
        "torch": run_of(rows("torch/n:1", 10), backend="pytorch", date="2026-01-01T00:00:00Z"),
    }
    for name, run in runs.items():
        write(Path("runs", f"{name}.json"), run)


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        ([], "new other torch"),
        (["--all-runs"], "full new old other torch"),
        (["--filter=n:2"], "full"),
        (["--filter=torch"], "torch"),
        (["runs/old.json"], "new old other torch"),
        (["--filter=tuned", "--ratio-to-run=bbbbbbb"], "new old other"),
        (["--filter=tuned", "--ratio-to-run=runs/full.json"], "full new other"),
        (["--filter=tuned", "--ratio-to-run=Test"], "new other"),
    ],
)
def test_a_folder_gives_the_newest_runs_that_have_the_cases(report, arguments, files):
    records = report("table", "runs", *arguments, "--format=csv").records
    assert {each["file"] for each in records} == {f"{name}.json" for name in files.split()}


@pytest.mark.usefixtures("history")
def test_cases_that_only_an_older_run_has_are_not_left_out_silently(report):
    done = report("table", "runs", "--filter=tuned")
    assert (done.status, done.rows[1:]) == (0, [["tuned", "160", "200"]])
    assert "left out 1 case that only older runs have, such as sum/tuned/n:2" in done.error
    assert report("table", "runs", "--filter=tuned/n:1").error == ""


def test_each_folder_gives_its_own_newest_run(report):
    write(Path("before/run.json"), pair(date="2026-01-01T00:00:00Z"))
    write(Path("after/run.json"), pair(tuned=25))
    assert report("table", "before", "after").rows[1] == ["tuned", "80.0", "160"]


def test_a_family_that_only_an_older_run_has_adds_no_column_to_the_others(report):
    gone = document(rows("a/n:1", 1, family="gone"), name="gone")
    write(Path("runs/old.json"), merged_run(pair(date="2026-01-01T00:00:00Z"), gone))
    write(Path("runs/new.json"), pair(tuned=25))
    rows_shown = [row for row in report("table", "runs").rows if row[0] != "strategy"]
    assert rows_shown == [["tuned", "160"], ["cub", "40.0"], ["a", "4,000"]]
