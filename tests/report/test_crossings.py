import pytest

from result_files import document, failed, markdown, rows, sweep

SHARES = [0, 1000, 3000, 10000]


def curve(strategy, times, suffix="", **extra):
    names = (f"{strategy}/keep_ppm:{share}{suffix}" for share in SHARES)
    cases = zip(names, times, strict=True)
    return [
        row for name, time in cases for row in (rows(name, time, **extra) if time else failed(name))
    ]


def crossings(*curves, along="keep_ppm", unit="us", **axes):
    sweeps = [sweep(along=along, keep_ppm=SHARES[::-1], **axes)]
    page = markdown(document(*curves, sweeps=sweeps, unit=unit))
    page = page.partition("## Reading the tables")[0]
    return [line[2:] for line in page.splitlines() if " overtake" in line]


@pytest.mark.parametrize("unit", ["us", "GB/s"])
def test_each_change_of_order_is_placed_between_two_values(unit):
    assert crossings(curve("global", [1, 9, 9, 1]), curve("cub", [5] * 4), unit=unit) == [
        "cub overtakes global between keep = 0% and 0.1%.",
        "global overtakes cub between keep = 0.3% and 1%.",
    ]


@pytest.mark.parametrize("undecided", [5.01, None])
def test_a_tie_or_a_failure_widens_the_interval(undecided):
    assert crossings(curve("global", [1, 1, undecided, 9]), curve("cub", [5] * 4)) == [
        "cub overtakes global between keep = 0.1% and 1%."
    ]


def test_rivals_that_cross_together_share_a_sentence():
    curves = curve("global", [1, 1, 9, 9]), curve("cub", [5] * 4), curve("tuned", [4] * 4)
    assert crossings(*curves) == ["cub and tuned overtake global between keep = 0.1% and 0.3%."]


def test_the_other_axes_are_named():
    curves = [curve("cub", [5] * 4, f"/type:{name}") for name in "ab"]
    curves += [curve("global", [1] * 4, "/type:a"), curve("global", [1, 1, 1, 9], "/type:b")]
    assert crossings(*curves, type="ab") == [
        "type = b: cub overtakes global between keep = 0.3% and 1%."
    ]


def test_ties_yardsticks_and_sweeps_with_no_axis_have_no_crossings():
    plain = curve("global", [1, 1, 9, 9])
    assert not crossings(plain, curve("cub", [1.005, 1.005, 8.99, 8.99]))
    assert not crossings(plain, curve("ceiling", [5] * 4, reference=1))
    assert not crossings(plain, curve("cub", [5] * 4), along=None)
