"""Families that were written for release 0.1 still build, and get checked figures."""

import pytest


def verified(program):
    return {row["name"] for row in program.result()["benchmarks"] if row.get("verified")}


@pytest.fixture
def released(contend, build_folder):
    contend.path = build_folder / "tests/contend_released"
    return contend


def test_the_one_for_the_cpu_runs(released):
    done = released("run", "--device=cpu", "--rounds=1", "--out=run.json")
    assert done.returncode == 0, done.stderr
    assert verified(released) == {"oldcpu/loop/n:100000"}
    assert released.result()["benchmarks"][0]["steps"] == 100_000


def test_the_one_for_the_gpu_runs(released, on_gpu):
    done = on_gpu(released)("run", "--quick", "--rounds=1", "--out=run.json")
    assert done.returncode == 0, done.stderr
    assert verified(released) == {
        f"oldgpu/{strategy}/keys:zipf/n:{n}"
        for strategy in ("global", "library")
        for n in (1000, 100_000)
    }
