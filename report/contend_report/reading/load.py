"""Reads a file as a run for the page."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..model import UNKNOWN_COMMIT, Family, Gpu, Run, Strategy, Sweep
from ..text import one_line
from ..units import UNITS
from .fields import Fields
from .load_cases import PROCESSORS, read_cases
from .load_other import other_run
from .source import Source, opened


def load_run(path: Path, file_name: str | None = None) -> Run:
    """`file_name` is what the page calls the file, so that no absolute path gets into it."""
    with opened(path) as source:
        return (_run if source.contend else other_run)(source, one_line(file_name or path.name))


def _run(source: Source, file_name: str) -> Run:
    context = source.context
    on_gpu = context.choice("device", PROCESSORS) == "gpu"
    method = context.positive_count("method", 1)
    return Run(
        file_name=file_name,
        version=context.text("contend_version", ""),
        date=source.date or context.refuse("date", "a time such as 2026-01-31T12:00:00Z"),
        gpu=_gpu(context) if on_gpu else None,
        no_gpu_reason=context.text("no_gpu_reason", ""),
        cpu_name=context.text("cpu_name", "") or "Unknown CPU",
        num_cpus=context.optional_count("num_cpus"),
        toolkit=context.text("toolkit", ""),
        cccl_version=context.text("cccl_version", ""),
        build_type=context.text("build_type", "") or "unknown",
        commit=context.text("commit", UNKNOWN_COMMIT),
        dirty=context.flag("dirty"),
        preset=context.text("preset"),
        label=context.text("label"),
        rounds=context.count("rounds"),
        duration_s=context.optional_number("duration_s"),
        partial=context.flag("partial"),
        filtered=context.flag("filtered"),
        resumed=context.optional_count("resumed") or 0,
        other_processes=context.optional_count("other_processes") or 0,
        throttle_reasons=context.texts("throttle_reasons", required=False),
        mig=context.flag("mig"),
        method=method,
        card=_card(context),
        families=_families(context, source.rows, method),
    )


def _card(context: Fields) -> str:
    if not context.has("card"):
        return ""
    return context.matching("card", "[0-9a-fA-F]{8}", "8 hexadecimal digits")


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


def _families(context: Fields, rows: Sequence[Fields], method: int) -> tuple[Family, ...]:
    families: dict[str, Family] = {}
    for fields in context.objects("families"):
        family = _family(fields)
        if families.setdefault(family.name, family) is not family:
            fields.refuse("name", "a name that no other family has")
    cases = read_cases(rows, families, method)
    return tuple(
        replace(family, cases=tuple(cases[name]))
        for name, family in families.items()
        if cases[name]
    )


def _family(fields: Fields) -> Family:
    peer, calls = fields.text("peer", ""), fields.texts("peer_calls", required=False)
    if calls and peer not in calls:
        fields.refuse("peer_calls", "a list that includes the peer")
    return Family(
        name=fields.text("name"),
        question=fields.text("question", ""),
        processor=fields.choice("processor", PROCESSORS),
        unit=UNITS[fields.choice("unit", UNITS)],
        item=fields.text("item", "") or "item",
        peer=peer,
        declared_calls=calls,
        strategies=tuple(map(_strategy, fields.objects("strategies"))),
        counter_titles={
            each.text("counter"): each.text("title")
            for each in fields.objects("figures", required=False)
        },
        sweeps=tuple(map(_sweep, fields.objects("sweeps"))),
    )


def _strategy(fields: Fields) -> Strategy:
    return Strategy(
        name=fields.text("name"),
        about=fields.text("about", ""),
        caveat=fields.text("caveat", ""),
        note=fields.text("note", ""),
        library=fields.flag("library") if fields.has("library") else None,
    )


def _sweep(fields: Fields) -> Sweep:
    axes = {each.text("name"): each.texts("values") for each in fields.objects("axes")}
    along = fields.text("along", "")
    if along and along not in axes:
        fields.refuse("along", "the name of one of the sweep's axes")
    return Sweep(fields.text("title"), axes, along, fields.texts("strategies"), _grid(fields, axes))


def _grid(fields: Fields, axes: Collection[str]) -> tuple[str, str] | None:
    if fields.values.get("grid") in (None, []):
        return None
    names = fields.texts("grid")
    if len(fields.values["grid"]) != 2 or len(names) != 2 or not set(names) <= set(axes):
        fields.refuse("grid", "the names of two different axes of the sweep")
    return names[0], names[1]
