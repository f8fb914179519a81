"""Sweeps that add the axis `op` to a family leave its headlines and its pictures as they are."""

from contend_report.plots.albums import Plot
from contend_report.site.contents import page_of
from result_files import blocks, document, load, markdown, rows, sweep, table

STRATEGIES = ["cub", "tuned"]
MAIN = [sweep(f"Size {n}", STRATEGIES, n=[n]) for n in (1, 2, 3)]
MAXIMA = sweep("Maxima", STRATEGIES, op=["max"], n=[1, 2])
SUMS = [rows(f"cub/n:{n}", 100) + rows(f"tuned/n:{n}", 50) for n in (1, 2, 3)]
OTHERS = [rows(f"cub/op:max/n:{n}", 100) + rows(f"tuned/op:max/n:{n}", 400) for n in (1, 2)]


def headlines(*cases, sweeps):
    return table(markdown(document(*cases, sweeps=sweeps)), "Headlines")


def plotted(sweeps):
    (front,) = page_of([load(document(*SUMS, *OTHERS, sweeps=sweeps))], []).documents
    return {chart.title for plot in blocks(Plot, *front.blocks) for chart in plot.charts}


def test_each_main_sweep_keeps_its_headline():
    before = headlines(*SUMS, sweeps=MAIN)
    assert len(before) == len(MAIN)
    assert headlines(*SUMS, *OTHERS, sweeps=[*MAIN, MAXIMA]) == before


def test_a_run_of_only_the_other_operation_has_that_as_its_headline():
    (found,) = headlines(*OTHERS, sweeps=[*MAIN, MAXIMA])
    assert found["Over the peer"].startswith("0.250×")
    assert found["Conditions"].startswith("Maxima")


def test_such_a_sweep_is_drawn_only_if_it_asks_for_curves():
    assert plotted([*MAIN, MAXIMA]) == {"Size 1", "Size 2", "Size 3"}
    assert "Maxima" in plotted([*MAIN, MAXIMA | {"along": "n"}])


def test_a_family_that_always_has_the_axis_is_drawn():
    assert "Maxima" in plotted([MAXIMA])
