"""Adds runs to the published ones, if they are fit to be quoted."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..model import UNKNOWN_COMMIT, Run
from ..reading.load import load_run
from ..text import counted, listing, slug


def publish(paths: Sequence[Path], folder: Path) -> list[Path]:
    """Copies all of the files, or none of them if any is refused or cannot be written."""
    runs, refusals = list(map(load_run, paths)), []
    for run in runs:
        if run.foreign:
            raise InputError(f"{run.path}: not a Contend result file")
        if flaws := listing(_flaws(run), "; "):
            refusals.append(f"The run stays in {run.path}: {flaws}.")
    if refusals:
        raise InputError(f"nothing was published. {' '.join(refusals)}")
    with ExitStack() as undo:
        copies = [_copy(run.path, folder / slug(run.device_name), undo) for run in runs]
        undo.pop_all()
    return copies


def flaws_of_plan(cpu: bool, filtered: bool, dirty: bool, commit: str) -> Iterator[str]:
    """Why `publish` would refuse a run, as far as that is known before it is measured."""
    if cpu:
        yield "it is a CPU run"
    if filtered:
        yield "it is limited by --filter or --cases, by --set, or to your own cases"
    if dirty:
        yield "it is built with uncommitted changes"
    if commit.strip() in ("", UNKNOWN_COMMIT):
        yield "its commit is unknown (without git history, build with CONTEND_COMMIT set)"


def _flaws(run: Run) -> Iterator[str]:
    if run.partial:
        yield "it is partial"
    if run.failures:
        yield f"{counted(len(run.failures), 'case')} failed"
    yield from flaws_of_plan(not run.gpu, run.filtered, run.uncommitted, run.commit)
    if run.software:
        yield "its device is a software driver, not a GPU"
    if run.advice:
        yield "it is advice on one data set"
    if run.other_processes:
        yield "another process was using the card"
    if run.ran_at_low_clock:
        yield f"{run.throttled_cases:,} of {counted(len(run.cases), 'case')} ran at a low clock"
    if not run.optimised:
        yield f"its build type is {run.build_type}, not Release"


def _copy(source: Path, folder: Path, undo: ExitStack) -> Path:
    """Adds a number to a name that is taken, as `contend run` does. Never adds a run twice."""
    stem = re.sub(r"\.\d+$", "", source.stem)
    try:
        content = source.read_bytes()
        for each in reversed([folder, *folder.parents]):
            if not each.is_dir():
                each.mkdir()
                undo.callback(each.rmdir)
        names = (folder / f"{stem}{f'.{n}' if n > 1 else ''}.json" for n in count(1))
        return next(path for path in names if _create(path, content, undo))
    except OSError as error:
        cause = f"cannot copy {source} into {folder}: {error.strerror}"
        raise InputError(f"nothing was published: {cause}") from error


def _create(path: Path, content: bytes, undo: ExitStack) -> bool:
    """Whether the path now has this content. An existing file is never changed."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return path.is_file() and path.read_bytes() == content
    undo.callback(path.unlink)
    path.write_bytes(content)
    return True
