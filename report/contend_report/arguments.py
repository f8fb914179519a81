"""What the commands share: their help, their kinds of argument and their exit status."""

import argparse
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import fill
from typing import Any, NoReturn

from .text import one_line

PROGRAM = "contend-report"
FINE, CASE_FAILED, WRONG_INPUT = 0, 1, 2
EXIT_STATUS = """\
exit status:
  0  success
  1  a case failed or regressed
  2  the command or its input is wrong"""


Handler = Callable[[argparse.Namespace], int]  # runs a command, and returns its exit status


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, **options: Any) -> None:
        options["formatter_class"] = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, description=fill(description, 78), **options)

    def error(self, message: str) -> NoReturn:
        super().error(one_line(message))  # it may quote an argument

    def flag(self, name: str, about: str) -> None:
        self.add_argument(name, action="store_true", help=about)

    def path(self, name: str, metavar: str, about: str, **options: Any) -> None:
        self.add_argument(name, metavar=metavar, type=_path, help=about, **options)

    def case_filter(self) -> None:
        chosen = "use only the cases whose name contains a match, as in contend run"
        self.add_argument("--filter", metavar="REGEX", default="", help=chosen)


class Commands:
    """The command line. Its help has the examples of every command."""

    def __init__(self, description: str) -> None:
        self.parser = Parser(PROGRAM, description)
        self._commands = self.parser.add_subparsers(dest="command", required=True)
        self._examples: list[str] = []

    def add(
        self, name: str, handler: Handler, about: str, description: str, examples: Sequence[str]
    ) -> Parser:
        """An example is the arguments that follow the command's name."""
        lines = [f"  {PROGRAM} {name} {example}" for example in examples]
        self._examples += lines
        self.parser.epilog = _epilog(self._examples)
        parser = self._commands.add_parser(
            name, help=about, description=description, epilog=_epilog(lines)
        )
        parser.set_defaults(handler=handler)
        return parser


def _epilog(examples: Sequence[str]) -> str:
    return "\n".join(["examples:", *examples, "", EXIT_STATUS])


def _path(text: str) -> Path:
    # An unset shell variable would otherwise mean this folder, and replace its README.md.
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def command_line(words: Sequence[str], paths: Sequence[Path]) -> str:
    """A command that the user can paste, however this program was started."""
    names = list(map(str, paths))
    separator = ["--"] if any(name.startswith("-") for name in names) else []
    return f"{_program()} {shlex.join([*words, *separator, *names])}"


def _program() -> str:
    started, package = Path(sys.argv[0]), Path(__file__).resolve().parent
    if started.name == PROGRAM:
        return PROGRAM if shutil.which(PROGRAM) == sys.argv[0] else shlex.quote(sys.argv[0])
    # run_all.sh starts it from the source tree, where it is not installed.
    module = shlex.join([sys.executable, "-m", package.name])
    return f"PYTHONPATH={shlex.quote(str(package.parent))} {module}"
