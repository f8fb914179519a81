"""`table` and `plot` read another project's names as functions and their arguments."""

import re
from itertools import product

import pytest

from command_line import AWKWARD, svg_texts
from command_line import report as report
from contend_report.analysis.chosen.selection import Request, select
from contend_report.errors import InputError
from contend_report.plots.chosen import chosen_charts
from contend_report.reading.other_projects import by_arguments
from contend_report.site.contents import page_of
from result_files import load, pages, simple

SIZES = (8, 64, 512, 4096)


def row(name, time=100, **extra):
    return {"name": name, "real_time": time, "time_unit": "ns", **extra}


def file(*rows):
    return {"context": {"host_name": "host"}, "benchmarks": rows}


def sweep(function, sizes=SIZES, cost=1):
    return [row(f"{function}/{size}", cost * size) for size in sizes]


def aggregates(name, **times):
    kind = {"run_type": "aggregate", "repetitions": 5}
    return [row(f"{name}_{key}", time, aggregate_name=key, **kind) for key, time in times.items()]


def parts(*rows):
    (family,) = by_arguments(load(file(*rows))).families
    return [(case.strategy, dict(case.axes)) for case in family.cases]


def charts(*rows, **request):
    return chosen_charts(select([load(file(*rows))], Request(**request)))


@pytest.mark.parametrize(
    ("name", "function", "axes"),
    [
        ("BM_Sort", "BM_Sort", {}),
        ("BM_Sort/1024/-1", "BM_Sort", {"arg1": "1024", "arg2": "-1"}),
        ("BM_Sort/size:8/0.5/in[0]:3", "BM_Sort", {"size": "8", "arg2": "0.5", "in[0]": "3"}),
        ("Fixture/Find/8", "Fixture/Find", {"arg1": "8"}),
        ("BM_Sort/8/kind:random", "BM_Sort/kind:random", {"arg1": "8"}),
        ("BM<std::map<int, int>, 64/8/2>/4", "BM<std::map<int, int>, 64/8/2>", {"arg1": "4"}),
        ("BM/a<b/4", "BM/a<b", {"arg1": "4"}),
        ("BM/8/iterations:10/real_time/threads:2", "BM", {"arg1": "8", "threads": "2"}),
        ("BM/min_time:0.500/min_warmup_time:1.000/repeats:3/process_time/manual_time", "BM", {}),
        ("BM/real_time_clock", "BM/real_time_clock", {}),
        ("BM/threads:2/threads:4", "BM", {"threads": "2", "threads-2": "4"}),
    ],
)
def test_a_name_is_a_function_and_its_arguments(name, function, axes):
    assert parts(row(name)) == [(function, axes)]


@pytest.mark.parametrize(
    ("rows", "functions"),
    [
        ([row("f/8"), row("f/8/real_time")], ["f", "f/real_time"]),
        ([row("f/8/x"), row("f/x/8")], ["f/8/x", "f/x/8"]),
        ([row("f/8", family_index=0), row("f/8", family_index=1)], ["f", "f #2"]),
    ],
)
def test_two_cases_never_become_one(rows, functions):
    assert [function for function, _ in parts(*rows)] == functions


def test_a_ratio_is_to_the_base_function_with_the_same_arguments(report):
    run = file(*sweep("slow", (8, 16), 3), *sweep("fast", (8, 16, 32)), row("slow_BigO"))
    records = report("table", run, "--filter=fast", "--ratio-to-strategy=slow", "--format=csv")
    assert [(each["name"], each["speedup"]) for each in records.records] == [
        *[("slow/8", "1"), ("slow/16", "1")],
        *[("fast/8", "3"), ("fast/16", "3"), ("fast/32", "")],
    ]
    assert "one of: slow, fast" in report("table", run, "--ratio-to-strategy=Slow").error


def test_functions_with_other_axes_get_a_table_and_a_unit_of_their_own(report):
    assert report("table", file(row("f/stride:2"), row("f/stride:4"), row("g", 2e6))).rows == [
        *[["stride", "f, ns per iteration"], ["2", "100"], ["4", "100"]],
        *[["strategy", "host (unverified), ms per iteration"], ["g", "2.00"]],
    ]


@pytest.mark.parametrize("command", [["table"], ["plot", "--no-caption", "--out=a.svg"]])
def test_the_caption_gives_the_spread_of_aggregates(report, command):
    steady = aggregates("f/1", mean=100, median=99, stddev=1)
    run = file(*steady, *aggregates("f/2", mean=200, median=190, stddev=9))
    text = report(command[0], run, *command[1:]).text
    assert "The standard deviation is at most 4.5% of the mean." in text
    assert "no spread" not in text


def test_each_function_is_a_curve_over_its_own_range():
    failure = row("g/10000", error_occurred=True, error_message="Oh")
    (chart,) = charts(*sweep("f"), *sweep("g", (10, 100, 1000)), failure)
    assert chart.layout == "curves"
    assert [p.place for p in chart.points if p.series.label == "f"] == list(SIZES)
    assert {"g: failed at arg1 = 10,000.", "1 case failed: Oh."} <= set(chart.notes)
    assert not any(point.doubtful for point in chart.points)


def test_arguments_that_rise_together_make_a_curve():
    (chart,) = charts(*(row(f"f/{size}/{2 * size}/7") for size in SIZES))
    assert (chart.layout, chart.places.title) == ("curves", "arg1 / arg2")
    assert [point.label for point in chart.points[:2]] == ["8 / 16", "64 / 128"]
    assert chart.title.endswith("; arg3 = 7")


@pytest.mark.parametrize("name", ["f/{0}/-{0}", "f/{0}/{0}/{0}/{0}"])
def test_arguments_that_move_apart_or_are_too_many_for_a_tick_make_bars(name):
    assert [chart.layout for chart in charts(*(row(name.format(n)) for n in SIZES))] == ["bars"]


def test_a_whole_file_is_split_into_charts_with_one_caption():
    curves = [each for number in range(12) for each in sweep(f"f{number}")]
    cube = [row(f"g/{a}/{b}/{c}") for a, b, c in product(range(6), range(5), range(3))]
    rows = *curves, *cube, row("lone")
    drawn = charts(*rows)
    assert [chart.layout for chart in drawn] == ["curves"] * 2 + ["heat"] * 3 + ["bars"]
    assert sum(bool(point.values) for chart in drawn for point in chart.points) == len(rows)
    assert [bool(chart.caption) for chart in drawn] == [False] * 5 + [True]


def test_a_file_that_needs_too_many_charts_asks_for_a_filter():
    with pytest.raises(InputError, match="16 charts: give a narrower --filter"):
        charts(*(row(f"f/axis{number}:1") for number in range(17)))


def test_function_and_axis_names_stay_text(report):
    run = file(*(row(f"{AWKWARD}/$x^$:{a}/{b}") for a, b in product((1, 2), repeat=2)))
    report("plot", run, "--out=a.svg")
    assert {AWKWARD, "$x^$"} <= set(svg_texts("a.svg"))
    assert report("table", run, "--format=csv").records[0]["strategy"] == f"'{AWKWARD}"


@pytest.mark.parametrize("start", range(30, 38))
def test_a_long_label_is_not_broken_inside_a_number(report, start):
    report("plot", file(row(f"{'x' * start}<1048576,16777216,4294967296>")), "--out=a.svg")
    text = " ".join(svg_texts("a.svg"))
    assert all(number in text for number in ("1048576", "16777216", "4294967296"))


def test_the_caption_explains_the_spread_of_both_curves_and_maps():
    square = [row(f"g/{a}/{b}", time) for a, b, time in product((1, 2), (1, 2), (90, 110))]
    caption = charts(*sweep("f"), *square)[-1].caption
    assert "Whiskers run" in caption
    assert "is at most 20.0%" in caption


@pytest.mark.parametrize(("count", "family"), [(0, "Benchmarks"), (4, "f"), (40, "f, part 2")])
def test_the_page_links_a_failure_to_the_family_that_holds_it(count, family):
    failure = row("f/99", error_occurred=True, error_message="Oh")
    found = pages(page_of([load(file(*sweep("f", range(count)), failure)), load(simple())], []))
    (link,) = re.findall(rf"See \[{family}\]\((.*)\) for its failures", found["README.md"])
    assert "Failed, 1 case: Oh" in found[link]
