"""The map of winners and the bars against the ceiling."""

import pytest
from matplotlib.colors import to_hex

from charts import panels, points
from contend_report.site.contents import page_of
from result_files import document, load, rows, sweep

GLOBAL = {1: 10, 2: 40, 3: 50, 4: 400}  # microseconds by size


def plot(name, unit="us"):
    cases = []
    for n, time in GLOBAL.items():
        cases += [rows(f"global/n:{n}", time), rows(f"cub/n:{n}", 100), rows(f"tuned/n:{n}", 50)]
        cases.append(rows(f"ceiling/n:{n}", 5, reference=1))
    content = document(*cases, unit=unit, sweeps=[sweep(n=GLOBAL)], caveat="Unordered.")
    (found,) = (each for each in page_of([load(content)], []).plots if name in each.path)
    return found


@pytest.mark.parametrize("unit", ["us", "GB/s"])
def test_the_map_names_each_winner_with_and_without_the_library(unit):
    (chart,) = plot("winners", unit).charts
    every, plain = ([f"{w.series.label} {w.text}" for w in wins] for wins in chart.panels.values())
    assert every == [
        "global 5.00× tuned†",
        "global 1.25× tuned†",
        "global ties tuned†",
        "tuned† 2.00× cub",
    ]
    assert plain[-1] == "cub 4.00× global"
    assert "† tuned: Unordered." in chart.notes


@pytest.mark.parametrize("unit", ["us", "GB/s"])
def test_a_bar_is_a_share_of_the_ceilings_speed(unit):
    (chart,) = plot("ceiling", unit).charts
    shares = {each.label: points(chart, each.label)[0].figure for each in chart.series}
    assert shares == pytest.approx({"global": 50, "cub": 5, "tuned†": 10})


def test_a_strategy_keeps_its_colour_in_maps_and_bars():
    winners, bars = plot("winners"), plot("ceiling")
    tile = panels(winners.charts[0])[0].images[0].get_array()[-1, 0]
    bar = panels(bars.charts[0])[0].patches[-1].get_facecolor()
    assert {to_hex(colour).upper() for colour in (tile, bar)} == {"#D55E00"}


def test_the_headline_and_summaries_keep_to_the_type_of_the_first_sweep():
    types = ["f32", "f64", "u32"]
    cases = [
        rows(f"{strategy}/type:{kind}/n:{n}", time, reference=strategy == "ceiling")
        for kind in types
        for n, plain in GLOBAL.items()
        for strategy, time in {"global": plain, "cub": 100, "tuned": 50, "ceiling": 5}.items()
    ]
    sweeps = [sweep(type=types[:1], n=GLOBAL), sweep("Types", type=types, n=GLOBAL)]
    plots = page_of([load(document(*cases, sweeps=sweeps))], []).plots
    assert [each.charts[0].caption[:10] for each in plots] == ["type = f32"] * 3
