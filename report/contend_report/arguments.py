"""The command line of contend-report, and its help."""

import argparse
import math
from pathlib import Path
from textwrap import fill
from typing import Any, NoReturn

from .compare.changes import CONFIRMING_ROUNDS
from .compare.formats import FORMATS
from .compare.suspects import SUSPECTS_SUFFIX
from .quoting.ratios import PEER
from .reading.files import UNPUBLISHED_FOLDER
from .text import one_line
from .version import version

EXIT_STATUS = """\
exit status:
  0  success
  1  a case failed or regressed
  2  the command or its input is wrong"""
BASE = "a result file, or a folder of earlier runs"
RUNS = (
    "a result file, or a folder to search for *.json files "
    f"(sub-folders named {UNPUBLISHED_FOLDER} are left out)"
)
EXAMPLES = [
    "render results/local --out report",
    "table run.json --filter '^histogram/.*/bins:2048/keys:zipf/' --ratio-to-strategy peer",
    "table h100.json h200.json --filter '^barrier/' --ratio-to-run H100 --format latex",
    "plot run.json --filter '^barrier/' --out barrier.pdf",
    "compare before.json after.json",
    "compare results run.json --filter '^histogram/tuned/'",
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
        description="Writes result pages and their plots into DIR. Start reading at README.md or "
        "index.html. The input is Google Benchmark files, from Contend or from any other project. "
        "The newest run of each device, back end and label is shown in full, and older runs are "
        "shown as history. DIR/results.csv has every run. Only files from an earlier render are "
        "replaced or removed.",
    )
    render.path("paths", "FILE_OR_DIR", RUNS, nargs="+")
    render.path("--out", "DIR", "the folder to write into", required=True)
    table = command(
        "table",
        help="print chosen cases as a Markdown, LaTeX or CSV table",
        description="Prints the chosen cases of all given runs, as one table per benchmark "
        "family. The caption gives the hardware, the software versions and the commit.",
    )
    _add_selection_arguments(table)
    _add_table_arguments(table)
    plot = command(
        "plot",
        help="draw chosen cases as an SVG, PDF or PNG file",
        description="Draws the chosen cases of all given runs, which must be from one benchmark "
        "family. The plot has curves if the inputs differ only along one numeric axis, and "
        "otherwise bars. The caption gives the hardware, the software versions and the commit.",
    )
    _add_selection_arguments(plot)
    _add_plot_arguments(plot)
    compare = command(
        "compare",
        help="say which cases are slower than in a baseline",
        description="Compares the times of new runs with those of a baseline. The input is Google "
        "Benchmark files, from Contend or from any other project.",
    )
    compare.path("base", "BASE", BASE)
    _add_gate_arguments(compare)
    _add_filter(compare)
    _add_compare_arguments(compare)
    pairs = command(
        "compare-pairs",
        help="compare two builds that were measured in alternating rounds",
        description="Compares each result file from contend run --against with the earlier "
        "build's results, which are in FILE.before. The comparison is round by round.",
    )
    pairs.path("new", "FILE", "one result file per GPU", nargs="+")
    _add_gate_arguments(pairs)
    _add_filter(pairs)
    check = command(
        "check-baseline",
        help="check a baseline before measuring",
        description="Checks BASE and the flags in the same way as compare, and lists the devices "
        "for which BASE has a baseline.",
    )
    check.path("base", "BASE", BASE)
    _add_gate_arguments(check)
    publish = command(
        "publish",
        help="add runs to a folder of published ones",
        description="Copies each run to DIR/<gpu>/, and never overwrites a file. A run must be "
        "complete and unfiltered, have no failed case, and come from a GPU that no other process "
        "was using and that kept a steady clock. Its build must be optimised, and from a known "
        "commit with no uncommitted changes. Results of contend advise cannot be published.",
    )
    publish.path("paths", "FILE", "a result file", nargs="+")
    publish.path("--into", "DIR", "the folder of published runs", required=True)
    plan = command(
        "check-publish",
        help="check a planned run before measuring",
        description="Says why publish would refuse a run with these properties. Prints nothing if "
        "the run could be published.",
    )
    plan.flag("--filtered", "the run uses --filter, --cases or --set")
    plan.flag("--cpu", "the run is on the CPU")
    plan.flag("--dirty", "the source tree has uncommitted changes")
    plan.add_argument(
        "--commit", metavar="TEXT", default="", help="the commit to be measured (default: unknown)"
    )
    return parser


def _add_filter(parser: _Parser) -> None:
    chosen = "use only the cases whose name contains a match, as in contend run"
    parser.add_argument("--filter", metavar="REGEX", default="", help=chosen)


def _add_selection_arguments(parser: _Parser) -> None:
    parser.path("paths", "FILE_OR_DIR", RUNS, nargs="+")
    _add_filter(parser)
    ratio = parser.add_mutually_exclusive_group()
    ratio.add_argument(
        "--ratio-to-strategy",
        metavar="NAME",
        help="give speedups over this strategy, such as global or atomicAdd; "
        f"'{PEER}' means the fastest call of the library or kernel that the family compares with",
    )
    ratio.add_argument(
        "--ratio-to-run",
        "--ratio-to-gpu",
        metavar="RUN",
        help="give speedups over this run: its file, GPU (such as H100), back end, label or commit",
    )
    parser.flag("--raw-names", "show strategies as in case names: global instead of atomicAdd")


def _add_table_arguments(parser: _Parser) -> None:
    parser.add_argument(
        "--format",
        choices=["markdown", "latex", "csv"],
        default="markdown",
        help="(default: markdown)",
    )
    columns = "what the columns stand for: run, strategy, or an axis such as keys"
    parser.add_argument("--columns", metavar="WHAT", help=columns)
    parser.flag("--no-spread", "leave out the spread columns; the caption gives the largest spread")


def _add_plot_arguments(parser: _Parser) -> None:
    parser.path("--out", "FILE", "the file to write, ending in .svg, .pdf or .png", required=True)
    bars = "draw bars, with one colour per run, strategy, or value of an axis such as keys"
    parser.add_argument("--bars-by", metavar="WHAT", help=bars)
    parser.flag("--no-caption", "print the title and caption instead of drawing them")


def _add_gate_arguments(parser: _Parser) -> None:
    change = "how much a time must change to count as slower or faster (default: 5)"
    parser.add_argument("--threshold", metavar="PERCENT", type=_percent, default=5.0, help=change)
    parser.flag(
        "--strict",
        "also fail if a case was removed or is newly skipped, if the run is partial, or if over "
        "10%% of the cases are noisy",
    )
    parser.add_argument("--format", choices=FORMATS, default="table", help="(default: table)")


def _add_compare_arguments(parser: _Parser) -> None:
    parser.path("new", "NEW", "one result file per GPU, or a folder of them", nargs="+")
    parser.flag(
        "--across-devices", "compare different devices; a slower case is then no regression"
    )
    parser.flag(
        "--allow-new", "accept a single file whose device has no baseline, and report it as new"
    )
    parser.flag(
        "--write-suspects",
        "write the slower and noisy cases that could fail the comparison to "
        f"<file>{SUSPECTS_SUFFIX}, so that contend run --cases can measure them again",
    )
    again = (
        f"a second measurement of those cases, with at least {CONFIRMING_ROUNDS} rounds, which "
        "decides whether they are slower; give one per GPU"
    )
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
