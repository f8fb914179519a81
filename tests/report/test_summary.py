"""What `render` prints fits one screen, and says first whether the answers were right."""

from pathlib import Path

import pytest

from answers import FAILED, answered, scatter
from contend_report.analysis.newest import split_newest
from contend_report.site.contents import page_of
from contend_report.site.summary import summary
from result_files import document, load, printed, rows, screen, simple, skipped, sweep

LATER = {"date": "2026-02-01T12:00:00Z"}
PATHS = ["Wrote out/index.html", "Wrote out/README.md"]


def fits(lines):
    return len(lines) <= 24 and max(map(len, lines)) <= 100 and lines[-2:] == PATHS


def test_each_published_run_fits_with_its_headlines_and_so_do_all_together(published_runs):
    for runs in [*(([run], []) for run in published_runs), split_newest(published_runs)]:
        lines = summary(page_of(*runs), Path("out/README.md"))
        assert fits(lines)
        assert lines[0].endswith(": every answer was right.")
        assert any(line.startswith("histogram ") and "×" in line for line in lines)


def test_a_failure_comes_first_with_its_family():
    lines = screen(scatter({"global": 100, "tuned": 50, "lock": (0, FAILED)}))
    assert lines[:3] == [
        "Test GPU, label 0: 2 cases FAILED.",
        "6 cases: 4 verified, 0 skipped, 2 failed.",
        "Warning: 2 cases failed, in scatter.",
    ]


def test_answers_that_nobody_checked_are_not_called_right():
    foreign = {"context": {"date": "2026-01-31T12:00:00Z"}, "benchmarks": rows("a/1", 5)}
    assert screen(foreign)[0].endswith("does not say if the answers were right.")
    assert screen(document(skipped("cub/n:1")))[0].endswith("nothing was measured.")


def test_a_filtered_run_says_so_and_gives_the_figures_that_it_has():
    lines = printed(document(rows("cub/n:1", 100), context={"filtered": True}))
    assert lines[2] == ["Warning: The run is filtered: it has only some of its preset's cases."]
    assert lines[-1] == ["sum", "40.0 GB/s", "Sizes"]


def test_a_headline_includes_the_losses_of_a_later_sweep():
    cases = [rows(f"cub/n:{n}", 100) for n in (1, 2)]
    cases += [rows("tuned/n:1", 12.5), rows("tuned/n:2", 200)]
    content = document(*cases, sweeps=[sweep("A", n=[1]), sweep("B", n=[2])])
    assert printed(content)[-1] == ["sum", "tuned", "cub", "2.00×", "0.500×", "2.00×"]


def test_the_worst_figure_includes_the_sweeps_that_have_no_headline():
    cases = [rows(f"cub/n:{n}", 100) + rows(f"tuned/n:{n}", 50 * n) for n in range(1, 5)]
    content = document(*cases, sweeps=[sweep(f"Sweep {n}", n=[n]) for n in range(1, 5)])
    assert printed(content)[-1] == ["sum", "tuned", "cub", "2.00×", "0.500×", "2.00×"]


def test_a_long_name_is_cut_short_but_keeps_its_mark_and_its_figures():
    content = simple(strategies=[{"name": "tuned", "title": "x" * 200, "caveat": "Rounds."}])
    assert fits(screen(content))
    _, name, *rest = printed(content)[-1]
    assert (name[-7:], rest) == ("xxx...†", ["cub", "2.00×", "2.00×", "2.00×"])


def test_a_blank_column_gives_its_room_to_the_names():
    name = "x" * 45
    content = document(
        rows("cub/n:1", 100), rows(f"{name}/n:1", 50), strategies=[{"name": name, "own": True}]
    )
    assert printed(content)[-1] == ["sum", name, "80.0 GB/s", "cub", "2.00×", "2.00×"]


def test_rows_that_do_not_fit_are_counted():
    names = [f"mine{number}" for number in range(30)]
    own = [{"name": name, "own": True} for name in names]
    lines = screen(document(*(rows(f"{name}/n:1", 9) for name in names), strategies=own))
    assert fits(lines)
    assert lines[-3] == f"... and {30 - sum(' mine' in line for line in lines)} more"


def test_a_warning_that_all_runs_share_is_given_once_and_another_names_its_run():
    first = answered(context={"dirty": True})
    lines = screen(first, answered(context={"dirty": True, "gpu_name": "Z", "partial": True}))
    assert [line for line in lines if line.startswith("Warning")] == [
        "Warning: Some of the code that ran was not committed.",
        "Warning: Z · partial: The run is partial: it was cut short, so cases or rounds are "
        "missing.",
    ]


@pytest.mark.parametrize("count", [12, 40])
def test_many_warnings_do_not_hide_a_failure_on_the_last_gpu(count):
    runs = [answered(context={"gpu_name": f"G{n}", "build_type": f"B{n}"}) for n in range(count)]
    runs.append(scatter({"global": 9, "tuned": (0, FAILED)}, context={"gpu_name": "Z"}))
    lines = screen(*runs)
    assert fits(lines)
    assert lines[0] == f"{count + 1} runs: 2 cases FAILED."
    assert lines[3] == "Warning: Z: 2 cases failed, in scatter."
    assert "The page has more warnings." in lines


def test_the_newest_run_has_its_own_verdict_warnings_and_headlines_among_many():
    others = [answered(context={"gpu_name": f"G{n}", "build_type": f"B{n}"}) for n in range(12)]
    mine = simple(context={"gpu_name": "Mine", "dirty": True, **LATER})
    lines = screen(scatter({"global": 9, "tuned": (0, FAILED)}), *others, mine)
    assert fits(lines)
    assert lines[:3] == [
        "14 runs: 2 cases FAILED.",
        "Below is the newest run, Mine, label 0: every answer was right.",
        "2 cases: 2 verified, 0 skipped, 0 failed.",
    ]
    assert lines[4] == "Warning: Mine: Some of the code that ran was not committed."
    assert lines[-3].split() == ["sum", "tuned", "cub", "2.00×", "2.00×", "2.00×"]


def test_the_newest_run_is_judged_even_if_the_page_shows_a_fuller_one():
    mine = scatter({"global": 9, "tuned": (0, FAILED)}, context=LATER)
    page = page_of(*split_newest([load(answered(context={"preset": "full"})), load(mine)]))
    lines = summary(page, Path("out/README.md"))
    assert lines[1] == "Below is the newest run, Test GPU, label 0: 2 cases FAILED."
