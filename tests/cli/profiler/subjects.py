"""Kernels, addresses and costs from which the tests construct traces."""

import json
import subprocess
from pathlib import Path

import numpy as np
from traces import Atomic, Cubin

ROOT = Path(__file__).parents[3]
SUBJECTS = ROOT / "tests/profile/subjects.cu"
COPY = 'cp -r trace/. "$CONTEND_PROFILE_FOLDER"'
WARPS = 8192
LANES = np.arange(32)
# Round costs in picoseconds, so that the expected times can be worked out by hand.
SPREAD, QUEUED, FLOAT, BANK = 10, 700, 1700, 4


def keys(limit, warps=WARPS, lanes=32):
    return np.random.default_rng(1).integers(limit, size=(warps, lanes))


def on_one_word(words):
    return Atomic(4 * np.repeat(words, 32, axis=1))


def line_of(kernel):
    """That of the first atomic in it."""
    text = SUBJECTS.read_text()
    return text.count("\n", 0, text.index("atomic", text.index(f"void {kernel}(") + 20)) + 1


def run_of_costs(gpu_name="Test GPU", date="2026-01-01", slower=1):
    def adds(kind, pattern, size, strategy="global"):
        count = 1 << (22 if size == 4 else 28)
        return f"{strategy}/op:add/type:{kind}/pattern:{pattern}/footprint:{size}/n:{count}"

    def banks(kind, ways):
        inputs = f"type:{kind}/memory:shared/bank_ways:{ways}/footprint:16777216/passes:256"
        return f"global/op:add/{inputs}"

    times = {
        adds("u32", "one_address", 4): QUEUED,
        adds("f32", "one_address", 4): FLOAT,
        adds("u32", "coalesced", 1 << 30): 4,
        adds("u32", "random", 1 << 20, "global_returning"): 15,
        "global_returning/op:cas/type:u32/memory:global/footprint:16777216/passes:32": 3.5,
        banks("u32", 32): BANK,
        banks("f32", 1): 3 * BANK / 32,
    }
    for size in (1 << bits for bits in range(20, 31, 2)):
        times[adds("u32", "random", size)] = SPREAD + 60 * max(0, 1 - (24 << 20) / size)
    rows = [
        {"name": f"atomics/{name}", "items_per_second": 1e12 / time / slower, "verified": 1}
        for name, time in times.items()
    ]
    context = {"contend_schema": 1, "gpu_name": gpu_name, "sm_count": 128, "date": date}
    return json.dumps({"context": context, "benchmarks": rows})


def compiled(folder, *flags, source=SUBJECTS, sm=90):
    path = folder / "subjects.cubin"
    subprocess.run(["nvcc", "-cubin", f"-arch=sm_{sm}", *flags, source, "-o", path], check=True)
    return Cubin(path)
