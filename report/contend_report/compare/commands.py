"""The commands that compare and publish runs: their arguments, and what each does."""

import argparse
import math
from collections.abc import Sequence
from contextlib import suppress

from ..arguments import CASE_FAILED, FINE, Commands, Parser
from ..errors import InputError
from ..text import listing, one_line
from .baselines import Match, devices_with_baseline, match_pairs, match_runs
from .changes import CONFIRMING_ROUNDS
from .formats import FORMATS, coloured
from .gate import Comparison, compare
from .publish import flaws_of_plan, publish
from .suspects import (
    REMEASURED_SUFFIX,
    SUSPECTS_SUFFIX,
    measure_again,
    with_remeasured,
    write_suspects,
)

BASE = "a result file, or a folder of earlier runs"
FILTERS = ("--filter=", "--cases=", "--set=")


def register(commands: Commands) -> None:
    compare = commands.add(
        "compare",
        _compare,
        about="say which cases are slower than in a baseline",
        description="Compares the times of new runs with those of a baseline. The input is Google "
        "Benchmark files, from Contend or from any other project.",
        examples=[
            "before.json after.json",
            "results run.json --filter '^histogram/tuned/'",
            "results tonight/ --strict --format markdown",
        ],
    )
    compare.path("base", "BASE", BASE)
    _add_gate_arguments(compare)
    compare.case_filter()
    _add_compare_arguments(compare)
    pairs = commands.add(
        "compare-pairs",
        _compare_pairs,
        about="compare two builds that were measured in alternating rounds",
        description="Compares each result file from contend run --against with the earlier "
        "build's results, which are in FILE.before. The comparison is round by round.",
        examples=["run.json --threshold 2"],
    )
    pairs.path("new", "FILE", "one result file per GPU", nargs="+")
    _add_gate_arguments(pairs)
    pairs.case_filter()
    pairs.set_defaults(across_devices=False)
    check = commands.add(
        "check-baseline",
        _check_baseline,
        about="check a baseline before measuring",
        description="Checks BASE and the flags in the same way as compare, and lists the devices "
        "for which BASE has a baseline.",
        examples=["results"],
    )
    check.path("base", "BASE", BASE)
    _add_gate_arguments(check)
    publish = commands.add(
        "publish",
        _publish,
        about="add runs to a folder of published ones",
        description="Copies each run to DIR/<gpu>/, and never overwrites a file. A run must be "
        "complete and unfiltered, have no failed case, and come from a GPU that no other process "
        "was using and that kept a steady clock. Its build must be optimised, and from a known "
        "commit with no uncommitted changes. Results of contend advise cannot be published.",
        examples=["run.json --into results"],
    )
    publish.path("paths", "FILE", "a result file", nargs="+")
    publish.path("--into", "DIR", "the folder of published runs", required=True)
    plan = commands.add(
        "check-publish",
        _check_publish,
        about="check a planned run before measuring",
        description="Says why publish would refuse a run with these properties. Prints nothing if "
        "the run could be published.",
        examples=['--commit="$(git rev-parse HEAD)"'],
    )
    plan.flag("--filtered", "the run uses --filter, --cases or --set")
    plan.flag("--cpu", "the run is on the CPU")
    plan.flag("--dirty", "the source tree has uncommitted changes")
    plan.add_argument(
        "--commit", metavar="TEXT", default="", help="the commit to be measured (default: unknown)"
    )
    _add_run_flags(plan, "they stand for --filtered and --cpu")


def _add_run_flags(parser: Parser, use: str) -> None:
    about = f"a flag of contend run, as in --run-flag=--set=n=5; may be repeated; {use}"
    parser.add_argument("--run-flag", metavar="FLAG", action="append", default=[], help=about)


def _add_gate_arguments(parser: Parser) -> None:
    change = "how much a time must change to count as slower or faster (default: 5)"
    parser.add_argument("--threshold", metavar="PERCENT", type=_percent, default=5.0, help=change)
    parser.flag(
        "--strict",
        "also fail if a case was removed or is newly skipped, if the run is partial, or if over "
        "10%% of the cases are noisy",
    )
    parser.add_argument("--format", choices=FORMATS, default="table", help="(default: table)")


def _add_compare_arguments(parser: Parser) -> None:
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
    parser.add_argument(
        "--measure-again",
        metavar="PROGRAM",
        help="take that second measurement with this build of contend, and keep it as "
        f"<file>{REMEASURED_SUFFIX}; implies --write-suspects",
    )
    _add_run_flags(parser, "--measure-again uses --set and --timeout")


def _percent(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) < math.inf:
            return value
    raise argparse.ArgumentTypeError(f"must be a number, zero or more, not {text!r}")


def _compare(options: argparse.Namespace) -> int:
    matches = match_runs(
        options.base,
        options.new,
        across_devices=options.across_devices,
        allow_new=options.allow_new,
    )
    matches = with_remeasured(matches, options.remeasured)
    comparison, status = _judged(matches, options), FINE
    if options.write_suspects or options.measure_again:
        for part in comparison.parts:
            write_suspects(part.match.new, part.changes)
    if options.measure_again:
        status, results = measure_again(matches, options.measure_again, options.run_flag)
        if results:
            comparison = _judged(with_remeasured(matches, results), options)
    return max(status, _print_comparison(comparison, options))


def _compare_pairs(options: argparse.Namespace) -> int:
    return _print_comparison(_judged(match_pairs(options.new), options), options)


def _judged(matches: Sequence[Match], options: argparse.Namespace) -> Comparison:
    return compare(
        matches,
        options.new,
        options.threshold,
        options.strict,
        options.across_devices,
        options.filter,
    )


def _print_comparison(comparison: Comparison, options: argparse.Namespace) -> int:
    text = FORMATS[options.format](comparison)
    print(coloured(text) if options.colour and options.format == "table" else text)
    return CASE_FAILED if comparison.objections else FINE


def _check_baseline(options: argparse.Namespace) -> int:
    print(f"There is a baseline for {devices_with_baseline(options.base)}.")
    return FINE


def _publish(options: argparse.Namespace) -> int:
    for path in publish(options.paths, options.into):
        print(f"Published {one_line(str(path))}")
    return FINE


def _check_publish(options: argparse.Namespace) -> int:
    cpu = options.cpu or "--device=cpu" in options.run_flag
    filtered = options.filtered or any(flag.startswith(FILTERS) for flag in options.run_flag)
    if flaws := listing(flaws_of_plan(cpu, filtered, options.dirty, options.commit), "; "):
        raise InputError(f"this run cannot be published: {flaws}.")
    return FINE
