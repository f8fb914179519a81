"""Matches case names against --filter, as `contend run` does."""

import re
import signal
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from ..errors import InputError

CPU_SECONDS = 15.0
# The program's regular expressions have these forms, which Python spells differently.
PYTHON_SPELLINGS = {
    "[^]": r"[\s\S]",
    "[:alnum:]": "0-9A-Za-z",
    "[:alpha:]": "A-Za-z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9A-Fa-f",
}


def matching(names: Iterable[str], pattern: str, cpu_seconds: float = CPU_SECONDS) -> set[str]:
    """The names that contain a match."""
    translated = pattern
    for form, spelling in PYTHON_SPELLINGS.items():
        translated = translated.replace(form, spelling)
    try:
        with warnings.catch_warnings(), _time_limit(cpu_seconds):
            # Python only warns of a class such as [[:punct:]], and then reads it as something else.
            warnings.simplefilter("error", FutureWarning)
            return set(filter(re.compile(translated, re.ASCII).search, names))
    except (re.error, FutureWarning, OverflowError, ValueError) as error:
        cause = f"is not a regular expression: {error}"
    except (TimeoutError, RecursionError):
        cause = "needs too much time or memory; simplify it"
    raise InputError(f"--filter '{pattern:.200}' {cause}")


@contextmanager
def _time_limit(cpu_seconds: float) -> Iterator[None]:
    """Nested repetitions such as (.*)*x can backtrack for years."""

    def expire(*_: object) -> NoReturn:
        raise TimeoutError

    with ExitStack() as undo:
        if hasattr(signal, "setitimer"):  # not on Windows
            undo.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, expire))
            undo.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
        yield
