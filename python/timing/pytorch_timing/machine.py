"""The facts of the GPU and the software, by the names of docs/result-file.md."""

import os
import re
import subprocess
import uuid
from pathlib import Path
from typing import Any

import torch

ROOT = Path(__file__).resolve().parents[3]
WORD = (1 << 64) - 1


def output_of(*command: str) -> str:
    """Empty if the program is missing or fails."""
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def digest(data: bytes) -> str:
    """The hash of harness/digest.cpp, so that a card has one name in every back end's runs."""
    state = len(data)
    for at in range(0, len(data), 8):
        state = (state ^ int.from_bytes(data[at : at + 8], "little")) * 0x9E3779B97F4A7C15 & WORD
        state ^= state >> 32
    return f"{state * 0xBF58476D1CE4E5B9 & WORD:016x}"


def software_facts() -> dict[str, Any]:
    state, _, commit = output_of("bash", str(ROOT / "scripts/revision.sh")).partition(" ")
    cpu = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "contend_version": (ROOT / "VERSION").read_text().strip(),
        "commit": commit or "unknown",
        "dirty": state == "dirty",
        "build_type": "Release",  # as pip builds the package
        "pytorch_version": str(torch.__version__),
        "cpu_name": cpu[1] if cpu else "Unknown CPU",
        "num_cpus": len(os.sched_getaffinity(0)),
    }


def driver_facts(card: uuid.UUID) -> dict[str, Any]:
    """Those that nvidia-smi gives. This process must already be using the card."""

    def ask(query: str) -> str:
        return output_of("nvidia-smi", f"--id=GPU-{card}", query, "--format=csv,noheader,nounits")

    names = ("driver_version", "clocks.max.sm", "power.limit", "ecc.mode.current")
    answers = ask(f"--query-gpu={','.join(names)}").split(", ")
    if len(answers) != len(names):
        return {}
    driver, clock, power, ecc = answers
    numbers = {"peak_sm_clock_mhz": clock, "power_limit_w": power}
    return {
        "driver": driver,
        "ecc": ecc == "Enabled",
        "other_processes": max(len(ask("--query-compute-apps=pid").splitlines()) - 1, 0),
        **{name: round(float(text)) for name, text in numbers.items() if text[:1].isdigit()},
    }


def gpu_facts() -> dict[str, Any]:
    index = torch.cuda.current_device()
    gpu = torch.cuda.get_device_properties(index)
    card = uuid.UUID(str(gpu.uuid))
    return {
        "gpu_name": gpu.name,
        "device_index": index,
        "compute_capability": f"{gpu.major}.{gpu.minor}",
        "sm_count": gpu.multi_processor_count,
        "memory_bytes": gpu.total_memory,
        "l2_bytes": gpu.L2_cache_size,
        "card": digest(digest(card.bytes).encode())[:8],
        "toolkit": torch.version.cuda,
        **driver_facts(card),
    }
