"""Ratios are over the peer's best call, and a run that lacks a call says so."""

import pytest

from contend_report.errors import InputError
from contend_report.site.contents import page_of
from result_files import (
    all_markdown,
    document,
    failed,
    load,
    markdown,
    printed,
    records,
    rows,
    simple,
    sweep,
    table,
)

# Microseconds at n = 1 and n = 2. Each call is the better one on one input.
TIMES = {"cub": (400, 100), "cub_float": (200, 800), "tuned": (50, 200)}
ONE_CALL = {"cub": TIMES["cub"], "tuned": TIMES["tuned"]}
INTEGER_ONLY = "measured only as “CUB with int levels”, not as “CUB with float levels”"
NOTE = "It counts in shared memory only up to 256 bins"


def result(times=TIMES, name="sum", *extra, **settings):
    cases = [
        rows(f"{strategy}/n:{n}", time, family=name, reference=strategy == "ceiling")
        for strategy, some in times.items()
        for n, time in enumerate(some, 1)
    ]
    sizes = range(1, max(map(len, times.values())) + 1)
    settings = {"sweeps": [sweep(strategies=times, n=sizes)], "unit": "us", **settings}
    strategies = [{"name": strategy} for strategy in times]
    return document(*cases, *extra, name=name, **{"strategies": strategies, **settings})


@pytest.mark.parametrize("unit", ["us", "GB/s"])
def test_a_table_takes_the_better_call_on_each_input_and_names_it(unit):
    found = table(markdown(result(unit=unit)), "Sizes")
    assert [row["Winner vs CUB's best call"] for row in found] == [
        "4.00× (cub_float)",
        "1.00× (cub)",
    ]


@pytest.mark.parametrize(
    ("declared", "column", "cell"),
    [
        (
            {"peer_calls": ["global", "paired"]},
            "Winner vs the best atomic kernel",
            "2.00× (paired)",
        ),
        ({}, "Winner vs global", "4.00×"),
    ],
)
def test_calls_not_named_cub_count_only_when_declared(declared, column, cell):
    times = {"global": [400], "paired": [200], "tuned": [100]}
    assert table(markdown(result(times, peer="global", **declared)), "Sizes")[0][column] == cell


def test_a_loss_to_either_call_is_listed():
    page = markdown(result(TIMES | {"tuned": (250, 400)}))
    found = table(page, "Where CUB's best call is faster")
    assert [(row["CUB's best call"], row["vs CUB's best call"]) for row in found] == [
        ("100 (cub)", "0.250×"),
        ("200 (cub_float)", "0.800×"),
    ]


def test_the_spreadsheet_gives_the_call_and_what_is_missing():
    def tuned(content):
        (row,) = (each for each in records(load(content)) if each["name"].endswith("tuned/n:1"))
        return row["peer_call"], row["speed_over_peer"], row["missing_peer_calls"]

    assert tuned(result(name="histogram")) == ("cub_float", "4", "")
    assert tuned(result(ONE_CALL, "histogram")) == ("cub", "8", "cub_float")


def test_plots_show_every_call_and_measure_no_lead_over_the_slower_one():
    times = {"cub": [20] * 4, "cub_float": [10] * 4, "global": [40] * 4, "tuned": [5] * 4}
    _, winners, bars = page_of([load(result(times | {"ceiling": [1] * 4}))], []).plots
    assert "cub_float" in [each.label for each in bars.charts[0].series]
    win = winners.charts[0].panels["Without tuned"][0]
    assert (win.series.label, win.text) == ("cub_float", "4.00× global")


def test_a_note_stands_beside_the_ratios_and_is_no_caveat():
    content = result(strategies=[{"name": "cub", "note": NOTE}, {"name": "cub_float"}])
    page = markdown(content)
    assert f"\n- In sum, cub: {NOTE}.\n" in page
    assert f"\n- cub: {NOTE}.\n" in page
    assert "cub†" not in page


def test_an_older_histogram_says_that_it_has_only_integer_levels():
    content = result(ONE_CALL, "histogram")
    page = markdown(content)
    for title in ["Headlines", "Sizes", "Where CUB with int levels is faster"]:
        assert INTEGER_ONLY in page.split(f"# {title}\n")[1].split("\n#")[0]
    assert "CUB's best call" not in page
    assert table(page, "Headlines")[0]["Peer"] == "only CUB with int levels"
    assert INTEGER_ONLY in " ".join(line[0] for line in printed(content))
    assert "measured only" not in markdown(result(name="histogram"))


@pytest.mark.parametrize(("kind", "said"), [("bf16", True), ("f32", False)])
def test_an_older_scatter_lacks_the_paired_add_only_on_16_bit_inputs(kind, said):
    cases = (rows(f"{name}/type:{kind}", 9, family="scatter") for name in ["global", "tuned"])
    page = markdown(document(*cases, name="scatter", peer="global", sweeps=[]))
    assert ("not as “atomicAdd on pairs”, which may be faster" in page) == said


@pytest.mark.parametrize("lost", [[], failed("cub_float/n:2")])
def test_a_planned_call_that_has_no_figure_is_reported(lost):
    page = markdown(result(TIMES | {"cub_float": [200]}, "sum", lost))
    assert "On 1 of 2 inputs, the peer was measured only as “cub”, not as “cub_float”" in page
    assert table(page, "Sizes")[1]["Winner vs CUB's best call"] == "1.00× (only cub)"


def test_side_by_side_shows_which_gpu_lacks_a_call():
    old = load(result(ONE_CALL, "histogram", context={"gpu_name": "Old"}))
    new = load(result(name="histogram", context={"gpu_name": "New"}))
    page = page_of([new, old], [])
    found = {row["strategy"]: row for row in table(all_markdown(page), "histogram: Sizes")[:3]}
    floats = found["CUB with float levels"]
    assert [floats[f"{gpu}, µs per launch"] for gpu in ("Old", "New")] == ["–", "200"]


def test_side_by_side_names_the_librarys_call_on_each_back_end():
    shaders = {"global": (400, 400), "tuned": (100, 100)}
    vulkan = load(result(shaders, "histogram", peer="global", context={"backend": "vulkan"}))
    page = all_markdown(page_of([load(result(name="histogram")), vulkan], []))
    row = table(page, "histogram: Sizes")[2]
    assert list(row.values()) == ["1", "contend::histogram / Contend's shader", "50.0", "100"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"peer_calls": "cub"}, "peer_calls must be a list of strings"),
        ({"peer_calls": ["cub_float"]}, "peer_calls must be a list that includes the peer"),
        ({"strategies": [{"name": "cub", "note": 3}]}, "note must be a string"),
        ({"strategies": [{"name": "cub", "library": "yes"}]}, "library must be true, false"),
    ],
)
def test_a_malformed_field_is_named(fields, message):
    with pytest.raises(InputError, match=message):
        load(simple(**fields))
