"""An exact decision of linear separability, for the cases that floating point cannot settle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from npn.deadline import check_time

_PIVOTS_BEFORE_BLAND = 20


class GordanSystem:
    """Gordan's alternative for vectors v: some y has y.v > 0 for all, or 0 is in their hull.

    This is phase one of the revised simplex method on `sum(m * v) = 0, sum(m) = 1, m >= 0`.
    All entries are integers over one common denominator, and vectors can be added between solves.
    """

    def __init__(self, dimension: int) -> None:
        size = dimension + 1
        self._vectors = np.empty((0, size), dtype=object)
        self._inverse = np.eye(size, dtype=np.int64).astype(object)  # of the basis
        self._denominator = 1
        self._basis = np.arange(-size, 0)  # a negative entry is an artificial variable

    def add(self, vectors: Sequence[Sequence[int]]) -> None:
        extended = np.array([[*vector, 1] for vector in vectors], dtype=object)
        self._vectors = np.concatenate([self._vectors, extended])

    def direction(self) -> list[int] | None:
        """A y with y.v > 0 for every vector so far, or `None` if there is none."""
        stalled = 0
        while any(self._inverse[self._basis < 0, -1]):
            check_time()
            prices = self._inverse[self._basis < 0].sum(axis=0)
            gains = self._vectors @ prices
            if not (gains > 0).any():
                divisor = math.gcd(*prices[:-1]) or 1
                return [-price // divisor for price in prices[:-1]]
            # The largest gain is fastest; Bland's rule, the first gain, cannot cycle.
            entering = np.argmax(
                gains if stalled < _PIVOTS_BEFORE_BLAND * len(prices) else gains > 0
            )
            stalled = 0 if self._pivot(int(entering)) else stalled + 1
        return None

    def multipliers(self) -> dict[int, Fraction]:
        """After `direction` gave `None`: the convex combination that is zero, by vector."""
        return {
            int(vector): Fraction(value, self._denominator)
            for vector, value in zip(self._basis, self._inverse[:, -1], strict=True)
            if value
        }

    def _pivot(self, entering: int) -> bool:
        """Bring a vector into the basis, and say whether the solution moved."""
        column = self._inverse @ self._vectors[entering]
        values = self._inverse[:, -1]
        leaving, *others = sorted(np.flatnonzero(column > 0).tolist(), key=self._basis.__getitem__)
        for row in others:  # the least ratio, and of several the first in the basis
            if values[row] * column[leaving] < values[leaving] * column[row]:
                leaving = row
        kept = self._inverse[leaving]
        # Bareiss's step: the division leaves no remainder.
        updated = (self._inverse * column[leaving] - np.outer(column, kept)) // self._denominator
        updated[leaving] = kept
        self._inverse, self._denominator = updated, column[leaving]
        self._basis[leaving] = entering
        return bool(kept[-1])
