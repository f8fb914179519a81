"""Lays out a run as docs/result-file.md describes."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .family import Family, Strategy
from .measure import Outcome, Problem, Timing

Json = dict[str, Any]


def may_replace(path: Path) -> bool:
    """Whether it is absent, empty, or a result file of Contend."""
    try:
        content = path.read_bytes()
        return not content or "contend_schema" in json.loads(content)["context"]
    except (OSError, ValueError, KeyError, TypeError):
        return not path.exists()


def strategy_entry(strategy: Strategy) -> Json:
    ours = strategy.name.startswith("tuned")
    entry: Json = {"name": strategy.name, "title": strategy.title, "about": strategy.about}
    entry |= {"kind": "tuned", "library": True} if ours else {"kind": "other"}
    return entry | ({"note": strategy.note} if strategy.note else {})


def sweep_entries(family: Family) -> list[Json]:
    """Inputs on which fewer calls apply are a sweep apart, so that none seems to be missing."""
    groups: dict[tuple[str, ...], list[dict[str, str]]] = {}
    for input in family.inputs:
        names = tuple(each.name for each in family.strategies if each.applies(input))
        groups.setdefault(names, []).append(input.axes)
    sweeps = []
    for names, inputs in groups.items():
        axes = {axis: list(dict.fromkeys(each[axis] for each in inputs)) for axis in inputs[0]}
        absent = [each.title for each in family.strategies if each.name not in names]
        where = f", where {' and '.join(absent)} cannot do the job" if absent else ""
        sweeps.append(
            {
                "title": family.title + where,
                "axes": [{"name": axis, "values": values} for axis, values in axes.items()],
                "input_count": len(inputs),
                "strategies": names,
            }
        )
    return sweeps


def family_entry(family: Family) -> Json:
    return {
        "name": family.name,
        "question": family.question,
        "processor": "gpu",
        "unit": family.unit,
        "item": family.item,
        "peer": family.peer,
        "peer_title": family.peer_title,
        "peer_calls": [each.name for each in family.strategies if each.is_peer_call],
        "strategies": list(map(strategy_entry, family.strategies)),
        "figures": [],
        "sweeps": sweep_entries(family),
    }


def row(outcome: Outcome, rounds: int) -> Json:
    name, result = outcome.input.case(outcome.strategy), outcome.result
    is_only = outcome.round == 0 and isinstance(result, Timing) and result.is_hopeless
    common = {
        "name": name,
        "run_name": name,
        "run_type": "iteration",
        "repetitions": 1 if is_only else rounds,
        "repetition_index": outcome.round,
        "threads": 1,
        "time_unit": "us",
        "processor": "gpu",
    }
    if isinstance(result, Problem):
        skip = {"skipped": True, "skip_message": result.message}
        error = {"error_occurred": True, "error_message": result.message}
        untimed = {"iterations": 0, "real_time": 0, "cpu_time": 0}
        return {**common, **untimed, **(skip if result.skipped else error)}
    return {
        **common,
        "iterations": 1,
        "real_time": result.microseconds,
        "cpu_time": result.microseconds,
        "items_per_second": outcome.input.n * 1e6 / result.microseconds,
        "bytes_per_second": outcome.input.bytes * 1e6 / result.microseconds,
        "verified": 1,
        "samples": result.samples,
        "cache": "warm" if outcome.input.by_wall_time else "cold",
        "timing": "end_to_end" if outcome.input.by_wall_time else "gated",
        "times_host": int(result.times_host),
        "key_bytes": result.key_type.itemsize,
    }


def document(
    facts: Mapping[str, Any], families: Sequence[Family], outcomes: Sequence[Outcome]
) -> Json:
    ran = {outcome.input.family for outcome in outcomes}
    entries = [family_entry(family) for family in families if family.name in ran]
    fixed = {"contend_schema": 1, "device": "gpu", "backend": "pytorch"}
    return {
        "context": {**fixed, **facts, "families": entries},
        "benchmarks": [row(outcome, facts["rounds"]) for outcome in outcomes],
    }
