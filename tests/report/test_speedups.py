"""Speedups over a chosen strategy or run."""

import pytest

from command_line import pair, run_of
from command_line import report as report
from result_files import document, failed, rows


def speedups(done):
    return {row[0]: row[-1] for row in done.rows[1:]}


@pytest.mark.parametrize("unit", ["GB/s", "us", "ns"])
def test_above_one_is_faster_in_every_unit(report, unit):
    run = document(rows("cub/n:1", 100), rows("tuned/n:1", 50), unit=unit)
    done = report("table", run, "--ratio-to-strategy=cub")
    assert speedups(done) == {"tuned": "2.00×", "cub": "1.00×"}
    assert "relative to cub: above 1× is faster" in done.text


def test_the_base_is_shown_even_if_the_filter_leaves_it_out(report):
    run = run_of(rows("cub/n:1", 100), rows("cub/n:2", 1), rows("tuned/n:1", 50))
    done = report("table", run, "--filter=tuned", "--ratio-to-strategy=cub")
    assert done.rows[1:] == [["tuned", "80.0", "2.00×"], ["cub", "40.0", "1.00×"]]


def test_each_run_is_compared_with_its_own_base(report):
    done = report("table", pair(), pair(cub=200, label="1"), "--ratio-to-strategy=cub")
    assert done.rows[1] == ["tuned", "80.0", "2.00×", "80.0", "4.00×"]


def test_the_peer_is_its_fastest_call_and_a_slower_base_is_pointed_out(report):
    run = run_of(rows("cub/n:1", 100), rows("cub_float/n:1", 60), rows("tuned/n:1", 50))
    best, slower = (report("table", run, f"--ratio-to-strategy={name}") for name in ("peer", "cub"))
    assert (speedups(best)["tuned"], speedups(slower)["tuned"]) == ("1.20×", "2.00×")
    assert "another call is faster" not in best.text
    assert "another call is faster than the base of the speedups: “cub_float”" in slower.text


def test_a_call_of_the_peer_that_failed_is_pointed_out(report):
    sweeps = [
        {"title": "All", "axes": [{"name": "n", "values": ["1"]}], "strategies": ["cub_float"]}
    ]
    run = document(rows("cub/n:1", 100), failed("cub_float/n:1"), sweeps=sweeps)
    note = "Test GPU: The peer was measured only as “cub”, not as “cub_float”, which may be faster."
    assert note in report("table", run, "--ratio-to-strategy=peer").text


@pytest.mark.parametrize("base", [failed("cub/n:1"), rows("cub/n:1", 100, demonstration=1)])
def test_there_is_no_speedup_over_a_wrong_answer(report, base):
    done = report("table", run_of(base, rows("tuned/n:1", 50)), "--ratio-to-strategy=cub")
    assert speedups(done)["tuned"] == "–"


def test_a_demonstration_has_no_speedup(report):
    run = run_of(rows("cub/n:1", 100), rows("tuned/n:1", 50, demonstration=1))
    assert speedups(report("table", run, "--ratio-to-strategy=cub"))["tuned (demonstration)"] == "–"


def test_a_speedup_over_a_throttled_figure_is_marked(report):
    run = run_of(rows("cub/n:1", 100, throttled=1), rows("tuned/n:1", 50))
    assert speedups(report("table", run, "--ratio-to-strategy=cub"))["tuned"] == "2.00× (a)"


@pytest.mark.parametrize(
    "name", ["1.json", "./1.json", "h200", "NVIDIA H200", "rack 3", "fedcba98"]
)
def test_a_run_is_chosen_by_file_model_label_or_commit(report, name):
    base = pair(tuned=25, gpu_name="NVIDIA H200", label="rack 3", commit="fedcba9876")
    done = report("table", pair(gpu_name="NVIDIA H2000"), base, "--ratio-to-gpu", name)
    assert done.rows[1] == ["tuned", "80.0", "0.500×", "160", "1.00×"]


def test_a_name_that_fits_two_runs_is_refused_with_both(report):
    done = report("table", pair(label="a"), pair(label="b"), "--ratio-to-run=test")
    assert done.status == 2
    assert "fits 2 runs" in done.error
    assert "'Test GPU, label a'; 'Test GPU, label b'" in done.error


def test_a_base_run_without_the_cases_is_refused(report):
    base = run_of(rows("cub/n:1", 1), gpu_name="Other")
    done = report("table", pair(), base, "--filter=tuned", "--ratio-to-run=Other")
    assert (done.status, "Other has none of the chosen cases" in done.error) == (2, True)


def test_there_is_no_speedup_between_methods(report):
    done = report("table", pair(), pair(method=2, label="new"), "--ratio-to-run=0.json")
    assert speedups(done) == {"tuned": "– (a)", "cub": "– (a)"}
    assert "(a) No speedup: the two figures come from different methods." in done.text


def test_a_speedup_between_back_ends_is_marked(report):
    runs = pair(), pair(tuned=100, backend="vulkan")
    assert speedups(report("table", *runs, "--ratio-to-run=cuda"))["tuned"] == "0.500× (a)"
    records = report("table", *runs, "--ratio-to-run=cuda", "--format=csv").records
    assert {each["remarks"] for each in records if each["backend"] == "vulkan"} == {
        "speedup: across back ends"
    }


def test_a_strategy_is_also_chosen_by_the_name_that_the_table_shows(report):
    cases = rows("global/n:1", 100, family="scatter"), rows("tuned/n:1", 25, family="scatter")
    done = report("table", document(*cases, name="scatter"), "--ratio-to-strategy=atomicAdd")
    assert speedups(done) == {"contend::scatter_add": "4.00×", "atomicAdd": "1.00×"}


def test_runs_with_different_peers_are_refused(report):
    cases = rows("cub/n:1", 100), rows("tuned/n:1", 50)
    other = document(*cases, peer="tuned", context={"label": "1"})
    done = report("table", pair(), other, "--ratio-to-strategy=peer")
    assert done.status == 2
    assert "cub in Test GPU, label 0; tuned in Test GPU, label 1" in done.error


def test_a_plot_in_which_only_the_base_has_a_speedup_is_refused(report):
    runs = pair(), pair(method=2, label="new")
    done = report("plot", *runs, "--ratio-to-run=0.json", "--out=plot.svg")
    assert (done.status, "come from different methods" in done.error) == (2, True)
