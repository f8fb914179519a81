"""Runs whose rounds alternated are judged by the ratio within each pair."""

import json
import random

import pytest

from contend_report.cli import main
from result_files import document, rows, write

CASES, ROUNDS = 60, 6


def paired(seed, slowdown=1.0):
    """Both sides of a pair share an effect of up to 10%, and each has 0.4% of its own."""
    draw = random.Random(seed)
    shared = [[draw.uniform(95, 105) for _ in range(ROUNDS)] for _ in range(CASES)]

    def side(factor, **context):
        cases = [
            rows(f"way{n}/n:1", *(time * factor * draw.gauss(1, 0.004) for time in times))
            for n, times in enumerate(shared)
        ]
        return document(*cases, context={"pair": "ab", "method": 2, **context})

    return side(1, commit="1111111"), side(slowdown, commit="2222222", dirty=True)


@pytest.fixture
def judge(tmp_path, capsys):
    def run(before, after):
        if before:
            write(tmp_path / "run.json.before", before)
        path = write(tmp_path / "run.json", after)
        status = main(["compare-pairs", str(path), "--threshold=2", "--format=json"])
        out, error = capsys.readouterr()
        return status, error or json.loads(out)

    return run


@pytest.mark.parametrize("seed", range(10))
def test_what_a_pair_shares_is_neither_a_false_alarm_nor_a_hiding_place(judge, seed):
    status, report = judge(*paired(seed))
    assert (status, report["counts"]["same"]) == (0, CASES)
    status, report = judge(*paired(seed, 1.03))
    assert (status, report["counts"]["slower"] >= 0.95 * CASES) == (1, True)


def test_the_same_times_without_the_pairing_cannot_show_it(compare):
    before, after = paired(0, 1.03)
    del after["context"]["pair"]
    assert compare(before, after, "--threshold=2")[1]["counts"]["slower"] == 0


@pytest.mark.parametrize("factors", [(1.1, 1.5, 3), (2, 1, 3), (1, 1.3, 1.6)])
@pytest.mark.parametrize("cases", [1, 2, CASES])
def test_a_strategy_that_is_slower_by_uneven_factors_fails(judge, factors, cases):
    before, after = paired(0)
    for side in (before, after):
        side["benchmarks"] = side["benchmarks"][: cases * ROUNDS]
        for index, row in enumerate(side["benchmarks"]):
            row["name"] = f"sum/tuned/n:{index // ROUNDS}"
    for row in after["benchmarks"]:
        row["real_time"] *= factors[row["repetition_index"] % 3]
    status, report = judge(before, after)
    assert (status, report["counts"]["slower"]) == (1, cases)
    assert "sum/tuned" in report["summary"][1]


def test_pairs_that_are_all_noisy_do_not_count_as_passed(judge):
    before, after = paired(0)
    for row in after["benchmarks"]:
        row["real_time"] *= (0.8, 1, 1.25)[row["repetition_index"] % 3]
    status, report = judge(before, after)
    assert (status, report["undecided_cases"]) == (0, CASES)
    assert report["summary"][0].startswith("Nothing could be decided: ")


def test_it_names_the_code_on_each_side(judge):
    before, after = paired(0)
    after["context"] |= {"project": "mine", "project_commit": "abcdef012"}
    note = judge(before, after)[1]["notes"][0]
    assert "Before: Contend 1111111. After: mine abcdef0, Contend 2222222 (modified)." in note


def test_a_case_that_only_the_earlier_side_has_is_lost_although_both_are_filtered(judge):
    before, after = paired(0)
    after["benchmarks"] = after["benchmarks"][ROUNDS:]
    after["context"]["filtered"] = True
    assert "lost 1 case" in judge(before, after)[1]["notes"][0]


def test_files_that_are_no_pair_are_refused(judge):
    before, after = paired(0)
    assert "run.json.before: No such file" in judge(None, after)[1]
    before["context"]["pair"] = "another"
    assert "not from the same run" in judge(before, after)[1]
    del after["context"]["pair"]
    status, error = judge(before, after)
    assert (status, "not measured with --against" in error) == (2, True)
