"""Writes what the tracer would, for atomics that a test describes. See profiler/trace.hpp."""

import re
import shutil
import struct
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

SITES, BURST_STEPS, BURSTS, SITE_STEPS, TOUCHES = 512, 8192, 7, 31, 1 << 18
BASE = 0x7F00_0000_0000  # of the program's array
PC = 0x1000_0000
STEP = np.dtype(
    [
        ("address", "u8"),
        ("burst", "u4"),
        ("block", "u4"),
        ("lanes", "u4"),
        ("site", "u2"),
        ("previous_site", "u2"),
        ("moved", "i4"),
        ("moved_alike", "u2"),
        ("repeats", "u2"),
        ("low", "u4", 32),
    ]
)


@dataclass(frozen=True)
class Atomic:
    """One instruction. Each row of `offsets` is a warp's step, and each column a lane."""

    offsets: np.ndarray  # in bytes
    instruction: int = 0  # which of the kernel's atomic ones
    shared: bool = False
    repeats: bool = False
    after: tuple[int, int] | None = None  # the previous instruction, and the bytes moved since
    size: int = 4


class Cubin:
    def __init__(self, path: Path) -> None:
        self.path = path

    def run(self, *command: str) -> str:
        return subprocess.run(
            [*command, self.path], capture_output=True, text=True, check=True
        ).stdout

    def kernel(self, name: str) -> tuple[str, int, list[int]]:
        """Its symbol, that symbol's index, and the offsets of its atomic instructions."""
        symbols = self.run("readelf", "-sW")
        found = re.search(rf"(\d+):.* FUNC .* (_Z{len(name)}{name}\w+)", symbols)
        assert found, name
        listing = self.run("nvdisasm", "-c", "-fun", found[1])
        offsets = re.findall(r"/\*(\w+)\*/\s+(?:@\S+ )?(?:ATOM|REDG?\.)", listing)
        return found[2], int(found[1]), [int(offset, 16) for offset in offsets]


def kept(count: int, places: int) -> list[int]:
    """The items that the tracer's sampling leaves, in the order of their places."""
    last = {}
    for item in range(count):
        if item % (1 << (item // places).bit_length()) == 0:
            last[item % places] = item
    return [last[place] for place in sorted(last)]


def steps_of(atomic: Atomic, warps_per_block: int) -> np.ndarray:
    count, lanes = atomic.offsets.shape
    addresses = (atomic.offsets + (0 if atomic.shared else BASE)).astype("u8")
    steps = np.zeros(count, STEP)
    steps["address"], steps["low"][:, :lanes] = addresses[:, 0], addresses.astype("u4")
    steps["block"], steps["lanes"] = np.arange(count) // warps_per_block, (1 << lanes) - 1
    steps["site"], steps["repeats"] = atomic.instruction, atomic.repeats
    steps["previous_site"], steps["moved"] = atomic.after or (SITES, 0)
    steps["moved_alike"] = atomic.after is not None
    return steps


def touches_of(atomics: list[Atomic]) -> np.ndarray:
    found = [np.zeros((0, 2), "u4")]
    for atomic in (each for each in atomics if not each.shared):
        sectors = ((atomic.offsets.ravel() + BASE) // 32).astype("u4")
        sectors = sectors[sectors // 16 * np.uint32(0x9E3779B1) < 0xFFFFFFFF // 64]
        found.append(np.stack([sectors, np.full_like(sectors, atomic.instruction)], 1))
    return np.concatenate(found)


def trace_of(atomics: list[Atomic], offsets: list[int], blocks: int, in_turn: bool) -> bytes:
    """The instructions' steps are mixed evenly, or else each runs `in_turn`."""
    parts = [steps_of(each, -(-len(each.offsets) // blocks)) for each in atomics]
    steps = np.concatenate([np.zeros(0, STEP), *parts])
    if parts and not in_turn:
        progress = np.concatenate([np.arange(len(part)) / len(part) for part in parts])
        steps = steps[np.argsort(progress, kind="stable")]
    steps["burst"] = np.arange(len(steps)) // BURST_STEPS

    sites = np.zeros((SITES, 6), "u8")
    for each in atomics:
        site = sites[each.instruction]
        site[0], site[5] = PC + offsets[each.instruction] + each.shared, each.size
        site[1 + each.repeats] += len(each.offsets)
        site[3 + each.repeats] += each.offsets.size
    bursts = np.zeros(min(len(steps), BURSTS * BURST_STEPS), STEP)
    for place, burst in enumerate(kept(-(-len(steps) // BURST_STEPS), BURSTS)):
        own = steps[burst * BURST_STEPS :][:BURST_STEPS]
        bursts[place * BURST_STEPS :][: len(own)] = own
    of_sites = []
    for site in sorted({each.instruction for each in atomics}):
        own = steps[(steps["site"] == site) & (steps["repeats"] == 0)]
        of_sites.append(own[kept(len(own), SITE_STEPS)])
    touches = touches_of(atomics)
    arrays = [sites, touches[:TOUCHES], bursts[bursts["lanes"] != 0], *of_sites]
    return struct.pack("3Q", len(steps), len(touches), 0) + b"".join(a.tobytes() for a in arrays)


@dataclass
class Process:
    """The folder of one traced process."""

    folder: Path
    cubin: Cubin
    gpu_name: str = "NVIDIA H100 80GB HBM3"
    launches: list[int] = field(default_factory=list)

    def log(self, *fields: object) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "log").open("a", errors="surrogateescape") as log:
            print(*fields, sep="\t", file=log)

    def shape(self, symbol: str, launches: int, size_class: int = 10) -> int:
        self.log("shape", len(self.launches), size_class, symbol)
        self.launches.append(launches)
        np.array(self.launches, "u8").tofile(self.folder / "launches")
        return len(self.launches) - 1

    def kernel(
        self,
        name: str,
        *atomics: Atomic,
        microseconds: float | None = None,
        launches: int = 6,
        blocks: int = 1024,
        size_class: int = 10,
        in_turn: bool = False,
        shown_as: str = "",
    ) -> None:
        symbol, index, offsets = self.cubin.kernel(name)
        shape = self.shape(shown_as or symbol, launches, size_class)
        trace = trace_of(list(atomics), offsets, blocks, in_turn)
        (self.folder / f"{shape}.trace").write_bytes(trace)
        shutil.copy(self.cubin.path, self.folder / "code.cubin")
        self.log("function", shape, index, PC, 1 << 20)
        self.log("trace", shape, 1, blocks, 256, shape, "code", 9, self.gpu_name)
        if microseconds is not None:
            self.log("time", shape, 1, blocks, round(microseconds * 1000) + 4000, 4000)

    def graph(self, names: list[str], *atomics: Atomic, launches: list[int]) -> None:
        """One trace of several kernels. An atomic's `instruction` is the index of its kernel."""
        code_bytes, blocks = 1 << 20, 1024
        kernels = [self.cubin.kernel(name) for name in names]
        firsts = [i * code_bytes + offsets[0] for i, (_, _, offsets) in enumerate(kernels)]
        for i, (symbol, index, _) in enumerate(kernels):
            shape = self.shape(symbol, launches[i])
            self.log("function", "all", index, PC + i * code_bytes, code_bytes)
            self.log("nodes", launches[i] * blocks * 256)
            self.log("trace", shape, 1, blocks, 256, "all", "code", 9, self.gpu_name)
        (self.folder / "all.trace").write_bytes(trace_of(list(atomics), firsts, blocks, True))
        shutil.copy(self.cubin.path, self.folder / "code.cubin")
