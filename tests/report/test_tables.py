import pytest

from result_files import document, failed, markdown, rows, skipped, sweep, table


def first_row(*cases, **settings):
    return table(markdown(document(*cases, **settings)), "Sizes")[0]


@pytest.mark.parametrize(
    ("unit", "peer", "tuned", "caption"),
    [
        ("GB/s", "40.0", "160", "GB/s, higher is better"),
        ("Gop/s", "10.0", "40.0", "Gop/s, higher is better"),
        ("Mop/s", "10,000", "40,000", "Mop/s, higher is better"),
        ("us", "100", "25.0", "µs per launch, lower is better"),
        ("ns", "0.100", "0.0250", "ns per key, lower is better"),
    ],
)
def test_every_unit_gives_the_median_and_the_same_verdict(unit, peer, tuned, caption):
    cases = rows("cub/n:1", 90, 100, 190), rows("tuned/n:1", 26, 24, 25)
    page = markdown(document(*cases, unit=unit))
    assert f"n = 1; {caption}; cold cache." in page
    assert table(page, "Sizes") == [
        {
            "cub": peer,
            "tuned": f"**{tuned}**",
            "Winner": "tuned",
            "Winner vs cub": "4.00×",
            "Spread: winner, worst": "8.0%, 100.0%",
        }
    ]


def test_a_wide_tie_is_counted_and_keeps_the_caveat_mark():
    cases = (rows(f"{name}/n:1", 100) for name in ["global", "cub", "tuned"])
    assert first_row(*cases, caveat="Unordered.")["Winner"] == "tie of the 3 in bold†"


def test_one_round_has_no_spread():
    row = first_row(rows("cub/n:1", 100), rows("tuned/n:1", 50))
    assert list(row) == ["cub", "tuned", "Winner", "Winner vs cub"]


def test_a_yardstick_never_wins():
    cases = rows("global/n:1", 100), rows("cub/n:1", 200), rows("ceiling/n:1", 25, reference=1)
    assert first_row(*cases)["Winner"] == "global"


def test_a_lone_competitor_is_compared_but_is_no_winner():
    cases = rows("global/n:1", 100, 100), rows("ceiling/n:1", 25, 25, reference=1)
    assert first_row(*cases, peer="ceiling") == {
        "global": "40.0",
        "ceiling (yardstick)": "160",
        "global vs ceiling (yardstick)": "0.250×",
        "Worst spread": "0.0%",
    }


def test_a_table_of_demonstrations_has_no_unit_and_no_verdict():
    page = markdown(document(rows("global/n:1", 1, 1, demonstration=1, gave_up=1)))
    assert table(page, "Sizes") == [{"global (demonstration)": "gave up"}]
    assert "n = 1; cold cache." in page


@pytest.mark.parametrize(
    ("last_round", "cell"),
    [
        ({}, "400 (lost no updates)"),
        ({"lost_updates": 1234}, "lost 1,234 updates"),
        ({"gave_up": 1}, "gave up"),
    ],
)
def test_a_demonstration_never_wins_and_has_no_speed_once_it_goes_wrong(last_round, cell):
    demonstration = rows("global/n:1", 10, 10, 10, demonstration=1, lost_updates=0, verified=None)
    demonstration[-1].update(last_round)
    row = first_row(demonstration, rows("cub/n:1", 100), rows("tuned/n:1", 200))
    assert (row["global (demonstration)"], row["Winner"]) == (cell, "cub")


@pytest.mark.parametrize(
    ("rates", "cell"),
    [([0, 0, 0], "400 (allowed, but not seen)"), ([0, 1526, 0], "400 (weak in 1,526 per million)")],
)
def test_a_weak_outcome_in_any_round_is_shown(rates, cell):
    litmus = rows("global/n:1", 10, 10, 10, demonstration=1)
    for row, rate in zip(litmus, rates, strict=True):
        row["weak_per_million"] = rate
    row = first_row(litmus, rows("cub/n:1", 100, weak_per_million=0))
    assert (row["global (demonstration)"], row["cub"]) == (cell, "40.0")


@pytest.mark.parametrize("peer", [[], failed("cub/n:1"), skipped("cub/n:1")])
def test_there_is_no_ratio_without_the_peers_figure_on_that_input(peer):
    assert first_row(rows("tuned/n:1", 50), peer, rows("cub/n:2", 100))["Winner vs cub"] == "–"


def test_rows_follow_the_sweep_whatever_the_order_of_the_file():
    cases = rows("cub/n:2/type:u8", 100), rows("cub/type:u8/n:10", 50)
    page = markdown(document(*cases, sweeps=[sweep(type=["u8", "f32"], n=[10, 2])]))
    assert [(row["n"], row["cub"]) for row in table(page, "Sizes")] == [
        ("10", "80.0"),
        ("2", "40.0"),
    ]
    assert "type = u8; GB/s" in page


def test_sweeps_share_inputs_empty_ones_go_and_strays_come_last():
    sweeps = [sweep("A", n=[1]), sweep("Empty", n=[5]), sweep("B", n=[1, 2])]
    cases = rows("cub/n:1", 100), rows("cub/n:9/bins:4", 50), rows("extra/n:1", 25)
    page = markdown(document(*cases, sweeps=sweeps))
    assert table(page, "A") == table(page, "B")
    assert "Empty" not in page
    assert [
        (row["n"], row["bins"], row["Winner"], row["Winner vs cub"])
        for row in table(page, "Other cases")
    ] == [("9", "4", "cub", "1.00×"), ("1", "–", "extra", "4.00×")]


def test_many_strategies_on_few_inputs_are_transposed():
    names = ["cub", *"abcdef"]
    cases = [rows(f"{s}/n:{n}", n * (100 - 10 * i)) for i, s in enumerate(names) for n in (1, 2)]
    body = table(markdown(document(*cases, sweeps=[sweep(strategies=names)])), "Sizes")
    assert body[0] == {"Strategy": "cub", "n = 1": "40.0", "n = 2": "20.0"}
    assert body[-1] == {"Strategy": "Winner vs cub", "n = 1": "2.50×", "n = 2": "2.50×"}


def test_end_to_end_timing_is_in_the_caption():
    page = markdown(document(rows("cub/n:1", 100, timing="end_to_end", cache="warm")))
    assert "warm cache; timed end to end." in page


def test_cases_measured_unlike_their_neighbours_are_marked():
    odd = rows("tuned/n:1", 50, timing="end_to_end", cache="warm", throttled=1)
    page = markdown(document(rows("cub/n:1", 100), odd))
    assert table(page, "Sizes")[0]["tuned"] == "**80.0 (warm, end to end, throttled)**"
    assert table(page, "Headlines")[0]["Conditions"] == (
        "Sizes: n = 1; cold and warm cache; partly timed end to end; 1 case throttled."
    )


@pytest.mark.parametrize(("axis", "cell"), [("size", "40.0 (warm)"), ("cache", "40.0")])
def test_a_warm_cache_among_cold_ones_is_marked_unless_it_is_an_axis(axis, cell):
    states = ["cold", "warm"]
    cases = [rows(f"cub/{axis}:{state}", 100, cache=state) for state in states]
    page = markdown(document(*cases, sweeps=[sweep(**{axis: states})]))
    assert "higher is better; cold and warm cache." in page
    assert [row["cub"] for row in table(page, "Sizes")] == ["40.0", cell]


def test_a_counter_has_a_table_of_medians_for_the_cases_that_have_it():
    counted = rows("tuned/n:1", 50, 50, 50)
    for row, error in zip(counted, [9e-7, 1e-7, 2e-7], strict=True):
        row["error"] = error
    figures = [{"counter": "error", "title": "Error"}, {"counter": "unused", "title": "Unused"}]
    page = markdown(document(rows("cub/n:1", 100), counted, figures=figures))
    assert table(page, "Error") == [{"tuned": "2.00e-07"}]
    assert "Unused" not in page
