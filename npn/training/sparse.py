"""Theorem 4's problem: one unit with the fewest non-zero weights.

Where some columns fit no unit, a Farkas certificate says which other columns could help, and with
which sign. Every unit must use one of those. z3 looks for a few columns that answer all the
certificates so far; once it finds none, their number is a lower bound.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import z3

from npn.data.labels import is_one_class
from npn.data.numbers import common_denominator
from npn.data.table import Bits, Floats
from npn.deadline import check_time
from npn.errors import InternalError
from npn.network.parts import Unit
from npn.separability.certificate import Conflict
from npn.separability.perceptron import fit_perceptron
from npn.separability.rows import LabelledRows, signed_points
from npn.separability.simplex import GordanSystem
from npn.smt import Session, value_in

_SUSPECTS_PER_COLUMN = 4

_MAX_STEPS = 40
_STEP_SIZES = np.array([1, 0.6, 0.3, 0.1, 0.03, 0.01])  # each step takes the best of these
_RIDGE = 1e-9  # keeps the matrix invertible
_WRONG_SIDE = 0.999  # a gap of 1 or more, but for rounding


def sparser_units(rows: LabelledRows, unit: Unit) -> Iterator[tuple[Unit, int]]:
    """The best unit so far, with the number of weights proved necessary, until the two meet.

    `unit` is any that fits the rows.
    """

    def fit_to(columns: Bits) -> Unit | Conflict:
        table = rows.table.select(compress(rows.table.names, columns))
        return fit_perceptron(table, rows.labels, unit.name)

    yield unit, 1
    hinge = _Hinge(rows)
    pruned = fit_to(hinge.pruned())
    if isinstance(pruned, Unit) and len(pruned.weights) < len(unit.weights):
        unit = pruned
    chooser = _ColumnChooser(rows.width)
    for size in range(1, len(unit.weights)):
        yield unit, size
        for chosen in chooser.choices(size):
            found = _conflict_beyond(rows, hinge, chosen) or fit_to(chosen)
            if isinstance(found, Unit):
                yield found, size
                return
            signs = _helpful_signs(rows, found)
            if any(compress(signs, chosen)):
                raise InternalError("the certificate that no unit fits failed its exact check")
            chooser.require_one_of(signs)
    yield unit, len(unit.weights)


class _ColumnChooser:
    """z3's side of the search: each column is left out, or is used with one sign."""

    def __init__(self, width: int) -> None:
        session = self._session = Session()
        self._has_sign = [{1: session.fresh(), -1: session.fresh()} for _ in range(width)]
        self._is_used = [z3.Or(each[1], each[-1]) for each in self._has_sign]
        session.require(*(z3.Not(z3.And(each[1], each[-1])) for each in self._has_sign))
        # The choice as the bits of one number, since each value read from a model takes long.
        self._as_number = session.total([(used, 1 << k) for k, used in enumerate(self._is_used)])

    def choices(self, size: int) -> Iterator[Bits]:
        """Sets of at most so many columns, for as long as one meets every requirement."""
        is_small = self._session.switch_for(z3.AtMost(*self._is_used, size))
        while (model := self._session.model(is_small)) is not None:
            number = int(value_in(model, self._as_number))
            yield np.array([(number >> k) & 1 for k in range(len(self._is_used))], np.bool_)

    def require_one_of(self, signs: Sequence[int]) -> None:
        """Some column must be used with its sign here. A sign of 0 offers nothing."""
        offers = [each[sign] for each, sign in zip(self._has_sign, signs, strict=True) if sign]
        self._session.require(z3.Or(offers))


def _conflict_beyond(rows: LabelledRows, hinge: _Hinge, chosen: Bits) -> Conflict | None:
    """A certificate against the chosen columns and as many more as possible, if one is found.

    The more columns it rules out together, the fewer it leaves for z3 to choose from.
    """
    columns, blame = hinge.grown(chosen)
    count = min(int(np.count_nonzero(blame)), _SUSPECTS_PER_COLUMN * rows.width)
    suspects = np.argsort(-blame)[:count]
    if is_one_class(rows.labels[suspects]):
        return None
    vectors, scales = rows.signed_vectors(suspects)
    system = GordanSystem(int(columns.sum()) + 1)
    system.add(vectors[:, _with_threshold(columns)].tolist())
    if system.direction() is not None:
        return None
    return Conflict({int(suspects[k]): m * scales[k] for k, m in system.multipliers().items()})


def _helpful_signs(rows: LabelledRows, conflict: Conflict) -> list[int]:
    """For each column, the sign of a weight on it that could resolve the conflict, or 0.

    Add up the certificate's rows, with the negative ones negated. A unit that fits has a positive
    product with that sum, so one of its weights must have the sign of the sum in its column.
    """
    vectors, scales = rows.signed_vectors(np.array(list(conflict.multipliers)))
    factors = [m / scale for m, scale in zip(conflict.multipliers.values(), scales, strict=True)]
    denominator = common_denominator(factors)
    whole = [int(factor * denominator) for factor in factors]
    *sums, balance_of_classes = (np.array(whole, object) @ vectors).tolist()
    if balance_of_classes != 0 or min(whole) <= 0:
        raise InternalError("the certificate that no unit fits failed its exact check")
    return [int(np.sign(total)) for total in sums]


def _with_threshold(columns: Bits) -> Bits:
    """A mask of columns as one of a vector's entries, the last of which is always needed."""
    return np.append(columns, True)


class _Minimum(NamedTuple):
    weights: Floats
    """One to each column, and then the bias."""
    blame: Floats
    """Each row's gap to a margin of 1; or all zeros, if every row is on its own side."""

    @property
    def fits(self) -> bool:
        return not self.blame.any()


class _Hinge:
    """Quick guesses, in floats, at whether some columns fit a unit.

    They minimise the squared hinge loss, which is zero if a unit fits, and else at least 1.
    """

    def __init__(self, rows: LabelledRows) -> None:
        self._width = rows.width
        self._vectors = signed_points(rows.points, rows.labels)

    def pruned(self) -> Bits:
        """Columns that seem to fit a unit, of which none can go. The lightest is tried first."""
        kept = np.ones(self._width, np.bool_)
        untried = kept.copy()
        best = self._minimum(kept, start=np.zeros(self._width + 1))
        while untried.any():
            column = _least(np.abs(best.weights[:-1]), among=untried)
            untried[column] = False
            kept[column] = False
            trial = self._minimum(kept, start=best.weights)
            if trial.fits:
                best = trial
            else:
                kept[column] = True
        return kept

    def grown(self, columns: Bits) -> tuple[Bits, Floats]:
        """More columns, for as long as they seem to fit no unit; and each row's blame for that.

        The column that would lower the loss least is tried first.
        """
        columns, untried = columns.copy(), ~columns
        best = self._minimum(columns, start=np.zeros(self._width + 1))
        while untried.any() and not best.fits:
            slopes = np.abs(best.blame @ self._vectors)[:-1]
            column = _least(slopes, among=untried)
            untried[column] = False
            columns[column] = True
            trial = self._minimum(columns, start=best.weights)
            if trial.fits:
                columns[column] = False
            else:
                best = trial
        return columns, best.blame

    def _minimum(self, columns: Bits, start: Floats) -> _Minimum:
        """Newton's method: each step is a least-squares fit to the rows that have a gap."""
        check_time()
        free = _with_threshold(columns)
        vectors, weights = self._vectors[:, free], start[free]
        ridge = _RIDGE * np.eye(len(weights))
        gaps = 1 - vectors @ weights
        for _ in range(_MAX_STEPS):
            has_gap = gaps > 0
            active = vectors[has_gap]
            step = np.linalg.solve(active.T @ active + ridge, gaps[has_gap] @ active)
            trials = gaps - _STEP_SIZES[:, None] * (vectors @ step)
            best = int(np.argmin((np.maximum(trials, 0) ** 2).sum(axis=1)))
            weights, gaps = weights + _STEP_SIZES[best] * step, trials[best]
            # A whole step after which the same rows have a gap has reached the minimum.
            has_converged = best == 0 and ((gaps > 0) == has_gap).all()
            if gaps.max() < _WRONG_SIDE or has_converged:
                break
        all_weights = np.zeros(len(free))
        all_weights[free] = weights
        fits = gaps.max() < _WRONG_SIDE
        return _Minimum(all_weights, np.zeros_like(gaps) if fits else np.maximum(gaps, 0))


def _least(values: Floats, among: Bits) -> int:
    return int(np.argmin(np.where(among, values, np.inf)))
