#!/usr/bin/env python3
"""Times `contend-report render` on one default run, a history, and ten times the rows.

Usage: scripts/time_render.py DEFAULT_RUN.json

The larger inputs are copies of that run with seeded noise, in a temporary folder. Exits 1 if a
limit is passed. Limits are judged on CPU time, which a busy machine does not inflate.
"""

import json
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

REPORT = Path(__file__).resolve().parents[1] / "report"
RUNS, COPIES = 100, 10
ONE_RUN_SECONDS, HISTORY_SECONDS, HISTORY_MIB, GROWTH = 30, 90, 1024, 12


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    mebibytes: float


def measure(title: str, source: Path, out: Path) -> Usage:
    command = [sys.executable, "-m", "contend_report", "render", str(source), "--out", str(out)]
    start = time.monotonic()
    environment = os.environ | {"PYTHONPATH": str(REPORT)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title}: the render failed")
    usage = Usage(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
    wall = time.monotonic() - start
    print(f"{title}: {wall:.1f} s wall, {usage.cpu_seconds:.1f} s CPU, {usage.mebibytes:.0f} MiB")
    return usage


def write_history(run: dict[str, Any], folder: Path) -> Path:
    noise = random.Random(0)
    folder.mkdir()
    for index in range(RUNS):
        date = datetime(2026, 1, 1, tzinfo=timezone.utc) + timedelta(days=index)
        context = run["context"] | {"date": date.isoformat(), "commit": f"{index:07}"}
        rows = [scaled(row, noise.lognormvariate(0, 0.01)) for row in run["benchmarks"]]
        (folder / f"{index}.json").write_text(json.dumps({"context": context, "benchmarks": rows}))
    return folder


def scaled(row: dict[str, Any], factor: float) -> dict[str, Any]:
    rates = {key: row[key] / factor for key in row if key.endswith("_per_second")}
    return row | rates | {"real_time": row["real_time"] * factor}


def write_wider(run: dict[str, Any], file: Path) -> Path:
    """Every family several times over, so that tables and plots grow with the rows."""
    prefixes = ["", *(f"copy{index}_" for index in range(1, COPIES))]

    def renamed(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [item | {"name": prefix + item["name"]} for prefix in prefixes for item in items]

    context = run["context"] | {"families": renamed(run["context"]["families"])}
    file.write_text(json.dumps({"context": context, "benchmarks": renamed(run["benchmarks"])}))
    return file


def main() -> int:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
        print(__doc__, file=sys.stderr)
        return 2
    source = Path(sys.argv[1])
    with TemporaryDirectory() as name:
        folder = Path(name)
        one = measure("One run", source, folder / "one")
        run = json.loads(source.read_bytes())
        history = measure(f"{RUNS} runs", write_history(run, folder / "runs"), folder / "history")
        wider = measure(
            f"{COPIES}× the rows", write_wider(run, folder / "wide.json"), folder / "wide"
        )
    limits = {
        f"one run in {ONE_RUN_SECONDS} s": one.cpu_seconds <= ONE_RUN_SECONDS,
        f"{RUNS} runs in {HISTORY_SECONDS} s": history.cpu_seconds <= HISTORY_SECONDS,
        f"{RUNS} runs in {HISTORY_MIB} MiB": history.mebibytes <= HISTORY_MIB,
        f"{COPIES}× the rows in {GROWTH}× the time": wider.cpu_seconds <= GROWTH * one.cpu_seconds,
    }
    for limit, met in limits.items():
        print(f"{'Met' if met else 'MISSED'}: {limit}")
    return 0 if all(limits.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
