"""Speedups over a chosen strategy or a chosen run, where the figures can be compared."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ...errors import InputError
from ...grouping import grouped
from ...model import Family, Role
from ...text import distinct
from .. import peers, stats
from ..captions import missing_calls
from .captions import quoted
from .entries import Entry, Facet, Remark, Selection, Source

PEER = "peer"  # in place of a strategy: on each input, the fastest call of the family's peer
OTHER_METHOD = Remark("no speedup", "the two figures come from different methods", Facet.RUN)
OTHER_BACKEND = Remark("across back ends", "the two figures come from different code", Facet.RUN)


def base_strategies(family: Family, wanted: str) -> Collection[str]:
    """Those of the family that `wanted` stands for, by their names or by their titles."""
    names = {each.name for each in family.strategies} | {case.strategy for case in family.cases}
    if wanted in names:
        return [wanted]
    if wanted == PEER:
        return family.peer_calls
    return [name for name in names if family.strategy(name).title == wanted]


def over_strategy(selection: Selection, wanted: str) -> Selection:
    families = {entry.source: entry.family for entry in selection.entries}
    meant = {source: base_strategies(family, wanted) for source, family in families.items()}
    bases = [entry for entry in selection.entries if entry.case.strategy in meant[entry.source]]
    if not bases:
        return replace(selection, base_notes=(f"No speedups: {wanted} has no such cases.",))
    # Speedups over CUB beside speedups over `atomicAdd` would look like one measure.
    if wanted == PEER and len({base.family.peer for base in bases}) > 1:
        each = (f"{b.family.strategy(b.family.peer).title} in {b.source.name}" for b in bases)
        raise InputError(
            f"--ratio-to-strategy: the peer of {bases[0].family.name} differs between the runs: "
            f"{distinct(each, '; ')}. Name one strategy, or give one run at a time"
        )
    calls = grouped(((base.source, base.case.input), base) for base in bases if base.case.figures)
    fastest = {key: min(some, key=lambda e: stats.slowness(e.case)) for key, some in calls.items()}
    names = list(dict.fromkeys(selection.strategy_names[base.case.strategy] for base in bases))
    return replace(
        selection,
        entries=tuple(_over(e, fastest.get((e.source, e.case.input))) for e in selection.entries),
        base=names[0] if len(names) == 1 else f"the fastest of {quoted(names)}",
        base_notes=tuple(_better_calls(list(fastest.values()))),
    )


def over_run(selection: Selection, source: Source) -> Selection:
    bases = {(e.case.strategy, e.case.input): e for e in selection.measured if e.source is source}
    if source not in selection.sources:
        return replace(selection, base_notes=(f"No speedups: {source.name} has no such cases.",))
    entries = (_over(e, bases.get((e.case.strategy, e.case.input))) for e in selection.entries)
    return replace(selection, entries=tuple(entries), base=source.name)


def _over(entry: Entry, base: Entry | None) -> Entry:
    if not (base and entry.case.figures) or Role.DEMONSTRATION in (entry.case.role, base.case.role):
        return entry
    # Within one run, each case is measured by the method that suits it.
    if entry.source is not base.source and entry.case.method != base.case.method:
        return replace(entry, base=base.case, speedup_remarks=(OTHER_METHOD,))
    remarks = [each for each in base.remarks if each.taints_ratio and each not in entry.remarks]
    remarks += [OTHER_BACKEND] if entry.run.backend != base.run.backend else []
    speedup = stats.speed_ratio(entry.case, base.case)
    return replace(entry, base=base.case, speedup=speedup, speedup_remarks=tuple(remarks))


def _better_calls(bases: Sequence[Entry]) -> Iterator[str]:
    """A speedup over a slow way of calling the peer flatters every other strategy."""
    calls = [base for base in bases if base.case.strategy in base.family.peer_calls]
    faster = [
        base.family.strategy(best.strategy).title
        for base in calls
        if (best := peers.best_call(base.family, base.case.input))
        and stats.Pair(best, base.case).lead > 0
    ]
    if faster:
        yield (
            f"In {len(faster)} of {len(bases)} comparisons, another call is faster than the base "
            f"of the speedups: {quoted(faster)}."
        )
    for source, some in grouped((base.source, base) for base in calls).items():
        gaps = missing_calls(some[0].family, [base.case.input for base in some])
        yield from (f"{source.name}: {gap}" for gap in gaps)
