"""An exact decision of linear separability, for the cases that floating point cannot settle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from npn.data.table import Bits
from npn.deadline import check_time
from npn.separability.rows import Exact

_PIVOTS_BEFORE_BLAND = 20  # for each equation, in a row and without progress


class GordanSystem:
    """Gordan's alternative for vectors v: some y has y.v > 0 for all, or 0 is in their hull.

    This is phase one of the revised simplex method on `sum(m * v) = 0, sum(m) = 1, m >= 0`. Each
    equation starts with an artificial variable. If all of those can be brought to zero, the
    multipliers m show that 0 is in the hull. If not, the final prices give y.

    All entries are integers over one common denominator, and vectors can be added between solves.
    """

    def __init__(self, dimension: int) -> None:
        equations = dimension + 1
        self._vectors = np.empty((0, equations), dtype=object)
        """Each with 1 appended, for the equation `sum(m) = 1`."""
        self._basis = np.arange(-equations, 0)
        """The position of each basic vector, or a negative number for an artificial variable."""
        self._inverse = np.eye(equations, dtype=np.int64).astype(object)
        """The inverse of the basis, times the denominator."""
        self._denominator = 1

    def add(self, vectors: Sequence[Sequence[int]]) -> None:
        extended = np.array([[*vector, 1] for vector in vectors], dtype=object)
        self._vectors = np.concatenate([self._vectors, extended])

    def direction(self) -> list[int] | None:
        """A y with y.v > 0 for every vector so far, or `None` if there is none."""
        stalled = 0
        while any(self._values[self._is_artificial]):
            check_time()
            prices = self._inverse[self._is_artificial].sum(axis=0)
            gains = self._vectors @ prices
            if not (gains > 0).any():
                divisor = math.gcd(*prices[:-1]) or 1
                return [-price // divisor for price in prices[:-1]]
            # The largest gain is fastest; Bland's rule, the first gain, cannot cycle.
            may_be_cycling = stalled >= _PIVOTS_BEFORE_BLAND * len(prices)
            entering = np.argmax(gains > 0) if may_be_cycling else np.argmax(gains)
            has_moved = self._pivot(int(entering))
            stalled = 0 if has_moved else stalled + 1
        return None

    def multipliers(self) -> dict[int, Fraction]:
        """After `direction` gave `None`: the convex combination that is zero, by vector."""
        return {
            int(vector): Fraction(value, self._denominator)
            for vector, value in zip(self._basis, self._values, strict=True)
            if value
        }

    @property
    def _values(self) -> Exact:
        """Of the basic variables. The right-hand side is (0, ..., 0, 1), so this is one column."""
        return self._inverse[:, -1]

    @property
    def _is_artificial(self) -> Bits:
        return self._basis < 0

    def _pivot(self, entering: int) -> bool:
        """Bring a vector into the basis, and say whether the solution moved."""
        column = self._inverse @ self._vectors[entering]
        leaving = self._leaving_row(column)
        pivot, pivot_row = column[leaving], self._inverse[leaving]
        # Bareiss's step: the division leaves no remainder.
        updated = (self._inverse * pivot - np.outer(column, pivot_row)) // self._denominator
        updated[leaving] = pivot_row
        self._inverse, self._denominator = updated, pivot
        self._basis[leaving] = entering
        return bool(self._values[leaving])

    def _leaving_row(self, column: Exact) -> int:
        """The least ratio of value to entry; of several, by Bland's rule, the first variable."""
        rows: list[int] = np.flatnonzero(column > 0).tolist()
        rows.sort(key=lambda row: self._basis[row])
        values, least = self._values, rows[0]
        for row in rows[1:]:
            if values[row] * column[least] < values[least] * column[row]:
                least = row
        return least
