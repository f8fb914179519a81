"""Gives each run a name that no other has, and finds the run that a user means."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...errors import InputError
from ...grouping import grouped
from ...model import Run
from ...text import COMMIT_DIGITS, listing, short_commit

# Tried in this order. Each is added only to names that it helps to tell apart.
DISTINCTIONS: Sequence[Callable[[Run], str]] = (
    lambda run: run.label and f"label {run.label}",
    lambda run: short_commit(run.revision, run.uncommitted),
    lambda run: run.card and f"card {run.card}",
    Run.dated,
    lambda run: run.dated("%H:%M:%S"),
    lambda run: run.file_name,
)


@dataclass(frozen=True, eq=False)
class Source:
    run: Run
    name: str


def named(runs: Sequence[Run]) -> list[Source]:
    """In the order given."""
    mixed = len({run.backend for run in runs if run.gpu}) > 1
    names = [run.platform + (" (CUDA)" if mixed and run.backend == "cuda" else "") for run in runs]
    for distinction in DISTINCTIONS:
        names = _told_apart(names, list(map(distinction, runs)))
    names = _told_apart(names, [f"run {number}" for number in range(1, len(runs) + 1)])
    return list(map(Source, runs, names))


def _told_apart(names: Sequence[str], details: Sequence[str]) -> list[str]:
    pairs = list(zip(names, details, strict=True))
    alike = grouped(pairs)
    return [
        listing([name, detail]) if len(set(alike[name])) > 1 else name for name, detail in pairs
    ]


def find_source(sources: Sequence[Source], wanted: str) -> Source:
    """By its file, its whole name or label, or else words of its name, label and commit."""
    tests: Sequence[Callable[[Source], bool]] = (
        lambda each: os.path.realpath(wanted) == os.path.realpath(each.run.path),
        lambda each: wanted in (each.name, each.run.label, each.run.path.name),
        lambda each: all(_has_word(each, word) for word in _words(wanted)),
    )
    found = next(filter(None, (list(filter(test, sources)) for test in tests)), [])
    if len(found) == 1:
        return found[0]
    problem = f"fits {len(found)} runs" if found else "fits no run"
    choices = listing((f"'{each.name}'" for each in found or sources), "; ")
    raise InputError(f"--ratio-to-run '{wanted}' {problem}. Give a file, or one of: {choices}")


def _has_word(source: Source, word: str) -> bool:
    run = source.run
    is_commit = len(word) >= COMMIT_DIGITS and run.revision.startswith(word)
    return is_commit or word in _words(f"{source.name} {run.backend} {run.label}")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,()]+", text.casefold())
