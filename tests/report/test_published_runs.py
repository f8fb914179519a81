"""The regression check, on the runs in results/."""

import json
from pathlib import Path
from statistics import median

import pytest

from contend_report.cli import main
from contend_report.grouping import grouped
from result_files import write

RESULTS = Path(__file__).parents[2] / "results"
FILES = [file for file in RESULTS.glob("*/*.json") if file.parent.name != "local"]


@pytest.fixture(scope="module")
def devices():
    """The runs of each device and back end, oldest first."""
    runs = sorted((json.loads(f.read_bytes()) for f in FILES), key=lambda r: r["context"]["date"])
    return list(
        grouped(
            ((r["context"]["gpu_name"], r["context"].get("backend", "cuda")), r) for r in runs
        ).values()
    )


@pytest.fixture
def gate(tmp_path, capsys):
    """Compares the runs with results/, as if another card had just measured them."""

    def compare(runs):
        later = {"card": "0badca4d", "date": "2099-01-01T00:00:00Z"}
        for number, run in enumerate(runs):
            write(tmp_path / f"{number}.json", {**run, "context": run["context"] | later})
        status = main(["compare", str(RESULTS), str(tmp_path), "--strict", "--format=json"])
        return status, json.loads(capsys.readouterr().out)

    return compare


def rounds_by_name(run):
    return grouped((row["name"], row) for row in run["benchmarks"] if row.get("verified"))


def time_of(rounds):
    return median(row["real_time"] for row in rounds)


def test_the_newest_run_of_each_device_passes(devices, gate):
    status, report = gate([runs[-1] for runs in devices])
    assert (status, report["summary"][0].partition(":")[0]) == (0, "Passed")
    assert len(report["comparisons"]) == len(devices) >= 2


def test_every_published_speed_up_of_over_15_percent_fails_if_it_is_undone(devices, gate):
    runs = max(devices, key=len)
    newest, undone = rounds_by_name(runs[-1]), set()
    for older in map(rounds_by_name, runs[:-1]):
        for name in (older.keys() & newest.keys()) - undone:
            if time_of(older[name]) > 1.15 * time_of(newest[name]):
                times = [row["real_time"] for row in older[name]]
                newest[name] = [
                    r | {"real_time": t} for r, t in zip(newest[name], times, strict=True)
                ]
                undone.add(name)
    status, report = gate([{**runs[-1], "benchmarks": [r for rs in newest.values() for r in rs]}])
    verdicts = [c["verdict"] for c in report["cases"] if c["name"] in undone and c["gated"]]
    assert (status, set(verdicts)) == (1, {"slower"})
    assert len(verdicts) >= 10


@pytest.mark.parametrize("factors", [(1.1, 1.5, 3), (1, 1.3, 1.6)])
def test_any_strategy_fails_if_it_is_slower_by_uneven_factors(devices, gate, factors):
    run = max(devices, key=len)[-1]
    slowed = [
        row | {"real_time": row["real_time"] * factors[row["repetition_index"]]}
        for row in run["benchmarks"]
    ]
    gated = [case for case in gate([{**run, "benchmarks": slowed}])[1]["cases"] if case["gated"]]
    verdicts = grouped((tuple(c["name"].split("/")[:2]), c["verdict"]) for c in gated if c["ratio"])
    assert [name for name, some in verdicts.items() if "slower" not in some] == []
    assert len(verdicts) > 100
