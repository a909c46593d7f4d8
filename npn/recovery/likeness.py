"""More rows of the kind that a sample has."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from npn.data.codes import WideRows
from npn.recovery.subject import Scale

_NEIGHBOURS = 12
_MOST_ROWS = 3000  # that are searched for neighbours
_JITTER = 0.05  # of a column's spread


def rows_like(
    scales: Sequence[Scale], sample: WideRows, count: int, random: np.random.Generator
) -> WideRows:
    """New rows, each made of two that are near each other, so that correlations are kept."""
    sample = random.permutation(sample)[:_MOST_ROWS]
    spreads = np.maximum(sample.std(axis=0), 1e-9)
    points = sample / spreads
    lengths = (points**2).sum(axis=1)
    nearest = np.argsort(lengths - 2 * points @ points.T, axis=1)[:, : _NEIGHBOURS + 1]
    picks = random.integers(len(sample), size=count)
    one = sample[picks].astype(np.int64)
    other = sample[nearest[picks, random.integers(nearest.shape[1], size=count)]].astype(np.int64)
    shares = random.uniform(-0.5, 1, size=one.shape)
    between = one + shares * (other - one) + random.normal(0, _JITTER * spreads, one.shape)
    empty = np.array([scale.empty for scale in scales])
    is_number = np.array([scale.field.type in ("integer", "real") for scale in scales])
    has_numbers = is_number & (one != empty) & (other != empty)
    either = np.where(shares < 0.5, one, other)
    return np.where(has_numbers, np.clip(np.rint(between), 0, empty - 1), either).astype(
        sample.dtype
    )
