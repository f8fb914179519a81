"""What the report shows of a user's own strategies."""

from contend_report.analysis.views import views_of
from contend_report.plots.sweeps import ceiling_chart
from result_files import document, failed, load, markdown, printed, rows, sweep, table

OWN = {"filtered": True, "own_cases": True, "project": "mine", "project_commit": "feedc0ffee"}


def own_run(*cases, **context):
    return document(
        *(
            rows(f"{name}/n:{n}", time)
            for name, time in [("cub", 200), ("tuned", 50)]
            for n in "12"
        ),
        rows("ceiling/n:1", 40, reference=1),
        *(cases or [rows("tuned_mine/n:1", 100), rows("tuned_mine/n:2", 400)]),
        context=OWN | context,
        strategies=[{"name": "tuned_mine", "own": True, "kind": "other"}],
        sweeps=[sweep(strategies=["cub", "tuned", "ceiling", "tuned_mine"])],
    )


def test_it_is_set_beside_the_peer_and_the_library_whatever_its_name():
    (row,) = table(markdown(own_run()), "Your strategies")
    assert list(row.values()) == [
        *("sum", "tuned_mine", "10.0 to 40.0 GB/s"),
        *("cub", "1.00× (0.500× to 2.00×)", "tuned", "0.250× (0.125× to 0.500×)"),
    ]
    line = ["sum", "tuned_mine", "10.0 to 40.0 GB/s", "cub", "1.00×", "0.500×", "0.250×"]
    assert line in printed(own_run())


def test_the_page_opens_with_it_and_its_plots_have_a_path_that_a_link_can_hold():
    page = markdown(own_run())
    assert "### Findings" not in page
    assert "### Headlines" not in page
    assert "(plots/test-gpu-0-own-cases/sum.png)" in page
    assert "### Headlines" in markdown(own_run(filtered=False, own_cases=False))


def test_one_that_only_failed_has_no_figure():
    assert printed(own_run(failed("tuned_mine/n:1")))[-1][:3] == ["sum", "tuned_mine", "no figure"]


def test_it_has_a_bar_against_the_ceiling():
    (family,) = load(own_run()).families
    assert "tuned_mine" in [each.label for each in ceiling_chart(views_of(family)[0]).series]


def test_the_page_gives_the_users_commit_and_says_if_it_is_not_all_the_code():
    assert "mine, commit feedc0ffee" in markdown(own_run())
    assert "not committed" not in markdown(own_run())
    assert "not committed" in markdown(own_run(project_dirty=True))


def test_a_strategy_that_is_gone_is_lost_and_not_merely_unselected(compare):
    without = own_run(rows("tuned_mine/n:1", 100))
    assert "lost 1 case" in compare(own_run(), without)[1]["notes"][0]
