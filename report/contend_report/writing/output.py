"""Writes a page, its plots and its CSV, and removes the plots that only an earlier render had."""

import re
from collections.abc import Collection
from pathlib import Path

from ..charts.plots import PLOTS_FOLDER
from ..drawing.pictures import pictures_of, recorded_path
from ..errors import InputError
from ..page.contents import Page
from .html import to_html
from .markdown import to_markdown
from .spreadsheet import RUN_COLUMNS, to_csv

PAGE_NAME = "README.md"
HTML_NAME = "index.html"
CSV_NAME = "results.csv"
# How each file starts, in every version that has been released.
OWN_STARTS = {
    PAGE_NAME: r"<!-- Written by `contend-report render`",
    HTML_NAME: r"<!DOCTYPE html>.*img-src data:;[^>]*>\s*<title>(Contend|Benchmark) results<",
    CSV_NAME: ",".join([*RUN_COLUMNS, "name,family,strategy,"]),
}
START_BYTES = 512


def write_page(page: Page, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _refuse_to_overwrite(folder, page)
        # The page comes last, so that it never refers to a plot that could not be written.
        pictures = pictures_of(page.plots)
        files = {
            **pictures,
            HTML_NAME: to_html(page, pictures).encode(),
            CSV_NAME: to_csv(page.sources),
            PAGE_NAME: to_markdown(page).encode(),
        }
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        _remove_stale_plots(folder, files)
    except OSError as error:
        cause = "not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{error.filename or folder}: cannot write there: {cause}") from error
    return folder / PAGE_NAME


def _refuse_to_overwrite(folder: Path, page: Page) -> None:
    plots = (path for plot in page.plots for path in (plot.path, plot.headline_path) if path)
    for name in (*OWN_STARTS, *plots):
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
    return recorded_path(file) == name


def _remove_stale_plots(folder: Path, current: Collection[str]) -> None:
    """A plot records its own path, so other pictures and renamed copies are left alone."""
    for file in sorted(folder.glob(f"{PLOTS_FOLDER}/*/*.png")):
        name = file.relative_to(folder).as_posix()
        linked = file.is_symlink() or file.parent.is_symlink()
        if name not in current and not linked and recorded_path(file) == name:
            file.unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()
