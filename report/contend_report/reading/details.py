"""Combines the `detail` of a case's rounds: what is not one number."""

from array import array
from collections.abc import Sequence

from ..model import Detail, Matrix
from ..text import distinct
from .fields import Fields, is_number

NO_DETAIL = Detail()
IMPLEMENTATIONS = ("native", "emulated", "unknown")


def read_detail(rows: Sequence[Fields]) -> Detail:
    details = [row.object("detail") for row in rows if row.has("detail")]
    if not details:
        return NO_DETAIL
    stated = [each for each in details if each.has("implementation")]
    words = {each.choice("implementation", IMPLEMENTATIONS) for each in stated}
    # A resumed run may have had a disassembler for only some rounds.
    known = words - {"unknown"}
    matrices = [each for each in details if each.values.get("matrix") not in (None, [])]
    lists = [each for each in details if each.values.get("distribution") not in (None, [])]
    for each in lists:
        if not _is_measurements(each.values["distribution"]):
            each.refuse("distribution", "a list of numbers, none below zero")
    return Detail(
        implementation=known.pop() if len(known) == 1 else "unknown" if words else "",
        instruction=distinct((each.text("instruction", "") for each in details), " or "),
        matrices=[_matrix(each, matrices[0]) for each in matrices],
        matrix_title=(matrices and matrices[0].text("matrix_title", "")) or "Matrix",
        distribution=array("d", (value for each in lists for value in each.values["distribution"])),
        distribution_title=(lists and lists[0].text("distribution_title", "")) or "Distribution",
    )


def _matrix(detail: Fields, first: Fields) -> Matrix:
    lines = detail.values["matrix"]
    if not isinstance(lines, list) or not all(
        _is_measurements(line) and len(line) == len(lines) for line in lines
    ):
        detail.refuse("matrix", "a square list of lists of numbers, none below zero")
    if len(lines) != (size := len(first.values["matrix"])):
        detail.refuse("matrix", f"a matrix of {size} by {size}, as in an earlier round")
    return tuple(array("d", line) for line in lines)  # a quarter of the memory of tuples


def _is_measurements(values: object) -> bool:
    return isinstance(values, list) and all(is_number(value) and value >= 0 for value in values)
