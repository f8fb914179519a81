"""Shows how far each case moves between runs that get different pages of GPU memory.

Before each run, this idle process takes some more memory on GPU 0, and keeps it. A case that moves
and has no placements needs them. Any other flags go to `contend run`.

Usage: python3 scripts/shift_pages.py build/contend FOLDER [--runs N] [--filter REGEX] [--rounds N]
"""

import argparse
import ctypes
import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

STEP_MIB = (21, 37)
MOST_LISTED = 30


class IdleMemory:
    def __init__(self) -> None:
        self._driver = ctypes.CDLL("libcuda.so.1")
        context = ctypes.c_void_p()
        self._call("cuInit", 0)
        self._call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self._call("cuCtxSetCurrent", context)

    def take(self, mib: int) -> None:
        self._call("cuMemAlloc_v2", ctypes.byref(ctypes.c_uint64()), ctypes.c_size_t(mib << 20))

    def _call(self, function: str, *arguments: object) -> None:
        if error := getattr(self._driver, function)(*arguments):
            sys.exit(f"{function} failed with CUDA error {error}")


def moves(files: list[Path]) -> dict[str, float]:
    """For each case that the card alone decides, (max - min) / mean of the runs' times."""
    times = defaultdict(list)
    for file in files:
        rounds = defaultdict(list)
        for row in json.loads(file.read_bytes())["benchmarks"]:
            exempt = row.get("demonstration") or row.get("times_host") or row["processor"] == "cpu"
            if row.get("verified") and not exempt:
                mark = "" if "placements" in row else "  (no placements)"
                rounds[row["name"] + mark].append(row["real_time"])
        for name, values in rounds.items():
            times[name].append(median(values))
    return {name: (max(each) - min(each)) / fmean(each) for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=10)
    options, flags = parser.parse_known_args()

    memory, steps = IdleMemory(), random.Random(0)
    files = [options.folder / f"{run}.json" for run in range(options.runs)]
    for file in files:
        memory.take(steps.randint(*STEP_MIB))
        command = [options.program.absolute(), "run", *flags, "--out", file]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    moved = moves(files)
    for name in sorted(moved, key=moved.__getitem__)[-MOST_LISTED:]:
        print(f"{moved[name]:6.1%}  {name}")
    for limit in (0.02, 0.05, 0.1):
        count = sum(each > limit for each in moved.values())
        print(f"{count} of {len(moved)} cases moved by over {limit:.0%}")


if __name__ == "__main__":
    main()
