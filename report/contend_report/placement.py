"""How much the times of a run's cases depend on the address of their contended words."""

from dataclasses import dataclass

from .model import Case, Run

MOVES = 0.05  # the placement spread above which a case is said to move


@dataclass(frozen=True)
class Placed:
    """The cases of one family that were tried at several addresses."""

    family: str
    spreads: tuple[float, ...]
    worst: Case

    @property
    def moved(self) -> int:
        return sum(spread > MOVES for spread in self.spreads)


def placed_families(run: Run) -> list[Placed]:
    """The family with the worst case comes first."""
    found = []
    for family in run.families:
        placed = [(s, case) for case in family.cases if (s := case.placement_spread) is not None]
        if placed:
            _, worst = max(placed, key=lambda pair: pair[0])
            found.append(Placed(family.name, tuple(spread for spread, _ in placed), worst))
    return sorted(found, key=lambda placed: -max(placed.spreads))
