"""Times `contend-report compare`, start-up included, on a run and on ten times its rows.

Usage: PYTHONPATH=report python3 scripts/time_compare.py RESULT_FILE
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

REPEATS = 3


def write_run(path: Path, run: dict[str, Any], copies: int) -> Path:
    """Each copy of a case has a name of its own, and 1% of noise so that the sides differ."""
    noise = random.Random(path.name)
    rows = [
        row
        | {
            "name": f"{row['name']}/copy:{copy}",
            "real_time": row["real_time"] * noise.gauss(1, 0.01),
        }
        for copy in range(copies)
        for row in run["benchmarks"]
    ]
    path.write_text(json.dumps(run | {"benchmarks": rows}), encoding="utf-8")
    return path


def wall_and_cpu_seconds(files: list[Path]) -> tuple[float, float]:
    def clocks() -> tuple[float, float]:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), used.ru_utime + used.ru_stime

    wall, cpu = clocks()
    command = [sys.executable, "-m", "contend_report", "compare", *map(str, files)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.stderr:
        sys.exit(done.stderr)
    wall_after, cpu_after = clocks()
    return wall_after - wall, cpu_after - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result_file", type=Path)
    run = json.loads(parser.parse_args().result_file.read_bytes())
    for copies in (1, 10):
        with TemporaryDirectory() as folder:
            files = [write_run(Path(folder, name), run, copies) for name in ("base", "new")]
            wall, cpu = min(wall_and_cpu_seconds(files) for _ in range(REPEATS))
        rows = copies * len(run["benchmarks"])
        print(f"{rows:,} rows a side: {wall:.2f} s, {cpu:.2f} s of CPU (best of {REPEATS})")


if __name__ == "__main__":
    main()
