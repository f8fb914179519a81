"""Finds the figures that must not be read like the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..grouping import grouped
from ..model import Case, Role, Run
from ..publish import OPTIMISED_BUILDS
from .entries import Entry, Facet, Remark


def _of_strategy(word: str, meaning: str) -> Remark:
    return Remark(word, meaning, Facet.STRATEGY)


def _disturbance(word: str, meaning: str) -> Remark:
    return Remark(word, meaning, Facet.RUN, taints_ratio=True)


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
UNVERIFIED = Remark("unverified", "the file does not say if the answers were right", Facet.RUN)
ON_CPU = Remark("CPU figures", "measured on the host's CPU, not on the GPU", Facet.RUN)


def with_remarks(entries: Sequence[Entry]) -> list[Entry]:
    """What holds for every figure alike, such as a warm cache, is left to the caption."""
    cases = [entry.case for entry in entries if entry.case.figures]
    methods = grouped(((case.strategy, case.input), case.method) for case in cases)
    some_cold = not all(case.warm for case in cases)
    some_gated = not all(case.end_to_end for case in cases)

    def remarks(run: Run, case: Case) -> Iterator[Remark]:
        yield from _role(case)
        if not case.figures:
            return
        yield from _flaws(run, case)
        if case.method < max(methods[case.strategy, case.input]):
            meaning = "measured in another way than in the other runs, so not comparable with them"
            yield Remark(f"method {case.method}", meaning, Facet.RUN)
        if case.warm and some_cold and "cache" not in dict(case.axes):
            yield WARM
        if case.end_to_end and some_gated:
            yield END_TO_END

    return [replace(entry, remarks=tuple(remarks(entry.run, entry.case))) for entry in entries]


def _role(case: Case) -> list[Remark]:
    roles = {Role.DEMONSTRATION: [DEMONSTRATION], Role.YARDSTICK: [YARDSTICK]}
    return roles.get(case.role, [])


def _flaws(run: Run, case: Case) -> list[Remark]:
    on_gpu = case.processor == "gpu"
    candidates = {
        ON_CPU: run.beside_gpu(case),
        UNVERIFIED: run.foreign,
        SHARED: on_gpu and run.other_processes > 0,
        MIG: on_gpu and run.mig,
        SOFTWARE: on_gpu and run.software,
        UNOPTIMISED: not run.foreign and run.build_type.lower() not in OPTIMISED_BUILDS,
        THROTTLED: case.throttled,
        FEWER_ROUNDS: case.rounds < run.rounds,
        EMULATED: case.emulated,
        HOST: on_gpu and case.times_host and not case.end_to_end,
    }
    return [remark for remark, applies in candidates.items() if applies]
