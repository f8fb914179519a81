"""Headlines over the best alternative, and the conditions that they hold under."""

import pytest

from result_files import document, markdown, printed, rows, sweep, table

OVER = "Over the best alternative"
BASE = [rows(f"{name}/n:{n}", t) for name, t in {"cub": 800, "tuned": 100}.items() for n in (1, 2)]


def headline(*cases, **settings):
    return table(markdown(document(*cases, **settings)), "Headlines")[0]


def test_a_headline_gives_both_ratios_and_names_what_was_best():
    # No sweep declares the last two strategies, and a yardstick is no alternative.
    extra = [rows("ceiling/n:1", 1, reference=1), rows("cub_b/n:2", 400), rows("shared/n:1", 100)]
    settings = {"peer_calls": ["cub", "cub_b"]}
    row = headline(*BASE, *extra, **settings)
    assert row["Peer"] == "cub (1); cub_b (1)"
    assert row["Over the peer"] == "5.66× (4.00× to 8.00×)"
    assert row["Best alternative"] == "shared (1); cub_b (1)"
    assert row[OVER] == "2.00× (1.00× to 4.00×)"
    line = ["sum", "tuned", "CUB's best call", "5.66×", "4.00×", "2.00×"]
    assert line in printed(document(*BASE, *extra, **settings))


@pytest.mark.parametrize(
    ("caveat", "best", "ratio"), [(None, "cub", "8.00×"), ("Unordered.", "append†", "0.500×")]
)
def test_an_alternative_with_a_caveat_counts_only_against_a_strategy_with_one(caveat, best, ratio):
    strategies = [{"name": "tuned", "caveat": caveat}, {"name": "append", "caveat": "Lossy."}]
    page = markdown(document(BASE[0], BASE[2], rows("append/n:1", 50), strategies=strategies))
    (row,) = table(page, "Headlines")
    assert (row["Best alternative"], row[OVER]) == (best, ratio)
    assert ("In sum, † append: Lossy." in page) == bool(caveat)


@pytest.mark.parametrize(("library", "best"), [(True, "cub"), (None, "packed")])
def test_the_librarys_own_kernels_are_no_alternatives(library, best):
    cases = BASE[0], BASE[2], rows("packed/n:1", 90), rows("tuned_x/n:1", 10)
    page = markdown(document(*cases, strategies=[{"name": "packed", "library": library}]))
    assert table(page, "Headlines")[0]["Best alternative"] == best
    assert ("does not say which kernels are inside the library" in page) != bool(library)


def test_a_strategys_declared_kind_counts_and_not_its_name():
    kinds = {"mine": "tuned", "tuned": "other", "naive": "plain"}
    strategies = [{"name": name, "kind": kind} for name, kind in kinds.items()]
    cases = BASE[0], BASE[2], rows("mine/n:1", 400), rows("naive/n:1", 200)
    page = markdown(document(*cases, strategies=strategies, sweeps=[sweep("A", ["cub", *kinds])]))
    (row,) = table(page, "Headlines")
    assert (row["Strategy"], row["Best alternative"], row[OVER]) == ("mine", "tuned", "0.250×")
    assert table(page, "Where naive is faster")[0]["vs naive"] == "0.500×"


def test_with_no_alternative_there_is_no_second_ratio():
    row = headline(rows("cub/n:1", 800, reference=1), BASE[2])
    assert (row["Over the peer"], row["Best alternative"], row[OVER]) == ("8.00×", "–", "–")


def test_a_headline_names_its_sweep_and_gives_the_ratio_at_other_sizes():
    times = {"cub/n:32768": 3000, "tuned/n:32768": 100, "cub/n:4096": 150, "tuned/n:4096": 10}
    cases = [rows(f"{name}/locks:{locks}", t) for name, t in times.items() for locks in (1, 8)]
    # At this size only one of the two inputs ran, so its mean would not compare.
    cases += [rows("cub/n:64/locks:1", 1), rows("tuned/n:64/locks:1", 1)]
    sweeps = [sweep(title, locks=[1, 8], n=[32768]) for title in "ABCD"]
    assert headline(*cases, sweeps=sweeps)["Conditions"] == (
        "A: n = 32,768; cold cache. With n = 4,096 it is 15.0× over the peer."
    )
