"""The words that go with the figures: what they are, their origin, and which are unlike others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...grouping import grouped
from ...model import Case, Role, Run
from ...text import counted, first_few, joined, listing, percent, short_commit, span
from .. import stats
from ..captions import outcome, strategy_notes
from ..facts import software
from .entries import Entry, Facet, Remark, Selection, Source

SPREAD = "(max - min) / median of the rounds' times"
LARGEST_SPREAD = f"The spread, {SPREAD}, is at most {{worst}}."
AGGREGATES = "A figure from aggregates is their median, or else their mean. The standard deviation"
EXPLANATIONS = {
    "gave up": "the kernel was still waiting at its deadline",
    "lost updates": "the answer was wrong",
}
_of_strategy = partial(Remark, facet=Facet.STRATEGY)
_of_run = partial(Remark, facet=Facet.RUN)
_disturbance = partial(_of_run, taints_ratio=True)

DEMONSTRATION = _of_strategy("demonstration", "makes a mistake on purpose, so it is not compared")
YARDSTICK = _of_strategy("yardstick", "shows what the hardware can do, but does not do the job")
EMULATED = _of_strategy("emulated", "the compiler used a compare-and-swap loop")
WARM = _of_strategy("warm cache", "the cache was not flushed, as it was for the other figures")
END_TO_END = _of_strategy("end to end", "the time includes the host's work of launching")
HOST = _of_strategy("host-dependent", "the time depends on the host as well as on the GPU")
THROTTLED = _disturbance("throttled", "the GPU ran at a low clock")
SHARED = _disturbance("shared GPU", "another process was using the GPU")
MIG = _disturbance("MIG slice", "only a part of the GPU was used")
SOFTWARE = _disturbance("software device", "a driver on the CPU stood in for a GPU")
UNOPTIMISED = _disturbance("unoptimised", "the build type was not Release")
FEWER_ROUNDS = _disturbance("fewer rounds", "some of the run's rounds were not measured")
UNVERIFIED = _of_run("unverified", "the file does not say if the answers were right")
ON_CPU = _of_run("CPU figures", "measured on the host's CPU, not on the GPU")
OLD_METHOD = "measured in another way than in the other runs, so not comparable with them"
ROLES = {Role.COMPETITOR: [], Role.DEMONSTRATION: [DEMONSTRATION], Role.YARDSTICK: [YARDSTICK]}


def quoted(names: Iterable[str]) -> str:
    """For names that may have commas of their own."""
    return joined(f"“{name}”" for name in dict.fromkeys(names))


def definitions(selection: Selection, spread: str) -> list[str]:
    """`spread` says how the spread is shown, if any case has one. It may name `{worst}`."""
    cases = [entry.case for entry in selection.measured]
    if not cases:
        return []
    rounds = [case.rounds for case in cases if not case.aggregates]
    deviations = [stated.deviation / stated.mean for c in cases if (stated := c.aggregates)]
    each = "Each other figure" if deviations else "Each figure"
    median = f"{each} is the median of {span(rounds, '{:.0f}'.format)} rounds. {spread}"
    of_rounds = median if max(rounds, default=0) > 1 else f"{each} is one round, so has no spread."
    sentences = [
        f"{AGGREGATES} is at most {percent(max(deviations))} of the mean." if deviations else "",
        of_rounds.format(worst=percent(stats.worst_spread(cases))) if rounds else "",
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


def with_remarks(entries: Sequence[Entry]) -> list[Entry]:
    """What holds for every figure alike, such as a warm cache, is left to the caption."""
    cases = [entry.case for entry in entries if entry.case.figures]
    methods = grouped(((case.strategy, case.input), case.method) for case in cases)
    some_cold = not all(case.warm for case in cases)
    some_gated = not all(case.end_to_end for case in cases)

    def of_figure(run: Run, case: Case) -> list[Remark]:
        on_gpu, newest = case.processor == "gpu", max(methods[case.strategy, case.input])
        candidates = {
            ON_CPU: run.beside_gpu(case),
            UNVERIFIED: run.foreign,
            SHARED: on_gpu and run.other_processes > 0,
            MIG: on_gpu and run.mig,
            SOFTWARE: on_gpu and run.software,
            UNOPTIMISED: not run.foreign and not run.optimised,
            THROTTLED: case.throttled,
            FEWER_ROUNDS: case.rounds < run.rounds,
            EMULATED: case.emulated,
            HOST: on_gpu and case.times_host and not case.end_to_end,
            _of_run(f"method {case.method}", OLD_METHOD): case.method < newest,
            WARM: case.warm and some_cold and "cache" not in dict(case.axes),
            END_TO_END: case.end_to_end and some_gated,
        }
        return [remark for remark, applies in candidates.items() if applies]

    def remarks(run: Run, case: Case) -> tuple[Remark, ...]:
        return *ROLES[case.role], *(of_figure(run, case) if case.figures else ())

    return [replace(entry, remarks=remarks(entry.run, entry.case)) for entry in entries]
