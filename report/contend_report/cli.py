"""The contend-report command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .arguments import make_parser
from .compare.baselines import devices_with_baseline
from .compare.formats import FORMATS, coloured
from .compare.gate import compare
from .compare.suspects import write_suspects
from .errors import InputError
from .page.selection import split_newest
from .publish import publish
from .reading.files import load_runs
from .text import counted, one_line

FINE, CASE_FAILED, WRONG_INPUT = 0, 1, 2


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has a × or a †
    options = make_parser().parse_args(arguments)
    try:
        return _run(options)
    except InputError as error:
        print(f"contend-report: {one_line(str(error))}", file=sys.stderr)
        return WRONG_INPUT


def _run(options: argparse.Namespace) -> int:
    if options.command == "render":
        return _render(options.paths, options.out)
    if options.command == "compare":
        return _compare(options)
    if options.command == "publish":
        for path in publish(options.paths, options.into):
            print(f"Published {one_line(str(path))}")
    else:
        print(f"There is a baseline for {devices_with_baseline(options.base)}.")
    return FINE


def _render(paths: Sequence[Path], out: Path) -> int:
    # Imported here, so that the other commands do not wait for matplotlib.
    from .page.contents import page_of
    from .page.overview import summary
    from .writing.output import write_page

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
        remeasured=options.remeasured,
        threshold_percent=options.threshold,
        strict=options.strict,
        across_devices=options.across_devices,
        allow_new=options.allow_new,
    )
    if options.write_suspects:
        for run in comparison.runs:
            write_suspects(run.timings, run.changes)
    text = FORMATS[options.format](comparison)
    try:
        print(coloured(text) if options.format == "table" and _wants_colour() else text, flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return CASE_FAILED if comparison.objections else FINE


def _wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"
