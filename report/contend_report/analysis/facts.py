"""What a reader must know of a run before trusting its figures."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from ..grouping import grouped
from ..model import Role, Run, Status
from ..text import byte_size, counted, listing, short_commit, span, three_digits, times
from .captions import run_title
from .costs import Ratios, costs_of, speeds_over

Facts = Mapping[str, Sequence[object]]  # by title, the parts that `listing` joins
# These limits apply to the median case, so that a few noisy cases cannot cause a warning.
SLOW_CARD = 1.03
SLOW_FAMILY = 1.05
LEAST_CASES = 5


def facts(run: Run) -> dict[str, str]:
    cpu = [run.cpu_name, run.num_cpus and counted(run.num_cpus, "logical CPU")]
    foreign: Facts = {
        "Machine": cpu,
        "Google Benchmark": [run.version, run.build_type and f"{run.build_type} build"],
        "Run": [run_settings(run)],
    }
    lines = foreign if run.foreign else {**_gpu_facts(run), "CPU": cpu, **_contend_facts(run)}
    stated = {name: listing(parts) for name, parts in lines.items() if any(parts)}
    return stated | {"File": run.file_name}


def _gpu_facts(run: Run) -> Facts:
    if not (gpu := run.gpu):
        return {"GPU": [listing(["none", run.no_gpu_reason], ": ")]}
    return {
        "GPU": [
            gpu.name,
            gpu.compute_capability and f"compute capability {gpu.compute_capability}",
            gpu.sm_count and counted(gpu.sm_count, "SM"),
            gpu.memory_bytes and f"{three_digits(gpu.memory_bytes / 2**30)} GiB",
            gpu.l2_bytes and f"{byte_size(gpu.l2_bytes)} L2",
            run.card and f"card {run.card}",
        ],
        "GPU state": [
            gpu.peak_sm_clock_mhz and f"peak SM clock {gpu.peak_sm_clock_mhz:.0f} MHz",
            run.locked_clock_mhz and f"held steady at {run.locked_clock_mhz:.0f} MHz",
            run.clocks_mhz and f"measured {span(run.clocks_mhz, '{:.0f}'.format)} MHz",
            gpu.power_limit_w and f"power limit {gpu.power_limit_w:g} W",
            gpu.ecc is not None and f"ECC {'on' if gpu.ecc else 'off'}",
        ],
    }


def _contend_facts(run: Run) -> Facts:
    return {
        "Software": [run.backend_title and f"{run.backend_title} back end", *software(run)],
        "Your code": [run.project.name, f"commit {run.project.commit[:12]}"] if run.project else [],
        "Contend": [run.version, f"commit {run.commit[:12]}", f"{run.build_type} build"],
        "Run": [
            run_settings(run),
            f"method {run.method}",
            counted(run.rounds, "round"),
            run.duration_s and f"{three_digits(run.duration_s)} s",
        ],
    }


def software(run: Run) -> list[str]:
    versions = {"driver": run.driver, "CUDA": run.toolkit, "CCCL": run.cccl_version}
    versions["PyTorch"] = run.pytorch_version
    return [f"{name} {version}" for name, version in versions.items() if version]


def summary(run: Run) -> str:
    """What a reader needs to quote one of its figures."""
    commit = run.commit and f"commit {short_commit(run.commit)}"
    return f"{listing([run_settings(run), commit, *software(run)])}. {counts(run)}"


def run_settings(run: Run) -> str:
    date = run.dated("%Y-%m-%d %H:%M UTC") or "no date"
    return listing([date, run.preset and f"{run.preset} preset"])


def settings(run: Run) -> dict[str, str]:
    """What may explain a difference between two runs, other than the card."""
    power = run.gpu and run.gpu.power_limit_w
    return {
        "commit": short_commit(run.revision, run.uncommitted),
        "back end": run.backend,
        "method": str(run.method),
        "driver": run.driver,
        "toolkit": run.toolkit,
        "build type": run.build_type,
        "power limit": f"{power:g} W" if power else "",
    }


def differences(runs: Iterable[Run]) -> str:
    """The settings in which the runs differ, each with its values in the runs' order."""
    pairs = ((name, value or "unknown") for run in runs for name, value in settings(run).items())
    values = grouped(dict.fromkeys(pairs))
    return listing(f"{name} ({listing(some)})" for name, some in values.items() if len(some) > 1)


def warnings(run: Run) -> list[str]:
    failed, throttled = run.failed_families, run.throttled_cases
    short = sum(0 < case.rounds < run.rounds for case in run.cases)
    unoptimised = not run.foreign and run.build_type != "Release"
    reasons = listing(run.throttle_reasons)
    filtered = run.filtered and not run.own_cases
    candidates = {
        f"{counted(len(run.failures), 'case')} failed, in {listing(failed)}.": bool(failed),
        "The run is partial: it was cut short, so cases or rounds are missing.": run.partial,
        "Some of the code that ran was not committed.": run.uncommitted,
        f"The build type is {run.build_type}, not Release.": unoptimised,
        "The run is filtered: it has only some of its preset's cases.": filtered,
        f"The run was resumed {counted(run.resumed, 'time')}.": run.resumed > 0,
        "Another process was using the GPU, so any time may be too long.": run.other_processes > 0,
        "The device is software on the CPU, so its figures say nothing of any GPU.": run.software,
        "The GPU is a MIG slice, so its figures are not the whole card's.": run.mig,
        f"The driver reported throttling: {reasons}.": bool(reasons),
        f"The GPU was throttled during {counted(throttled, 'case')}.": throttled > 0,
        f"Fewer than {run.rounds} rounds were measured for {counted(short, 'case')}.": short > 0,
    }
    return [warning for warning, applies in candidates.items() if applies]


def counts(run: Run) -> str:
    statuses = Counter(case.status for case in run.cases)
    # A demonstration is wrong on purpose, so it is neither verified nor failed.
    shown = sum(case.role is Role.DEMONSTRATION and bool(case.rounds) for case in run.cases)
    parts = [
        f"{statuses[Status.MEASURED] - shown:,} {'measured' if run.foreign else 'verified'}",
        shown and counted(shown, "deliberate mistake"),
        f"{statuses[Status.SKIPPED]:,} skipped",
        f"{statuses[Status.FAILED]:,} failed",
    ]
    return f"{counted(len(run.cases), 'case')}: {listing(parts)}."


def slow_cards(runs: Sequence[Run]) -> list[str]:
    """A sentence for each card that is slower than others of its model. Give one whole run each."""
    models = grouped(((r.platform, r.gpu.sm_count), (r, costs_of(r))) for r in runs if r.gpu)
    notes = []
    for cards in models.values():
        for run, costs in cards:
            others = [(other, theirs) for other, theirs in cards if other is not run]
            speeds = grouped(p for _, base in others for p in speeds_over(base, costs).items())
            if lag := _lag({key: 1 / median(some) for key, some in speeds.items()}):
                notes.append(_note(run, [other for other, _ in others], lag))
    return notes


def _lag(ratios: Ratios) -> str:
    """`ratios` has each case's time over the median of the other cards' times."""
    every, by_family = ratios.values(), grouped((key.family, ratios[key]) for key in ratios)
    if len(every) < LEAST_CASES:
        return ""
    families = {name: median(r) for name, r in by_family.items() if len(r) >= LEAST_CASES}
    slow = sorted((n for n in families if families[n] > SLOW_FAMILY), key=lambda n: -families[n])
    if median(every) <= SLOW_CARD and not slow:
        return ""
    worst = listing(f"{times(families[name])} in {name}" for name in slow[:3])
    overall = f"the median of {counted(len(every), 'case')} takes {times(median(every))} as long"
    return listing([overall, worst], ", and ")


def _note(run: Run, others: Sequence[Run], lag: str) -> str:
    whom = "cards of its model, labels" if len(others) > 1 else "card of its model, label"
    note = f"{run_title(run)} is slower than the other {whom} {listing(o.label for o in others)}"
    note += f": {lag}. Another process was using it." if run.other_processes else f": {lag}."
    if differing := differences([run, *others]):
        note += f" The runs also differ in {differing}, so it may not be the card."
    return note
