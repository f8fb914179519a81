"""Writes the pages, the plots and the CSV, and removes what only an earlier render had."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from ..errors import InputError
from ..plots.albums import PLOTS_FOLDER
from ..plots.drawing.pictures import page_picture, recorded_path
from ..tables.records import run_records
from ..tables.spreadsheet import to_csv
from .contents import Page
from .html import to_html
from .markdown import FRONT_NAME, mark_of, to_markdown
from .runs import DETAILS_FOLDER

LANDMARKS = ("kernels/contend/histogram.cuh", "docs/library.md")  # of a checkout
HTML_NAME = "index.html"
CSV_NAME = "results.csv"
# Text near the start of the other two files, which tells it from a user's file of the same name.
MARKS = {
    HTML_NAME: "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'",
    CSV_NAME: "file,date,device,label,commit,dirty,partial,driver,toolkit,",
}
START_BYTES = 512


def path_to_sources(folder: Path) -> str | None:
    """From the output folder up to the checkout, if the folder is `results` or lies within it.

    A page anywhere else is likely to be copied away, where relative links would lead nowhere.
    """
    folder = Path(os.path.realpath(folder))
    for depth, each in enumerate([folder, *folder.parents], 1):
        if each.name == "results" and all(os.access(each.parent / f, os.R_OK) for f in LANDMARKS):
            return "../" * depth
    return None


def write_page(page: Page, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # The front page comes last, so that it never refers to a file that could not be written.
        pages = {each.place.file: to_markdown(each).encode() for each in reversed(page.documents)}
        _refuse_to_overwrite(folder, [*MARKS, *pages, *(plot.path for plot in page.plots)])
        files = {plot.path: page_picture(plot) for plot in page.plots}
        files[HTML_NAME] = to_html(page, files).encode()
        files |= {CSV_NAME: to_csv(run_records(page.every_run)).encode(), **pages}
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        _remove_stale(folder, files)
    except OSError as error:
        cause = "not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{error.filename or folder}: cannot write there: {cause}") from error
    return folder / FRONT_NAME


def _refuse_to_overwrite(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        file = folder / name
        # A render on a full disk leaves an empty file.
        replaceable = file.is_file() and (not file.stat().st_size or _is_ours(file, name))
        if file.exists() and not replaceable:
            raise InputError(
                f"{file} was not written by contend-report, so nothing was written: "
                "move it, or give another --out"
            )


def _is_ours(file: Path, name: str) -> bool:
    """Plots and Markdown pages record their path, which tells them from a renamed copy too."""
    if file.suffix == ".png":
        return recorded_path(file) == name
    with file.open("rb") as stream:
        start = stream.read(START_BYTES)
    if name in MARKS:
        return MARKS[name].encode() in start
    return start.startswith(mark_of(name).encode())


def _remove_stale(folder: Path, current: Collection[str]) -> None:
    patterns = f"{PLOTS_FOLDER}/*/*.png", f"{DETAILS_FOLDER}/*/*.md", f"{DETAILS_FOLDER}/*.md"
    for file in (file for pattern in patterns for file in sorted(folder.glob(pattern))):
        name = file.relative_to(folder).as_posix()
        ordinary = file.is_file() and not (file.is_symlink() or file.parent.is_symlink())
        if name not in current and ordinary and _is_ours(file, name):
            file.unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()
