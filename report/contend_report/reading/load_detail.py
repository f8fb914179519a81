"""The part of the reader for a row's `detail`: what is not one number."""

from array import array
from collections.abc import Sequence

from ..model import Detail, Matrix
from .fields import Fields, is_number

NO_DETAIL = Detail()
IMPLEMENTATIONS = ("native", "emulated", "unknown")


def read_detail(row: Fields) -> Detail:
    if not row.has("detail"):
        return NO_DETAIL
    if not isinstance(row.values["detail"], dict):
        row.refuse("detail", "an object")
    detail = Fields(row.values["detail"], f"{row.place}detail.")
    stated = detail.has("implementation")
    return Detail(
        implementation=detail.choice("implementation", IMPLEMENTATIONS) if stated else "",
        instruction=detail.text("instruction", ""),
        matrix=_matrix(detail) if detail.has("matrix") else (),
        matrix_title=detail.text("matrix_title", "") or "Matrix",
        distribution=_distribution(detail) if detail.has("distribution") else (),
        distribution_title=detail.text("distribution_title", "") or "Distribution",
    )


def _matrix(detail: Fields) -> Matrix:
    lines = detail.values["matrix"]
    if not _is_square(lines):
        detail.refuse("matrix", "a square list of lists of numbers, none below zero")
    return tuple(array("d", line) for line in lines)  # a quarter of the memory of tuples


def _distribution(detail: Fields) -> Sequence[float]:
    values = detail.values["distribution"]
    if not _is_measurements(values):
        detail.refuse("distribution", "a list of numbers, none below zero")
    return array("d", values)


def _is_square(lines: object) -> bool:
    return isinstance(lines, list) and all(
        _is_measurements(line) and len(line) == len(lines) for line in lines
    )


def _is_measurements(values: object) -> bool:
    return isinstance(values, list) and all(is_number(value) and value >= 0 for value in values)
