"""Strategies are shown by their titles, which a file gives unless it is old."""

import pytest

from answers import scatter
from command_line import report as report
from command_line import svg_texts
from contend_report.errors import InputError
from contend_report.site.contents import page_of
from result_files import all_markdown, document, load, rows, simple, sweep, table

TITLES = {"naive": "one <b>add</b> each", "paired": "adds in pairs", "fast": "new::splat"}


def new_family():
    times = {"naive": 400, "paired": 200, "fast": 50}
    return document(
        *(rows(f"{s}/n:{n}", time, family="splat") for s, time in times.items() for n in (1, 2)),
        name="splat",
        peer="naive",
        peer_calls=["naive", "paired"],
        peer_title="the best plain kernel",
        strategies=[
            {"name": name, "title": title, "kind": "tuned" if name == "fast" else "other"}
            for name, title in TITLES.items()
        ],
        sweeps=[sweep(strategies=TITLES)],
    )


def test_a_family_that_the_report_does_not_know_gets_titled_tables_and_plots():
    page = page_of([load(new_family())], [])
    text = all_markdown(page)
    row = table(text, "Sizes")[0]
    assert (row[r"one \<b\>add\</b\> each"], row["Winner"]) == ("10.0", "new::splat")
    assert row["Winner vs the best plain kernel"] == "4.00× (adds in pairs)"
    assert table(text, "Headlines")[0]["Strategy"] == "new::splat"
    assert [each.label for each in page.plots[0].charts[0].series] == list(TITLES.values())


def test_table_and_plot_use_the_files_titles(report):
    done = report("table", new_family(), "--filter=fast/n:1", "--ratio-to-strategy=adds in pairs")
    assert done.rows[1:] == [["adds in pairs", "20.0", "1.00×"], ["new::splat", "80.0", "4.00×"]]
    report("plot", new_family(), "--out=a.svg")
    assert set(TITLES.values()) <= set(svg_texts("a.svg"))


@pytest.mark.parametrize(
    ("backend", "family", "strategy", "title"),
    [
        ("cuda", "histogram", "tuned", "contend::histogram"),
        ("pytorch", "histogram", "tuned", "contend.bincount"),
        ("vulkan", "histogram", "tuned", "Contend's shader"),
        ("vulkan", "scatter", "global", "atomicAdd"),
        ("cuda", "histogram", "cub", "CUB with int levels"),
        ("cuda", "host", "atomic", "std::atomic_ref"),
        ("cuda", "histogram", "mine", "mine"),
        ("cuda", "my_family", "global", "global"),
        ("cpu", "histogram", "tuned", "tuned"),
    ],
)
def test_an_old_file_gets_the_title_of_its_back_end_or_else_the_name(
    backend, family, strategy, title
):
    case = rows(f"{strategy}/n:1", 1, family=family)
    (found,) = load(document(case, name=family, context={"backend": backend})).families
    assert found.strategy(strategy).title == title


def test_the_files_title_replaces_that_of_old_files():
    content = scatter({"tuned": 1}, strategies=[{"name": "tuned", "title": "renamed"}])
    assert load(content).families[0].label("tuned") == "renamed"


def test_a_users_strategy_keeps_its_name():
    (family,) = load(scatter({"lock": 1}, strategies=[{"name": "lock", "own": True}])).families
    assert family.label("lock") == "lock"


def test_strategies_with_one_title_are_told_apart_by_their_names():
    strategies = [{"name": name, "title": "sum"} for name in ("cub", "tuned")]
    (family,) = load(simple(strategies=strategies)).families
    assert [each.title for each in family.strategies] == ["sum (cub)", "sum (tuned)"]


@pytest.mark.parametrize(
    "fields", [{"peer_title": 3}, {"strategies": [{"name": "cub", "title": ["CUB"]}]}]
)
def test_a_title_that_is_no_text_is_refused(fields):
    with pytest.raises(InputError, match="title must be a string"):
        load(simple(**fields))
