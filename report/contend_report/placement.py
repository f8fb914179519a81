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
        if spreads := {
            c.name: c.placement_spread for c in family.cases if c.placement_spread is not None
        }:
            worst = run.by_name[max(spreads, key=spreads.__getitem__)]
            found.append(Placed(family.name, tuple(spreads.values()), worst))
    return sorted(found, key=lambda placed: -max(placed.spreads))
