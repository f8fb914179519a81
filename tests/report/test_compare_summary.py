"""What a comparison says first: the outcome, the grouped changes, the cards and the commits."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comparisons import STEADY
from contend_report.compare.sentences import amount_of
from result_files import document, failed, rows, skipped

FAMILIES = "histogram", "mutex", "queue", "scatter", "token"
STRATEGIES = "global", "shared", "cub", "merged", "tuned"
NAMES = [f"{f}/{s}/n:{n}" for f in FAMILIES for s in STRATEGIES for n in range(4)]
H100 = {"gpu_name": "NVIDIA H100 80GB HBM3", "label": "rack3", "driver": "580"}


def suite(factors=(), times=STEADY, fields=(), **context):
    """100 cases. `factors` and `fields` apply to those whose name has a match of the key."""

    def applying(settings, name):
        return [value for key, value in dict(settings).items() if re.search(key, name)]

    def case(name):
        family, _, rest = name.partition("/")
        factor = [1, *applying(factors, name)][-1]
        extra = {"sm_clock_mhz": context.get("clock", 1980), **[{}, *applying(fields, name)][-1]}
        return rows(rest, *(time * factor for time in times), family=family, **extra)

    return document(*map(case, NAMES), context={**H100, **context})


@pytest.fixture
def opening(compare):
    """The first paragraph of the comment, by line."""
    return lambda *sides: compare(*sides, form="markdown")[1].partition("\n\n")[0].splitlines()


def test_a_slower_strategy_is_one_line_with_the_card_and_both_commits_follow(compare):
    new = suite({"histogram/tuned": 1.2}, commit="fedcba9876")
    status, text = compare(suite(), new, form="markdown")
    shown, _, folded = text.partition("<details>")
    assert (status, shown.strip().splitlines()) == (
        1,
        [
            "**Failed: 4 cases slower.**",
            "- H100, rack3: `histogram/tuned` is 20% slower in 4 of 4 cases.",
            "",
            "H100, rack3: compared Contend fedcba9 with a baseline of Contend 0123abc.",
            "100 gated cases: 4 slower, 96 same.",
        ],
    )
    assert folded.count("| histogram/tuned/") == 4


@pytest.mark.parametrize(
    ("factors", "statement"),
    [
        ({"mutex/cub/n:[01]": 1.1}, "`mutex/cub` is 10% slower in 2 of 4 cases."),
        ({"mutex/cub/n:1": 3}, "`mutex/cub/n:1` is 3.0 times slower."),
        ({"mutex/cub": 0.8}, "`mutex/cub` is 25% faster in 4 of 4 cases."),
        (
            {"mutex/cub": 1.1, "mutex/cub/n:3": 1.9},
            "`mutex/cub` is 10% to 90% slower (median 10%) in 4 of 4 cases.",
        ),
        ({"mutex/[gsmt]": 1.1}, "`mutex` is 10% slower in 16 of 20 cases, across 4 strategies."),
    ],
)
def test_a_group_states_its_own_range_and_count(opening, factors, statement):
    assert opening(suite(), suite(factors))[1:] == [f"- H100, rack3: {statement}"]


@given(st.lists(st.floats(1.001, 50), min_size=1, max_size=9))
def test_a_stated_range_holds_every_ratio_to_the_digits_shown(ratios):
    amount, _ = amount_of(ratios)
    figures = [float(each) for each in re.findall(r"[\d.]+", amount)]
    ends = figures if amount.endswith("times") else [1 + each / 100 for each in figures]
    tolerance = 0.05 if amount.endswith("times") else 0.005
    assert (ends[0], ends[-1]) == pytest.approx((min(ratios), max(ratios)), rel=tolerance)


def test_slower_and_faster_cases_of_one_strategy_are_not_averaged(opening):
    assert opening(suite(), suite({"mutex/cub": 1.25, "mutex/cub/n:[23]": 0.8}))[1:] == [
        "- H100, rack3: `mutex/cub` is 25% slower in 2 of 4 cases.",
        "- H100, rack3: `mutex/cub` is 25% faster in 2 of 4 cases.",
    ]


def test_a_count_says_when_it_leaves_out_cases_that_are_not_gated(opening):
    fields = {"mutex/cub/n:0": {"demonstration": 1}}
    lines = opening(suite(fields=fields), suite({"mutex/cub": 1.2}, fields=fields))
    assert lines[1].endswith("is 20% slower in 3 of 3 gated cases.")


@pytest.mark.parametrize(
    ("context", "cause"),
    [
        ({"driver": "590"}, "The driver changed from 580 to 590."),
        ({"clock": 1830}, "The measured SM clock changed from 1980 to 1830 MHz."),
        ({}, "The driver and the clock did not change."),
    ],
)
def test_a_change_in_all_cases_is_one_line_with_the_driver_or_clock(compare, context, cause):
    text = compare(suite(), suite({"": 1.08}, **context), form="markdown")[1]
    assert text.splitlines()[1:3] == [f"- H100, rack3: all 100 cases are 8% slower. {cause}", ""]
    assert text.count(cause) == 1


def test_only_the_driver_of_the_newest_run_counts(opening):
    base = [suite(date=f"2026-01-0{day}", driver=d, commit=d) for day, d in enumerate("112", 1)]
    assert opening(base, suite({"": 1.08}, driver="2"))[1].endswith("clock did not change.")
    assert opening(base, suite({"": 1.08}, driver="1"))[1].endswith("driver changed from 2 to 1.")


def test_a_change_in_some_cases_of_every_family_is_one_line(opening):
    (line,) = opening(suite(), suite({"n:0": 1.08}))[1:]
    assert "25 of 100 cases are 8% slower, across 5 families." in line


def test_a_few_of_another_projects_functions_are_named_and_the_rest_folded(compare):
    def file(slower):
        times = ([time * (1.2 if n < slower else 1) for time in STEADY] for n in range(20))
        cases = [rows(f"{k}", *t, family=f"BM_{n}") for n, t in enumerate(times) for k in (8, 64)]
        return document(*cases) | {"context": {"host_name": "ci", "executable": "./bench"}}

    shown, _, folded = compare(file(0), file(8), form="markdown")[1].partition("<details>")
    line = r"- ci, bench: `BM_\d` is 20% slower in 2 of 2 cases."
    assert [len(re.findall(line, text)) for text in (shown, folded)] == [6, 2]
    assert "compared new.json with a baseline of base.json" in shown


def test_a_much_slower_strategy_does_not_hide_in_a_general_change(opening):
    general, own = opening(suite(), suite({"": 1.08, "queue/cub": 1.5}))[1:]
    assert "96 of 100 cases are 8% slower" in general
    assert own.endswith("`queue/cub` is 50% slower in 4 of 4 cases.")


def test_a_general_change_below_the_threshold_passes_but_is_stated(opening):
    outcome, line = opening(suite(), suite({"": 1.03}, driver="590"))
    assert outcome.startswith("**Passed")
    assert line.endswith("median case is 3% slower. The driver changed from 580 to 590.")


def test_cards_that_changed_alike_share_a_line_and_others_do_not(opening):
    cards = {"0": 1.2, "1": 1.2, "2": 1}
    new = [suite({"mutex/cub": factor}, label=label) for label, factor in cards.items()]
    assert opening(suite(), new) == [
        "**Failed in 2 of 3 runs: 4 cases slower in each.**",
        "- H100, labels 0 and 1: `mutex/cub` is 20% slower in 8 of 8 cases.",
    ]
    new[1] = suite({"mutex/cub": 1.6}, label="1")
    assert opening(suite(), new)[1:] == [
        "- H100, label 1: `mutex/cub` is 60% slower in 4 of 4 cases.",
        "- H100, label 0: `mutex/cub` is 20% slower in 4 of 4 cases.",
    ]


def test_cards_that_a_short_name_would_confuse_get_a_longer_one(opening):
    models = ["NVIDIA H100 80GB HBM3", "NVIDIA H100 94GB HBM2e"]
    base = [suite(gpu_name=name) for name in models]
    new = [suite({"mutex/cub": 1.2}, gpu_name=name) for name in (*models, models[1])]
    assert [line.partition(":")[0] for line in opening(base, new)[1:]] == [
        "- NVIDIA H100 94GB HBM2e, rack3 (1.json) and rack3 (2.json)",
        "- NVIDIA H100 80GB HBM3, rack3",
    ]


def test_failed_and_lost_cases_are_grouped_with_their_reason(opening):
    base = document(*(rows(f"{s}/n:{n}", *STEADY) for s in "abcd" for n in range(3)), context=H100)
    cases = [failed("a/n:0"), failed("a/n:1"), rows("a/n:2", *STEADY)]
    cases += [skipped(f"b/n:{n}") for n in range(3)] + [rows(f"d/n:{n}", *STEADY) for n in range(3)]
    assert opening(base, document(*cases, context=H100))[1:] == [
        "- H100, rack3: `sum/a` failed in 2 of 3 cases: Wrong sum.",
        "- H100, rack3: `sum/c` is missing in 3 of 3 cases.",
        "- H100, rack3: `sum/b` is now skipped in 3 of 3 cases: Too big.",
    ]


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_a_passing_run_counts_its_noisy_cases_and_lists_them_only_on_request(compare, form):
    new = suite()
    for row in new["benchmarks"]:
        if row["name"].startswith(("mutex/cub", "queue/cub")):
            row["real_time"] = (80, 110, 130)[row["repetition_index"]]
    status, text = compare(suite(), new, form=form)
    assert (status, "8 noisy, 92 same" in text, "/cub" in text) == (0, True, False)
    assert len(list(filter(None, text.splitlines()))) < 10
    assert compare(suite(), new, form="cases")[1].count("\nnoisy ") == 8


@pytest.mark.parametrize(
    ("noisy", "outcome"),
    [
        (100, "Nothing could be decided: there is no verdict on 100 of 100 cases."),
        (52, "Nothing could be decided: there is no verdict on 52 of 100 cases."),
        (48, "Passed: no gated case is slower, at a threshold of 5%."),
    ],
)
def test_it_has_not_passed_if_most_cases_have_no_verdict(opening, noisy, outcome):
    new = suite()
    new["benchmarks"][: 3 * noisy] = suite(times=(70, 100, 130))["benchmarks"][: 3 * noisy]
    assert opening(suite(), new) == [
        f"**{outcome}**",
        f"- H100, rack3: there is no verdict on {noisy} of 100 cases: they are noisy.",
    ]


@pytest.mark.parametrize("form", ["table", "markdown"])
@pytest.mark.parametrize(
    ("new", "flags", "reason"),
    [
        (suite({"": 2}, gpu_name="B"), ["--across-devices"], "this is a comparison across devices"),
        (suite({"": 2}, gpu_name="B"), ["--allow-new"], "there is no baseline"),
        (suite({"": 2}, method=2), [], "the method of measuring changed"),
        (suite({"": 2}, times=[100]), [], "one round per case cannot show a change"),
        (suite({"": 2}, fields={"": {"demonstration": 1}}), [], "every compared case is exempt"),
    ],
)
def test_a_comparison_that_gates_nothing_says_why_and_not_passed(compare, new, flags, reason, form):
    status, text = compare(suite(), new, *flags, form=form)
    assert (status, "Passed" in text) == (0, False)
    assert text.lstrip("*").startswith(f"Nothing was gated: {reason}.")
    report = compare(suite(), new, *flags)[1]
    assert (report["passed"], report["gated_cases"]) == (True, 0)


def test_a_pass_does_not_cover_a_card_that_gated_nothing(opening):
    outcome, line = opening([suite(commit="1111111")], [suite(), suite(gpu_name="B")])
    assert outcome.startswith("**Passed in 1 of 2 runs")
    assert line.startswith("- B, rack3: this device is new")


def test_every_slower_strategy_has_a_row_when_not_all_rows_fit(compare):
    text = compare(suite(), suite({"mutex|queue": 2, "token/cub/n:0": 1.1}), form="table")[1]
    listed = [line.split()[-1] for line in text.splitlines() if line.startswith("slower ")]
    assert (len(listed), listed[-1]) == (20, "token/cub/n:0")
    assert "lists 21 more cases" in text


def test_the_comment_fits_however_many_cards_and_long_names_changed(compare):
    def run(card, time):
        times = [time * (1 + card / 5) * each for each in STEADY]
        cases = [rows(f"{'*界' * 300}{s}/n:1", *times, family=f"f{s}") for s in range(3)]
        cases += [rows(f"same/n:{n}", *STEADY) for n in range(20)]
        context = {"label": f"{card}{'*界' * 200}", "driver": f"{time}{card}{'*界' * 200}"}
        return document(*cases, context=context | {"commit": f"{card}", "partial": time > 1})

    text = compare(run(0, 1), [run(card, 2) for card in range(60)], form="markdown")[1]
    assert len(text.encode()) < 65_536
    assert (text.startswith("**Failed in 60 of 60"), text.endswith("</details>\n")) == (True, True)


def test_a_name_cannot_leave_its_code_span(opening):
    base, new = (
        document(rows("a`<b>@me/n:1", *(factor * time for time in STEADY))) for factor in (1, 2)
    )
    assert r"sum/a\`\<b\>\@me/n:1 is 2.0 times slower" in opening(base, new)[1]


def test_drift_in_small_steps_is_named_in_the_details(compare):
    base = [suite({"queue": 1 + min(day, 3) / 25}, date=f"2026-01-0{day + 1}") for day in range(7)]
    status, text = compare(base, suite({"queue": 1.12}), form="markdown")
    assert status == 0
    assert "Drifted to 12% slower than in the oldest run, of Contend 0123abc: 20 cases" in text


def test_the_json_keeps_its_released_fields_and_names_both_sides(compare):
    report = compare(suite(), suite({"mutex/cub": 1.2}, commit="fedcba9876"))[1]
    released = "passed objections threshold_percent counts geometric_mean notes cases"
    of_a_case = "name verdict ratio first_ratio second_ratio gated base_seconds new_seconds drift"
    assert report.keys() >= set(released.split())
    assert report["cases"][0].keys() >= {*of_a_case.split(), "note", "run"}
    (sides,) = report["comparisons"]
    assert (sides["baseline"][0]["commit"], sides["new"]["commit"]) == ("0123abc", "fedcba9876")
    assert report["summary"][1] == "H100, rack3: mutex/cub is 20% slower in 4 of 4 cases."
