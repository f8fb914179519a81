"""Has the `contend` program measure a run's suspects once more."""

import shutil
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..arguments import CASE_FAILED, FINE
from ..errors import InputError
from ..model import Run
from ..terminal import complain
from .baselines import Match
from .changes import CONFIRMING_ROUNDS
from .suspects import device_flags, list_beside

# Not .json, so that a search of the folder does not take it for a run.
REMEASURED_SUFFIX = ".remeasured"
REPEATED_FLAGS = ("--set=", "--timeout=")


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
                command = [program, "run", *_flags_for(run), *repeated, f"--out={out}"]
                ending = subprocess.call(command, stdout=subprocess.DEVNULL)
                status = max(status, ending if ending >= 0 else CASE_FAILED)  # negative: a signal
                if out.exists():
                    results.append(Path(shutil.move(out, f"{run.path}{REMEASURED_SUFFIX}")))
    except OSError as error:
        raise InputError(f"cannot measure again: {error.filename}: {error.strerror}") from error
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
    return status, results


def _flags_for(run: Run) -> list[str]:
    rounds = max(run.rounds, CONFIRMING_ROUNDS)
    return [f"--cases={list_beside(run)}", *device_flags(run), f"--rounds={rounds}"]
