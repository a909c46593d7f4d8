"""A weighted mean of the positive rows and one of the negative rows, as close as they can be.

Where the two meet, no unit fits. The simplex method finds the rows of both means in floats, and
only their multipliers are worked out exactly.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from npn.data.table import Bits, Floats, Indices
from npn.deadline import check_time
from npn.separability.rows import Exact, signed_points

_NUDGE = 1e-9  # of the right-hand side, so that no pivot ends in a tie
_NO_GAIN = 1e-7
_NO_ENTRY = 1e-9  # anything less is rounding, and no pivot
_LEAST_VALUE = 1e-14
_MAX_ROUNDS = 100

# A round works on the most promising variables alone. Both numbers are for each equation.
_VARIABLES_IN_A_ROUND = 5
_PIVOTS_IN_A_ROUND = 10


class Means(NamedTuple):
    rows: Indices
    """Those that make up the two means."""
    is_level: Bits
    """The columns in which the means are held equal. There are two fewer than rows."""
    gaps: Floats
    """How far the positive mean is above the other in each column, and then how far below."""


class ClosestMeans:
    """The linear program. Each solve starts where the last ended, so a small change is quick.

    Its variables are the gaps, and then a multiplier to each row. There is an equation for each
    column, one that makes the classes weigh the same, and one that makes the multipliers total 1.
    """

    def __init__(self, points: Floats, labels: Bits) -> None:
        height, width = points.shape
        vectors, gap = signed_points(points, labels), np.eye(width + 2, width)
        self._width = width
        self._matrix = np.block([-gap, gap, np.vstack([vectors.T, np.ones(height)])])
        pair = np.array([np.argmax(labels), np.argmin(labels)])  # one row of each class
        is_below = vectors[pair, :width].sum(axis=0) < 0
        self._first_basis = np.append(np.arange(width) + width * is_below, 2 * width + pair)
        self._basis = self._first_basis.copy()
        nudges = _NUDGE * np.random.default_rng(0).uniform(1, 2, width + 2)
        self._right_side = self._matrix[:, self._basis] @ nudges
        self._right_side[-1] += 1

    def solve(self, gap_costs: Floats) -> Means | None:
        """The means whose gaps cost least, or `None` if floats fail. It is only a proposal."""
        costs = np.zeros(self._matrix.shape[1])
        costs[: len(gap_costs)] = gap_costs
        for _ in range(_MAX_ROUNDS):
            try:
                inverse = np.linalg.inv(self._matrix[:, self._basis])
            except np.linalg.LinAlgError:
                break
            values, prices = inverse @ self._right_side, costs[self._basis] @ inverse
            gains = prices @ self._matrix - costs
            gains[self._basis] = 0
            if gains.max() < _NO_GAIN:
                return self._means(values)
            self._improve(inverse, values, gains)
        self._basis = self._first_basis.copy()
        return None

    def _improve(self, inverse: Floats, values: Floats, gains: Floats) -> None:
        """One round of pivots, by the steepest edge."""
        equations = len(values)
        outside = np.delete(np.arange(len(gains)), self._basis)
        outside = outside[np.argsort(-gains[outside])[: _VARIABLES_IN_A_ROUND * equations]]
        # A row to each basic variable and a column to each other; then the gains, and the values.
        tableau = np.zeros((equations + 1, len(outside) + 1))
        entries, gains_now, values_now = tableau[:-1, :-1], tableau[-1, :-1], tableau[:-1, -1]
        entries[:] = inverse @ self._matrix[:, outside]
        gains_now[:], values_now[:] = gains[outside], values
        for _ in range(_PIVOTS_IN_A_ROUND * equations):
            check_time()
            lengths = np.sqrt(1 + np.einsum("ij,ij->j", entries, entries))
            entering = ((gains_now - _NO_GAIN / 2) / lengths).argmax()
            rates = (entries[:, entering] - _NO_ENTRY) / np.maximum(values_now, _LEAST_VALUE)
            leaving = rates.argmax()
            if not (gains_now[entering] > _NO_GAIN / 2 and rates[leaving] > 0):
                return
            _exchange(tableau, int(leaving), int(entering))
            self._basis[leaving], outside[entering] = outside[entering], self._basis[leaving]

    def _means(self, values: Floats) -> Means:
        width, basis = self._width, self._basis
        is_gap = basis < 2 * width
        gaps, is_level = np.zeros(2 * width), np.ones(width, np.bool_)
        gaps[basis[is_gap]] = np.maximum(values[is_gap], 0)
        is_level[basis[is_gap] % width] = False
        return Means(basis[~is_gap] - 2 * width, is_level, gaps)


def _exchange(tableau: Floats, row: int, column: int) -> None:
    """Pivot in place: the variable of this row and that of this column change places."""
    factors = tableau[:, column].copy()
    tableau[:, column] = 0
    tableau[row, column] = 1
    pivot_row = tableau[row] / factors[row]
    tableau -= factors[:, None] * pivot_row
    tableau[row] = pivot_row


def balancing_multipliers(vectors: Exact) -> list[int] | None:
    """Whole multipliers, none below 0 and not all 0, under which these vectors add up to zero.

    They are found if they are the only ones but for their scale, as they are for the rows and the
    level columns of `Means`. `None` proves nothing.
    """
    from flint import fmpz_mat

    solutions, count = fmpz_mat(vectors.T.tolist()).nullspace()
    if count != 1:
        return None
    multipliers = [int(solutions[k, 0]) for k in range(len(vectors))]
    if min(multipliers) < 0 < max(multipliers):
        return None
    return [abs(multiplier) for multiplier in multipliers]
