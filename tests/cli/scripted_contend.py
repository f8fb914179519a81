"""Stands in for `contend run` on a machine with two GPUs, and takes its times from SCRIPT.

SCRIPT is JSON: `first` and `again` map a device's index to the time of its case `tuned`, in a whole
run and with --cases; `context` is added to each file's; `gpus` gives the visible indices.
"""

import argparse
import json
import os
import sys
from pathlib import Path

from result_files import document, rows, write

parser = argparse.ArgumentParser()
for flag, default in {"--device": "0", "--rounds": "3", "--cases": "", "--out": ""}.items():
    parser.add_argument(flag, default=default)
parser.add_argument("--small", action="store_true")
options, _ = parser.parse_known_args()
script = json.loads(os.environ["SCRIPT"])
with Path("calls").open("a") as calls:
    print(*sys.argv[1:], file=calls)

for index in script.get("gpus", "01") if options.device == "all" else options.device:
    times = {f"other{n}/n:1": 100 for n in range(9)}
    times["tuned/n:1"] = script.get("again" if options.cases else "first", {}).get(index, 100)
    if options.cases:
        named = Path(options.cases).read_text().splitlines()
        times = {name: time for name, time in times.items() if f"sum/{name}" in named}
    cases = [
        rows(name, *(time + number % 3 / 10 for number in range(int(options.rounds))))
        for name, time in times.items()
    ]
    context = {"gpu_name": f"GPU {index}", "device_index": int(index), **script.get("context", {})}
    if options.small:
        context["preset"] = "small"
    path = Path(options.out) if options.cases else Path(options.out, f"gpu-{index}", "run.json")
    print(write(path, document(*cases, context=context, sweeps=[])))
