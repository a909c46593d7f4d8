"""Units on many rows at once: floats where they are sure to be right, fractions elsewhere."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from npn.data.numbers import WHOLE_FLOAT_LIMIT, exact
from npn.data.table import Bits, Column, Floats, Indices, Table
from npn.model.units import Unit, in_whole_numbers, without_zeros

_ROUNDING = 2.0**-52  # twice the relative error of one rounding
_UNDERFLOW = 2.0**-1000  # far above the absolute error of one underflow


class FastUnit:
    """`Unit.fires` for whole columns, with the very same answers.

    Each row's *margin*, its sum less the threshold, is worked out in floats, together with a bound
    on the rounding error. A margin beyond that bound has the right sign. The few other rows, which
    lie on the boundary or next to it, are worked out again exactly.
    """

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        weights, threshold = in_whole_numbers(unit)
        largest = max(map(abs, [*weights.values(), threshold]))
        self._is_whole = largest < WHOLE_FLOAT_LIMIT
        scale = 1 if self._is_whole else largest  # so that no float overflows
        self._weights = np.array([weight / scale for weight in weights.values()])
        self._threshold = threshold / scale
        self._magnitudes = np.abs(self._weights)
        self._total_magnitude = float(self._magnitudes.sum())

    def fires(self, signals: Mapping[str, Column], height: int) -> Bits:
        """The output on each of `height` rows, given a column for each source by its name."""
        columns = [signals[source] for source in self.unit.weights]
        kinds = {column.dtype.kind for column in columns}
        if self._is_whole and kinds and kinds <= {"b", "i"}:  # the common case, in few steps
            values = np.array(columns, np.float64)
            size = np.abs(values).max(initial=0) if "i" in kinds else 1
            if size * self._total_magnitude + abs(self._threshold) < WHOLE_FLOAT_LIMIT / 2:
                return np.asarray(self._weights.dot(values) >= self._threshold)
        values = as_floats(columns, height)
        with np.errstate(all="ignore"):  # an overflow leaves every row unsure
            margin = self._weights @ values - self._threshold
            sizes = np.abs(values).max(axis=1, initial=0)
            largest_sum = float(self._magnitudes @ sizes) + abs(self._threshold)
            # Each term is rounded twice when read, once when multiplied and once in each sum.
            error = (len(columns) + 4) * _ROUNDING * largest_sum
            error += _UNDERFLOW * (float(sizes.sum()) + self._total_magnitude + 1)
        result: Bits = margin >= 0

        # Floats add and multiply small whole numbers without error. Half the limit leaves room for
        # the rounding of `largest_sum` itself.
        is_small = self._is_whole and largest_sum < WHOLE_FLOAT_LIMIT / 2
        whole_rows_are_exact = is_small and "O" not in kinds
        if whole_rows_are_exact and "f" not in kinds:
            return result
        is_sure = np.abs(margin) > error  # false for NaN, as it must be
        if is_sure.all():
            return result
        unsure = np.flatnonzero(~is_sure)
        if whole_rows_are_exact:
            close = values[:, unsure]
            unsure = unsure[(close != np.rint(close)).any(axis=0)]
        if len(unsure):
            result[unsure] = self._fires_exactly(signals, unsure)
        return result

    def _fires_exactly(self, signals: Mapping[str, Column], rows: Indices) -> list[bool]:
        columns = {source: signals[source][rows] for source in self.unit.weights}
        if all(column.dtype.kind in ("b", "i") for column in columns.values()):
            weights, threshold = in_whole_numbers(self.unit)
            sums = np.zeros(len(rows), object)  # Python's integers, which do not overflow
            for source, column in columns.items():
                is_set = column != 0
                sums[is_set] += weights[source] * column[is_set].astype(object)
            return list(sums >= threshold)
        # Solvers propose units with mostly zero weights, on which many rows tie. So each distinct
        # point, in the sources that count, is worked out once.
        unit = self._without_zeros
        if not unit.weights:
            return [unit.fires({})] * len(rows)
        points = list(zip(*(columns[source].tolist() for source in unit.weights), strict=True))
        fires_at = {
            point: unit.fires(dict(zip(unit.weights, map(exact, point), strict=True)))
            for point in set(points)
        }
        return [fires_at[point] for point in points]

    @cached_property
    def _without_zeros(self) -> Unit:
        return without_zeros(self.unit)


def signal_columns(units: Iterable[FastUnit], table: Table) -> dict[str, Column]:
    """The table's columns, and the output of each unit on its rows. Units go in their order."""
    signals = dict(table.columns)
    for each in units:
        signals[each.unit.name] = each.fires(signals, table.height)
    return signals


def first_that_holds(bits: Sequence[Column], height: int) -> Indices:
    """For each row, the position of the first column that is 1; or their number, if none is."""
    positions = np.full(height, len(bits), np.intp)
    for position in reversed(range(len(bits))):
        positions[bits[position] != 0] = position
    return positions


def as_floats(columns: Sequence[Column], height: int) -> Floats:
    """The nearest doubles. The first axis runs over the columns."""
    values = np.empty((len(columns), height))
    for position, column in enumerate(columns):
        is_native = column.dtype != object
        values[position] = column if is_native else [nearest_float(cell) for cell in column]
    return values


def nearest_float(number: Fraction | int) -> float:
    """`float`, but infinite where that would raise."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
