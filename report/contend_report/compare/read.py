"""Reads the timings of one Google Benchmark file, Contend's or another project's."""

from datetime import datetime, timezone
from pathlib import Path
from statistics import median

from ..errors import InputError
from ..fields import Fields, is_number
from ..load import known_schema
from ..text import listing, one_line
from .decode import read_document
from .provenance import read_provenance
from .rows import read_cases
from .timings import Timings

CONDITIONS = {
    "driver": "driver",
    "toolkit": "toolkit",
    "cccl_version": "CCCL",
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


def read_timings(path: Path) -> Timings:
    try:
        return _timings(read_document(path), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _timings(document: object, path: Path) -> Timings:
    if not isinstance(document, dict) or "benchmarks" not in document:
        raise InputError('not a Google Benchmark file: it has no "benchmarks"')
    values = document.get("context")
    context = Fields(values if isinstance(values, dict) else {}, "context.")
    contend = context.has("contend_schema")
    if contend:
        known_schema(context)
    on_gpu = contend and context.text("device", "gpu") == "gpu"
    rows = Fields(document).objects("benchmarks")
    clocks = [row.number("sm_clock_mhz") for row in rows if _has_clock(row)]
    return Timings(
        path=path,
        device=_device(context, contend),
        label=context.text("label", "") if contend else "",
        date=_date(context),
        partial=contend and context.flag("partial"),
        provenance=read_provenance(context) if contend else None,
        conditions={
            title: one_line(str(context.values[key]))
            for key, title in CONDITIONS.items()
            if context.has(key)
        },
        sm_clock_mhz=median(clocks) if clocks else None,
        cases=read_cases(rows, contend=contend, on_gpu=on_gpu),
    )


def _has_clock(row: Fields) -> bool:
    return is_number(row.values.get("sm_clock_mhz")) and row.number("sm_clock_mhz") > 0


def _device(context: Fields, contend: bool) -> str:
    if not contend:
        return "unnamed device"
    if context.text("device", "gpu") != "gpu":
        return context.text("cpu_name", "") or "Unknown CPU"
    sms, memory = context.optional_count("sm_count"), context.optional_count("memory_bytes")
    # Drivers reserve slightly different amounts, and a new driver is not a new GPU.
    size = memory and f"{memory / 2**30:.0f} GiB"
    return listing([context.text("gpu_name"), sms and f"{sms} SMs", size])


def _date(context: Fields) -> datetime:
    """It only orders runs, so a date in some locale's format counts as the oldest."""
    text = str(context.values.get("date")).replace("Z", "+00:00").replace("/", "-")
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        date = datetime.min
    return date.replace(tzinfo=date.tzinfo or timezone.utc)
