"""Lists a run's suspects, has `contend` measure them once more, and reads the result."""

import shutil
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..arguments import CASE_FAILED, FINE
from ..errors import InputError
from ..model import Run
from ..reading.load import load_run
from ..terminal import complain
from .baselines import Match, origin_of
from .changes import CONFIRMING_ROUNDS, Change

SUSPECTS_SUFFIX = ".suspects"
HEADING = "# --device="
# Not .json, so that a search of the folder does not take it for a run.
REMEASURED_SUFFIX = ".remeasured"
REPEATED_FLAGS = ("--set=", "--timeout=")


def list_beside(run: Run) -> Path:
    return Path(f"{run.path}{SUSPECTS_SUFFIX}")


def write_suspects(run: Run, changes: Sequence[Change]) -> None:
    """Lists their names for `contend run --cases`. No suspect means no file."""
    path = list_beside(run)
    names = [change.name for change in changes if change.suspect]
    heading = [] if run.foreign else [" ".join(["#", *device_flags(run)])]
    try:
        if path.exists() and not _is_list_of_suspects(path, run):
            raise InputError(f"{path}: Contend did not write this file, so move it away")
        # An interrupted run should not start more measuring, and `contend run` cannot measure
        # PyTorch's cases.
        if names and not run.partial and run.backend != "pytorch":
            path.write_text("\n".join([*heading, *names, ""]), encoding="utf-8")
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}") from error


def device_flags(run: Run) -> list[str]:
    """The flags with which `contend run` knows the run's cases."""
    devices = {"cpu": "cpu", "vulkan": f"vulkan:{run.device_index}"}
    device = f"--device={devices.get(run.backend, run.device_index)}"
    return [device, "--small"] if run.preset == "small" else [device]


def _is_list_of_suspects(path: Path, run: Run) -> bool:
    text = path.read_text(encoding="utf-8", errors="replace")
    return text.startswith(HEADING) or set(text.splitlines()) <= run.by_name.keys()


def with_remeasured(matches: Sequence[Match], paths: Sequence[Path]) -> list[Match]:
    joined = list(matches)
    for again in (load_run(path, for_page=False) for path in paths):
        index = _owner(again, matches)
        if earlier := joined[index].again:
            raise InputError(
                f"{earlier.path} and {again.path} are both second measurements of one run"
            )
        joined[index] = replace(joined[index], again=again)
    return joined


def _owner(again: Run, matches: Sequence[Match]) -> int:
    runs = [match.new for match in matches]
    if any(again.is_same_as(run) for match in matches for run in match.reruns):
        raise InputError(
            f"{again.path}: it is a new run itself, or a copy, not a second measurement"
        )
    owners = [index for index, run in enumerate(runs) if origin_of(run) == origin_of(again)]
    if not owners:
        raise InputError(f"{again.path}: no new run has its device, device index and build")
    if len(owners) > 1:
        owners = [index for index in owners if runs[index].label == again.label]
    if len(owners) != 1:
        raise InputError(f"{again.path}: it fits several new runs; give it the --label of one")
    return owners[0]


def measure_again(
    matches: Sequence[Match], program: str, run_flags: Sequence[str]
) -> tuple[int, list[Path]]:
    """Measures each list of suspects. Returns the program's worst exit status, and its files."""
    runs = [match.new for match in matches if not (match.again or match.new.foreign)]
    repeated = [flag for flag in run_flags if flag.startswith(REPEATED_FLAGS)]
    status, results = FINE, []
    # Ctrl-C also reaches the program, which stops and keeps what it has measured.
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        for run in (run for run in runs if list_beside(run).exists()):
            complain(f"Measuring the slower and noisy cases of {run.path} again.")
            with TemporaryDirectory() as scratch:
                out = Path(scratch, "again.json")
                rounds = max(run.rounds, CONFIRMING_ROUNDS)
                flags = [f"--cases={list_beside(run)}", *device_flags(run), f"--rounds={rounds}"]
                command = [program, "run", *flags, *repeated, f"--out={out}"]
                ending = subprocess.call(command, stdout=subprocess.DEVNULL)
                status = max(status, ending if ending >= 0 else CASE_FAILED)  # negative: a signal
                if out.exists():
                    results.append(Path(shutil.move(out, f"{run.path}{REMEASURED_SUFFIX}")))
    except OSError as error:
        raise InputError(f"cannot measure again: {error.filename}: {error.strerror}") from error
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
    return status, results
