"""Writes a page, its plots and its CSV, and removes the plots that only an earlier render had."""

from collections.abc import Collection
from pathlib import Path

from ..charts.plots import PLOTS_FOLDER
from ..drawing.pictures import pictures_of, recorded_path
from ..errors import InputError
from ..page.contents import Page
from .html import to_html
from .markdown import to_markdown
from .spreadsheet import to_csv

PAGE_NAME = "README.md"
HTML_NAME = "index.html"
CSV_NAME = "results.csv"


def write_page(page: Page, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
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


def _remove_stale_plots(folder: Path, current: Collection[str]) -> None:
    """A plot records its own path, so other pictures and renamed copies are left alone."""
    for file in sorted(folder.glob(f"{PLOTS_FOLDER}/*/*.png")):
        name = file.relative_to(folder).as_posix()
        linked = file.is_symlink() or file.parent.is_symlink()
        if name not in current and not linked and recorded_path(file) == name:
            file.unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()
