"""Uneven slowdowns, lost cases, and what the method, the card and the clock change."""

import pytest

from comparisons import OTHERS, SLOW, STEADY, case, dated, outcome, run_of
from result_files import document, rows, skipped


@pytest.mark.parametrize("device", ["gpu", "cpu"])
@pytest.mark.parametrize("times", [(200, 250, 300), (150, 300, 1000), (150, 160, 400), (150, 900)])
def test_an_uneven_slowdown_does_not_pass_for_noise(compare, device, times):
    base, new = (run_of(case(*each), device=device) for each in (STEADY, times))
    assert outcome(compare(base, new))[:2] == (1, "slower")


def test_an_uneven_slowdown_is_caught_against_several_runs_and_on_a_short_launch(compare):
    assert outcome(compare([dated(1, 100), dated(2, 104)], run_of(case(150, 250, 400))))[0] == 1
    assert outcome(compare(run_of(case(3, 3.05, 3.1)), run_of(case(4.5, 6, 9))))[0] == 1


@pytest.mark.parametrize(
    ("device", "base", "new"),
    [("gpu", STEADY, (101, 250, 400)), ("cpu", (60, 80, 100), (130, 170, 220))],
)
def test_rounds_that_are_not_all_far_apart_stay_noisy(compare, device, base, new):
    runs = (run_of(case(*each), device=device) for each in (base, new))
    assert outcome(compare(*runs))[:2] == (0, "noisy")


def found(result):
    return next(each for each in result[1]["cases"] if each["name"] == "sum/tuned/n:1")


def test_a_case_whose_method_changed_is_shown_but_not_gated(compare):
    result = compare(run_of(case(*STEADY)), run_of(case(*SLOW), method=2), "--strict")
    assert outcome(result) == (0, "slower", 1.2)
    assert (found(result)["gated"], found(result)["note"]) == (False, "method changed, not gated")
    assert "changed from 1 to 2 for 21 cases" in " ".join(result[1]["notes"])


def test_a_case_that_a_new_method_left_alone_is_still_gated(compare):
    new = run_of(case(*SLOW, method=1), method=2)
    assert outcome(compare(run_of(case(*STEADY)), new)) == (1, "slower", 1.2)


def test_runs_of_an_older_method_do_not_count_beside_one_of_the_same(compare):
    history = [dated(1, 100, method=2), dated(2, 150), dated(3, 150)]
    assert outcome(compare(history, dated(9, 120, method=2))) == (1, "slower", 1.2)


@pytest.mark.parametrize(
    ("row", "cards", "status"),
    [
        ({"times_host": 1}, ("a", "b"), 0),
        ({"times_host": 1}, (None, "b"), 0),
        ({"timing": "end_to_end"}, ("a", "b"), 0),
        ({"timing": "end_to_end", "times_host": 0}, ("a", "b"), 1),
        ({"times_host": 1}, ("a", "a"), 1),
        ({"depends_on_card": 1}, ("a", "b"), 0),
        ({"depends_on_card": 1}, ("a", "a"), 1),
        ({"timing": "end_to_end"}, (None, None), 1),
        ({}, ("a", "b"), 1),
    ],
)
def test_a_case_that_times_the_host_is_gated_only_on_the_same_card(compare, row, cards, status):
    base, new = (
        run_of(case(*STEADY, **row), card=cards[0]),
        run_of(case(*SLOW, **row), card=cards[1]),
    )
    assert outcome(compare(base, new)) == (status, "slower", 1.2)


@pytest.mark.parametrize(
    ("card", "time", "verdict"), [("a", 106, "slower"), ("b", 106, "noisy"), ("b", 108, "slower")]
)
def test_a_change_from_another_card_must_pass_the_threshold_further(compare, card, time, verdict):
    base = run_of(case(100, 100.01, 100.02), card="a")
    new = run_of(case(time, time + 0.01, time + 0.02), card=card)
    assert outcome(compare(base, new))[1] == verdict


def test_a_case_that_begins_to_wait_for_the_host_is_still_gated(compare):
    base = run_of(case(*STEADY, times_host=0), card="a", method=2)
    new = run_of(case(*SLOW, times_host=1), card="b", method=2)
    assert outcome(compare(base, new)) == (1, "slower", 1.2)


def test_the_same_cards_runs_are_preferred(compare):
    history = [dated(1, 100, card="a"), dated(2, 150, card="b"), dated(3, 150, card="b")]
    assert outcome(compare(history, dated(9, 120, card="a"))) == (1, "slower", 1.2)


@pytest.mark.parametrize(("clock", "status"), [(1950, 1), (1500, 2)])
def test_the_measured_clock_decides_whether_a_capped_run_is_a_baseline(compare, clock, status):
    context = {"throttle_reasons": ["power cap"], "peak_sm_clock_mhz": 1980}
    base = document(case(*STEADY, sm_clock_mhz=clock), context=context)
    assert compare([base], document(case(*SLOW)))[0] == status


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_the_first_line_says_that_cases_were_lost(compare, form):
    base = run_of(case(*STEADY), rows("cub/n:1", *STEADY))
    status, text = compare(base, run_of(skipped("cub/n:1")), form=form)
    assert (status, "lost 2 cases" in text.splitlines()[0]) == (0, True)
    selection = document(*OTHERS, context={"filtered": True})
    assert "lost" not in compare(base, selection, form=form)[1]
