"""Writes to the standard streams, which may be closed, full or lack a character."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import TextIO

from .errors import InputError
from .text import one_line


def complain(message: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, f"contend-report: {one_line(message)}\n")


def write_output(text: str, encoding: str | None) -> None:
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
