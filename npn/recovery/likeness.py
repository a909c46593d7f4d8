"""More rows of the kind that a sample has."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from npn.data.codes import WideRows
from npn.recovery.subject import Scale

_NEIGHBOURS = 12
_MOST_ROWS = 3000  # that are searched for neighbours
_SHAKE = 0.6
_JITTER = 0.05  # of a column's spread


def rows_like(
    scales: Sequence[Scale], sample: WideRows, count: int, random: np.random.Generator
) -> WideRows:
    """New rows that keep the sample's correlations.

    Each is made of two rows that are near each other. Half are then shaken along the differences
    of other rows: the more, the smaller the sample, as in Silverman's rule for a kernel's width.
    """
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
    first, second = sample[random.integers(len(sample), size=(2, count))].astype(np.int64)
    differences = np.where((first == empty) | (second == empty), 0, first - second)
    width = _SHAKE * len(sample) ** (-1 / (len(scales) + 4))
    between += differences * width * random.integers(2, size=(count, 1))
    is_number = np.array([scale.field.type in ("integer", "real") for scale in scales])
    has_numbers = is_number & (one != empty) & (other != empty)
    either = np.where(shares < 0.5, one, other)
    return np.where(has_numbers, np.clip(np.rint(between), 0, empty - 1), either).astype(
        sample.dtype
    )
