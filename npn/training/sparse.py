"""Theorem 4's problem: one unit with the fewest non-zero weights.

Where some columns fit no unit, a Farkas certificate says which other columns could help, and with
which sign. That is a *demand*: every unit must use one of those. Once no few columns meet all the
demands so far, their number is a lower bound.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np

from npn.data.table import Bits
from npn.errors import InternalError
from npn.model.units import Unit
from npn.separability.certificate import Conflict, as_whole
from npn.separability.means import ClosestMeans, balancing_multipliers
from npn.separability.newton import logistic_direction
from npn.separability.perceptron import fit_perceptron
from npn.separability.rows import Exact, LabelledRows
from npn.training.hitting import Choice, Signs, choices

# What a gap between the means costs, where it costs 1 on a sign that the search may still add.
_COST_IF_CHOSEN = 1e4
_COST_IF_RULED_OUT = 0.1
_DISCOUNT = 10  # on the widest gap, in a second solve that closes the narrow ones

_SHARE_DROPPED = 0.1  # of the columns, at most, in one step of pruning
_NO_GAP = 1e-6
_FALSE_CERTIFICATE = "the certificate that no unit fits failed its exact check"


def sparser_units(rows: LabelledRows, unit: Unit) -> Iterator[tuple[Unit, int]]:
    """The best unit so far, with the number of weights proved necessary, until the two meet.

    `unit` is any that fits the rows.
    """

    def fit_to(columns: Bits) -> Unit | Conflict:
        table = rows.table.select(compress(rows.table.names, columns))
        return fit_perceptron(table, rows.labels, unit.name)

    yield unit, 1
    pruned = fit_to(_pruned(rows))
    if isinstance(pruned, Unit) and len(pruned.weights) < len(unit.weights):
        unit = pruned
    objector = _Objector(rows)
    demands: list[Signs] = []
    for size in range(1, len(unit.weights)):
        yield unit, size
        for choice in choices(demands, rows.width, size):
            demand = objector.demand_against(choice)
            if demand is None:
                is_positive, is_negative = np.split(_as_mask(choice.chosen, rows.width), 2)
                found = fit_to(is_positive | is_negative)
                if isinstance(found, Unit):
                    yield found, size
                    return
                demand = _demand_of(rows, found)
            if demand & choice.chosen:
                raise InternalError(_FALSE_CERTIFICATE)
            demands.append(demand)
    yield unit, len(unit.weights)


def _pruned(rows: LabelledRows) -> Bits:
    """Columns that seem to fit a unit, of which none can go. The lightest are tried first."""
    kept = np.ones(rows.width, np.bool_)
    untried, count = kept.copy(), rows.width
    weights, _ = logistic_direction(rows.points, rows.labels)
    while untried.any():
        count = max(1, min(count, int(_SHARE_DROPPED * untried.sum())))
        lightest = np.argsort(np.where(untried, np.abs(weights), np.inf))[:count]
        fewer = kept.copy()
        fewer[lightest] = False
        their_weights, margins = logistic_direction(rows.points[:, fewer], rows.labels)
        if margins.min() > 0:
            kept, weights[fewer] = fewer, their_weights
        elif count > 1:
            count //= 2
            continue
        untried[lightest] = False
    return kept


class _Objector:
    """Some columns fit no unit if a mean of each class can meet in them all."""

    def __init__(self, rows: LabelledRows) -> None:
        self._width = rows.width
        self._means = ClosestMeans(rows.points, rows.labels)
        self._vector = cache(lambda row: rows.signed_vectors(np.array([row]))[0][0])

    def demand_against(self, choice: Choice) -> Signs | None:
        """An exact demand that the choice fails, if floats lead to one.

        The fewer of the allowed signs it has, the less is left to search.
        """
        is_chosen, is_allowed = (_as_mask(signs, self._width) for signs in choice)
        costs = np.where(is_allowed, 1, _COST_IF_RULED_OUT)
        means = self._means.solve(np.where(is_chosen, _COST_IF_CHOSEN, costs))
        if means is not None:
            costs /= 1 + _DISCOUNT * means.gaps / max(means.gaps.max(), _NO_GAP)
            means = self._means.solve(np.where(is_chosen, _COST_IF_CHOSEN, costs))
        if means is None:
            return None
        vectors = np.array([self._vector(row) for row in means.rows.tolist()])
        multipliers = balancing_multipliers(vectors[:, np.append(means.is_level, True)])
        if multipliers is None:
            return None
        demand = _helpful_signs(vectors, multipliers)
        return None if demand & choice.chosen else demand


def _demand_of(rows: LabelledRows, conflict: Conflict) -> Signs:
    vectors, scales = rows.signed_vectors(np.array(list(conflict.multipliers)))
    factors = [m / scale for m, scale in zip(conflict.multipliers.values(), scales, strict=True)]
    return _helpful_signs(vectors, as_whole(factors))


def _helpful_signs(vectors: Exact, multipliers: Sequence[int]) -> Signs:
    """The signed columns of which every unit uses one, by an exact sum.

    Add up the certificate's rows, with the negative ones negated. A unit that fits has a positive
    product with that sum, so one of its weights must have the sign of the sum in its column.
    """
    *sums, balance_of_classes = (np.array(multipliers, object) @ vectors).tolist()
    if balance_of_classes != 0 or min(multipliers) < 0 or not any(multipliers):
        raise InternalError(_FALSE_CERTIFICATE)
    return sum(1 << (k if total > 0 else len(sums) + k) for k, total in enumerate(sums) if total)


def _as_mask(signs: Signs, width: int) -> Bits:
    return np.array([signs >> k & 1 for k in range(2 * width)], np.bool_)
