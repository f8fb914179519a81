"""A strategy is slower if most of its cases are, although each is too noisy to count alone."""

import random
from statistics import fmean, median, stdev

import pytest

from comparisons import OTHERS, STEADY
from result_files import document, rows


def strategy(rounds_of, cases=30, **context):
    """`rounds_of(n)` gives the times of case n."""
    own = [rows(f"tuned/n:{n}", *rounds_of(n)) for n in range(cases)]
    return document(*own, *OTHERS, context=context)


def scaled(factors):
    return lambda _: [time * factor for time, factor in zip(STEADY, factors, strict=True)]


@pytest.mark.parametrize("device", ["gpu", "cpu"])
@pytest.mark.parametrize("cases", [2, 30])
@pytest.mark.parametrize("factors", [(1.1, 1.5, 3), (2, 1, 3), (1, 1.3, 1.6), (1.3, 0.9, 4)])
def test_uneven_factors_fail_and_name_the_strategy(compare, factors, cases, device):
    base = strategy(lambda _: STEADY, cases, device=device)
    status, report = compare(base, strategy(scaled(factors), cases, device=device))
    assert (status, report["counts"]["slower"]) == (1, cases)
    assert "sum/tuned is" in report["summary"][1]


def test_a_strategy_of_one_case_is_caught_beside_other_strategies(compare):
    others = [rows(f"way{n}/n:1", *STEADY) for n in range(5)]
    base, new = (document(rows("tuned/n:1", *t), *others) for t in (STEADY, (110, 150, 300)))
    assert compare(base, new)[0] == 1


def noisy(seed, factor=1.0, own=0.08, shared=0.0):
    draw = random.Random(seed)
    of_rounds = [draw.gauss(1, shared) for _ in STEADY]
    return strategy(lambda _: [100 * factor * r * draw.gauss(1, own) for r in of_rounds], 60)


@pytest.mark.parametrize("seed", range(5))
def test_noise_of_each_cases_own_cancels(compare, seed):
    assert compare(noisy(seed), noisy(seed + 100))[0] == 0
    status, report = compare(noisy(seed), noisy(seed + 100, factor=1.15))
    assert (status, report["counts"]["slower"] > 30) == (1, True)


def test_noise_that_the_cases_share_is_not_taken_for_evidence(compare):
    base, new = strategy(scaled((0.9, 1, 1.1))), strategy(scaled((1.2, 1, 1.1)))
    assert compare(base, new)[0] == 0


def test_a_few_noisy_cases_do_not_make_a_strategy_slower(compare):
    new = strategy(lambda n: (110, 150, 300) if n < 10 else STEADY)
    assert compare(strategy(lambda _: STEADY), new)[1]["counts"]["slower"] == 0


def test_one_stray_round_of_every_case_is_no_slowdown(compare):
    assert compare(strategy(lambda _: STEADY), strategy(scaled((1, 1, 3))))[0] == 0


@pytest.mark.parametrize(("factors", "status"), [((1, 1.6), 0), ((1.1, 1.6), 1)])
def test_of_two_rounds_both_must_be_slower(compare, factors, status):
    base, new = (strategy(lambda _, f=f: (100 * f[0], 100.5 * f[1])) for f in ((1, 1), factors))
    assert compare(base, new)[0] == status


def test_a_burst_of_noise_in_one_case_on_a_cpu_is_no_slowdown(compare):
    others = [rows(f"way{n}/n:1", *STEADY) for n in range(30)]
    base, new = (
        document(rows("tuned/n:1", *times), *others, context={"device": "cpu"})
        for times in (STEADY, (95, 122, 130))
    )
    assert compare(base, new)[0] == 0


@pytest.mark.parametrize("factors", [(1.1, 1.5, 3), (2, 1, 3)])
def test_a_file_of_aggregates_shows_an_uneven_slowdown_too(compare, factors):
    def file(times):
        statistics = {"mean": fmean(times), "median": median(times), "stddev": stdev(times)}
        benchmarks = [
            {"name": f"sort/{n}_{name}", "real_time": value, "repetitions": 3}
            for n in range(20)
            for name, value in statistics.items()
        ]
        return {"benchmarks": benchmarks}

    assert compare(file(STEADY), file(scaled(factors)(0)))[0] == 1
