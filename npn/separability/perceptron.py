"""One unit for labelled rows, or a certificate that there is none.

Floats propose a direction, which is rounded to small whole weights and checked exactly. If no
rounding fits, floats propose the rows of a certificate. Failing that too, exact arithmetic takes
over, and either finds a unit or shows that there is none.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from npn.data.labels import is_one_class
from npn.data.table import Bits, Floats, Indices, Table
from npn.errors import InternalError
from npn.model.units import Unit, constant_unit
from npn.separability.cbc import widest_margin
from npn.separability.certificate import Conflict
from npn.separability.means import ClosestMeans, balancing_multipliers
from npn.separability.newton import logistic_direction
from npn.separability.rows import LabelledRows
from npn.separability.simplex import GordanSystem

MANY_COLUMNS = 32
"""With more, CBC is asked only if Newton's method finds no unit."""
_EXACT_IS_QUICK = 12  # columns
_NO_MARGIN = 1e-7  # CBC's tolerance
_NEARLY = 0.99  # a row with this share of the margin counts as having it
_SMALL_WEIGHTS = 32  # every size of the largest weight up to this is tried, and then its doubles
_FINEST_ROUNDING = 10**9  # the last rounding makes even the least weight about this large

# The solvers are given the worst rows a batch at a time, since few rows decide the answer.
_LEAST_BATCH = 50
_BATCH_PER_UNKNOWN = 3


def fit_perceptron(table: Table, labels: Bits, name: str) -> Unit | Conflict:
    """A unit of this name that gives every row its label, or the rows that rule one out.

    Either answer has been checked exactly.
    """
    if is_one_class(labels):
        return constant_unit(name, fires=bool(labels.any()))
    rows = LabelledRows(table, labels)
    first_guess = rows.points[labels].mean(axis=0) - rows.points[~labels].mean(axis=0)
    if rows.width > MANY_COLUMNS:
        first_guess, unit = _by_newton(rows, name)
        if unit is not None:
            return unit
    direction, hardest_rows = _by_cbc(rows, first_guess)
    unit = _simplest_unit(rows, name, direction)
    if unit is None and _EXACT_IS_QUICK < rows.width <= MANY_COLUMNS:
        _, unit = _by_newton(rows, name)  # it resolves margins below CBC's tolerance
    if unit is not None:
        return unit
    proposed = _proposed_conflict(rows) if rows.width > _EXACT_IS_QUICK else None
    result = proposed or _decide_exactly(rows, name, hardest_rows)
    if isinstance(result, Conflict) and not result.holds(table, labels):
        raise InternalError("the certificate that no unit fits failed its exact check")
    return result


def quick_unit(table: Table, labels: Bits, name: str) -> Unit | None:
    """An exact unit for rows of both classes, if floats find one. `None` proves nothing."""
    _, unit = _by_newton(LabelledRows(table, labels), name)
    return unit


def _by_newton(rows: LabelledRows, name: str) -> tuple[Floats, Unit | None]:
    """Newton's weights for the scaled points, and the unit that they give if they give one."""
    weights, margins = logistic_direction(rows.points, rows.labels)
    if margins.min() <= 0:
        return weights, None
    return weights, _simplest_unit(rows, name, rows.unscaled(weights.tolist()))


def _by_cbc(rows: LabelledRows, first_guess: Floats) -> tuple[list[Fraction], Indices]:
    """The direction with the widest margin, and the rows that hold that margin down.

    CBC starts with the rows that are worst for `first_guess`, and is given more for as long as some
    lie inside its margin. If it fails, the direction is empty.
    """
    if rows.width == 1:  # only a sign to choose
        return rows.unscaled(first_guess.tolist()), np.array([], np.intp)
    points, batch = rows.points, _batch_size(rows)
    margins = rows.signs * (points @ first_guess)
    classes = [np.flatnonzero(rows.labels), np.flatnonzero(~rows.labels)]
    active = np.concatenate([_worst(members, margins, batch // 2) for members in classes])
    while True:
        proposal = widest_margin(points[active], rows.labels[active])
        if proposal is None:
            return [], active
        margins = rows.signs * (points @ proposal.weights + proposal.bias)
        too_close = np.setdiff1d(np.flatnonzero(margins < _NEARLY * proposal.margin), active)
        if proposal.margin < _NO_MARGIN or not len(too_close):
            return rows.unscaled(proposal.weights.tolist()), active[proposal.tight]
        active = np.concatenate([active, _worst(too_close, margins, batch)])


def _proposed_conflict(rows: LabelledRows) -> Conflict | None:
    """The certificate on the rows that floats find in conflict, if they really are."""
    means = ClosestMeans(rows.points, rows.labels).solve(np.ones(2 * rows.width))
    if means is None:
        return None
    vectors, scales = rows.signed_vectors(means.rows)
    multipliers = balancing_multipliers(vectors)
    if multipliers is None:
        return None
    parts = zip(means.rows.tolist(), multipliers, scales, strict=True)
    return Conflict({row: Fraction(m * scale) for row, m, scale in parts if m})


def _decide_exactly(rows: LabelledRows, name: str, hardest_rows: Indices) -> Unit | Conflict:
    """Solve in integers for a few rows, and add those that the solution gets wrong, until none."""
    system = GordanSystem(rows.width + 1)
    added: list[int] = []
    scales: list[int] = []
    batch = hardest_rows if len(hardest_rows) else np.array([0])
    while True:
        vectors, their_scales = rows.signed_vectors(batch)
        system.add(vectors.tolist())
        added += batch.tolist()
        scales += their_scales.tolist()
        direction = system.direction()
        if direction is None:
            return Conflict({added[k]: m * scales[k] for k, m in system.multipliers().items()})
        *weights, threshold = direction
        unit = rows.unit(name, weights, threshold)
        mistakes = rows.mistakes(unit)
        if not len(mistakes):
            return _simplest_unit(rows, name, list(map(Fraction, weights))) or unit
        batch = _worst(mistakes, rows.signs * rows.scores(weights), _batch_size(rows))


def _simplest_unit(rows: LabelledRows, name: str, direction: Sequence[Fraction]) -> Unit | None:
    """The unit from the coarsest rounding of `direction` that gets every row right."""
    for weights in _roundings(direction):
        unit = rows.separating_unit(name, weights)
        if unit is not None:
            return unit
    return None


def _roundings(direction: Sequence[Fraction]) -> Iterator[list[int]]:
    """Whole-number weights that come ever closer to `direction`."""
    sizes = [abs(weight) for weight in direction if weight]
    if not sizes:
        return
    largest = max(sizes)
    finest = max(_FINEST_ROUNDING * largest / min(sizes), largest)
    scale = 1  # what the largest weight becomes
    while scale < 2 * finest:
        weights = [round(weight * scale / largest) for weight in direction]
        divisor = math.gcd(*weights)
        # Small weights with a common divisor were tried at a smaller scale.
        if divisor == 1 or scale > _SMALL_WEIGHTS:
            yield [weight // divisor for weight in weights]
        scale = scale + 1 if scale < _SMALL_WEIGHTS else 2 * scale
    if all(weight.denominator == 1 for weight in direction):
        yield [int(weight) for weight in direction]


def _batch_size(rows: LabelledRows) -> int:
    return max(_LEAST_BATCH, _BATCH_PER_UNKNOWN * (rows.width + 1))


def _worst(candidates: Indices, margins: Floats, count: int) -> Indices:
    """So many of the candidate rows, with the least margins."""
    order = np.argsort(margins[candidates], kind="stable")
    return candidates[order[:count]]
