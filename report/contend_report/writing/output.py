"""Writes the pages, the plots and the CSV, and removes what only an earlier render had."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from ..charts.plots import PLOTS_FOLDER
from ..drawing.pictures import pictures_of, recorded_path
from ..errors import InputError
from ..page.contents import DETAILS_FOLDER, Page
from .html import to_html
from .markdown import FRONT_NAME, detail_pages, to_markdown
from .sources import path_to_sources
from .spreadsheet import RUN_COLUMNS, to_csv

HTML_NAME = "index.html"
CSV_NAME = "results.csv"
# How each file starts, in every version that has been released.
OWN_STARTS = {
    FRONT_NAME: r"<!-- Written by `contend-report render`",
    HTML_NAME: r"<!DOCTYPE html>.*img-src data:;[^>]*>\s*<title>(Contend|Benchmark) results<",
    CSV_NAME: ",".join([*RUN_COLUMNS, "name,family,strategy,"]),
}
DETAILS_START = "<!-- Written by `contend-report render` as {}."
START_BYTES = 512


def write_page(page: Page, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        details, sources = detail_pages(page), path_to_sources(folder)
        _refuse_to_overwrite(folder, [*OWN_STARTS, *details, *(plot.path for plot in page.plots)])
        # The front page comes last, so that it never refers to a file that could not be written.
        pictures = pictures_of(page.plots)
        files = {
            **pictures,
            **{name: text.encode() for name, text in details.items()},
            HTML_NAME: to_html(page, pictures, sources).encode(),
            CSV_NAME: to_csv(page.sources),
            FRONT_NAME: to_markdown(page, sources).encode(),
        }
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
        if (folder / name).exists() and not _is_replaceable(folder / name, name):
            raise InputError(
                f"{folder / name} was not written by contend-report, so nothing was written: "
                "move it, or give another --out"
            )


def _is_replaceable(file: Path, name: str) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        start = stream.read(START_BYTES)
    if not start:  # as a render leaves it on a full disk
        return True
    if name in OWN_STARTS:
        return bool(re.match(OWN_STARTS[name].encode(), start, re.DOTALL))
    return _records_its_path(file, name)


def _records_its_path(file: Path, name: str) -> bool:
    """Each plot and page of details does, which tells it from a user's file or a renamed copy."""
    if file.suffix != ".md":
        return recorded_path(file) == name
    with file.open("rb") as stream:
        return stream.read(START_BYTES).startswith(DETAILS_START.format(name).encode())


def _remove_stale(folder: Path, current: Collection[str]) -> None:
    patterns = f"{PLOTS_FOLDER}/*/*.png", f"{DETAILS_FOLDER}/*/*.md", f"{DETAILS_FOLDER}/*.md"
    for file in (file for pattern in patterns for file in sorted(folder.glob(pattern))):
        name = file.relative_to(folder).as_posix()
        ordinary = file.is_file() and not (file.is_symlink() or file.parent.is_symlink())
        if name not in current and ordinary and _records_its_path(file, name):
            file.unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()
