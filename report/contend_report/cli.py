"""The contend-report command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError
from .output import write_page
from .overview import summary
from .page import page_of
from .runs import UNPUBLISHED_FOLDER, load_runs, split_newest
from .text import counted, one_line

FINE, CASE_FAILED, WRONG_INPUT = 0, 1, 2


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has a × or a †
    options = _parser().parse_args(arguments)
    try:
        return _render(options.paths, options.out)
    except InputError as error:
        print(f"contend-report: {one_line(str(error))}", file=sys.stderr)
        return WRONG_INPUT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="contend-report",
        description="Makes tables and plots from Contend's result files.",
        epilog="Exit status: 0 fine, 1 a case failed, 2 the command or its input is wrong.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    render = commands.add_parser(
        "render",
        help="write a page of tables and plots",
        description="Writes DIR/README.md and DIR/plots/ from the newest run of each device and "
        "label, and removes the plots of earlier renders that the page no longer has.",
        epilog=parser.epilog,
    )
    render.add_argument(
        "paths",
        metavar="FILE_OR_DIR",
        nargs="+",
        type=_path,
        help="a result file, or a folder to search for *.json "
        f"(leaving out sub-folders named {UNPUBLISHED_FOLDER})",
    )
    render.add_argument("--out", metavar="DIR", required=True, type=_path, help="where to write")
    return parser


def _path(text: str) -> Path:
    # An unset shell variable would otherwise mean this folder, and replace its README.md.
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def _render(paths: Sequence[Path], out: Path) -> int:
    shown, older = split_newest(load_runs(paths))
    page = write_page(page_of(shown, older), out)
    for run in shown:
        print(*summary(run), sep="\n")
    if older:
        print(f"{counted(len(older), 'older run')} listed on the page, but not shown.")
    print(f"Wrote {one_line(str(page))}")
    return CASE_FAILED if any(run.failures for run in shown) else FINE
