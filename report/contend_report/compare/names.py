"""What a reader knows a run by: the card's model and label, and the commit."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..grouping import grouped
from ..model import Run
from ..text import distinct, first_few, joined, listing, short_commit
from .baselines import Match

MEMORY = re.compile(r" \d+GB HBM\w*")


@dataclass(frozen=True)
class CardName:
    model: str
    label: str
    base_model: str  # differs from `model` only with --across-devices


def card_names(matches: Sequence[Match], files: Sequence[str]) -> list[CardName]:
    """As short as they can be while different devices and different runs stay distinct."""
    runs = [run for match in matches for run in (match.new, *match.baseline)]
    platforms = grouped({(_short_model(run), run.platform) for run in runs})

    def model(run: Run) -> str:
        short = _short_model(run)
        return short if len(platforms[short]) == 1 else run.platform

    pairs = list(zip(matches, files, strict=True))
    files_of = grouped({((m.new.platform, m.new.label), file) for m, file in pairs})
    names = []
    for match, file in pairs:
        new = match.new
        ambiguous = len(files_of[new.platform, new.label]) > 1
        label = listing([new.label, ambiguous and f"({file})"], " ")
        names.append(CardName(model(new), label, model((match.baseline or [new])[-1])))
    return names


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
    own = (
        run.project and f"{run.project.name} {short_commit(run.project.commit, run.project.dirty)}"
    )
    return listing([own, f"Contend {short_commit(run.commit, run.dirty)}"])


def code_of_baseline(match: Match) -> str:
    runs = match.baseline
    if len(runs) == 1:
        return code_of(runs[0])
    return f"{len(runs)} runs ({distinct(map(code_of, runs), '; ')})"


def _short_model(run: Run) -> str:
    return MEMORY.sub("", run.platform.removeprefix("NVIDIA "))
