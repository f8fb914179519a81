"""Names the strategies, runs and axis values of a selection, and places each remark."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from ...grouping import grouped
from ...model import CAVEAT_MARK
from ...text import axis_name, axis_value, capitalised, listing
from ..captions import marked
from .entries import Dimension, Entry, Facet, Remark, Selection

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED = str.maketrans("0123456789", SUPERSCRIPTS)
NO_VALUE = "/"  # of an axis that a case lacks; no value has a slash, since it separates them


class Labels:
    """A remark on all figures of a run or strategy joins its name. Any other becomes a letter."""

    def __init__(self, selection: Selection) -> None:
        self.selection, entries = selection, selection.entries
        self.foreign = entries[0].run.foreign
        self._in_names = {
            (facet, value): _common_remarks(some, facet)
            for facet in Facet
            for value, some in grouped((value_of(e, facet), e) for e in entries).items()
        }
        rest = dict.fromkeys(r for e in entries for r in (*self._unnamed(e), *e.speedup_remarks))
        self._letters = {r: ascii_lowercase[n % 26] * (n // 26 + 1) for n, r in enumerate(rest)}
        axes = dict.fromkeys(axis for entry in entries for axis, _ in entry.case.axes)
        caveats = {e.case.strategy for e in entries if e.family.strategy(e.case.strategy).caveat}
        # The label of each value, in the order to show.
        self.values: dict[Dimension, dict[str, str]] = {a: _axis_labels(entries, a) for a in axes}
        self.values[Facet.STRATEGY] = {
            own: self._name(Facet.STRATEGY, own, text + CAVEAT_MARK if own in caveats else text)
            for own, text in selection.strategy_names.items()
            if (Facet.STRATEGY, own) in self._in_names
        }
        runs = (source.name for source in selection.sources)
        self.values[Facet.RUN] = {name: self._name(Facet.RUN, name, name) for name in runs}
        self.varying = [dimension for dimension, some in self.values.items() if len(some) > 1]

    def of(self, entry: Entry, dimension: Dimension) -> str:
        return self.values[dimension][value_of(entry, dimension)]

    def title(self, shown: Sequence[Dimension]) -> str:
        """The family, and whatever is the same for every figure and not shown elsewhere."""
        fixed = {d: self.of(self.selection.entries[0], d) for d in self.values if d not in shown}
        strategy, run = fixed.pop(Facet.STRATEGY, ""), fixed.pop(Facet.RUN, "")
        settings = listing(setting(axis, label) for axis, label in fixed.items())
        words = [self.selection.family.name, strategy and f"with {strategy}", run and f"on {run}"]
        return listing([listing(words, " "), settings], "; ")

    def figure_marks(self, entry: Entry) -> str:
        return self.marks(self._unnamed(entry))

    def marks(self, remarks: Iterable[Remark]) -> str:
        return ",".join(sorted(self._letters[remark] for remark in remarks))

    @property
    def notes(self) -> list[str]:
        marks = {remark: "" for some in self._in_names.values() for remark in some}
        marks |= {remark: f"({letter}) " for remark, letter in self._letters.items()}
        return [f"{mark}{capitalised(r.word)}: {r.meaning}." for r, mark in marks.items()]

    def _name(self, facet: Facet, value: str, text: str) -> str:
        return marked(text, (remark.word for remark in self._in_names[facet, value]))

    def _unnamed(self, e: Entry) -> list[Remark]:
        return [r for r in e.remarks if r not in self._in_names[r.facet, value_of(e, r.facet)]]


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
    return bool(re.fullmatch(r"-?[0-9]{1,20}(\.[0-9]{1,20})?", value))


def _common_remarks(entries: Sequence[Entry], facet: Facet) -> list[Remark]:
    first, *others = [entry for entry in entries if entry.case.figures] or entries
    return [r for r in first.remarks if r.facet is facet and all(r in e.remarks for e in others)]


def _axis_labels(entries: Sequence[Entry], axis: str) -> dict[str, str]:
    """Numbers in rising order, then words in the order of the file."""
    values = dict.fromkeys(value_of(entry, axis) for entry in entries)
    ordered = sorted(values, key=lambda value: (0, float(value)) if is_number(value) else (1, 0))
    meaning = "" if entries[0].run.foreign else axis  # another project's stride may not be in bytes
    labels = {value: "" if value == NO_VALUE else axis_value(meaning, value) for value in ordered}
    powers = (value for value in ordered if is_number(value) and labels[value].startswith("2^"))
    return labels | {value: "2" + labels[value][2:].translate(RAISED) for value in powers}
