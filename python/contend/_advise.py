"""Runs `contend advise` on an array."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

Job = Literal["histogram", "scatter", "rows"]

NO_PROGRAM = (
    "The program `contend` was not found. Build it with ./run_all.sh in a checkout of Contend. "
    "Then put build/contend on PATH, or give its path as `program` or in CONTEND_PROGRAM."
)


@dataclass(frozen=True)
class Advice:
    """`answer` is the program's whole JSON answer. `python` is None if nothing was measured."""

    answer: dict[str, Any]
    python: str | None

    def __str__(self) -> str:
        answer = self.answer
        profile = (
            f"{answer['count']:,} keys, of which {answer['distinct']:,} are distinct. "
            f"The hottest is {answer['hottest_share']:.2%} of all."
        )
        fields = ("verdict", "why", "accuracy", "if_computed")
        sentences = [answer[field] for field in fields if field in answer]
        call = [f"From Python: {self.python}"] if self.python else []
        return "\n".join([profile, *sentences, *answer["notes"], *call])


def python_call(answer: dict[str, Any]) -> str:
    """Contend's call, or PyTorch's where plain atomics are the advice."""
    plain = answer["call"].startswith("global")
    if answer["job"] == "histogram":
        return f"contend.bincount(keys, length={answer['bins']})"
    ignores = "ignored_keys" in answer
    if plain and not ignores:  # PyTorch ignores no key
        return "output.index_add_(0, keys, values)"
    fixed = ", deterministic=True" if answer["call"] == "tuned_deterministic" else ""
    mode = ', mode="drop"' if ignores else ""
    return f"contend.index_add(output, 0, keys, values, out=output{mode}{fixed})"


def python_line(answer: dict[str, Any]) -> str | None:
    if not answer.get("call"):
        return None
    valid = [str(key) for key in answer.get("ignored_keys", []) if 0 <= key < answer["bins"]]
    note = f"  # first replace each key {' or '.join(valid)} by -1" if valid else ""
    return python_call(answer) + note


def on_host(keys: Any) -> Any:
    if hasattr(keys, "detach"):  # PyTorch
        return keys.detach().cpu().numpy()
    if hasattr(keys, "__cuda_array_interface__") and hasattr(keys, "get"):  # CuPy
        return keys.get()
    return np.asarray(keys)


def advise(
    keys: object,
    job: Job = "histogram",
    *,
    type: str | None = None,
    width: int | None = None,
    bins: int | None = None,
    ignore: int | Iterable[int] = (),
    renumber: bool = False,
    profile_only: bool = False,
    device: int | None = None,
    program: str | os.PathLike[str] | None = None,
) -> Advice:
    """Measures each strategy on `keys`, and says what to call.

    `keys` is a tensor, a CuPy array, or anything that numpy.asarray takes. The other arguments
    are the flags of `contend advise`; `type` is such as "bf16". Bad keys or flags raise
    ValueError, and a strategy that fails its check raises RuntimeError.
    """
    found = shutil.which(program or os.environ.get("CONTEND_PROGRAM") or "contend")
    if found is None:
        raise FileNotFoundError(NO_PROGRAM)
    array = on_host(keys)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"keys must be whole numbers, not {array.dtype}")
    valued = {"job": job, "type": type, "width": width, "bins": bins, "device": device}
    flags = [f"--{name}={value}" for name, value in valued.items() if value is not None]
    flags += [f"--ignore={key}" for key in (ignore if isinstance(ignore, Iterable) else [ignore])]
    switches = {"--renumber": renumber, "--profile-only": profile_only}
    flags += [switch for switch, wanted in switches.items() if wanted]
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "keys.npy"), np.ascontiguousarray(array))
        command = [str(Path(found).resolve()), "advise", "keys.npy", "--json", *flags]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode == 2:
        raise ValueError(done.stderr.strip())
    if done.returncode != 0:
        raise RuntimeError(f"contend advise ended with status {done.returncode}:\n{done.stderr}")
    answer = json.loads(done.stdout)
    return Advice(answer, python_line(answer))
