"""A folder's baseline is the code as it was last published."""

import pytest

from comparisons import OTHERS, case, dated, outcome, run_of
from result_files import document, rows


def history(*times, **context):
    """A run a day, each of another commit."""
    return [dated(day, time, commit=f"c{day}", **context) for day, time in enumerate(times, 1)]


@pytest.mark.parametrize(
    ("times", "new", "expected"),
    [
        ((100, 100, 100, 126), 126, (0, "same", 1.0)),  # a slowdown that was accepted
        ((245, 245, 245, 100), 245, (1, "slower", 2.45)),  # a speed-up that is undone
        ((116, 116, 116, 100), 116, (1, "slower", 1.16)),
        ((108, 100), 108, (1, "slower", 1.08)),
        ((130, 100), 150, (1, "slower", 1.5)),
        ((100, 240, 100), 240, (1, "slower", 2.4)),  # a mistake that comes back
        ((100, 100, 126), 100, (0, "faster", 0.79)),
    ],
)
@pytest.mark.parametrize("one_commit", [False, True])
def test_older_runs_never_outvote_the_newest(compare, times, new, expected, one_commit):
    runs = [dated(day, t) for day, t in enumerate(times, 1)] if one_commit else history(*times)
    assert outcome(compare(runs, dated(9, new), "--strict")) == expected


@pytest.mark.parametrize(("new", "verdict"), [(109, "noisy"), (115, "slower")])
def test_a_case_that_has_jumped_to_and_fro_must_leave_that_range(compare, new, verdict):
    assert outcome(compare(history(100, 108, 100, 108, 100), dated(9, new)))[1] == verdict


@pytest.mark.parametrize(("older", "verdict"), [(100, "noisy"), (150, "slower")])
def test_older_runs_add_to_the_noise_only_since_the_last_lasting_change(compare, older, verdict):
    loud = [
        run_of(case(older * 0.85, older, older * 1.15), date=f"2026-01-0{day}") for day in (1, 2)
    ]
    assert outcome(compare([*loud, dated(3, 100)], dated(9, 110)))[1] == verdict


@pytest.mark.parametrize("mine", [{"card": "a"}, {"label": "mine"}])
def test_old_code_on_this_card_does_not_outvote_new_code_on_another(compare, mine):
    runs = [dated(1, 200, commit="old", **mine), dated(2, 100, commit="new", card="b")]
    assert outcome(compare(runs, dated(9, 200, **mine))) == (1, "slower", 2.0)


def test_a_case_that_the_newest_run_lacks_has_the_last_time_that_was_published(compare):
    quick = document(*OTHERS[:15], context={"date": "2026-01-05", "commit": "c5"})
    status, report = compare([*history(200, 100), quick], dated(9, 120))
    assert outcome((status, report)) == (1, "slower", 1.2)
    assert [run["commit"] for run in report["comparisons"][0]["baseline"]] == ["c2", "c5"]


def test_a_newer_run_of_a_larger_preset_does_not_make_cases_seem_removed(compare):
    full = run_of(case(99.5, 100, 100.5), rows("more/n:1", 1, 1, 1), preset="full")
    assert compare([dated(1, 100), full], dated(9, 100), "--strict")[0] == 0


def test_a_case_that_only_older_code_had_is_not_removed(compare):
    old = run_of(case(99.5, 100, 100.5), rows("gone/n:1", 1, 1, 1), date="2026-01-01", commit="c")
    assert compare([old, dated(2, 100)], dated(9, 100), "--strict")[0] == 0


def test_single_rounds_of_older_code_are_no_rounds_of_the_newest(compare):
    runs = [
        document(case(time), context={"date": f"2026-01-0{day}", "commit": f"c{day}"})
        for day, time in enumerate((200, 201, 200, 100.2, 100), 1)
    ]
    assert outcome(compare(runs, document(case(199, 200, 201)))) == (1, "slower", 2.0)


def test_drift_is_reported_but_does_not_fail(compare):
    status, text = compare(history(100, 104, 108, 112), dated(9, 112), form="table")
    assert (status, "12% slower than in the oldest run, of Contend c1" in text) == (0, True)


@pytest.mark.parametrize(
    ("times", "new", "expected"),
    [
        ((100, 100.2, 99.9, 100.1, 130), 130, (0, "same", 1.0)),
        ((240, 241, 239, 100.3, 100), 240, (1, "slower", 2.4)),
    ],
)
def test_another_projects_files_of_different_days_are_no_reruns(compare, times, new, expected):
    def file(day, *rounds):
        benchmarks = [{"name": "sort", "real_time": time} for time in rounds]
        return {"context": {"date": f"2026-01-0{day}"}, "benchmarks": benchmarks}

    runs = [file(day, time) for day, time in enumerate(times, 1)]
    assert outcome(compare(runs, file(9, new - 0.5, new, new + 0.5)), "sort") == expected


def test_a_newest_run_of_one_round_borrows_the_older_runs_noise(compare):
    newest = document(case(100), *OTHERS, context={"commit": "new"})
    assert outcome(compare([dated(1, 130), newest], dated(9, 150))) == (1, "slower", 1.5)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"dirty": True, "build_digest": "1"}, {"dirty": True, "build_digest": "2"}),
        ({"commit": "unknown", "build_digest": "1"}, {"commit": "unknown", "build_digest": "2"}),
        ({"driver": "1"}, {"driver": "2"}),
    ],
)
def test_an_equal_commit_does_not_always_let_this_cards_older_run_serve(compare, old, new):
    runs = [dated(1, 240, card="a", **old), dated(2, 100, card="b", **new)]
    assert outcome(compare(runs, dated(9, 240, card="a", **new))) == (1, "slower", 2.4)


def test_one_case_from_another_card_does_not_widen_the_margin_of_the_rest(compare):
    def run(time, *more, **context):
        return run_of(case(time, time + 0.01, time + 0.02), *more, **context)

    rare = rows("rare/n:1", 5, 5, 5)
    runs = [run(100, rare, card="b", commit="old", date="2026-01-01"), run(100, card="a")]
    assert outcome(compare(runs, run(106, rare, card="a"))) == (1, "slower", 1.06)


def test_it_has_not_passed_if_the_method_of_most_cases_changed(compare):
    new = run_of(case(99.5, 100, 100.5, method=1), method=2)
    outcome = compare(dated(1, 100), new)[1]["summary"][0]
    assert outcome == "Nothing could be decided: there is no verdict on 20 of 21 cases."
