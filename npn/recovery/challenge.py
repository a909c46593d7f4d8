"""Rows on which a model is most likely to differ from a black box. To make them costs no query."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from npn.data.codes import WideRows, distinct, first_occurrences
from npn.data.table import Bits, Floats, Indices
from npn.learner.frugal.bisection import to_close_codes
from npn.recovery.subject import Scale

_TRIES_TO_A_ROW = 8  # in the search for rows whose class turns on one cell
_LEAST_TRIES = 8000
_CLOSE = 1 / 200  # of a column's codes


def challenging_rows(
    scales: Sequence[Scale],
    sample: WideRows,
    predict: Callable[[WideRows], Indices | Floats],
    count: int,
    random: np.random.Generator,
) -> WideRows:
    """About `count` rows, in random order.

    A third mix the columns' values, the rare as well as the common. The others start from an
    *edge*: two rows that differ in one cell, and in the model's class. Each column that has edges
    gets the same share of them. They are taken as they are, moved close together, and with one
    more cell changed, since next to a boundary even a small effect shows.
    """
    values = _Values(scales, sample, random)
    one, other = _edges(values, predict, max(count * _TRIES_TO_A_ROW, _LEAST_TRIES), random)
    if not len(one):
        return distinct(values.rows(count))
    share = max(count // 12, 1)
    picks = np.arange(share) % len(one)
    classes = predict(one[picks])

    def is_like_one(rows: WideRows) -> Bits:
        return np.asarray(predict(rows) == classes)

    close = to_close_codes(is_like_one, *values.without_empties(one[picks], other[picks]))
    is_exact = _is_at_a_cut_off(*close)[:, None]
    nudged = [np.where(is_exact, ends[0], values.apart(*ends)) for ends in (close, close[::-1])]
    later = (np.arange(2 * share) + share) % len(one)
    changed = [values.with_one_changed(end[later]) for end in (one, other)]
    rows = np.concatenate([values.rows(4 * share), one[picks], other[picks], *nudged, *changed])
    return distinct(random.permutation(rows))


def mixed_rows(
    scales: Sequence[Scale], sample: WideRows, count: int, random: np.random.Generator
) -> WideRows:
    """Rows that mix the columns' values, the rare as well as the common."""
    return _Values(scales, sample, random).rows(count)


class _Values:
    """Draws cells: as the sample has them, evenly among its distinct values, or at an end."""

    def __init__(
        self, scales: Sequence[Scale], sample: WideRows, random: np.random.Generator
    ) -> None:
        self._scales, self._sample, self._random = scales, sample, random
        self._seen = [np.unique(column) for column in sample.T]

    def rows(self, count: int) -> WideRows:
        """Each row has its own share of unusual cells, from none to all."""
        picks = self._random.integers(len(self._sample), size=(count, len(self._scales)))
        usual = np.take_along_axis(self._sample, picks, axis=0)
        shares = self._random.choice([0, 0.2, 0.5, 1], size=(count, 1))
        return np.where(self._random.random(usual.shape) < shares, self._unusual(count), usual)

    def with_one_changed(self, rows: WideRows) -> WideRows:
        columns = self._random.integers(len(self._scales), size=(len(rows), 1))
        return np.where(np.arange(len(self._scales)) == columns, self._unusual(len(rows)), rows)

    def without_empties(self, one: WideRows, other: WideRows) -> tuple[WideRows, WideRows]:
        """The pairs, for bisection. Nothing lies between a number and an empty cell."""
        empty = np.array([scale.empty for scale in self._scales])
        return one, np.where((one == empty) | (other == empty), one, other)

    def apart(self, rows: WideRows, others: WideRows) -> WideRows:
        """Each real cell a little further from its partner's, lest a sum tie with its bound."""
        sizes = np.array([len(scale.values) for scale in self._scales])
        is_real = np.array([scale.field.type == "real" for scale in self._scales])
        away = np.sign(rows.astype(np.int64) - others) * is_real
        steps = np.ceil(sizes * _CLOSE * self._random.uniform(0.3, 1, (len(rows), 1)) ** 2).astype(
            np.int64
        )
        moved = np.clip(rows + away * steps, 0, sizes - 1)
        return np.where(away != 0, moved, rows).astype(rows.dtype)

    def _unusual(self, count: int) -> WideRows:
        columns = []
        for scale, seen in zip(self._scales, self._seen, strict=True):
            last = len(scale.values) - 1
            kinds = [
                self._random.choice(seen, count),
                self._random.integers(last + 1, size=count),
                self._random.choice([0, last], count),
            ]
            columns.append(np.choose(self._random.choice(3, count, p=[0.55, 0.3, 0.15]), kinds))
        return np.column_stack(columns).astype(self._sample.dtype)


def _is_at_a_cut_off(one: WideRows, other: WideRows) -> Bits:
    """Whether another pair has the very same step, as those on a slanting boundary do not."""
    columns = np.argmax(one != other, axis=1)
    lower = np.minimum(one, other)[np.arange(len(one)), columns]
    steps = np.column_stack([columns, lower])
    _, kinds = np.unique(steps, axis=0, return_inverse=True)
    counts = np.bincount(kinds[first_occurrences(one)], minlength=len(one))
    return np.asarray(counts[kinds] > 1)


def _edges(
    values: _Values,
    predict: Callable[[WideRows], Indices | Floats],
    tries: int,
    random: np.random.Generator,
) -> tuple[WideRows, WideRows]:
    """Pairs that differ in one cell and in class, with the columns taking turns."""
    one = values.rows(tries)
    other = values.with_one_changed(one)
    differ = predict(one) != predict(other)
    one, other = one[differ], other[differ]
    columns = np.argmax(one != other, axis=1)
    turns = np.zeros(len(one), np.intp)
    for column in np.unique(columns):
        turns[columns == column] = np.arange((columns == column).sum())
    order = np.argsort(turns + random.random(len(one)))
    return one[order], other[order]
