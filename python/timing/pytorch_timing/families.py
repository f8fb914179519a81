"""All families, at their own sizes or at tiny ones."""

from dataclasses import replace

from .family import Family
from .inputs import Input
from .model_families import GATHER, REDUCE, SELECT, SMALL_ROWS, TRAINING
from .suite_families import HISTOGRAM, ROWS, SCATTER

SMALL_DIVISOR = 1024


def shrunk(input: Input) -> Input:
    bins = input.bins if input.family == "histogram" else max(input.bins // SMALL_DIVISOR, 4)
    return replace(input, n=-(-input.n // SMALL_DIVISOR), bins=bins)  # no two become the same


def families(*, small: bool) -> list[Family]:
    return [
        replace(family, inputs=list(map(shrunk, family.inputs))) if small else family
        for family in (HISTOGRAM, SCATTER, ROWS, SMALL_ROWS, GATHER, REDUCE, SELECT, TRAINING)
    ]
