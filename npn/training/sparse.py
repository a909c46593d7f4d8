"""Theorem 4's problem: one unit with the fewest non-zero weights.

Where some columns fit no unit, a Farkas certificate says which other columns could help, and with
which sign. Every unit must use one of those. z3 looks for a few columns that answer all the
certificates so far; once it finds none, their number is a lower bound.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import z3
from numpy.typing import NDArray

from npn.data.table import Bits
from npn.deadline import check_time
from npn.errors import Undecided
from npn.network.parts import Unit
from npn.separability.perceptron import Conflict, fit_perceptron
from npn.separability.rows import LabelledRows
from npn.separability.simplex import GordanSystem
from npn.smt import Session, value_in


def sparser_units(rows: LabelledRows, unit: Unit) -> Iterator[tuple[Unit, int]]:
    """The best unit so far, with the number of weights proved necessary, until the two meet."""
    yield unit, 1
    names, hinge, session = np.array(rows.table.names, object), _Hinge(rows), Session()
    fewer = fit_perceptron(rows.table.select(names[hinge.pruned()]), rows.labels, unit.name)
    if isinstance(fewer, Unit) and len(fewer.weights) < len(unit.weights):
        unit = fewer
    signs = [{sign: session.fresh() for sign in (1, -1)} for _ in names]
    used = [z3.Or(*each.values()) for each in signs]
    session.require(*(z3.Not(z3.And(*each.values())) for each in signs))
    as_number = session.total([(each, 1 << k) for k, each in enumerate(used)])  # one call to read
    for size in range(1, len(unit.weights)):
        yield unit, size
        session.require(z3.Implies(within := session.fresh(), z3.AtMost(*used, size)))
        while (model := session.model(within)) is not None:
            mask = int(value_in(model, as_number))
            chosen = np.array([mask >> k & 1 for k in range(len(used))], np.bool_)
            found = _conflict_beyond(rows, hinge, chosen) or fit_perceptron(
                rows.table.select(names[chosen]), rows.labels, unit.name
            )
            if isinstance(found, Unit):
                yield found, size
                return
            helps = _helpful_signs(rows, found)
            if any(helps[column] for column in np.flatnonzero(chosen)):
                raise Undecided("the certificate that no unit fits failed its exact check")
            session.require(z3.Or([each[s] for each, s in zip(signs, helps, strict=True) if s]))
    yield unit, len(unit.weights)


def _conflict_beyond(rows: LabelledRows, hinge: _Hinge, chosen: Bits) -> Conflict | None:
    """A certificate for as many more columns as possible, so that it leaves few to choose from."""
    columns, residuals = hinge.grown(chosen)
    suspects = np.argsort(-residuals)[: min(np.count_nonzero(residuals), 4 * len(columns))]
    if len(set(rows.labels[suspects])) < 2:
        return None
    vectors, multiples = rows.signed_vectors(suspects)
    system = GordanSystem(int(columns.sum()) + 1)
    system.add(vectors[:, np.append(columns, True)].tolist())
    if system.direction() is not None:
        return None
    return Conflict({int(suspects[k]): m * multiples[k] for k, m in system.multipliers().items()})


def _helpful_signs(rows: LabelledRows, conflict: Conflict) -> list[int]:
    """A unit's weights times the certificate's signed sum of rows must come out positive."""
    vectors, multiples = rows.signed_vectors(np.array(list(conflict.multipliers)))
    factors = [m / n for m, n in zip(conflict.multipliers.values(), multiples, strict=True)]
    scale = math.lcm(*(factor.denominator for factor in factors))
    whole = [factor.numerator * (scale // factor.denominator) for factor in factors]
    *sums, balance = (np.array(whole, object) @ vectors).tolist()
    if balance or min(whole) <= 0:
        raise Undecided("the certificate that no unit fits failed its exact check")
    return [(total > 0) - (total < 0) for total in sums]


class _Hinge:
    """Quick guesses in floats: the least squared hinge loss is zero if a unit fits, else >= 1."""

    def __init__(self, rows: LabelledRows) -> None:
        self._vectors = rows.signs[:, None] * np.column_stack(
            [rows.points, np.ones(len(rows.signs))]
        )

    def pruned(self) -> Bits:
        """Columns that seem to fit a unit, of which none can go."""
        kept = np.ones(self._vectors.shape[1] - 1, np.bool_)
        weights, _ = self._minimum(kept, np.zeros(len(kept) + 1))
        untried = kept.copy()
        while untried.any():
            column = np.argmin(np.where(untried, np.abs(weights[:-1]), np.inf))
            kept[column] = untried[column] = False
            trial, residuals = self._minimum(kept, weights)
            kept[column] = residuals.any()
            weights = weights if kept[column] else trial
        return kept

    def grown(self, columns: Bits) -> tuple[Bits, NDArray[np.float64]]:
        """More columns, while they seem to fit no unit; and each row's share of the blame."""
        weights, residuals = self._minimum(columns, np.zeros(len(columns) + 1))
        columns, untried = columns.copy(), ~columns
        while untried.any() and residuals.any():
            column = np.argmin(np.where(untried, np.abs(residuals @ self._vectors)[:-1], np.inf))
            columns[column], untried[column] = True, False
            trial = self._minimum(columns, weights)
            columns[column] = trial[1].any()
            weights, residuals = trial if columns[column] else (weights, residuals)
        return columns, residuals

    def _minimum(
        self, columns: Bits, start: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        check_time()
        free = np.append(columns, True)
        vectors, weights = self._vectors[:, free], start[free]
        ridge, gaps = 1e-9 * np.eye(len(weights)), 1 - vectors @ weights
        sizes = np.array([[1], [0.6], [0.3], [0.1], [0.03], [0.01]])
        for _ in range(40):
            active = vectors[is_active := gaps > 0]
            step = np.linalg.solve(active.T @ active + ridge, gaps[is_active] @ active)
            trials = gaps - sizes * (vectors @ step)
            best = int(np.argmin((np.maximum(trials, 0) ** 2).sum(axis=1)))
            weights, gaps = weights + sizes[best] * step, trials[best]
            if gaps.max() < 0.999 or (best == 0 and ((gaps > 0) == is_active).all()):
                break
        everything = np.zeros(len(free))
        everything[free] = weights
        return everything, np.maximum(gaps, 0) * (gaps.max() >= 0.999)
