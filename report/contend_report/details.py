"""Combines the `detail` of a case's rounds."""

from collections.abc import Iterable, Sequence
from statistics import median, quantiles

from .model import Case
from .text import listing


def implementation(case: Case) -> str:
    """Empty if no round says. A resumed run may have had a disassembler for only some rounds."""
    words = {each.detail.implementation for each in case.rounds} - {""}
    known = words - {"unknown"}
    if len(known) == 1:
        return known.pop()
    return "unknown" if words else ""


def instruction(case: Case) -> str:
    return listing(dict.fromkeys(each.detail.instruction for each in case.rounds), " or ")


def matrix(case: Case) -> list[list[float | None]]:
    """The median over rounds of each element. A zero on the diagonal is no value."""
    matrices = [each.detail.matrix for each in case.rounds if each.detail.matrix]

    def element(row: int, column: int) -> float | None:
        value = median(each[row][column] for each in matrices)
        return None if row == column and value == 0 else value

    indices = range(len(matrices[0]) if matrices else 0)
    return [[element(row, column) for column in indices] for row in indices]


def matrix_title(case: Case) -> str:
    return next(each.detail.matrix_title for each in case.rounds if each.detail.matrix)


def distribution(case: Case) -> list[float]:
    return [value for each in case.rounds for value in each.detail.distribution]


def by_distribution_title(cases: Iterable[Case]) -> dict[str, list[Case]]:
    """The title holds the unit, so only cases with the same one may share an axis."""
    groups: dict[str, list[Case]] = {}
    for case in cases:
        if found := [each.detail for each in case.rounds if each.detail.distribution]:
            groups.setdefault(found[0].distribution_title, []).append(case)
    return groups


def least_median_most(values: Sequence[float]) -> tuple[float, float, float]:
    return min(values), median(values), max(values)


def five_numbers(values: Sequence[float]) -> list[float]:
    """The least, the three quartiles and the most."""
    quartiles = quantiles(values, method="inclusive") if len(values) > 1 else [values[0]] * 3
    return [min(values), *quartiles, max(values)]
