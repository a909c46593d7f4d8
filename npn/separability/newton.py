"""A direction for many columns at once, where a linear program would take seconds."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from npn.deadline import check_time

_STEPS = 60
_SEPARATED = 0.05
"""A total loss below log 2 means that every row is on its side; this much, that it is well so."""


def logistic_direction(
    points: NDArray[np.float64], signs: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Newton's method on the logistic loss. Gives the weights, and each row's signed margin."""
    vectors = signs[:, None] * np.column_stack([points, np.ones(len(points))])
    weights, margins = np.zeros(vectors.shape[1]), np.zeros(len(points))
    loss = _loss(margins)
    for _ in range(_STEPS):
        check_time()
        near = margins < 12  # the others add next to nothing to the gradient
        rows, wrong = vectors[near], np.exp(-np.logaddexp(0, margins[near]))
        scaled = rows * np.sqrt(wrong * (1 - wrong))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + 1e-9 * np.eye(len(weights)), wrong @ rows)
        change = vectors @ step
        losses = {size: _loss(margins + size * change) for size in (2, 1, 0.5, 0.1, 0.01, 0.001)}
        size = min(losses, key=losses.__getitem__)
        weights, margins = weights + size * step, margins + size * change
        if not _SEPARATED < losses[size] < 0.998 * loss:
            break
        loss = losses[size]
    return weights[:-1], margins


def _loss(margins: NDArray[np.float64]) -> float:
    return float(np.logaddexp(0, -margins).sum())
