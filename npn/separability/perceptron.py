"""One unit for labelled rows, or a certificate that there is none.

CBC proposes a direction, and exact arithmetic accepts it or takes over.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Bits, Indices, Table
from npn.errors import Undecided
from npn.network.parts import Unit
from npn.separability.cbc import widest_margin
from npn.separability.newton import logistic_direction
from npn.separability.rows import LabelledRows
from npn.separability.simplex import GordanSystem

WIDE = 32
"""With more columns, CBC is asked only if Newton's method finds no unit."""
_EXACT_IS_QUICK = 12
_NO_MARGIN = 1e-7  # CBC's tolerance
_SMALL_WEIGHTS = 32


@dataclass(frozen=True)
class Conflict:
    """A Farkas certificate: a weighted mean of positive rows equals one of negative rows."""

    multipliers: dict[int, Fraction]

    def holds(self, table: Table, labels: Bits) -> bool:
        signed = {row: m if labels[row] else -m for row, m in self.multipliers.items()}
        rows = {row: table.row(row) for row in signed}
        return (
            min(self.multipliers.values(), default=0) > 0
            and sum(signed.values()) == 0
            and all(sum(m * rows[r][name] for r, m in signed.items()) == 0 for name in table.names)
        )


def fit_perceptron(table: Table, labels: Bits, name: str) -> Unit | Conflict:
    """A unit that gives every row its label, or the rows that rule one out. Both are exact."""
    if labels.all() or not labels.any():
        return Unit(name, {}, 0 if labels.any() else 1)
    rows = LabelledRows(table, labels)
    first_guess = rows.points[labels].mean(axis=0) - rows.points[~labels].mean(axis=0)
    if len(first_guess) > WIDE:
        first_guess, unit = _by_newton(rows, name)
        if unit is not None:
            return unit
    direction, tight = _propose(rows, first_guess)
    unit = _simplest_unit(rows, name, direction)
    if unit is None and _EXACT_IS_QUICK < len(first_guess) <= WIDE:
        unit = _by_newton(rows, name)[1]  # it resolves margins below CBC's tolerance
    result = unit or _decide_exactly(rows, name, tight)
    if isinstance(result, Conflict) and not result.holds(table, labels):
        raise Undecided("the certificate that no unit fits failed its exact check")
    return result


def quick_unit(table: Table, labels: Bits, name: str) -> Unit | None:
    """An exact unit for rows of both classes, if floats find one. `None` proves nothing."""
    return _by_newton(LabelledRows(table, labels), name)[1]


def _by_newton(rows: LabelledRows, name: str) -> tuple[NDArray[np.float64], Unit | None]:
    weights, margins = logistic_direction(rows.points, rows.signs)
    if margins.min() <= 0:
        return weights, None
    return weights, _simplest_unit(rows, name, rows.unscaled(weights.tolist()))


def _propose(
    rows: LabelledRows, first_guess: NDArray[np.float64]
) -> tuple[list[Fraction], Indices]:
    """CBC's widest-margin direction, adding the worst rows a batch at a time; its tight rows."""
    points, batch = rows.points, _batch_size(rows)
    if len(first_guess) == 1:  # only a sign to choose
        return rows.unscaled(first_guess.tolist()), np.array([], np.intp)
    margins = rows.signs * (points @ first_guess)
    classes = [np.flatnonzero(rows.labels), np.flatnonzero(~rows.labels)]
    active = np.concatenate([_worst(members, margins, batch // 2) for members in classes])
    while (proposal := widest_margin(points[active], rows.labels[active])) is not None:
        margins = rows.signs * (points @ proposal.weights + proposal.bias)
        violated = np.setdiff1d(np.flatnonzero(margins < 0.99 * proposal.margin), active)
        if proposal.margin < _NO_MARGIN or not len(violated):
            return rows.unscaled(proposal.weights.tolist()), active[proposal.tight]
        active = np.concatenate([active, _worst(violated, margins, batch)])
    return [], active


def _decide_exactly(rows: LabelledRows, name: str, suspects: Indices) -> Unit | Conflict:
    """The same constraint generation in integers, from the rows that CBC found hardest."""
    system = GordanSystem(len(rows.table.names) + 1)
    active: list[int] = []
    scales: list[int] = []
    suspects = suspects if len(suspects) else np.array([0])
    while True:
        vectors, multiples = rows.signed_vectors(suspects)
        system.add(vectors.tolist())
        active, scales = active + suspects.tolist(), scales + multiples.tolist()
        if (direction := system.direction()) is None:
            return Conflict({active[k]: m * scales[k] for k, m in system.multipliers().items()})
        *weights, threshold = direction
        unit = rows.unit(name, weights, threshold)
        if not len(mistakes := rows.mistakes(unit)):
            return _simplest_unit(rows, name, list(map(Fraction, weights))) or unit
        suspects = _worst(mistakes, rows.signs * rows.scores(weights), _batch_size(rows))


def _simplest_unit(rows: LabelledRows, name: str, direction: Sequence[Fraction]) -> Unit | None:
    units = (rows.separating_unit(name, weights) for weights in _roundings(direction))
    return next((unit for unit in units if unit is not None), None)


def _roundings(direction: Sequence[Fraction]) -> Iterator[list[int]]:
    """Whole-number weights that come ever closer to `direction`."""
    sizes = [abs(weight) for weight in direction if weight]
    if not sizes:
        return
    largest = max(sizes)
    finest = max(10**9 * largest / min(sizes), largest)
    scale = 1
    while scale < 2 * finest:
        weights = [round(weight * scale / largest) for weight in direction]
        if math.gcd(*weights) == 1 or scale > _SMALL_WEIGHTS:
            yield [weight // math.gcd(*weights) for weight in weights]
        scale = scale + 1 if scale < _SMALL_WEIGHTS else 2 * scale
    if all(weight.denominator == 1 for weight in direction):
        yield [int(weight) for weight in direction]


def _batch_size(rows: LabelledRows) -> int:
    return max(50, 3 * (len(rows.table.names) + 1))


def _worst(candidates: Indices, margins: NDArray[np.float64], count: int) -> Indices:
    order = np.argsort(margins[candidates], kind="stable")
    return candidates[order[:count]]
