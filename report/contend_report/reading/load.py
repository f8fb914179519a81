"""Reads a file as a run."""

import re
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path, PureWindowsPath

from ..errors import InputError
from ..model import UNDATED, UNKNOWN_COMMIT, Gpu, Project, Run
from ..text import one_line
from .cases import locked_clock, read_cases
from .decode import read_document
from .families import declared_families
from .fields import Fields
from .figures import PROCESSORS
from .groups import groups_of
from .other_projects import families_by_function

SCHEMA = 1
CONDITIONS = {
    "driver": "driver",
    "toolkit": "toolkit",
    "cccl_version": "CCCL",
    "pytorch_version": "PyTorch",
    "peak_sm_clock_mhz": "peak SM clock in MHz",
    "power_limit_w": "power limit in W",
    "ecc": "ECC state",
    "build_type": "build type",
    "preset": "preset",
    "cpu_name": "CPU",
    "num_cpus": "number of CPUs",
    "mhz_per_cpu": "CPU clock in MHz",
    "library_version": "Google Benchmark version",
    "library_build_type": "Google Benchmark build type",
}


def load_run(path: Path, file_name: str = "", *, for_page: bool = True) -> Run:
    """`file_name` is what the page calls the file, so that no absolute path gets into it.

    Without `for_page`, the families and the cases' figures are neither read nor required.
    """
    try:
        return _run(read_document(path), path, one_line(file_name or path.name), for_page)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_profile(path: Path) -> Fields | None:
    """The file, if `contend profile` wrote it. A pipe is left for `load_run` to read."""
    try:
        document = read_document(path) if path.is_file() else None
    except (OSError, InputError):
        return None  # `load_run` says why
    top = Fields(document if isinstance(document, dict) else {}, f"{path}: ")
    return top if top.has("contend_profile") else None


def _run(document: object, path: Path, file_name: str, for_page: bool) -> Run:
    top = Fields(document if isinstance(document, dict) else {})
    values = top.values.get("context")
    context = Fields(values if isinstance(values, dict) else {}, "context.")
    schema = context.positive_count("contend_schema", SCHEMA)
    if schema > SCHEMA:
        raise InputError(
            f"contend_schema {schema} is newer than this report, which reads {SCHEMA}: "
            "update contend-report"
        )
    if top.has("contend_profile"):
        raise InputError("this is a profile: give it to `render`, with no other file")
    if "benchmarks" not in top.values:
        raise InputError('not a Google Benchmark file: it has no "benchmarks"')
    stated = {title: context.values[key] for key, title in CONDITIONS.items() if context.has(key)}
    conditions = {title: one_line(str(value)) for title, value in stated.items()}
    run = Run(path, file_name, _date(context), context.optional_count("num_cpus"), conditions)
    run = (_contend_run if context.has("contend_schema") else _foreign_run)(run, context)
    groups = groups_of(top.objects("benchmarks"))
    run = replace(run, locked_clock_mhz=locked_clock(groups, run))
    cases = read_cases(groups, run, context)
    if not for_page:
        return replace(run, cases=cases)
    if run.foreign:
        families = families_by_function(cases)
    else:
        _require_facts(run, context)
        families = declared_families(context, cases, groups, run.backend)
    return replace(run, families=families, cases=tuple(c for each in families for c in each.cases))


def _date(context: Fields) -> datetime:
    """In UTC. A date in some locale's format counts as none."""
    # Python 3.10 does not know the Z.
    text = str(context.values.get("date")).replace("Z", "+00:00").replace("/", "-")
    try:
        date = datetime.fromisoformat(text)
        return date.replace(tzinfo=date.tzinfo or timezone.utc).astimezone(timezone.utc)
    except (ValueError, OverflowError):
        return UNDATED


def _foreign_run(run: Run, context: Fields) -> Run:
    return replace(
        run,
        foreign=True,
        cpu_name=context.text("host_name", "") or "Unnamed machine",
        # This kind of path splits at both kinds of slash.
        label=PureWindowsPath(context.text("executable", "")).name,
        version=context.text("library_version", ""),
        build_type=context.text("library_build_type", ""),
    )


def _contend_run(run: Run, context: Fields) -> Run:
    on_gpu = context.text("device", "gpu") == "gpu"
    return replace(
        run,
        version=context.text("contend_version", ""),
        backend=context.text("backend", "") or ("cuda" if on_gpu else "cpu"),
        gpu=_gpu(context) if on_gpu else None,
        device_index=context.optional_count("device_index") or 0,
        no_gpu_reason=context.text("no_gpu_reason", ""),
        cpu_name=context.text("cpu_name", "") or "Unknown CPU",
        toolkit=context.text("toolkit", ""),
        cccl_version=context.text("cccl_version", ""),
        pytorch_version=context.text("pytorch_version", ""),
        build_type=context.text("build_type", "") or "unknown",
        build_digest=context.text("build_digest", ""),
        commit=context.text("commit", "") or UNKNOWN_COMMIT,
        dirty=context.flag("dirty"),
        preset=context.text("preset", ""),
        label=context.text("label", ""),
        rounds=context.optional_count("rounds") or 0,
        duration_s=context.optional_number("duration_s"),
        partial=context.flag("partial"),
        filtered=context.flag("filtered"),
        resumed=context.optional_count("resumed") or 0,
        other_processes=context.optional_count("other_processes") or 0,
        throttle_reasons=context.texts("throttle_reasons", required=False),
        software=context.text("device_type", "") == "software",
        mig=context.flag("mig"),
        method=context.positive_count("method", 1),
        card=context.text("card", ""),
        project=_project(context) if context.has("project") else None,
        own_cases=context.flag("own_cases"),
        pair=context.text("pair", ""),
    )


def _project(context: Fields) -> Project:
    commit = context.text("project_commit", "") or UNKNOWN_COMMIT
    return Project(context.text("project"), commit, context.flag("project_dirty"))


def _gpu(context: Fields) -> Gpu:
    return Gpu(
        name=context.text("gpu_name"),
        compute_capability=context.text("compute_capability", ""),
        sm_count=context.optional_count("sm_count"),
        memory_bytes=context.optional_count("memory_bytes"),
        l2_bytes=context.optional_count("l2_bytes"),
        peak_sm_clock_mhz=context.optional_number("peak_sm_clock_mhz"),
        power_limit_w=context.optional_number("power_limit_w"),
        ecc=context.flag("ecc") if context.has("ecc") else None,
        driver=context.text("driver", ""),
    )


def _require_facts(run: Run, context: Fields) -> None:
    """The page states these of every run of Contend."""
    context.choice("device", PROCESSORS)
    context.text("preset")
    context.text("label")
    context.count("rounds")
    if run.date == UNDATED:
        context.refuse("date", "a time such as 2026-01-31T12:00:00Z")
    if context.has("card") and not re.fullmatch("[0-9a-fA-F]{8}", run.card):
        context.refuse("card", "8 hexadecimal digits")
