"""The contend-report command."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TextIO

from .arguments import make_parser
from .compare.baselines import devices_with_baseline
from .compare.formats import FORMATS, coloured
from .compare.gate import Comparison, compare, compare_pairs
from .compare.suspects import write_suspects
from .errors import InputError
from .model import Status
from .page.selection import split_newest
from .publish import check_plan, publish
from .quoting.chart import chart_of
from .quoting.entries import Selection
from .quoting.output import picture_format, save
from .quoting.selection import Request, select
from .reading.files import load_runs
from .text import counted, one_line

FINE, CASE_FAILED, WRONG_INPUT = 0, 1, 2


def main(arguments: Sequence[str] | None = None) -> int:
    terminal = sys.stdout is not None and sys.stdout.isatty()
    colour = terminal and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    # Output is held back and written in one place, so that a failure to write is never status 1.
    output = io.StringIO()
    encoding = None
    try:
        try:
            with redirect_stdout(output):
                options = make_parser().parse_args(arguments)
                # A table goes into a document, where a name must not lose a character.
                encoding = (
                    "utf-8" if options.command in ("table", "plot") and not terminal else None
                )
                return _run(options, colour)
        finally:
            if output.getvalue():
                _print(output.getvalue(), encoding)
    except InputError as error:
        _complain(str(error))
        return WRONG_INPUT


def _complain(message: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, f"contend-report: {one_line(message)}\n")


def _print(text: str, encoding: str | None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Not every terminal has a × or a †.
        sys.stdout.reconfigure(encoding=encoding, errors="replace")
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        pass  # the reader, such as `head`, has had enough
    except OSError as error:
        raise InputError(f"cannot write to standard output: {error.strerror}") from error


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:
        # Python flushes once more as it exits, and that must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def _run(options: argparse.Namespace, colour: bool) -> int:
    match options.command:
        case "render":
            return _render(options.paths, options.out)
        case "table":
            return _table(options)
        case "plot":
            return _plot(options)
        case "compare":
            return _compare(options, colour)
        case "compare-pairs":
            comparison = compare_pairs(
                options.new,
                threshold_percent=options.threshold,
                strict=options.strict,
                pattern=options.filter,
            )
            return _print_comparison(comparison, options.format, colour)
        case "check-baseline":
            print(f"There is a baseline for {devices_with_baseline(options.base)}.")
        case "publish":
            for path in publish(options.paths, options.into):
                print(f"Published {one_line(str(path))}")
        case "check-publish":
            check_plan(options.cpu, options.filtered, options.dirty, options.commit)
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
    for note in contents.slow_cards:
        print(f"Warning: {note}")
    if older:
        print(f"{counted(len(older), 'older run')} listed on the page, but not shown in full.")
    print(f"Wrote {one_line(str(page))}")
    return CASE_FAILED if any(run.failures for run in shown) else FINE


def _table(options: argparse.Namespace) -> int:
    from .quoting.formats import table_text  # it loads the page's writers

    selections = select(load_runs(options.paths), _request(options))
    print(table_text(selections, options.format, options.columns, not options.no_spread), end="")
    return _report_failures(selections)


def _plot(options: argparse.Namespace) -> int:
    form = picture_format(options.out)
    runs = load_runs(options.paths)
    selections = select(runs, _request(options))
    chart = chart_of(selections, options.bars_by)
    from .quoting.picture import picture  # it loads matplotlib

    save(picture(chart, form, not options.no_caption), options.out, [run.path for run in runs])
    if options.no_caption:
        print(f"{chart.title}. {chart.caption}")
    else:
        print(f"Wrote {one_line(str(options.out))}")
    return _report_failures(selections)


def _request(options: argparse.Namespace) -> Request:
    return Request(
        options.filter, options.ratio_to_strategy, options.ratio_to_run, options.raw_names
    )


def _report_failures(selections: Sequence[Selection]) -> int:
    failed = sum(e.case.status is Status.FAILED for each in selections for e in each.entries)
    if failed:
        _complain(f"{counted(failed, 'chosen case')} failed; the output has no figure for these")
    return CASE_FAILED if failed else FINE


def _compare(options: argparse.Namespace, colour: bool) -> int:
    comparison = compare(
        options.base,
        options.new,
        remeasured=options.remeasured,
        threshold_percent=options.threshold,
        strict=options.strict,
        across_devices=options.across_devices,
        allow_new=options.allow_new,
        pattern=options.filter,
    )
    if options.write_suspects:
        for name, run in comparison.runs.items():
            write_suspects(run, [change for change in comparison.changes if change.run == name])
    return _print_comparison(comparison, options.format, colour)


def _print_comparison(comparison: Comparison, form: str, colour: bool) -> int:
    text = FORMATS[form](comparison)
    print(coloured(text) if colour and form == "table" else text)
    return CASE_FAILED if comparison.objections else FINE
