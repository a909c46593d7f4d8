"""Units on many rows at once: floats where they are sure to be right, fractions elsewhere."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import exact
from npn.data.table import Bits, Column
from npn.network.parts import Unit, in_whole_numbers

_ROUNDING = 2.0**-52  # twice the relative error of one rounding
_UNDERFLOW = 2.0**-1000  # far above the absolute error of one underflow


class FastUnit:
    """`Unit.fires` for whole columns."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        weighted, threshold = in_whole_numbers(unit)
        whole = [*weighted.values(), -threshold]
        largest = max(map(abs, whole))
        self._is_whole = largest < 2**53
        *weights, self._bias = (n / (1 if self._is_whole else largest) for n in whole)
        self._weights = np.array(weights, dtype=np.float64)
        self._magnitudes = np.abs(self._weights)
        self._total_magnitude = float(self._magnitudes.sum())

    def fires(self, columns: Sequence[Column], height: int) -> Bits:
        """The output on each row; `columns` go in the order of the unit's weights."""
        values = as_floats(columns, height)
        with np.errstate(all="ignore"):  # an overflow leaves every row unsure
            margin = self._weights @ values + self._bias
            sizes = np.abs(values).max(axis=1, initial=0)
            mass = float(self._magnitudes @ sizes) + abs(self._bias)
            # Each term is rounded twice when read, once when multiplied and once in each sum.
            error = (len(columns) + 4) * _ROUNDING * mass
            error += _UNDERFLOW * (float(sizes.sum()) + self._total_magnitude + 1)
        result: Bits = margin >= 0
        # Floats add and multiply whole numbers below 2**53 without error.
        kinds = {column.dtype.kind for column in columns}
        is_exact_if_whole = self._is_whole and mass < 2.0**52 and "O" not in kinds
        if is_exact_if_whole and "f" not in kinds:
            return result
        (unsure,) = (~(np.abs(margin) > error)).nonzero()
        if len(unsure) and is_exact_if_whole:
            ties = values[:, unsure]
            unsure = unsure[(ties != np.rint(ties)).any(axis=0)]
        if len(unsure):
            result[unsure] = self._fires_exactly([column[unsure] for column in columns], unsure)
        return result

    def _fires_exactly(self, columns: Sequence[Column], rows: Column) -> list[bool]:
        if all(column.dtype.kind in "bi" for column in columns):
            weights, threshold = in_whole_numbers(self.unit)
            sums = np.zeros(len(rows), object)
            for weight, column in zip(weights.values(), columns, strict=True):
                sums[column != 0] += weight * column[column != 0].astype(object)
            return list(sums >= threshold)
        # Solvers propose units with mostly zero weights, on which many rows tie.
        named = zip(self.unit.weights.items(), columns, strict=True)
        read = {source: column.tolist() for (source, weight), column in named if weight}
        unit = Unit(self.unit.name, {s: self.unit.weights[s] for s in read}, self.unit.threshold)
        points = list(zip(*read.values(), strict=True)) or [()] * len(rows)
        verdicts = {
            point: unit.fires(dict(zip(read, map(exact, point), strict=True)))
            for point in {*points}
        }
        return [verdicts[point] for point in points]


def as_floats(columns: Sequence[Column], height: int) -> NDArray[np.float64]:
    """The nearest doubles, one line of the result to each column."""
    values = np.empty((len(columns), height))
    for line, column in zip(values, columns, strict=True):
        line[:] = [_nearest(cell) for cell in column] if column.dtype == object else column
    return values


def _nearest(number: Fraction | int) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
