"""A direction for many columns at once, where a linear program would take seconds."""

from __future__ import annotations

import numpy as np

from npn.data.table import Bits, Floats
from npn.deadline import check_time
from npn.separability.rows import signed_points

_MAX_STEPS = 60
_STEP_SIZES = (2, 1, 0.5, 0.1, 0.01, 0.001)  # each step takes the best of these
_FAR_MARGIN = 12  # a row beyond it adds next to nothing to the gradient
_RIDGE = 1e-9  # keeps the Hessian invertible
_STALLED = 0.998  # a step that leaves this share of the loss ends the search
_SEPARATED = 0.05
"""A total loss below log 2 means that every row is on its side; this much, that it is well so."""


def logistic_direction(points: Floats, labels: Bits) -> tuple[Floats, Floats]:
    """Newton's method on the logistic loss.

    Returns the weights, and each row's margin, which is positive if the row is on its own side.
    """
    vectors = signed_points(points, labels)
    weights_and_bias = np.zeros(vectors.shape[1])
    margins = np.zeros(len(points))
    loss = _loss(margins)
    for _ in range(_MAX_STEPS):
        check_time()
        step = _newton_step(vectors, margins)
        change = vectors @ step
        losses = [_loss(margins + size * change) for size in _STEP_SIZES]
        new_loss = min(losses)
        size = _STEP_SIZES[losses.index(new_loss)]
        weights_and_bias = weights_and_bias + size * step
        margins = margins + size * change
        if not _SEPARATED < new_loss < _STALLED * loss:
            break
        loss = new_loss
    return weights_and_bias[:-1], margins


def _newton_step(vectors: Floats, margins: Floats) -> Floats:
    is_near = margins < _FAR_MARGIN
    rows = vectors[is_near]
    chance_wrong = np.exp(-np.logaddexp(0, margins[is_near]))  # 1 / (1 + e^margin), safely
    scaled = rows * np.sqrt(chance_wrong * (1 - chance_wrong))[:, None]
    hessian = scaled.T @ scaled + _RIDGE * np.eye(vectors.shape[1])
    return np.asarray(np.linalg.solve(hessian, chance_wrong @ rows))


def _loss(margins: Floats) -> float:
    return float(np.logaddexp(0, -margins).sum())
