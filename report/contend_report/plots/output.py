"""Checks where a plot is to go, and writes it there whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import InputError

PICTURE_FORMATS = ("svg", "pdf", "png")


def picture_format(path: Path) -> str:
    form = path.suffix.lower().removeprefix(".")
    if form not in PICTURE_FORMATS:
        raise InputError(
            f"--out {path}: unknown extension; the name must end in .svg, .pdf or .png"
        )
    return form


def save(content: bytes, path: Path, inputs: Iterable[Path]) -> None:
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".contend-report-{os.getpid()}")
    try:
        if replaces := target.exists():
            if any(map(path.samefile, inputs)):
                raise InputError(f"{path} is one of the input files: give another --out")
            if not path.is_file():
                raise InputError(f"{path}: cannot write there: it is not a regular file")
            if not os.access(path, os.W_OK):
                raise InputError(f"{path}: cannot write there: the file is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        if replaces:
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = "not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{path}: cannot write there: {cause}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
