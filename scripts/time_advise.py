"""Times `contend advise` from a file to its answer, and finds its peak host memory."""

import argparse
import contextlib
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

KEYS = 1 << 26
MIB = 1 << 20


@dataclass(frozen=True)
class Trial:
    title: str
    path: Path
    flags: tuple[str, ...] = ()


def write_trials(folder: Path) -> Iterator[Trial]:
    random = np.random.default_rng(1)
    path = folder / "keys.npy"
    # Log-uniform, which is close to Zipf: a few hot keys and a long tail.
    skewed = (2 ** (20 * random.random(KEYS, np.float32))).astype("u4") - 1
    np.save(path, skewed[: KEYS // 10])
    yield Trial("A tenth of 2^26 skewed u32", path)
    np.save(path, skewed)
    yield Trial("2^26 skewed u32", path)
    yield Trial("The same, scatter", path, ("--job=scatter",))
    np.save(path, random.integers(1 << 63, size=KEYS))
    yield Trial("2^26 distinct i64, renumbered", path, ("--renumber",))
    np.save(path, skewed.astype("u1"))
    yield Trial("2^26 u8", path)
    yield Trial("The same, renumbered, scatter", path, ("--renumber", "--job=scatter"))

    path = folder / "keys.csv"
    rows = "".join(f"{row},{key},0.5\n" for row, key in enumerate(skewed[:MIB].tolist()))
    path.write_text("row,key,weight\n" + rows * 16)
    yield Trial("CSV, profile only", path, ("--column=key", "--profile-only"))
    path.write_text("".join(f"{key}\n" for key in skewed[:MIB].tolist()) * 64)
    yield Trial("A key a line, profile only", path, ("--profile-only",))


def held_bytes(pid: int) -> int:
    """The resident memory of a process and its workers, and the keys that they share."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):  # it has just ended
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            if pid in (int(process.name), int(fields[1])):
                total += int((process / "statm").read_text().split()[1]) * 4096
    with contextlib.suppress(OSError):
        files = Path(f"/proc/{pid}/fd").iterdir()
        total += sum(file.stat().st_size for file in files if "memfd" in str(file.readlink()))
    return total


def time_trial(program: Path, trial: Trial) -> str:
    command = [str(program), "advise", str(trial.path), "--json", *trial.flags]
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as answer, tempfile.TemporaryFile() as progress:
        with subprocess.Popen(command, stdout=answer, stderr=progress) as run:
            while run.poll() is None:
                peak = max(peak, held_bytes(run.pid))
                time.sleep(0.01)
        seconds = time.perf_counter() - start
        answer.seek(0)
        progress.seek(0)
        if run.returncode != 0:
            return f"{trial.title}: failed\n{progress.read().decode()}"
        outcome = json.load(answer).get("call", "nothing measured")
    size = trial.path.stat().st_size
    return (
        f"{trial.title:32}{size / MIB:5.0f} MiB{seconds:7.2f} s{size / seconds / 1e6:6.0f} MB/s"
        f"{peak / MIB:6.0f} MiB at peak ({peak / size:.2f}x)  {outcome}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, nargs="?", default=Path("build/contend"))
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        for trial in write_trials(Path(folder)):
            print(time_trial(program, trial), flush=True)


if __name__ == "__main__":
    main()
