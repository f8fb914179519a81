from pathlib import Path

import pytest

from answers import scatter
from contend_report.names import known_name
from contend_report.reading.files import load_runs
from result_files import load


@pytest.mark.parametrize(
    ("backend", "family", "strategy", "name"),
    [
        ("cuda", "histogram", "tuned", "contend::histogram"),
        ("pytorch", "histogram", "tuned", "contend.bincount"),
        ("vulkan", "histogram", "tuned", "Contend's shader"),
        ("vulkan", "scatter", "global", "atomicAdd"),
        ("cuda", "histogram", "mine", "mine"),
        ("cuda", "my_family", "global", "global"),
        ("", "histogram", "tuned", "tuned"),
    ],
)
def test_a_name_follows_the_back_end_and_falls_back_to_the_strategys(
    backend, family, strategy, name
):
    assert known_name(backend, family, strategy) == name


def test_a_users_strategy_keeps_its_name():
    (family,) = load(scatter({"lock": 1}, strategies=[{"name": "lock", "own": True}])).families
    assert family.label("lock") == "lock"


def test_no_two_published_strategies_of_a_family_have_one_name():
    for run in load_runs([Path(__file__).parents[2] / "results"]):
        for family in run.families:
            assert len({each.title for each in family.strategies}) == len(family.strategies)
