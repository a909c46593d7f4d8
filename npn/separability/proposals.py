"""Units and certificates that floats propose. `perceptron` checks whatever it takes from here."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from npn.data.table import Floats, Indices
from npn.model.units import Unit
from npn.separability.cbc import widest_margin
from npn.separability.certificate import Conflict
from npn.separability.means import ClosestMeans, balancing_multipliers
from npn.separability.newton import logistic_direction
from npn.separability.rows import LabelledRows

_EXACT_IS_QUICK = 12  # columns
_NO_MARGIN = 1e-7  # CBC's tolerance
_NEARLY = 0.99  # a row with this share of the margin counts as having it
_SMALL_WEIGHTS = 32  # every size of the largest weight up to this is tried, and then its doubles
_FINEST_ROUNDING = 10**9  # the last rounding makes even the least weight about this large

# The solvers are given the worst rows a batch at a time, since few rows decide the answer.
_LEAST_BATCH = 50
_BATCH_PER_UNKNOWN = 3


def by_floats(rows: LabelledRows, name: str, *, newton_first: bool) -> Unit | Conflict | Indices:
    """A unit or a certificate; or else some hard rows, from which exact arithmetic can start."""
    first_guess = rows.points[rows.labels].mean(axis=0) - rows.points[~rows.labels].mean(axis=0)
    if newton_first:
        first_guess, unit = by_newton(rows, name)
        if unit is not None:
            return unit
    direction, hardest_rows = _by_cbc(rows, first_guess)
    unit = simplest_unit(rows, name, direction)
    if unit is None and rows.width > _EXACT_IS_QUICK and not newton_first:
        _, unit = by_newton(rows, name)  # it resolves margins below CBC's tolerance
    if unit is not None:
        return unit
    proposed = _proposed_conflict(rows) if rows.width > _EXACT_IS_QUICK else None
    return proposed or (hardest_rows if len(hardest_rows) else np.array([0]))


def worst_mistakes(rows: LabelledRows, mistakes: Indices, weights: Sequence[int]) -> Indices:
    """A batch of the rows that these weights get wrong."""
    return _worst(mistakes, rows.signs * rows.scores(weights), _batch_size(rows))


def by_newton(rows: LabelledRows, name: str) -> tuple[Floats, Unit | None]:
    """Newton's weights for the scaled points, and the unit that they give if they give one."""
    weights, margins = logistic_direction(rows.points, rows.labels)
    if margins.min() <= 0:
        return weights, None
    return weights, simplest_unit(rows, name, rows.unscaled(weights.tolist()))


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


def simplest_unit(rows: LabelledRows, name: str, direction: Sequence[Fraction]) -> Unit | None:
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
