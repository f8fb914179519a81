"""The files of a second measurement: the names to measure, and the result that comes back."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..model import Run
from ..reading.load import load_run
from .baselines import Match
from .changes import Change
from .origins import origin_of

SUSPECTS_SUFFIX = ".suspects"
HEADING = "# --device="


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
