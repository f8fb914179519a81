"""Adds runs to the published ones, if they are fit to be quoted."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from .errors import InputError
from .model import ADVICE_PRESET, UNKNOWN_COMMIT, Status
from .reading.provenance import Provenance
from .reading.read import read_timings
from .reading.timings import Timings
from .text import counted, listing, slug

OPTIMISED_BUILDS = ("release", "relwithdebinfo")


def publish(paths: Sequence[Path], folder: Path) -> list[Path]:
    """Copies all of the files, or none if one is unfit."""
    targets, refusals = [], []
    for run in map(read_timings, paths):
        if run.provenance is None:
            raise InputError(f"{run.path}: not a Contend result file")
        if flaws := listing(_flaws(run, run.provenance), "; "):
            refusals.append(f"The run stays in {run.path}: {flaws}.")
        targets.append(folder / slug(run.provenance.gpu_name))
    if refusals:
        raise InputError(f"nothing was published. {' '.join(refusals)}")
    return [_copy(path, target) for path, target in zip(paths, targets, strict=True)]


def _flaws(run: Timings, made: Provenance) -> Iterator[str]:
    if run.partial:
        yield "it is partial"
    if failed := sum(case.status is Status.FAILED for case in run.cases.values()):
        yield f"{counted(failed, 'case')} failed"
    if not made.gpu_name:
        yield "it is a CPU run"
    if made.filtered:
        yield "it was limited by --filter or --cases"
    if made.preset == ADVICE_PRESET:
        yield "it is advice on one data set"
    if made.shared:
        yield "another process was using the card"
    if run.ran_at_low_clock:
        yield f"{run.throttled_cases:,} of {counted(len(run.cases), 'case')} ran at a low clock"
    if made.build_type.lower() not in OPTIMISED_BUILDS:
        yield f"its build type is {made.build_type}, not Release"
    if made.dirty:
        yield "it was built with uncommitted changes"
    if made.commit == UNKNOWN_COMMIT:
        yield "its commit is unknown (without git history, build with CONTEND_COMMIT set)"


def _copy(source: Path, folder: Path) -> Path:
    """Numbers a name that is taken, as `contend run` does, and adds no run twice."""
    stem = re.sub(r"\.\d+$", "", source.stem)
    try:
        content = source.read_bytes()
        folder.mkdir(parents=True, exist_ok=True)
        names = (folder / f"{stem}{f'.{n}' if n > 1 else ''}.json" for n in count(1))
        return next(path for path in names if _create(path, content))
    except OSError as error:
        raise InputError(f"cannot copy {source} into {folder}: {error.strerror}") from error


def _create(path: Path, content: bytes) -> bool:
    """Whether the path now has this content. An existing file is never changed."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return path.is_file() and path.read_bytes() == content
    try:
        path.write_bytes(content)
    except BaseException:
        path.unlink()  # half a file would break every later render
        raise
    return True
