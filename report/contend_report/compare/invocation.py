"""Writes a command that the user can paste, however this program was started."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from ..arguments import PROGRAM


def command_line(words: Sequence[str], paths: Sequence[Path]) -> str:
    names = list(map(str, paths))
    separator = ["--"] if any(name.startswith("-") for name in names) else []
    return f"{_program()} {shlex.join([*words, *separator, *names])}"


def _program() -> str:
    started, package = Path(sys.argv[0]), Path(__file__).resolve().parents[1]
    if started.name == PROGRAM:
        return PROGRAM if shutil.which(PROGRAM) == sys.argv[0] else shlex.quote(sys.argv[0])
    # run_all.sh starts it from the source tree, where it is not installed.
    module = shlex.join([sys.executable, "-m", package.name])
    return f"PYTHONPATH={shlex.quote(str(package.parent))} {module}"
