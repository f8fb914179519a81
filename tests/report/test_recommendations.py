"""The rule that picks a recommendation, and the table of the figures behind it."""

import pytest

from answers import FAILED, FASTEST, answered, code, entry, row, scatter

LIBRARY, ATOMIC = "Call `contend::scatter_add`.", "Add each update with `atomicAdd`."


def answer(*times, **settings):
    return entry("Scatter-add", scatter(*times, **settings))


@pytest.mark.parametrize("unit", ["us", "Gop/s"])
@pytest.mark.parametrize(
    ("tuned", "advice", "call"), [(50, LIBRARY, "scatter_add("), (200, ATOMIC, "atomicAdd(")]
)
def test_the_faster_strategy_is_recommended_with_its_code(unit, tuned, advice, call):
    found = answer({"global": 100, "tuned": tuned}, unit=unit)
    assert found.advice == advice
    assert call in code(found)
    assert row(found)[FASTEST] == "2.00×"


def test_a_tie_goes_to_the_simpler_strategy_and_is_not_called_a_win():
    found = answer({"global": 100, "tuned": 99})
    assert found.advice == ATOMIC
    assert (row(found)[FASTEST], row(found)["Inputs lost"]) == ("0.990× (tie)", "0 of 2")


@pytest.mark.parametrize(("second", "advice"), [(300, LIBRARY), (500, ATOMIC)])
def test_a_split_is_decided_by_the_geometric_mean(second, advice):
    found = answer({"global": 100, "tuned": 25}, {"global": 100, "tuned": second})
    assert found.advice == advice


def test_a_loss_is_stated_with_its_input():
    found = answer({"global": 100, "tuned": 25}, {"global": 100, "tuned": 150})
    assert row(found) == {
        "GPU": "Test GPU",
        "Over atomicAdd": "1.63×",
        FASTEST: "1.63×",
        "At worst": "0.667×",
        "At best": "4.00×",
        "Inputs lost": "1 of 2",
        "Worst loss": "skewed keys",
    }


def test_the_worst_input_is_against_the_fastest_alternative():
    cells = row(answer({"global": 1000, "sort_reduce": 20, "tuned": 10}))
    assert [cells["Over atomicAdd"], cells[FASTEST], cells["At worst"]] == ["100×", *["2.00×"] * 2]


def test_a_figure_over_another_base_than_its_heading_names_is_marked():
    other = scatter(
        {"sort_reduce": 300, "tuned": 100}, peer="sort_reduce", context={"gpu_name": "Z"}
    )
    table = entry("Scatter-add", answered(), other).table
    column = table.header.index("Over atomicAdd")
    assert [cells[column].marked for cells in table.rows] == ["2.00×", "3.00× (a)"]
    assert table.notes == ["(a) Over CUB's sort and reduce."]


def test_the_chart_has_the_figures_of_the_cases():
    (chart,) = answer({"global": 100, "tuned": 25}, {"global": 80, "tuned": 40}).plot.charts
    assert [(bar.group, bar.label, round(bar.figure)) for bar in chart.points] == [
        ("Evenly spread keys", "contend::scatter_add", 25),
        ("Evenly spread keys", "atomicAdd", 100),
        ("Skewed keys", "contend::scatter_add", 40),
        ("Skewed keys", "atomicAdd", 80),
    ]


def test_a_strategy_that_failed_on_one_input_is_not_recommended():
    others = {"global": 100, "warp_merged": 200}
    found = answer(others | {"tuned": 1}, others | {"tuned": (0, FAILED)})
    assert found.advice == ATOMIC
    assert found.table.notes == ["This leaves out 1 failed case."]


@pytest.mark.parametrize(
    "rival", [{}, {"tuned": (0, FAILED)}, {"tuned": (1, {"demonstration": 1})}]
)
def test_a_strategy_without_a_rival_is_not_recommended(rival):
    assert answer({"global": 100} | rival) is None


@pytest.mark.parametrize("fields", [{"own": True}, {"library": True}, {"caveat": "Rounds."}])
def test_a_users_strategy_an_inner_kernel_or_one_with_a_caveat_is_no_alternative(fields):
    found = answer({"global": 100, "tuned": 50, "odd": 1}, strategies=[{"name": "odd", **fields}])
    assert row(found)[FASTEST].startswith("2.00×")
    assert row(answer({"global": 100, "tuned": 50, "odd": 1}))[FASTEST].startswith("0.0200×")


def test_a_caveat_follows_the_strategy_that_has_it():
    found = entry("Scatter-add", answered(caveat="Rounds."))
    assert found.plot.charts[0].points[0].label == "contend::scatter_add†"
    assert found.table.notes == found.plot.charts[0].notes == ["† contend::scatter_add: Rounds."]


@pytest.mark.parametrize(
    ("context", "said"), [({"filtered": True}, True), ({"preset": "quick"}, True), ({}, False)]
)
def test_a_run_of_few_cases_says_that_another_strategy_may_be_faster(context, said):
    assert (
        "left out may be faster" in str(entry("Scatter-add", answered(context=context)).table.notes)
    ) == said


def test_a_worst_input_within_the_noise_is_no_loss_and_the_caption_says_so():
    found = answer({"global": 100, "tuned": 101})
    assert row(found)["Inputs lost"].startswith("0 of")
    assert "A tie is no loss." in found.table.caption


def test_each_model_has_a_row_and_its_own_advice_where_that_differs():
    slow = scatter({"global": 100, "tuned": 400}, context={"gpu_name": "Z"})
    runs = answered(), answered(context={"label": "1"}), answered(context={"gpu_name": "Y"}), slow
    found = entry("Scatter-add", *runs)
    assert found.advice == LIBRARY
    assert [cells[0].text for cells in found.table.rows] == ["Test GPU · 0", "Y", "Z"]
    assert found.other_advice == {"Z": ATOMIC}
    assert "atomicAdd(" in code(found)


def test_a_whole_cuda_run_gives_the_advice_whatever_the_order():
    def other(**context):
        return scatter({"global": 100, "cas_loop": 400}, context={"gpu_name": "A", **context})

    found = entry("Scatter-add", other(backend="vulkan"), other(filtered=True), answered())
    assert found.advice == LIBRARY
    assert found.plot.charts[0].title == "Scatter-add on Test GPU"


def test_a_winner_whose_only_rivals_have_caveats_is_still_given_a_figure():
    found = answer({"global": 100, "tuned": 200}, caveat="Rounds.")
    assert row(found)[FASTEST].startswith("2.00×")
    assert found.table.notes == ["† contend::scatter_add: Rounds."]


def test_advice_that_differs_for_lack_of_a_strategy_says_so():
    older = scatter({"global": 100, "cas_loop": 400}, context={"gpu_name": "Y"})
    slow = scatter({"global": 100, "tuned": 400}, context={"gpu_name": "Z"})
    (note,) = entry("Scatter-add", answered(), older, slow).table.notes
    assert note.startswith("Y: This run lacks figures for contend::scatter_add, which may be why")


def test_gpus_that_share_other_advice_or_a_note_share_one_line():
    quick = {"preset": "quick"}
    slow = (scatter({"global": 1, "tuned": 4}, context={"gpu_name": n, **quick}) for n in "YZ")
    found = entry("Scatter-add", answered(), answered(context={"gpu_name": "X"}), *slow)
    assert found.other_advice == {"Y and Z": ATOMIC}
    assert found.table.notes == ["Y and Z: A strategy that this run left out may be faster."]
