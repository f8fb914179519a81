import pytest

from charts import levels, points, steps
from contend_report.analysis.facts import slow_cards
from contend_report.analysis.newest import split_newest
from contend_report.plots.albums import Plot
from contend_report.site.contents import page_of
from contend_report.site.history import histories
from contend_report.site.output import write_page
from contend_report.site.side_by_side import side_by_side
from result_files import all_markdown, blocks, document, load, rows, sweep, table

SIZES = range(6)


def run(time=100, day=1, rounds=(0.995, 1, 1.005), sizes=SIZES, unit="GB/s", **context):
    cases = (rows(f"cub/n:{n}", *(time * each for each in rounds)) for n in sizes)
    context = {"date": f"2026-01-{day:02}T00:00:00Z", "commit": f"c{day}", **context}
    return load(document(*cases, sweeps=[sweep(n=SIZES)], unit=unit, context=context))


def text_of(*runs):
    return all_markdown(page_of(*split_newest(runs)))


@pytest.mark.parametrize("unit", ["GB/s", "us"])
def test_side_by_side_speeds_are_over_the_cases_in_common(unit):
    page = text_of(run(unit=unit), run(50, sizes=[0, 1], unit=unit, gpu_name="Z", driver="600"))
    assert table(page, "Speed by family") == [
        {"Family": "sum", "Z": "2.00× (2.00× to 2.00×, of 2)"}
    ]
    assert "The runs also differ in driver (unknown, 600)." in page


def test_a_sweep_is_shown_with_a_column_for_each_gpu():
    found = table(text_of(run(), run(50, gpu_name="Z")), "sum: Sizes")
    assert found[0] == {"n": "0", "Test GPU, GB/s": "40.0", "Z, GB/s": "80.0"}


def test_the_slow_card_alone_is_pointed_out():
    cards = [run(100, label="0"), run(101, label="1"), run(110, label="2"), run(300, gpu_name="Z")]
    (note,) = slow_cards(cards)
    assert note.startswith(
        "Test GPU, label 2 is slower than the other cards of its model, labels 0, 1: "
    )
    assert "6 cases takes 1.09× as long" in note
    assert note in text_of(*cards)


def test_a_slow_card_on_another_commit_is_not_blamed():
    (note,) = slow_cards([run(), run(120, day=2, label="1")])
    assert note.endswith("differ in commit (c2, c1), so it may not be the card.")


@pytest.mark.parametrize(
    ("times", "slower", "faster"),
    [
        ([100, 100, 120, 120, 120], [2], []),
        ([100, 100, 100, 80], [], [3]),
        ([100, 100, 130, 100, 100], [], []),
        ([100, 103, 99, 104], [], []),
        ([100] * 3 + [120] * 3 + [100] * 3, [3], [6]),
    ],
    ids=["step", "newest", "one_odd_run", "noise", "there_and_back"],
)
def test_a_step_is_a_change_that_stays(times, slower, faster):
    (history,) = histories([run(time, day) for day, time in enumerate(times, 1)])
    assert (steps(history, "slower"), steps(history, "faster")) == (slower, faster)
    assert levels(history) == pytest.approx([time / 100 for time in times])


def test_the_history_plot_gives_the_commit_of_a_familys_last_step():
    times = [100] * 3 + [120] * 3 + [100] * 3
    (history,) = histories([run(time, day) for day, time in enumerate(times, 1)])
    (chart,) = next(iter(blocks(Plot, history))).charts
    assert [(point.place, point.text) for point in chart.points if point.text] == [(6, "c7")]


@pytest.mark.parametrize("rounds", [(0.8, 1, 1.2), (1,)])
def test_a_change_that_may_be_noise_is_no_step(rounds):
    (history,) = histories([run(100, 1, rounds), run(110, 2, rounds)])
    assert steps(history, "slower") == []


def test_the_history_names_the_commit_and_driver_of_a_step():
    newest, _ = table(text_of(run(driver="570"), run(120, 2, driver="580")), "Runs")
    assert list(newest.values())[1:] == ["c2", "580", "driver from 570 to 580", "**6**", "0"]


@pytest.mark.parametrize("kind", [{"filtered": True}, {"partial": True}, {"preset": "advise"}])
def test_an_excerpt_neither_displaces_a_whole_run_nor_enters_its_history(kind):
    whole, excerpt = run(), run(200, 2, **kind)
    assert split_newest([excerpt, whole]) == ([whole, excerpt], [])
    assert histories([whole, excerpt]) == []


def test_a_later_whole_run_displaces_a_filtered_one():
    filtered, whole = run(filtered=True), run(day=2)
    assert split_newest([filtered, whole]) == ([whole], [filtered])


@pytest.mark.parametrize(
    ("older", "newer", "shown"),
    [
        ({}, {"preset": "quick"}, 0),
        ({"preset": "full"}, {}, 0),
        ({"preset": "quick"}, {}, 1),
        ({}, {"preset": "quick", "commit": "next"}, 1),
        ({}, {"preset": "quick", "dirty": True}, 1),
        ({"commit": "unknown"}, {"preset": "quick", "commit": "unknown"}, 1),
        ({"partial": True}, {"preset": "quick"}, 1),
    ],
)
def test_the_fullest_run_of_the_newest_commit_is_shown(older, newer, shown):
    runs = [run(day=day, **{"commit": "c", **each}) for day, each in enumerate([older, newer], 1)]
    assert split_newest(runs) == ([runs[shown]], [runs[1 - shown]])


def test_each_gpu_has_its_own_look_in_every_plot_side_by_side():
    def both_families(gpu, families):
        content = document(
            *(rows(f"cub/n:{n}", 100, family=name) for name in families for n in (1, 2)),
            context={"gpu_name": gpu},
        )
        declared = content["context"]["families"]
        declared.append(declared[0] | {"name": "lock", "sweeps": [sweep(along="n")]})
        return load(content)

    runs = [both_families("A", ["sum"]), *(both_families(gpu, ["sum", "lock"]) for gpu in "BC")]
    plots = blocks(Plot, *side_by_side(runs))
    dots, curves = ({s.label: s.style for s in plot.charts[0].series} for plot in plots)
    assert [plot.charts[0].layout for plot in plots] == ["dots", "curves"]
    assert len({each.colour for each in dots.values()}) == 3
    assert len({each.marker for each in dots.values()}) == 3
    assert curves == {"B": dots["B"], "C": dots["C"]}


def test_a_plot_side_by_side_has_each_gpus_own_figures():
    (plot,) = blocks(Plot, *side_by_side([run(sizes=[0]), run(50, gpu_name="Z")]))
    (chart,) = plot.charts
    figures = {s.label: [p.figure for p in points(chart, s.label)] for s in chart.series}
    assert figures == {"Test GPU": [40], "Z": [80] * len(SIZES)}


def test_the_order_of_the_files_does_not_change_the_bytes(tmp_path):
    runs = [run(), run(120, 2), run(50, gpu_name="$Z^$")]
    for name, order in {"a": runs, "b": runs[::-1]}.items():
        write_page(page_of(*split_newest(order)), tmp_path / name)
    for file in ["README.md", "index.html", "results.csv", "plots/history/test-gpu-0.png"]:
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()
