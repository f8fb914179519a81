"""Turns comparisons into words. A tie is never called a win or a loss."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..model import CAVEAT_MARK
from ..stats import Pair
from ..text import counted, joined, listing, span, times


@dataclass(frozen=True)
class Comparison:
    """One strategy beside another, on at least one input."""

    subject: str
    base: str
    pairs: Mapping[str, Pair]  # by input
    planned: int  # how many inputs the question has

    def factors(self, lead: int) -> list[float]:
        """How many times as fast the faster side is, on each input with this lead."""
        return [pair.speed**lead for pair in self.pairs.values() if pair.lead == lead]

    @property
    def predicate(self) -> str:
        wins, ties, losses = map(self.factors, (1, 0, -1))
        total, base = len(self.pairs), self.base
        ran = f" on the {counted(total, 'input')} that ran" * (total < self.planned)
        if len(wins) == total:
            return f"is {span(wins)} as fast as {base}{ran}"
        if len(losses) == total:
            return f"takes {span(losses)} as long as {base}{ran}"
        if len(ties) == total:
            return f"ties with {base}{ran}"
        worst = min(self.pairs, key=lambda key: (self.pairs[key].lead, self.pairs[key].speed))
        lost = f"loses on {len(losses)} ({_by(losses)}: {worst})" if losses else ""
        if not wins:
            return f"ties with {base} on {len(ties)} of {total} inputs and {lost}"
        won = f"beats {base} on {len(wins)} of {total} inputs ({_by(wins)})"
        return joined(filter(None, [won, f"ties on {len(ties)}" * bool(ties), lost]))

    @property
    def sentence(self) -> str:
        return sentence(f"{self.subject} {self.predicate}")

    @property
    def unanimous(self) -> bool:
        return len({pair.lead for pair in self.pairs.values()}) == 1

    @property
    def headline(self) -> str:
        """The title of a chart, which itself shows the rest."""
        wins = len(self.factors(1))
        if self.unanimous:
            return self.sentence
        if not wins:
            return sentence(f"{self.subject} never beats {self.base}")
        return sentence(f"{self.subject} beats {self.base} on {wins} of {len(self.pairs)} inputs")


def _by(factors: list[float]) -> str:
    return f"by {'up to ' * (len(factors) > 1)}{times(max(factors))}"


def capitalised(text: str) -> str:
    """Code and quoted names keep their case, since they start with a mark."""
    return text[:1].upper() + text[1:]


def sentence(*clauses: str, separator: str = "; ") -> str:
    """Of the clauses that are there."""
    text = listing(clauses, separator)
    return text and f"{capitalised(text)}."


def stated(comparison: Comparison | None, opening: str = "") -> str:
    """The comparison as a sentence, after words such as "On a hot cell,"."""
    if not comparison:
        return ""
    return sentence(opening, comparison.subject, comparison.predicate, separator=" ")


def as_title(text: str) -> str:
    """A sentence as a chart prints it. The chart marks caveats where it draws a strategy."""
    return text.replace("`", "").replace(CAVEAT_MARK, "").removesuffix(".")


def all_lead(pairs: Iterable[Pair], lead: int) -> bool:
    """Whether there are pairs, and each has this lead."""
    return {pair.lead for pair in pairs} == {lead}
