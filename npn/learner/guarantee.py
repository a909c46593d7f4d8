"""An exact binomial bound on the error, from rows that the learner never saw."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """If rows are drawn independently, then with this confidence the error is below the bound."""

    rows: int
    errors: int
    confidence: float
    error_bound: float


def error_bound(rows: int, errors: int, confidence: float) -> float:
    """Clopper and Pearson: the least error rate at which so few errors would be a surprise."""
    if errors == rows:
        return 1.0
    counts = np.arange(errors + 1)
    log_ways = np.cumsum([0, *(np.log(rows - counts[1:] + 1) - np.log(counts[1:]))])
    low, high = 0.0, 1.0
    while high - low > 1e-12:
        rate = (low + high) / 2
        chance = np.exp(log_ways + counts * np.log(rate) + (rows - counts) * np.log1p(-rate)).sum()
        low, high = (rate, high) if chance > 1 - confidence else (low, rate)
    return high
