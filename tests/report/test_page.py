import pytest

from contend_report.site.contents import page_of
from result_files import (
    document,
    failed,
    load,
    markdown,
    printed,
    rows,
    simple,
    skipped,
    sweep,
    table,
)

WIN_AND_LOSS = [
    rows("cub/n:1", 800),
    rows("tuned/n:1", 100),
    rows("cub/n:2", 100),
    rows("tuned/n:2", 200),
]


def headline(content):
    (row,) = table(markdown(content), "Headlines")
    return [row[column] for column in ["Over the peer", "Inputs"]]


@pytest.mark.parametrize("unit", ["GB/s", "us"])
def test_the_headline_is_the_geometric_mean_of_speed_ratios(unit):
    assert headline(document(*WIN_AND_LOSS, unit=unit)) == ["2.00× (0.500× to 8.00×)", "2"]


def test_of_many_sweeps_the_headline_uses_only_the_first_that_has_both():
    sweeps = [sweep("A", ["tuned"]), sweep("B", n=[2]), sweep("C", n=[1]), sweep("D")]
    assert headline(document(*WIN_AND_LOSS, sweeps=sweeps)) == ["0.500×", "1"]


def test_of_few_sweeps_each_that_has_both_has_a_headline():
    sweeps = [sweep("A", ["tuned"]), sweep("B", n=[2]), sweep("C", n=[1])]
    found = table(markdown(document(*WIN_AND_LOSS, sweeps=sweeps)), "Headlines")
    assert [(row["Conditions"][0], row["Over the peer"]) for row in found] == [
        ("B", "0.500×"),
        ("C", "8.00×"),
    ]


def test_the_headline_owns_up_to_missing_inputs():
    assert headline(document(*WIN_AND_LOSS[:3], failed("tuned/n:2"))) == ["8.00×", "1 of 2"]
    assert headline(document(rows("tuned/n:1", 1))) == ["–", "0"]


def test_each_loss_to_the_peer_is_listed_once():
    page = markdown(document(*WIN_AND_LOSS, sweeps=[sweep("A"), sweep("B")]))
    assert table(page, "Where cub is faster") == [
        {"Strategy": "tuned", "Its figure": "20.0", "cub": "40.0", "vs cub": "0.500×"}
    ]


def test_a_caveat_follows_its_strategy_everywhere():
    content = document(*WIN_AND_LOSS, caveat="Unordered.")
    page, run = markdown(content), load(content)
    assert table(page, "Sizes")[0]["Winner"] == "tuned†"
    assert table(page, "Where cub is faster")[0]["Strategy"] == "tuned†"
    assert "In sum, † tuned: Unordered." in page
    assert page_of([run], []).plots[0].charts[0].notes == ["† tuned: Unordered."]
    assert printed(content)[-1] == ["sum", "tuned†", "cub", "2.00×", "0.500×", "2.00×"]


def test_a_shared_caveat_is_given_once():
    strategies = [{"name": name, "caveat": "Unordered."} for name in ["global", "tuned"]]
    page = markdown(document(rows("global/n:1", 1), rows("tuned/n:1", 1), strategies=strategies))
    assert "\n- † global and tuned: Unordered.\n" in page


@pytest.mark.parametrize("reference", [0, 1])
def test_losses_to_the_plain_atomic_are_listed_where_it_does_the_job(reference):
    page = markdown(document(*WIN_AND_LOSS, rows("global/n:1", 50, reference=reference)))
    if reference:
        assert "Where global" not in page
    else:
        assert table(page, "Where global is faster")[0]["vs global"] == "0.500×"


def test_cpu_figures_are_called_that_everywhere():
    content = document(rows("cub/n:1", 100, processor="cpu"), processor="cpu")
    page, run = markdown(content), load(content)
    assert "### sum (CPU figures)" in page
    assert "CPU figures; n = 1; GB/s" in page
    assert page_of([run], []).plots[0].title == "sum (CPU figures) on Test CPU"
    assert printed(content)[-1] == ["sum (CPU figures)", "40.0 GB/s", "Sizes"]


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (simple(context={"partial": True}), "The run is partial"),
        (simple(context={"dirty": True}), "Some of the code that ran was not committed."),
        (simple(context={"build_type": "Debug"}), "The build type is Debug"),
        (simple(context={"filtered": True}), "The run is filtered"),
        (simple(context={"resumed": 2}), "The run was resumed 2 times"),
        (simple(context={"other_processes": 1}), "Another process was using the GPU"),
        (simple(context={"mig": True}), "The GPU is a MIG slice"),
        (simple(context={"throttle_reasons": ["heat"]}), "The driver reported throttling: heat"),
        (simple(context={"rounds": 3}), "Fewer than 3 rounds were measured for 2 cases"),
        (document(rows("cub/n:1", 1, throttled=1.0)), "The GPU was throttled during 1 case"),
    ],
)
def test_a_doubtful_run_carries_a_warning(content, warning):
    assert f"> [!WARNING]\n> - {warning}" in markdown(content)


def test_a_clean_run_carries_no_warning():
    clean = {"other_processes": 0, "throttle_reasons": [], "resumed": 0, "mig": False}
    assert "WARNING" not in markdown(simple(context=clean))


def test_gpu_facts_are_shown():
    facts = {"sm_count": 132, "memory_bytes": 80 << 30, "l2_bytes": 50 << 20, "ecc": False}
    page = markdown(simple(context=facts))
    assert "Test GPU, 132 SMs, 80.0 GiB, 50 MiB L2\n" in page
    assert "ECC off" in page


def test_omissions_are_counted_and_grouped_by_reason():
    cases = rows("cub/n:1", 1), skipped("global/n:1"), skipped("global/n:2"), failed("tuned/n:1")
    page = markdown(document(*cases))
    assert "4 cases: 1 verified, 2 skipped, 1 failed." in page
    assert "Skipped, 2 cases: Too big.</summary>\n\n- sum/global/n:1\n- sum/global/n:2\n" in page
    assert "Failed, 1 case: Wrong sum.</summary>\n\n- sum/tuned/n:1\n" in page


def test_text_from_the_file_stays_plain():
    page = markdown(document(failed("a|b/n:1", "</details>\n\x1b[1m"), question="# <b>Why</b>"))
    assert "&lt;/details&gt; \ufffd[1m</summary>" in page
    assert r"\# \<b\>Why\</b\>" in page
    assert table(page, "Other cases")[0][r"a\|b"] == "failed"


def test_runs_whose_names_have_one_slug_get_their_own_folders():
    runs = [load(simple(context={"label": label})) for label in ["../A", "a"]]
    assert [plot.path for plot in page_of(runs, []).plots] == [
        "plots/test-gpu-a/sum.png",
        "plots/test-gpu-a-2/sum.png",
    ]
