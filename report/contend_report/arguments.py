"""The command line of contend-report, and its help."""

import argparse
import math
from pathlib import Path
from textwrap import fill
from typing import Any, NoReturn

from .compare.changes import CONFIRMING_ROUNDS
from .compare.formats import FORMATS
from .compare.suspects import SUSPECTS_SUFFIX
from .reading.files import UNPUBLISHED_FOLDER
from .text import one_line
from .version import version

EXIT_STATUS = "Exit status: 0 fine, 1 a case failed or regressed, 2 the command or input is wrong."
BASE = "a result file, or a folder of earlier runs"
EXAMPLES = [
    "render results/local --out report",
    "compare before.json after.json",
    "compare results tonight/ --strict --format markdown",
    "compare-pairs run.json --threshold 2",
    "check-baseline results",
    "publish run.json --into results",
    'check-publish --commit="$(git rev-parse HEAD)"',
]


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, **options: Any) -> None:
        commands = (f"contend-report {example}" for example in EXAMPLES)
        examples = [f"  {command}" for command in commands if command.startswith(f"{prog} ")]
        options["epilog"] = "\n".join(["examples:", *examples, "", EXIT_STATUS])
        options["formatter_class"] = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, description=fill(description, 78), **options)

    def error(self, message: str) -> NoReturn:
        super().error(one_line(message))  # it may quote an argument

    def flag(self, name: str, about: str) -> None:
        self.add_argument(name, action="store_true", help=about)

    def path(self, name: str, metavar: str, about: str, **options: Any) -> None:
        self.add_argument(name, metavar=metavar, type=_path, help=about, **options)


def make_parser() -> argparse.ArgumentParser:
    about = "Makes tables and plots from Contend's result files, and compares runs."
    parser = _Parser("contend-report", about)
    parser.add_argument("--version", action="version", version=f"%(prog)s {version()}")
    command = parser.add_subparsers(dest="command", required=True).add_parser

    render = command(
        "render",
        help="write a page of tables and plots",
        description="Writes DIR/README.md, DIR/index.html and DIR/plots/ from Google Benchmark "
        "files, Contend's or any other's: the newest run of each device, back end and label in "
        "full, and older runs as history. DIR/results.csv has every run. Replaces only files that "
        "an earlier render wrote, and removes its plots that the page no longer has.",
    )
    folder = f"a folder to search for *.json (leaving out sub-folders named {UNPUBLISHED_FOLDER})"
    render.path("paths", "FILE_OR_DIR", f"a result file, or {folder}", nargs="+")
    render.path("--out", "DIR", "where to write", required=True)
    compare = command(
        "compare",
        help="say which cases are slower than in a baseline",
        description="Compares the times in Google Benchmark files, Contend's or any other's.",
    )
    compare.path("base", "BASE", BASE)
    _add_gate_arguments(compare)
    _add_compare_arguments(compare)
    pairs = command(
        "compare-pairs",
        help="judge a run that alternated with an earlier build",
        description="Compares each file from contend run --against with the FILE.before beside "
        "it, round by round.",
    )
    pairs.path("new", "FILE", "a result file per GPU", nargs="+")
    _add_gate_arguments(pairs)
    check = command(
        "check-baseline",
        help="check a baseline before measuring",
        description="Checks BASE and the flags as compare would, and names the devices that BASE "
        "serves.",
    )
    check.path("base", "BASE", BASE)
    _add_gate_arguments(check)
    publish = command(
        "publish",
        help="add runs to a folder of published ones",
        description="Copies each run to DIR/<gpu>/, and never overwrites. Refuses a partial, "
        "failed, filtered or CPU run, advice, a card that another process was using, a debug "
        "build, uncommitted changes and an unknown commit.",
    )
    publish.path("paths", "FILE", "a result file", nargs="+")
    publish.path("--into", "DIR", "where to copy", required=True)
    plan = command(
        "check-publish",
        help="check a planned run before measuring",
        description="Says why publish would refuse a run with these properties, or else prints "
        "nothing.",
    )
    plan.flag("--filtered", "it has --filter, --cases or --set")
    plan.flag("--cpu", "it runs on the CPU")
    plan.flag("--dirty", "the tree has uncommitted changes")
    plan.add_argument("--commit", metavar="TEXT", default="", help="empty or absent: unknown")
    return parser


def _add_gate_arguments(parser: _Parser) -> None:
    change = "the change that a case must pass to be slower or faster (default: 5)"
    parser.add_argument("--threshold", metavar="PERCENT", type=_percent, default=5.0, help=change)
    parser.flag(
        "--strict",
        "also fail for removed or newly skipped cases, a partial run, or over 10%% noisy",
    )
    parser.add_argument("--format", choices=FORMATS, default="table", help="(default: table)")


def _add_compare_arguments(parser: _Parser) -> None:
    parser.path("new", "NEW", "a result file per GPU, or their folder", nargs="+")
    parser.flag("--across-devices", "give the ratios between different devices, and gate nothing")
    parser.flag(
        "--allow-new", "report a single file whose device has no baseline as new, as in a folder"
    )
    parser.flag(
        "--write-suspects",
        f"list each new file's gated slower and noisy cases in <file>{SUSPECTS_SUFFIX}, "
        "for contend run --cases",
    )
    again = f"judge the suspects by this run of {CONFIRMING_ROUNDS} rounds or more; one per GPU"
    parser.path("--remeasured", "FILE", again, action="append", default=[])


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
