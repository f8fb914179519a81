"""The contend-report command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import metadata
from pathlib import Path

from . import commands
from .arguments import WRONG_INPUT, Commands
from .compare import commands as compare_commands
from .errors import InputError
from .terminal import complain, write_output


def main(arguments: Sequence[str] | None = None) -> int:
    # Result files become millions of objects that stay, which the collector would scan many times.
    gc.set_threshold(30_000)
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
                if options.command in ("table", "plot") and not terminal:
                    encoding = "utf-8"
                options.colour = colour
                return int(options.handler(options))
        finally:
            if output.getvalue():
                write_output(output.getvalue(), encoding)
    except InputError as error:
        complain(str(error))
        return WRONG_INPUT


def make_parser() -> argparse.ArgumentParser:
    line = Commands("Makes tables and plots from Contend's result files, and compares runs.")
    line.parser.add_argument("--version", action="version", version=f"%(prog)s {version()}")
    commands.register(line)
    compare_commands.register(line)
    return line.parser


def version() -> str:
    """The one version number, which the `contend` program shares."""
    source = Path(__file__).resolve().parents[1]
    # A checkout comes first, since another version may be installed beside it.
    if source.name == "report" and (file := source.with_name("VERSION")).is_file():
        return file.read_text(encoding="utf-8").strip()
    try:
        return metadata.version("contend-report")
    except metadata.PackageNotFoundError:
        return "unknown"
