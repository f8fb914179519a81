"""A program with a user's own strategies, on the CPU."""

import re

import pytest

from contend_report.cli import main

ONE_THREAD = ["--filter=^host/.*cpu_threads:1/", "--rounds=2", "--out=run.json"]


def strategies(done):
    assert done.returncode == 0, done.stderr
    return {"/".join(name.split("/")[:2]) for name in done.stdout.split()}


def errors(program):
    rows = program.result()["benchmarks"]
    return {row["name"]: row["error_message"] for row in rows if "error_message" in row}


def test_it_runs_only_the_users_cases_and_their_peers_unless_asked(own, contend):
    mine = {"host/mine", "host/my_runs", "sums/plain", "sums/other", "sums/joined"}
    assert strategies(own("list")) == mine | {"host/atomic"}
    assert strategies(own("list", "--all-cases")) == mine | strategies(contend("list"))
    left_out = own("list", "--filter=^host/mutex/")
    assert (left_out.returncode, "--all-cases" in left_out.stderr) == (2, True)


def test_the_result_file_and_the_page_say_which_strategies_are_the_users(own, capsys):
    assert own("run", "--device=cpu", "--rounds=1", "--out=run.json").returncode == 0
    context = own.result()["context"]
    assert (context["filtered"], context["own_cases"], context["project"]) == (
        True,
        True,
        "contend",
    )
    host = next(family for family in context["families"] if family["name"] == "host")
    assert {each["name"] for each in host["strategies"] if each.get("own")} == {"mine", "my_runs"}

    assert main(["render", str(own.folder / "run.json"), "--out", str(own.folder / "page")]) == 0
    assert re.search(r"host \(CPU figures\) +mine +[\d.,]+ ", capsys.readouterr().out)
    page = (own.folder / "page/README.md").read_text()
    assert "Your strategies" in page
    assert "is filtered" not in page
    assert list((own.folder / "page/plots").glob("*/sums.png"))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("wrong", "wrong answer: bin 17 is 2035, not 1035"),
        ("past", "wrong answer: it wrote out of bounds, at index 256 of an array of 256 elements"),
        ("before", "wrong answer: it wrote out of bounds, at index -2 of an array of 256 elements"),
        ("input", "wrong answer: bin "),
        ("crash", "the worker crashed with signal 9"),
        ("hang", "the worker timed out after 1 s"),
    ],
)
def test_a_mistake_costs_its_own_case_alone(own, mistake, message):
    assert own("run", "--device=cpu", "--timeout=1", *ONE_THREAD, OWN=mistake).returncode == 1
    ((name, error),) = errors(own).items()
    assert name == "host/mine/bins:256/cpu_threads:1/n:262144"
    assert error.startswith(message)


def test_a_case_that_hangs_is_not_tried_again(own):
    own("run", "--device=cpu", "--timeout=1", *ONE_THREAD, OWN="hang")
    assert (own.folder / "hangs").read_text() == "once\n"


def test_what_a_strategy_prints_is_shown_and_costs_no_row(own):
    done = own("run", "--device=cpu", *ONE_THREAD, OWN="print")
    assert (done.returncode, "no line end" in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("taken", "host already has a strategy named 'atomic'"),
        ("twice", "sums already has a strategy named 'plain'"),
        ("same_family", "there is already a family named 'host'"),
        ("family", "there is no family named 'histgram'. This program has: "),
        ("name", "the strategy's name 'My kernel' must be lower-case letters"),
        ("unit", "the unit 'GiB/s' is not one of GB/s, "),
        ("peer", "the peer 'nobody' is not a strategy of sums"),
        ("sweep", "the sweep 'By size' names 'absent'"),
        ("along", "the sweep 'By size' is plotted over 'size'"),
    ],
)
def test_a_wrong_declaration_is_an_error_at_start_that_names_the_file(own, mistake, cause):
    done = own("list", OWN=mistake)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"own_on_cpu.cpp: {cause}" in done.stderr
