"""--filter, and the axis values that the changed cases share."""

from itertools import product

import pytest

from comparisons import STEADY
from result_files import document, failed, rows

KEYS, BINS = ("uniform", "zipf", "sorted"), range(10)


def run(is_slow=lambda keys, bins: False, *more):
    cases = (
        rows(
            f"tuned/type:u32/keys:{k}/bins:{b}",
            *(t * (1.5 if is_slow(k, b) else 1) for t in STEADY),
        )
        for k, b in product(KEYS, BINS)
    )
    return document(*cases, *more)


@pytest.mark.parametrize(
    ("is_slow", "end"),
    [
        (lambda keys, bins: keys == "zipf", "in 10 of 30 cases. All 10 have `keys:zipf`."),
        (lambda keys, bins: keys != "zipf" and bins == 3, "cases. Both have `bins:3`."),
        (lambda keys, bins: (keys == "zipf") == (bins == 3), "in 19 of 30 cases."),
        (lambda keys, bins: True, "in 30 of 30 cases."),
    ],
)
def test_a_value_that_sets_the_changed_cases_apart_is_named(compare, is_slow, end):
    assert compare(run(), run(is_slow), form="markdown")[1].splitlines()[1].endswith(end)


@pytest.mark.parametrize(("pattern", "status", "cases"), [("zipf", 1, 10), ("d/bins:[12]$", 0, 2)])
def test_only_the_chosen_cases_count(compare, pattern, status, cases):
    new = run(lambda keys, bins: keys == "zipf", failed("cub/n:1"))
    found, report = compare(run(), new, "--filter", pattern)
    assert (found, len(report["cases"]), report["counts"]["failed"]) == (status, cases, 0)
    assert f"Only the cases that match '{pattern}' count." in report["notes"]


def test_a_case_outside_the_filter_is_neither_lost_nor_a_suspect(compare, tmp_path):
    base, new = (
        run(lambda *_: False, rows("gone/n:1", *STEADY)),
        run(lambda keys, _: keys == "zipf"),
    )
    assert compare(base, new, "--filter=sorted", "--strict", "--write-suspects")[0] == 0
    assert not (tmp_path / "new.json.suspects").exists()
    assert compare(base, new, "--filter=gone", "--strict")[1]["objections"] == ["1 case removed"]


@pytest.mark.parametrize(
    ("pattern", "cause"), [("absent", "matches no case"), ("(", "not a regular expression")]
)
def test_a_filter_that_cannot_choose_is_refused(compare, pattern, cause):
    status, error = compare(run(), run(), "--filter", pattern)
    assert (status, cause in error) == (2, True)
