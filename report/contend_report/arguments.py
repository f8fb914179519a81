"""The command line of contend-report, and its help."""

import argparse
import math
from pathlib import Path
from textwrap import fill
from typing import NoReturn

from .compare.changes import CONFIRMING_ROUNDS
from .compare.formats import FORMATS
from .compare.suspects import SUSPECTS_SUFFIX
from .reading.files import UNPUBLISHED_FOLDER
from .text import one_line
from .version import version

EXIT_STATUS = "Exit status: 0 fine, 1 a case failed or regressed, 2 the command or input is wrong."
EXAMPLES = {
    "render": ["results/local --out report"],
    "compare": ["before.json after.json", "results tonight/ --strict --format markdown"],
    "check-baseline": ["results"],
    "publish": ["run.json --into results"],
    "check-publish": ['--commit="$(git rev-parse HEAD)"'],
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(one_line(message))  # it may quote an argument


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="contend-report",
        description="Makes tables and plots from Contend's result files, and compares runs.",
        epilog=_epilog(*EXAMPLES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version()}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, description: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=fill(description, 78),
            epilog=_epilog(name),
            formatter_class=parser.formatter_class,
        )

    render = command(
        "render",
        "write a page of tables and plots",
        "Writes DIR/README.md, DIR/index.html and DIR/plots/ from Google Benchmark "
        "files, Contend's or any other's: the newest run of each device, back end and label in "
        "full, and older runs as history. DIR/results.csv has every run. Replaces only files that "
        "an earlier render wrote, and removes its plots that the page no longer has.",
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
    compare = command(
        "compare",
        "say which cases are slower than in a baseline",
        "Compares the times in Google Benchmark files, Contend's or any other's.",
    )
    _add_gate_arguments(compare)
    _add_compare_arguments(compare)
    check = command(
        "check-baseline",
        "check a baseline before measuring",
        "Checks BASE and the flags as compare would, and names the devices that BASE serves.",
    )
    _add_gate_arguments(check)
    publish = command(
        "publish",
        "add runs to a folder of published ones",
        "Copies each run to DIR/<gpu>/, and never overwrites. Refuses a partial, failed, "
        "filtered or CPU run, advice, a card that another process was using, a debug build, "
        "uncommitted changes and an unknown commit.",
    )
    publish.add_argument("paths", metavar="FILE", nargs="+", type=_path, help="a result file")
    publish.add_argument("--into", metavar="DIR", required=True, type=_path, help="where to copy")
    plan = command(
        "check-publish",
        "check a planned run before measuring",
        "Says why publish would refuse a run with these properties, or else prints nothing.",
    )
    plan.add_argument("--filtered", action="store_true", help="it has --filter or --cases")
    plan.add_argument("--cpu", action="store_true", help="it runs on the CPU")
    plan.add_argument("--dirty", action="store_true", help="the tree has uncommitted changes")
    plan.add_argument("--commit", metavar="TEXT", default="", help="empty or absent: unknown")
    return parser


def _epilog(*commands: str) -> str:
    lines = [f"  contend-report {name} {each}" for name in commands for each in EXAMPLES[name]]
    return "\n".join(["examples:", *lines, "", EXIT_STATUS])


def _add_gate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "base", metavar="BASE", type=_path, help="a result file, or a folder of earlier runs"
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
    parser.add_argument("--format", choices=FORMATS, default="table", help="(default: table)")


def _add_compare_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "new", metavar="NEW", nargs="+", type=_path, help="a result file a GPU, or their folder"
    )
    parser.add_argument(
        "--across-devices",
        action="store_true",
        help="give the ratios between different devices, and gate nothing",
    )
    parser.add_argument(
        "--allow-new",
        action="store_true",
        help="report a single file whose device has no baseline as new, as in a folder",
    )
    parser.add_argument(
        "--write-suspects",
        action="store_true",
        help=f"list each new file's gated slower and noisy cases in <file>{SUSPECTS_SUFFIX}, "
        "for contend run --cases",
    )
    parser.add_argument(
        "--remeasured",
        metavar="FILE",
        action="append",
        default=[],
        type=_path,
        help=f"judge the suspects by this run of {CONFIRMING_ROUNDS} rounds or more; one a GPU",
    )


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
