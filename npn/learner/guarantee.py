"""An exact binomial bound on the error, from rows that the learner never saw."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real

import numpy as np

from npn.data.table import Bits
from npn.errors import InvalidInput

_PRECISION = 1e-12


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """How a network did on rows that were set aside before it was learned.

    Attributes:
        rows: How many were set aside.
        errors: How many of them the network gets wrong.
        confidence: The probability with which the bound holds, if rows are drawn independently.
        error_bound: At most this share of new rows from the same source gets a wrong label.
    """

    rows: int
    errors: int
    confidence: float
    error_bound: float


def rows_to_hold_out(height: int, share: float, confidence: float) -> Bits:
    """A mask of this share of the rows. It is random, but the same in every run."""
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise InvalidInput(f"the confidence must lie between 0 and 1, not {confidence!r}")
    if not isinstance(share, Real) or not 0 <= share < 1:
        raise InvalidInput(f"the share to hold out must lie between 0 and 1, not {share!r}")
    count = round(share * height)
    if share and not 0 < count < height:
        raise InvalidInput(f"holding out {share} of {height} rows leaves none on one side")
    return np.random.default_rng(0).permutation(height) < count


def measured(predicted: Bits, truth: Bits, confidence: float) -> HeldOut:
    """What a network's labels for the rows that were held out say of its error."""
    rows, errors = len(truth), int((predicted != truth).sum())
    bound = error_bound(rows, errors, confidence)
    return HeldOut(rows=rows, errors=errors, confidence=confidence, error_bound=bound)


def error_bound(rows: int, errors: int, confidence: float) -> float:
    """Clopper and Pearson's bound: the least error rate at which so few errors would be a surprise.

    A surprise is what has a probability of at most 1 - `confidence`. The probability of so few
    errors falls as the rate grows, so bisection finds the bound.
    """
    if errors == rows:
        return 1.0
    counts = np.arange(errors + 1)
    # The logarithm of "rows choose k" for each count k, from the ratio of each to the one before.
    log_ratios = np.log(rows - counts[1:] + 1) - np.log(counts[1:])
    log_ways = np.cumsum([0, *log_ratios])

    def chance_of_so_few(rate: float) -> float:
        log_chances = log_ways + counts * np.log(rate) + (rows - counts) * np.log1p(-rate)
        return float(np.exp(log_chances).sum())

    low, high = 0.0, 1.0
    while high - low > _PRECISION:
        rate = (low + high) / 2
        if chance_of_so_few(rate) > 1 - confidence:
            low = rate
        else:
            high = rate
    return high
