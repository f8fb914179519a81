"""What a reviewer reads first: the outcome, what changed, and what was compared."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from ..grouping import grouped
from ..text import counted, distinct, listing
from .changes import NEW_METHOD, Change, ratios_of
from .gate import Comparison, RunComparison, excess_noise
from .notes import Condition, Doubt, code_of, name_of_cards, same_driver_and_clock
from .sentences import (
    Group,
    Sentence,
    amount_of,
    beside_other_device,
    groups_of,
    in_families,
    statement,
)
from .verdicts import Verdict

# A shift that is too small for verdicts is still stated if it is this large and this common.
SHIFT, SHIFT_SHARE, SHIFT_CASES = 1.02, 0.9, 10


@dataclass(frozen=True)
class Summary:
    outcome: str
    changes: Sequence[Sentence]  # the most urgent first
    warnings: Sequence[Sentence]
    commits: Sequence[Sentence]
    counts: Sentence
    details: Sequence[Sentence]


def summary_of(comparison: Comparison) -> Summary:
    parts, across = comparison.parts, comparison.across_devices
    groups = groups_of(parts, comparison.threshold_percent / 100)
    if across:
        groups = [group for group in groups if group.verdict is Verdict.FAILED]
    general = [p for g in groups if g.ratios and not g.subject for p in g.parts]
    shifts = [
        (part, text) for part in parts if not (across or part in general) and (text := _shift(part))
    ]
    explained = [*general, *(part for part, _ in shifts)]

    def causes(group: Group) -> str:
        return _causes(group.parts) if group.ratios and not group.subject else ""

    def unjudged(part: RunComparison) -> Iterator[Sentence]:
        if not part.match.baseline:
            hint = "" if across else " To see it beside the other devices, use --across-devices."
            yield [f"this device is new, and has no baseline.{hint}"]
        elif part not in explained and (noisy := excess_noise(part.changes)):
            yield [f"there is no verdict on {noisy}: they are noisy."]

    def warnings(part: RunComparison) -> Iterator[Sentence]:
        if not (across or part in explained) and (text := _conditions([part])):
            yield [text]
        yield from ([note] for note in part.notes if isinstance(note, Doubt))

    def details(part: RunComparison) -> Iterator[Sentence]:
        if part.objections and len(parts) > 1:
            yield [f"Failed: {listing(part.objections, '; ')}."]
        elsewhere = (Doubt,) if across else (Doubt, Condition)
        yield from ([note] for note in part.notes if not isinstance(note, elsewhere))
        yield from _drift(part, comparison.limit)

    compared = [part for part in parts if across and part.match.baseline]
    changes = [
        *(_on([part], beside_other_device(part.comparable)) for part in compared),
        *(_on(group.parts, [*statement(group), causes(group)]) for group in groups),
        *(_on([part], [text, _causes([part])]) for part, text in shifts),
        *_by_card(parts, unjudged, always_named=True),
    ]
    return Summary(
        outcome=listing([_outcome(comparison), loss(comparison)], " "),
        changes=changes,
        warnings=_by_card(parts, warnings),
        commits=_by_card(parts, _commits, always_named=True),
        counts=_counts(comparison),
        details=[*_by_card(parts, details), _totals(comparison)],
    )


def loss(comparison: Comparison) -> str:
    """It goes in the first line: a lost case can hide a regression, and fails only --strict."""
    lost = sum(change.lost for change in comparison.changes)
    text = f"The new run lost {counted(lost, 'case')} of the baseline, now missing or skipped."
    return text if lost and not comparison.across_devices else ""


def _outcome(comparison: Comparison) -> str:
    parts = comparison.parts
    failed = [part for part in parts if part.objections]
    if failed:
        reasons = distinct((each for part in failed for each in part.objections), "; ")
        if len(parts) == 1:
            return f"Failed: {reasons}."
        start = f"Failed in {len(failed)} of {len(parts)} runs"
        if len({tuple(part.objections) for part in failed}) > 1:
            return f"{start}."
        return f"{start}: {reasons}{' in each' if len(failed) > 1 else ''}."
    gated = sum(part.gated_cases > 0 for part in parts)
    if not gated:
        reasons = distinct(map(_why_not_gated, parts), "; ")
        across = "this is a comparison across devices"
        return f"Nothing was gated: {across if comparison.across_devices else reasons}."
    # In these, most cases could have become slower without failing the gate.
    undecided = [p for p in parts if p.gated_cases and 2 * p.undecided_cases > len(p.due)]
    if undecided:
        where = f" in {len(undecided)} of {len(parts)} runs" if len(parts) > 1 else ""
        count = sum(part.undecided_cases for part in undecided)
        cases = counted(sum(len(part.due) for part in undecided), "case")
        return f"Nothing could be decided{where}: there is no verdict on {count:,} of {cases}."
    passed = f"no gated case is slower, at a threshold of {comparison.threshold_percent:g}%"
    if gated < len(parts):
        return f"Passed in {gated} of {len(parts)} runs: {passed}. The rest gated nothing."
    return f"Passed: {passed}."


def _why_not_gated(part: RunComparison) -> str:
    if not part.match.baseline:
        return "there is no baseline"
    if part.comparable:
        return "one round per case cannot show a change"
    if any(change.note == NEW_METHOD for change in part.changes):
        return "the method of measuring changed"
    if any(change.ratio for change in part.changes):
        return "every compared case is exempt"
    return "no case has a time on both sides"


def _shift(part: RunComparison) -> str:
    ratios = ratios_of(part.comparable)
    if len(ratios) < SHIFT_CASES or 1 / SHIFT < (middle := median(ratios)) < SHIFT:
        return ""
    moved = sum(ratio > 1 if middle > 1 else ratio < 1 for ratio in ratios)
    if moved < SHIFT_SHARE * len(ratios):
        return ""
    time, verdict = ("more", "slower") if middle > 1 else ("less", "faster")
    return (
        f"{moved:,} of {len(ratios):,} cases take {time} time than before, and the median case is "
        f"{amount_of([middle])[0]} {verdict}."
    )


def _conditions(parts: Sequence[RunComparison]) -> str:
    return distinct((n for part in parts for n in part.notes if isinstance(n, Condition)), " ")


def _causes(parts: Sequence[RunComparison]) -> str:
    """What else changed, to put beside a change in all cases."""
    steady = all(same_driver_and_clock(part.match) for part in parts)
    text = listing([_conditions(parts), steady and "The driver and the clock did not change."], " ")
    return text and f" {text}"


def _commits(part: RunComparison) -> list[Sentence]:
    new, runs = code_of(part.match.new), part.match.baseline
    codes = distinct(map(code_of, runs), "; ")
    base = f"{len(runs)} runs ({codes})" if len(runs) > 1 else codes
    return [[f"compared {new} with a baseline of {base}." if runs else f"measured {new}."]]


def _counts(comparison: Comparison) -> Sentence:
    """The gated cases by verdict, then the slower ones among the rest."""
    if comparison.across_devices:
        return []
    gated = [c for part in comparison.parts if part.gated_cases for c in part.comparable]
    added = comparison.counts[Verdict.ADDED.value]
    slower = [c for c in comparison.changes if c.verdict is Verdict.SLOWER and not c.gated]
    sentences = [
        gated and f"{counted(len(gated), 'gated case')}: {_by_verdict(gated)}.",
        added and f"New, with no baseline: {counted(added, 'case')}.",
        slower and f"Not gated: {counted(len(slower), 'case')}",
    ]
    if not slower:
        return [listing(sentences, " ")]
    amount, _ = amount_of(ratios_of(slower))
    verb = "is" if len(slower) == 1 else "are"
    return [listing(sentences, " "), *in_families(slower), f" {verb} {amount} slower."]


def _by_verdict(changes: Iterable[Change]) -> str:
    counts = Counter(change.verdict for change in changes)
    return listing(f"{counts[each]:,} {each.value}" for each in Verdict if counts[each])


def _drift(part: RunComparison, limit: float) -> Iterator[Sentence]:
    """Cases that became slower in steps too small for a verdict."""
    quiet = (change for change in part.comparable if change.verdict is not Verdict.SLOWER)
    if drifted := [change for change in quiet if (change.drift or 1) > limit]:
        amount, _ = amount_of([change.drift for change in drifted if change.drift])
        since = f"{amount} slower than in the oldest run, of {code_of(part.match.oldest)}"
        yield [f"Drifted to {since}: {counted(len(drifted), 'case')}", *in_families(drifted), "."]


def _totals(comparison: Comparison) -> Sentence:
    changes, mean = comparison.changes, comparison.geometric_mean
    return [
        f"In all, {counted(len(changes), 'case')}: {_by_verdict(changes)}.",
        f" Geometric mean of new time over base: {mean:.3f}." if mean else "",
    ]


def _by_card(
    parts: Sequence[RunComparison],
    sentences: Callable[[RunComparison], Iterable[Sentence]],
    always_named: bool = False,
) -> list[Sentence]:
    """Each sentence once, after the names of the cards that it is true of."""
    cards = grouped((tuple(sentence), part) for part in parts for sentence in sentences(part))
    return [
        _on(some, sentence) if always_named or len(some) < len(parts) else sentence
        for sentence, some in cards.items()
    ]


def _on(parts: Sequence[RunComparison], sentence: Sentence) -> Sentence:
    return [name_of_cards(part.card for part in parts), ": ", *sentence]
