"""Labelled rows, as the fitting routines see them: in floats to search, exactly to decide."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import common_denominator, exact, roundest_between
from npn.data.table import Bits, Column, Floats, Indices, Table
from npn.model.fast_units import FastUnit, as_floats
from npn.model.units import Unit

Exact: TypeAlias = NDArray[np.object_]
"""Python's integers or fractions, which neither round nor overflow."""

_SCORE_ERROR = 1e-12  # for each term: far more than floats can be off by

# Floats can scale a column unless its spread is lost in its offset, or is out of their range.
_LARGEST_OFFSET = 100  # in spans
_LEAST_SPAN, _LARGEST_SPAN = 1e-300, 1e300


class LabelledRows:
    """Rows of both classes, without their constant columns."""

    def __init__(self, table: Table, labels: Bits) -> None:
        varying = [name for name, column in table.columns.items() if (column != column[0]).any()]
        self.table = table.select(varying)
        self.width = len(varying)
        self.labels = labels
        self.signs = np.where(labels, 1, -1)
        columns = self.table.columns.values()
        self.lows = [exact(column.min()) for column in columns]
        highs = [exact(column.max()) for column in columns]
        self.spans = [high - low for low, high in zip(self.lows, highs, strict=True)]

    @cached_property
    def points(self) -> Floats:
        """The rows with every column scaled to [-1, 1], so that no digits are lost to offsets."""
        scaled = list(map(_unit_interval, self.table.columns.values(), self.lows, self.spans))
        return 2 * as_floats(scaled, self.table.height).T - 1

    def unscaled(self, weights: Sequence[float]) -> list[Fraction]:
        """Weights on the original columns that point the way of `weights` on `points`."""
        return [Fraction(weight) / span for weight, span in zip(weights, self.spans, strict=True)]

    def scores(self, weights: Sequence[int]) -> Floats:
        """The rows' sums under these weights, in floats and up to an increasing change of scale."""
        scaled = [weight * span for weight, span in zip(weights, self.spans, strict=True)]
        largest = max(map(abs, scaled)) or 1
        return np.asarray(self.points @ [float(weight / largest) for weight in scaled])

    def signed_vectors(self, rows: Indices) -> tuple[Exact, Exact]:
        """The rows at these positions as vectors of integers, and the scale of each.

        A vector is the row with -1 appended, times its sign, and times the least scale that makes
        it whole. Weights and a threshold with a positive product with each vector fit the rows.
        """
        columns = [*self.table.take(rows).columns.values(), np.full(len(rows), -1)]
        scales = np.ones(len(rows), object)
        if all(column.dtype.kind in "bi" for column in columns):
            vectors = np.column_stack(columns).astype(object)
        else:
            vectors = np.empty((len(rows), len(columns)), object)
            for k, cells in enumerate(zip(*columns, strict=True)):
                values = [exact(cell) for cell in cells]
                scales[k] = common_denominator(values)
                vectors[k] = [x.numerator * (scales[k] // x.denominator) for x in values]
        return vectors * self.signs[rows, None].astype(object), scales

    def unit(self, name: str, weights: Sequence[int], threshold: Fraction | int) -> Unit:
        """The unit with a weight to each column, without those that are zero."""
        named = zip(self.table.names, weights, strict=True)
        return Unit(name, {source: weight for source, weight in named if weight}, threshold)

    def mistakes(self, unit: Unit) -> Indices:
        """The rows that the unit gets wrong, exactly."""
        outputs = FastUnit(unit).fires(self.table.columns, self.table.height)
        return np.flatnonzero(outputs != self.labels)

    def separating_unit(self, name: str, weights: Sequence[int]) -> Unit | None:
        """The unit with these weights and a round threshold, if one gets every row right.

        The threshold must lie between the highest negative row and the lowest positive one. Floats
        say which rows those may be, and only they are added up exactly.
        """
        scores = self.scores(weights)
        error = _SCORE_ERROR * len(weights)
        lowest_positive, highest_negative = scores[self.labels].min(), scores[~self.labels].max()
        if lowest_positive < highest_negative - error:
            return None
        low_positives = np.flatnonzero(self.labels & (scores <= lowest_positive + error))
        high_negatives = np.flatnonzero(~self.labels & (scores >= highest_negative - error))
        least_on = Fraction(self._exact_sums(weights, low_positives).min())
        most_off = Fraction(self._exact_sums(weights, high_negatives).max())
        if most_off >= least_on:
            return None
        unit = self.unit(name, weights, roundest_between(most_off, least_on))
        return None if len(self.mistakes(unit)) else unit

    def _exact_sums(self, weights: Sequence[int], rows: Indices) -> Exact:
        sums = np.zeros(len(rows), dtype=object)
        for weight, column in zip(weights, self.table.columns.values(), strict=True):
            if weight and column.dtype.kind in "bi":
                sums += weight * column[rows].astype(object)
            elif weight:
                # Fractions are slow: each value is multiplied once, and integers are kept so.
                values, positions = np.unique(column[rows], return_inverse=True)
                terms = [weight * exact(value) for value in values]
                quick = [int(term) if term.denominator == 1 else term for term in terms]
                sums += np.array(quick, dtype=object)[positions]
        return sums


def signed_points(points: Floats, labels: Bits) -> Floats:
    """Each point with 1 appended, and negated if its label is 0.

    Its product with weights and a bias is then its *margin*: positive if it is on its own side.
    """
    signs = np.where(labels, 1.0, -1.0)
    return np.asarray(signs[:, None] * np.column_stack([points, np.ones(len(points))]))


def _unit_interval(column: Column, low: Fraction, span: Fraction) -> Column:
    """The column scaled to [0, 1], in floats."""
    if column.dtype == np.bool_:
        return column.astype(np.float64)
    floats_serve = abs(low) <= _LARGEST_OFFSET * span and _LEAST_SPAN < span < _LARGEST_SPAN
    if column.dtype != object and floats_serve:
        return (column.astype(np.float64) - float(low)) / float(span)
    values, positions = np.unique(column, return_inverse=True)
    return np.array([float((exact(value) - low) / span) for value in values])[positions]
