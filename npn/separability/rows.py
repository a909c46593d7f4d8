"""Labelled rows, as the fitting routines see them: in floats to search, exactly to decide."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import exact, roundest_between
from npn.data.table import Bits, Column, Indices, Table
from npn.network.evaluation import FastUnit, as_floats
from npn.network.parts import Unit


class LabelledRows:
    """Rows of both classes, without their constant columns."""

    def __init__(self, table: Table, labels: Bits) -> None:
        table = self.table = table.select(
            name for name, column in table.columns.items() if (column != column[0]).any()
        )
        self.labels = labels
        self.signs = np.where(labels, 1, -1)
        columns = table.columns.values()
        self.lows = [exact(column.min()) for column in columns]
        self.spans = [exact(c.max()) - low for c, low in zip(columns, self.lows, strict=True)]

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """The rows with every column scaled to [-1, 1], so that no digits are lost to offsets."""
        columns = zip(self.table.columns.values(), self.lows, self.spans, strict=True)
        scaled = [_unit_interval(*column) for column in columns]
        return 2 * as_floats(scaled, self.table.height).T - 1

    def unscaled(self, weights: Sequence[float]) -> list[Fraction]:
        """Weights on the original columns that point the way of `weights` on `points`."""
        return [Fraction(weight) / span for weight, span in zip(weights, self.spans, strict=True)]

    def scores(self, weights: Sequence[int]) -> NDArray[np.float64]:
        """Approximate weighted sums, up to an increasing change of scale."""
        scaled = [weight * span for weight, span in zip(weights, self.spans, strict=True)]
        largest = max(map(abs, scaled)) or 1
        return np.asarray(self.points @ [float(weight / largest) for weight in scaled])

    def signed_vectors(self, rows: Indices) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
        """(row, -1) times its sign and the least number that makes it whole; and those numbers.

        A unit fits just if its weights and threshold have a positive product with each vector.
        """
        columns = [*self.table.take(rows).columns.values(), np.full(len(rows), -1)]
        multiples = np.ones(len(rows), object)
        if all(column.dtype.kind in "bi" for column in columns):
            values = np.column_stack(columns).astype(object)
        else:
            cells = [list(map(exact, row)) for row in zip(*columns, strict=True)]
            multiples[:] = [math.lcm(*(value.denominator for value in row)) for row in cells]
            whole = [[int(v * m) for v in row] for row, m in zip(cells, multiples, strict=True)]
            values = np.array(whole, object)
        return values * self.signs[rows, None].astype(object), multiples

    def unit(self, name: str, weights: Sequence[int], threshold: Fraction | int) -> Unit:
        named = zip(self.table.names, weights, strict=True)
        return Unit(name, {source: weight for source, weight in named if weight}, threshold)

    def mistakes(self, unit: Unit) -> Indices:
        columns = [self.table.columns[source] for source in unit.weights]
        return np.flatnonzero(FastUnit(unit).fires(columns, self.table.height) != self.labels)

    def separating_unit(self, name: str, weights: Sequence[int]) -> Unit | None:
        """The unit with these weights and a round threshold, if one gets every row right."""
        scores = self.scores(weights)
        slack = 1e-12 * len(weights)
        lowest, highest = scores[self.labels].min(), scores[~self.labels].max()
        if lowest < highest - slack:
            return None
        near_positives = np.flatnonzero(self.labels & (scores <= lowest + slack))
        near_negatives = np.flatnonzero(~self.labels & (scores >= highest - slack))
        high = Fraction(self._exact_scores(weights, near_positives).min())
        low = Fraction(self._exact_scores(weights, near_negatives).max())
        if low >= high:
            return None
        unit = self.unit(name, weights, roundest_between(low, high))
        return None if len(self.mistakes(unit)) else unit

    def _exact_scores(self, weights: Sequence[int], rows: Indices) -> NDArray[np.object_]:
        total = np.zeros(len(rows), dtype=object)
        for weight, column in zip(weights, self.table.columns.values(), strict=True):
            if weight:
                values, positions = np.unique(column[rows], return_inverse=True)
                terms = [weight * exact(value) for value in values]
                whole = [int(term) if term.denominator == 1 else term for term in terms]
                total += np.array(whole, dtype=object)[positions]
        return total


def _unit_interval(column: Column, low: Fraction, span: Fraction) -> Column:
    # Floats serve unless the column's spread is lost in its offset, or overflows.
    if column.dtype != object and abs(low) <= 100 * span and 1e-300 < span < 1e300:
        return (column.astype(np.float64) - float(low)) / float(span)
    values, positions = np.unique(column, return_inverse=True)
    return np.array([float((exact(value) - low) / span) for value in values])[positions]
