"""Reads the timings of one Google Benchmark file, Contend's or another project's."""

from pathlib import Path
from statistics import median

from ..model import UNDATED
from ..text import listing, one_line
from .fields import Fields
from .provenance import Provenance, read_provenance
from .rows import has_clock, read_cases
from .source import Source, opened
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
    with opened(path) as source:
        return _timings(source, path)


def _timings(source: Source, path: Path) -> Timings:
    context, rows, contend = source.context, source.rows, source.contend
    provenance = read_provenance(context) if contend else None
    clocks = [row.number("sm_clock_mhz") for row in rows if has_clock(row)]
    return Timings(
        path=path,
        device=_device(context, provenance),
        label=context.text("label", "") if contend else "",
        date=source.date or UNDATED,
        partial=contend and context.flag("partial"),
        provenance=provenance,
        conditions={
            title: one_line(str(context.values[key]))
            for key, title in CONDITIONS.items()
            if context.has(key)
        },
        sm_clock_mhz=median(clocks) if clocks else None,
        cases=read_cases(rows, provenance),
    )


def _device(context: Fields, provenance: Provenance | None) -> str:
    if not provenance:
        return "unnamed device"
    if not provenance.gpu_name:
        return context.text("cpu_name", "") or "Unknown CPU"
    sms, memory = context.optional_count("sm_count"), context.optional_count("memory_bytes")
    # Drivers reserve slightly different amounts, and a new driver is not a new GPU.
    size = memory and f"{memory / 2**30:.0f} GiB"
    return listing([provenance.gpu_name, sms and f"{sms} SMs", size])
