"""What a reader should know before trusting the verdicts: the runs, and their flaws."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from ..grouping import grouped
from ..model import Run
from ..text import counted, first_few, joined, listing, short_commit
from .baselines import Match, device_of
from .changes import CONFIRMING_ROUNDS, NEW_METHOD, OTHER_CARD, OTHER_MACHINE, Change

CLOCK_TOLERANCE = 0.01
MEMORY = re.compile(r" \d+GB HBM\w*")


class Condition(str):
    """A note that something other than the code changed, and may explain a change in time."""


class Doubt(str):
    """A note with a reason to doubt the outcome. Any note of neither kind is only a detail."""


def notes_on(match: Match, changes: Sequence[Change]) -> Iterator[str]:
    new, device = match.new, device_of(match.new)
    if left_out := listing(run.path.name for run in match.left_out):
        yield f"Left out as partial or disturbed: {left_out}."
    if len(match.reruns) > 1:
        yield f"Reruns, taken as rounds: {listing(run.path.name for run in match.reruns)}."
    if not match.baseline:
        yield f"{device} is new: it has no baseline. Its added cases are listed only in JSON."
        yield from _flaws("new run", new)
        return
    base = match.baseline[-1]
    if match.paired:
        how = f"Measured in turn on {new.platform}, and judged in pairs of rounds."
        yield f"Before: {code_of(base)}. After: {code_of(new)}. {how}"
    else:
        files = listing(run.path.name for run in match.baseline)
        yield f"Baseline: {files}. New: {new.path.name}."
    if device_of(base) != device:
        yield f"The device changed from {device_of(base)} to {device}."
    if base.gpu and new.gpu and len({base.gpu.sm_count, new.gpu.sm_count} - {None}) > 1:
        yield Doubt(
            "The number of SMs differs, and some cases launch more work on more SMs. These ratios "
            "are per launch; contend-report render gives them per unit of work."
        )
    yield from map(Condition, _changed_conditions(match))
    for side, run in (("baseline", base), ("new run", new), ("second measurement", match.again)):
        if run:
            yield from _flaws(side, run)
    yield from _on_cases(match, changes)


def same_driver_and_clock(match: Match) -> bool:
    """Whether every run records both, and neither changed."""
    runs = match.new, *match.baseline
    recorded = all(run.driver and run.clocks_mhz for run in runs)
    return recorded and len({run.driver for run in runs}) == 1 and not _clock_change(match)


def _changed_conditions(match: Match) -> Iterator[str]:
    for title, value in match.new.conditions.items():
        earlier = (run.conditions.get(title, value) for run in reversed(match.baseline))
        if (before := next((each for each in earlier if each != value), None)) is not None:
            yield f"The {title} changed from {before} to {value}."
    if clocks := _clock_change(match):
        yield f"The measured SM clock changed from {clocks[0]:.0f} to {clocks[1]:.0f} MHz."


def _clock_change(match: Match) -> tuple[float, float] | None:
    *earlier, after = (median(run.clocks_mhz or [0]) for run in (*match.baseline, match.new))
    for before in reversed(earlier):
        if before and after and abs(after / before - 1) > CLOCK_TOLERANCE:
            return before, after
    return None


def _flaws(side: str, run: Run) -> Iterator[str]:
    if run.partial:
        yield Doubt(f"The {side} is partial.")
    # The driver also reports a power cap that slows nothing, so only the measured clock warns.
    kind = Doubt if run.ran_at_low_clock else str
    if run.throttled_cases:
        yield kind(f"The {side} was throttled in {counted(run.throttled_cases, 'case')}.")
    if reasons := listing(run.throttle_reasons):
        yield kind(f"The {side} was throttled by the driver: {reasons}.")
    if run.other_processes:
        yield Doubt(f"The {side} shared its card with another process.")


def _on_cases(match: Match, changes: Sequence[Change]) -> Iterator[str]:
    same_device = device_of(match.baseline[-1]) == device_of(match.new)
    if changed := sum(change.note == NEW_METHOD for change in changes):
        names = (change.name for change in changes if change.note == NEW_METHOD)
        steps = {(match.timings(n)[-1][1].method, match.new.by_name[n].method) for n in names}
        methods = listing((f"from {before} to {after}" for before, after in sorted(steps)), " or ")
        advice = "Take a new baseline to gate them." if same_device else "They are not compared."
        yield Doubt(
            f"The method of measuring changed {methods} for {counted(changed, 'case')}. {advice}"
        )
    if same_device and any(map(match.is_from_another_card, match.baseline)):
        exempt = sum(change.note in (OTHER_MACHINE, OTHER_CARD) for change in changes)
        named = all(run.card for run in (match.new, *match.baseline))
        why = "Not gated, because they depend on the host machine or on the card"
        ungated = f" {why}: {counted(exempt, 'case')}." if exempt else ""
        yield f"The baseline {'is' if named else 'may be'} from another card.{ungated}"
    if drifts := [change.drift for change in changes if change.gated and change.drift]:
        oldest = match.oldest.path.name
        yield f"Drift since {oldest}, as a geometric mean: {geometric_mean(drifts):.3f}."
    if unselected := sum(change.expected for change in changes):
        yield (
            f"The new run selected fewer cases. It lacks {counted(unselected, 'case')} "
            "of the baseline, counted as removed and listed only in JSON."
        )
    if match.again:
        settled = sum(change.first_ratio is not None for change in changes)
        yield f"Measured again, in {match.again.path.name}: {counted(settled, 'case')}."
        if left := sum(change.suspect and change.first_ratio is None for change in changes):
            yield (
                f"The second measurement lacks {CONFIRMING_ROUNDS} rounds of "
                f"{counted(left, 'slower or noisy case')}, so the first verdict stands there."
            )
    if singles := sum(change.one_round for change in changes if change.ratio):
        yield Doubt(
            f"One round cannot show a change, and {counted(singles, 'case')} had only one. "
            "Repeat with --benchmark_repetitions=3, or --rounds 3 for Contend."
        )


@dataclass(frozen=True)
class CardName:
    model: str
    label: str
    base_model: str  # differs from `model` only with --across-devices


def card_names(matches: Sequence[Match], files: Sequence[str]) -> Iterator[CardName]:
    """As short as they can be while different devices and different runs stay distinct."""
    platforms = {run.platform for match in matches for run in (match.new, *match.baseline)}
    short = {each: MEMORY.sub("", each.removeprefix("NVIDIA ")) for each in platforms}
    uses = Counter(short.values())
    models = {each: name if uses[name] == 1 else each for each, name in short.items()}
    pairs = list(zip(matches, files, strict=True))
    files_of = grouped({((m.new.platform, m.new.label), file) for m, file in pairs})
    for match, file in pairs:
        new, base = match.new, (match.baseline or [match.new])[-1]
        ambiguous = len(files_of[new.platform, new.label]) > 1
        label = listing([new.label, ambiguous and f"({file})"], " ")
        yield CardName(models[new.platform], label, models[base.platform])


def name_of_cards(cards: Iterable[CardName]) -> str:
    """Such as "H100, rack3" or "H100, labels 0 and 1; H200, label 0"."""
    models = grouped(dict.fromkeys(((card.model, card.base_model), card.label) for card in cards))

    def name(model: str, base_model: str, labels: Sequence[str]) -> str:
        # A bare number, which is the default label, would not be recognised as one.
        word = labels[0][:1].isdigit() and ("labels" if len(labels) > 1 else "label")
        against = base_model != model and f"against {base_model}"
        return listing([model, listing([word, joined(first_few(labels))], " "), against])

    return listing((name(*both, labels) for both, labels in models.items()), "; ")


def code_of(run: Run) -> str:
    """The commits that were measured. Another project's file has none, so its name stands in."""
    if run.foreign:
        return run.path.name
    project = run.project
    own = project and f"{project.name} {short_commit(project.commit, project.dirty)}"
    return listing([own, f"Contend {short_commit(run.commit, run.dirty)}"])
