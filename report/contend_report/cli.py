"""The contend-report command."""

import argparse
import io
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from .compare.formats import FORMATS
from .compare.gate import compare
from .errors import InputError
from .page.contents import page_of
from .page.overview import summary
from .page.selection import split_newest
from .reading.files import UNPUBLISHED_FOLDER, load_runs
from .text import counted, one_line
from .writing.output import write_page

FINE, CASE_FAILED, WRONG_INPUT = 0, 1, 2


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has a × or a †
    options = _parser().parse_args(arguments)
    try:
        if options.command == "compare":
            return _compare(options)
        return _render(options.paths, options.out)
    except InputError as error:
        print(f"contend-report: {one_line(str(error))}", file=sys.stderr)
        return WRONG_INPUT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="contend-report",
        description="Makes tables and plots from Contend's result files, and compares runs.",
        epilog="Exit status: 0 fine, 1 a case failed or regressed, "
        "2 the command or its input is wrong.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    render = commands.add_parser(
        "render",
        help="write a page of tables and plots",
        description="Writes DIR/README.md, DIR/index.html and DIR/plots/ from Google Benchmark "
        "files, Contend's or any other's: the newest run of each device and label in full, and "
        "older runs as history. DIR/results.csv has every run. Removes the plots of earlier "
        "renders that the page no longer has.",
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
    _add_compare_arguments(
        commands.add_parser(
            "compare",
            help="say which cases are slower than in a baseline",
            description="Compares the times in Google Benchmark files, Contend's or any other's.",
            epilog=parser.epilog,
        )
    )
    return parser


def _add_compare_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "base", metavar="BASE", type=_path, help="a result file, or a folder of earlier runs"
    )
    parser.add_argument(
        "new", metavar="NEW", type=_path, help="a result file, or a folder with one for each GPU"
    )
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=_percent,
        default=5.0,
        help="the change that a case must pass to be slower or faster (default: 5)",
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        help="also fail for removed or newly skipped cases, a partial run, or over 10%% noisy",
    )
    parser.add_argument(
        "--across-devices",
        action="store_true",
        help="give the ratios between different devices, and gate nothing",
    )
    parser.add_argument("--format", choices=FORMATS, default="table", help="(default: table)")


def _percent(text: str) -> float:
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"must be a number, zero or more, not {text!r}")
    return value


def _path(text: str) -> Path:
    # An unset shell variable would otherwise mean this folder, and replace its README.md.
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def _render(paths: Sequence[Path], out: Path) -> int:
    shown, older = split_newest(load_runs(paths))
    contents = page_of(shown, older)
    page = write_page(contents, out)
    for run in shown:
        print(*summary(run), sep="\n")
    for note in contents.slow_twins:
        print(f"Warning: {note}")
    if older:
        print(f"{counted(len(older), 'older run')} listed on the page, but not shown in full.")
    print(f"Wrote {one_line(str(page))}")
    return CASE_FAILED if any(run.failures for run in shown) else FINE


def _compare(options: argparse.Namespace) -> int:
    comparison = compare(
        options.base,
        options.new,
        threshold_percent=options.threshold,
        strict=options.strict,
        across_devices=options.across_devices,
    )
    print(FORMATS[options.format](comparison))
    return CASE_FAILED if comparison.objections else FINE
