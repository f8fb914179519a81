"""The words that go with the figures: what they are, where they come from, and what is missing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...grouping import grouped
from ...model import Run
from ...text import counted, first_few, joined, listing, percent, short_commit, span
from .. import stats
from ..captions import outcome, strategy_notes
from ..facts import software
from .entries import Selection
from .sources import Source

EXPLANATIONS = {
    "gave up": "the kernel was still waiting at its deadline",
    "lost updates": "the answer was wrong",
}


def quoted(names: Iterable[str]) -> str:
    """For names that may have commas of their own."""
    return joined(f"“{name}”" for name in dict.fromkeys(names))


def definitions(selection: Selection, spread: str) -> list[str]:
    """`spread` is the sentence on how the spread is shown, if any case has one."""
    cases = [entry.case for entry in selection.measured]
    if not cases:
        return []
    rounds = [case.rounds for case in cases]
    median = f"Each figure is the median of {span(rounds, '{:.0f}'.format)} rounds"
    sentences = [
        f"{median}. {spread}" if max(rounds) > 1 else "Each figure is one round, so has no spread.",
        selection.base
        and f"Speedup is the speed relative to {selection.base}: above 1× is faster.",
        "The cache was warm." if all(case.warm for case in cases) else "",
        "The cache was cold." if all(c.processor == "gpu" and not c.warm for c in cases) else "",
        "Times include the host's work of launching."
        if all(case.end_to_end for case in cases)
        else "",
    ]
    return list(filter(None, sentences))


def provenance(sources: Sequence[Source]) -> list[str]:
    """Hardware, versions and commit. What all runs share is said once."""
    facts = [_facts(source.run) for source in sources]
    if len(sources) == 1:
        return [f"Measured on {listing([sources[0].run.platform, *facts[0]])}."]
    shared = [fact for fact in facts[0] if all(fact in each for each in facts)]
    sentences = [
        f"{source.name}: {listing(own)}."
        for source, some in zip(sources, facts, strict=True)
        if (own := [f for f in some if f not in shared and f not in source.name.split(", ")])
    ]
    everyone = f"{'Both' if len(sources) == 2 else 'All'} runs: {listing(shared)}."
    return [*sentences, everyone] if shared else sentences


def _facts(run: Run) -> list[str]:
    if run.foreign:
        version = run.version and f"Google Benchmark {run.version}"
        return [fact for fact in (run.label, version, run.dated()) if fact]
    gpu, project = run.gpu, run.project
    facts = [
        run.label and f"label {run.label}",
        gpu and gpu.sm_count and counted(gpu.sm_count, "SM"),
        gpu and gpu.peak_sm_clock_mhz and f"peak clock {gpu.peak_sm_clock_mhz:,.0f} MHz",
        run.throttle_reasons and f"throttling reported ({listing(run.throttle_reasons)})",
        f"host {run.cpu_name}" if gpu else run.num_cpus and counted(run.num_cpus, "logical CPU"),
        *software(run),
        run.version and f"Contend {run.version}",
        _commit(run.commit, run.dirty),
        project and f"{project.name} at {_commit(project.commit, project.dirty)}",
        f"method {run.method}",
        run.partial and "interrupted before its end",
        run.dated(),
    ]
    return [str(fact) for fact in facts if fact]


def _commit(commit: str, dirty: bool) -> str:
    return f"commit {short_commit(commit)}" + (" with uncommitted changes" if dirty else "")


def notes(selection: Selection) -> list[str]:
    strategies = dict.fromkeys(e.family.strategy(e.case.strategy) for e in selection.entries)
    caveats = strategy_notes(replace(s, title=selection.strategy_names[s.name]) for s in strategies)
    return [*caveats, *_outcome_notes(selection), *selection.base_notes, *_run_notes(selection)]


def _outcome_notes(selection: Selection) -> Iterator[str]:
    cases = (entry.case for entry in selection.entries if not entry.case.figures)
    causes = ((outcome(c), EXPLANATIONS.get(outcome(c), c.reason.rstrip("."))) for c in cases)
    for word, reasons in grouped(causes).items():
        yield f"{counted(len(reasons), 'case')} {word}: {listing(first_few(reasons), '; ')}."


def _run_notes(selection: Selection) -> Iterator[str]:
    runs = [source.run for source in selection.sources]
    if len({run.backend for run in runs}) > 1:
        yield "The runs use different back ends, so code and compiler differ as well as hardware."
    if len({run.method for run in runs}) > 1:
        yield "The runs differ in their method of measuring. A figure that it affects is marked."
    placed = stats.worst_spread((entry.case for entry in selection.entries), "placement spread")
    if placed is not None:
        yield (
            "Where the address of the contended words matters, a figure is the mean over several "
            f"addresses. Their times differ by up to {percent(placed)} of the mean."
        )
    if selection.absent:
        names = quoted(source.name for source in selection.absent)
        yield f"None of these cases is in {names}."
