"""Finds the figures that must not be read like the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...grouping import grouped
from ...model import Case, Role, Run
from .entries import Entry, Facet, Remark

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
