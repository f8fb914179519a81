"""Names the runs, and picks the chosen cases out of them, family by family."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...grouping import grouped
from ...model import Run
from ...reading.filters import matching
from ...reading.other_projects import by_arguments, timed_family
from ...text import COMMIT_DIGITS, counted, distinct, listing, short_commit
from ..newest import split_newest
from .captions import with_remarks
from .entries import Entry, Selection, Source
from .ratios import PEER, base_strategies, over_run, over_strategy

# Tried in this order. Each is added only to names that it helps to tell apart.
DISTINCTIONS: Sequence[Callable[[Run], str]] = (
    lambda run: run.label and f"label {run.label}",
    lambda run: short_commit(run.revision, run.uncommitted),
    lambda run: run.card and f"card {run.card}",
    Run.dated,
    lambda run: run.dated("%H:%M:%S"),
    lambda run: run.file_name,
)


@dataclass(frozen=True)
class Request:
    filter: str = ""
    base_strategy: str | None = None
    base_run: str | None = None
    raw_names: bool = False
    paths: Sequence[Path] = ()  # as given; of a folder among them, only the newest runs are used


def select(runs: Sequence[Run], request: Request) -> list[Selection]:
    names = _matching_names(runs, request.filter)
    runs = [by_arguments(run) if run.foreign else run for run in runs]
    chosen = _newest(runs, names, request.paths)
    if request.base_run is not None:
        base = _find_run([run for run in runs if run.path in chosen], runs, request.base_run)
        chosen[base.path] = names
    sources = named([run for run in runs if run.path in chosen])
    entries = [e for s in sources for e in _entries(s, chosen[s.run.path], request.base_strategy)]
    own = grouped(((e.family.name, e.family.unit_label), e) for e in entries if not e.run.foreign)
    foreign = grouped((frozenset(dict(e.case.axes)), e) for e in entries if e.run.foreign)
    families = [*own.values(), *map(_as_one_family, foreign.values())]
    expected = [source for source in sources if chosen[source.run.path] == names]
    selections = [selection_of(some, expected, request.raw_names) for some in families]
    if request.base_run is not None:
        source = next(source for source in sources if source.run is base)
        if not any(entry.source is source for entry in entries):
            raise InputError(f"--ratio-to-run: {source.name} has none of the chosen cases")
        return [over_run(each, source) for each in selections]
    if request.base_strategy is not None:
        selections = [over_strategy(each, request.base_strategy) for each in selections]
        if not any(each.base for each in selections):
            inputs = {(entry.family.name, entry.case.input) for entry in entries}
            every = (family for run in runs for family in run.families)
            known = (c.strategy for f in every for c in f.cases if (f.name, c.input) in inputs)
            raise InputError(
                f"--ratio-to-strategy: no strategy '{request.base_strategy}' was run on the chosen "
                f"inputs. Give '{PEER}', or one of: {distinct(known)}"
            )
    return selections


def _matching_names(runs: Sequence[Run], pattern: str) -> set[str]:
    known = dict.fromkeys(case.name for run in runs for case in run.cases)
    if not known:
        raise InputError(f"no case in {distinct(run.path for run in runs)}")
    if names := matching(known, pattern):
        return names
    family = pattern.lstrip("^").partition("/")[0]
    example = next((name for name in known if name.startswith(f"{family}/")), next(iter(known)))
    raise InputError(
        f"--filter '{pattern:.200}' matches none of the {counted(len(known), 'case')}. "
        f"A name looks like {example}, and the families are: "
        + distinct(family.name for run in runs for family in run.families)
    )


def _newest(runs: Sequence[Run], names: set[str], paths: Sequence[Path]) -> dict[Path, set[str]]:
    """The cases to take from each file. Within a folder, each family comes from the newest runs."""
    given, rivals = {path.absolute() for path in paths}, defaultdict(list)
    whole: dict[Path, set[str]] = {}
    for run in runs:
        file = run.path.absolute()
        origin = next((path for path in (file, *file.parents) if path in given), file)
        whole |= {run.path: names} if origin == file else {}
        for family in {case.family for case in run.cases if case.name in names}:
            rivals[origin, family].append(run)
    kept = grouped((r.path, f) for (_, f), some in rivals.items() for r in split_newest(some)[0])
    return {p: {n for n in names if n.partition("/")[0] in kept[p]} for p in kept} | whole


def _entries(source: Source, names: Collection[str], base: str | None) -> Iterator[Entry]:
    """The base of the speedups comes along, so that a reader can check them."""
    for family in source.run.families:
        inputs = {case.input for case in family.cases if case.name in names}
        bases = base_strategies(family, base) if base else ()
        for case in family.cases:
            if case.name in names or (case.strategy in bases and case.input in inputs):
                yield Entry(source, family, case)


def _as_one_family(entries: Sequence[Entry]) -> list[Entry]:
    """Another project's functions that have the same arguments share a unit, in all runs."""
    family = timed_family("Benchmarks", [entry.case for entry in entries])
    return [Entry(e.source, family, case) for e, case in zip(entries, family.cases, strict=True)]


def selection_of(
    entries: Sequence[Entry], sources: Sequence[Source], raw_names: bool = False
) -> Selection:
    present = {entry.source for entry in entries}
    absent = tuple(source for source in sources if source not in present)
    return Selection(tuple(with_remarks(entries)), absent, _strategy_names(entries, raw_names))


def _strategy_names(entries: Sequence[Entry], raw: bool) -> dict[str, str]:
    """In the order in which the family declares them."""
    families = {entry.source: entry.family for entry in entries}.values()
    order = dict.fromkeys(each.name for family in families for each in family.strategies)
    strategies = (entry.family.strategy(entry.case.strategy) for entry in entries)
    names = grouped((each.name, each.name if raw else each.title) for each in strategies)
    shown = {own: distinct(names[own], " / ") for own in {**order, **names} if own in names}
    uses = Counter(shown.values())
    return {own: name if uses[name] == 1 else f"{name} ({own})" for own, name in shown.items()}


def named(runs: Sequence[Run]) -> list[Source]:
    """In the order given, each with a name that no other has."""
    mixed = len({run.backend for run in runs if run.gpu}) > 1
    names = [run.platform + (" (CUDA)" if mixed and run.backend == "cuda" else "") for run in runs]
    numbers = [f"run {number}" for number in range(1, len(runs) + 1)]
    for details in (*(list(map(each, runs)) for each in DISTINCTIONS), numbers):
        pairs = list(zip(names, details, strict=True))
        alike = grouped(set(pairs))
        names = [listing([name, len(alike[name]) > 1 and detail]) for name, detail in pairs]
    return list(map(Source, runs, names))


def _find_run(newest: Sequence[Run], runs: Sequence[Run], wanted: str) -> Run:
    """By its file, its whole name or label, or else words of its name, label and commit."""
    tests: Sequence[Callable[[Source], bool]] = (
        lambda each: os.path.realpath(wanted) == os.path.realpath(each.run.path),
        lambda each: wanted in (each.name, each.run.label, each.run.path.name),
        lambda each: all(_has_word(each, word) for word in _words(wanted)),
    )
    fits = (list(filter(test, named(some))) for some in (newest, runs) for test in tests)
    found = next(filter(None, fits), [])
    if len(found) == 1:
        return found[0].run
    problem = f"fits {len(found)} runs" if found else "fits no run"
    choices = listing((f"'{each.name}'" for each in found or named(runs)), "; ")
    raise InputError(f"--ratio-to-run '{wanted}' {problem}. Give a file, or one of: {choices}")


def _has_word(source: Source, word: str) -> bool:
    run = source.run
    is_commit = len(word) >= COMMIT_DIGITS and run.revision.startswith(word)
    return is_commit or word in _words(f"{source.name} {run.backend} {run.label}")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,()]+", text.casefold())
