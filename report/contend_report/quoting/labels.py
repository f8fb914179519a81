"""Names the strategies, runs and axis values of a selection, and places each remark."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from ..grouping import grouped
from ..model import CAVEAT_MARK
from ..text import axis_name, axis_value, listing
from .entries import Dimension, Entry, Facet, Remark, Selection

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NO_VALUE = "/"  # of an axis that a case lacks; no value has a slash, since it separates them


@dataclass(frozen=True)
class Labels:
    """A remark on all figures of a run or strategy joins its name. Any other becomes a letter."""

    values: Mapping[Dimension, Mapping[str, str]]  # the label of each value, in the order to show
    in_names: Mapping[tuple[Facet, str], Sequence[Remark]]
    letters: Mapping[Remark, str]

    @property
    def varying(self) -> list[Dimension]:
        return [dimension for dimension, values in self.values.items() if len(values) > 1]

    def of(self, entry: Entry, dimension: Dimension) -> str:
        return self.values[dimension][value_of(entry, dimension)]

    def figure_marks(self, entry: Entry) -> str:
        return self._marks(_not_in_names(entry, self.in_names))

    def ratio_marks(self, entry: Entry) -> str:
        return self._marks(entry.ratio.remarks if entry.ratio else ())

    def _marks(self, remarks: Iterable[Remark]) -> str:
        return ",".join(sorted(self.letters[remark] for remark in remarks))

    @property
    def notes(self) -> list[str]:
        named = dict.fromkeys(remark for some in self.in_names.values() for remark in some)
        marks = dict.fromkeys(named, "") | {r: f"({each}) " for r, each in self.letters.items()}
        return [f"{mark}{r.word[0].upper()}{r.word[1:]}: {r.meaning}." for r, mark in marks.items()]


def value_of(entry: Entry, dimension: Dimension) -> str:
    if isinstance(dimension, str):
        return dict(entry.case.axes).get(dimension, NO_VALUE)
    return entry.source.name if dimension is Facet.RUN else entry.case.strategy


def heading(dimension: Dimension) -> str:
    return axis_name(dimension) if isinstance(dimension, str) else dimension.value


def setting(dimension: Dimension, label: str) -> str:
    """A label that can stand without its heading."""
    return f"{heading(dimension)} = {label}" if label and isinstance(dimension, str) else label


def is_number(value: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,20}", value))


def labels_of(selection: Selection) -> Labels:
    entries = selection.entries
    in_names = {
        (facet, value): _common_remarks(some, facet)
        for facet in Facet
        for value, some in grouped((value_of(entry, facet), entry) for entry in entries).items()
    }
    lettered = dict.fromkeys(
        remark
        for entry in entries
        for remark in (
            *_not_in_names(entry, in_names),
            *(entry.ratio.remarks if entry.ratio else ()),
        )
    )
    caveats = {e.case.strategy for e in entries if e.family.strategy(e.case.strategy).caveat}

    def name(facet: Facet, value: str, text: str) -> str:
        words = listing(remark.word for remark in in_names[facet, value])
        return f"{text} ({words})" if words else text

    axes = dict.fromkeys(axis for entry in entries for axis, _ in entry.case.axes)
    values: dict[Dimension, Mapping[str, str]] = {a: _axis_labels(entries, a) for a in axes}
    values[Facet.STRATEGY] = {
        own: name(Facet.STRATEGY, own, text + CAVEAT_MARK * (own in caveats))
        for own, text in selection.strategy_names.items()
    }
    values[Facet.RUN] = {s.name: name(Facet.RUN, s.name, s.name) for s in selection.sources}
    letters = (ascii_lowercase[n % 26] * (n // 26 + 1) for n in range(len(lettered)))
    return Labels(values, in_names, dict(zip(lettered, letters, strict=True)))


def _common_remarks(entries: Sequence[Entry], facet: Facet) -> list[Remark]:
    first, *others = [entry for entry in entries if entry.case.figures] or entries
    return [r for r in first.remarks if r.facet is facet and all(r in e.remarks for e in others)]


def _not_in_names(
    entry: Entry, in_names: Mapping[tuple[Facet, str], Sequence[Remark]]
) -> list[Remark]:
    return [r for r in entry.remarks if r not in in_names[r.facet, value_of(entry, r.facet)]]


def _axis_labels(entries: Sequence[Entry], axis: str) -> dict[str, str]:
    """Numbers in rising order, then words in the order of the file."""
    values = dict.fromkeys(value_of(entry, axis) for entry in entries)
    ordered = sorted(values, key=lambda value: (0, int(value)) if is_number(value) else (1, 0))
    return {value: _axis_label(axis, value) for value in ordered}


def _axis_label(axis: str, value: str) -> str:
    if value == NO_VALUE:
        return ""
    label = axis_value(axis, value)
    if is_number(value) and label.startswith("2^"):
        return "2" + "".join(SUPERSCRIPTS[int(digit)] for digit in label[2:])
    return label
