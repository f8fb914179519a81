"""How far noise alone may move each case.

Three rounds say little about a case's noise, but a thousand cases say much about which levels of
noise occur. A mixture of levels is fitted to all cases, and each case's own spread then says how
likely it is to be at each level.
"""

from collections.abc import Sequence
from math import erfc, sqrt

import numpy as np
from numpy.typing import NDArray

from .samples import Pair

Array = NDArray[np.float64]

LEVELS = np.geomspace(1e-4, 2, 45)  # standard deviations of one round's log time
# One imagined case spread over all levels: none is ruled out, and a lone case gets a t-test.
PRIOR = 1 / len(LEVELS)
FITTING_STEPS = 100


class NoiseModel:
    def __init__(self, pairs: Sequence[Pair], shared_variance: float) -> None:
        """`shared_variance` is the variance common to a run's rounds, over that of one round."""
        sides = [(s.squares, s.freedom, 1 / s.rounds) for pair in pairs for s in pair]
        # Each is a column with a row per case, summed over the two sides.
        squares, freedom, of_rounds = np.hsplit(np.reshape(sides, (-1, 2, 3)).sum(axis=1), 3)
        self._shares = _level_shares(squares, freedom)
        self._errors = LEVELS * np.sqrt(of_rounds + 2 * shared_variance)

    def chance(self, case: int, distance: float) -> float:
        """The probability that noise alone raises the case's log ratio by `distance` or more."""
        scores = (distance / sqrt(2) / self._errors[case]).tolist()
        return float(self._shares[case] @ [erfc(score) for score in scores]) / 2


def _level_shares(squares: Array, freedom: Array) -> Array:
    """For each case, the probability of each level, by expectation maximisation."""
    log_likelihood = -freedom * np.log(LEVELS) - squares / (2 * LEVELS**2)
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
    informative = (freedom > 0).astype(np.float64)
    shares: Array = likelihood / likelihood.sum(axis=1, keepdims=True)
    for _ in range(FITTING_STEPS):  # in place, since allocating would take most of the time
        shares *= informative
        # A case is left out of its own prior, or its few rounds would count twice.
        np.subtract(shares.sum(axis=0) + PRIOR, shares, out=shares)
        shares *= likelihood
        shares /= shares.sum(axis=1, keepdims=True)
    return shares
