"""Which files the command names."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from ..errors import InputError
from ..model import Run
from .load import load_run

UNPUBLISHED_FOLDER = "local"


def load_runs(paths: Iterable[Path], *, for_page: bool = True) -> list[Run]:
    runs: dict[str, Run] = {}
    for path in paths:
        for file, name in _result_files(path):
            identity = os.path.realpath(file)
            if identity not in runs:
                runs[identity] = load_run(file, name, for_page=for_page)
    return list(runs.values())


def is_folder(path: Path) -> bool:
    # Unlike Path.is_dir this never raises, which leaves the reader to say what is wrong.
    return os.path.isdir(path)  # noqa: PTH112


def _result_files(path: Path) -> list[tuple[Path, str]]:
    """The file itself, or those in the folder, each with its name there."""
    if not is_folder(path):
        return [(path, path.name)]
    files: list[Path] = []
    for folder, folders, names in os.walk(path, onerror=_refuse_folder):
        folders[:] = [name for name in folders if name != UNPUBLISHED_FOLDER]
        files += (Path(folder, name) for name in names if name.endswith(".json"))
    if not files:
        raise InputError(
            f"{path}: no *.json file in this folder or its sub-folders "
            f"(those named {UNPUBLISHED_FOLDER} are not searched)"
        )
    return [(file, file.relative_to(path).as_posix()) for file in sorted(files)]


def _refuse_folder(error: OSError) -> NoReturn:
    raise InputError(f"{error.filename}: {error.strerror}") from error
