"""The nearest round value of one cell that gives a row some label. It needs no solver."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from npn.deadline import check_time
from npn.inspection.answers import label_at
from npn.inspection.inequalities import Row, units_at
from npn.model.conditions import Outcome
from npn.model.model import Model
from npn.model.ranges import Range
from npn.model.units import Input, Unit

_DIGITS_OF_A_ROUND_NUMBER = 6
_DIGITS_OF_A_ROUNDED_NUMBER = 3


def nearest_value(
    model: Model, row: Row, cell: Input, wanted: Fraction | None, allowed: Range, old: Outcome
) -> Fraction:
    """The value nearest to `wanted` that this cell can take without the row's `old` label.

    A real value is a round one: the cut-off itself, or the next round number past it. If none is
    `wanted`, as for a cell that was empty, it is one at a cut-off.
    """
    if cell.type == "boolean":
        candidates = [wanted or Fraction(0)]
    else:
        points = sorted(_turning_points(model, row, cell.name))
        if wanted is None:
            wanted = Fraction(round(points[0] if points else 0))
        beside = _whole_beside(points) if cell.type == "integer" else _round_beside(points, wanted)
        candidates = [wanted, *sorted(set(beside), key=lambda value: (abs(value - wanted), value))]
    for value in candidates:
        check_time()
        if value in allowed and label_at(model, {**row, cell.name: value}) not in (old, None):
            return value
    return row[cell.name]


def _turning_points(model: Model, row: Row, name: str) -> set[Fraction]:
    """Values of one input between which no unit changes, while the rest of the row stays.

    Where a unit turns depends on the units below it. So the model is tried on each side of the
    points that are known, until that shows no more.
    """
    readers: list[Unit] = []
    points: set[Fraction] = set()
    tried: set[Fraction] = set()
    untried = {row[name]}
    while untried:
        for value in untried:
            check_time()
            values = model.signals_at({**row, name: value})
            readers = [unit for unit in units_at(model, values) if unit.weights.get(name)]
            for unit in readers:
                total = sum(weight * values[source] for source, weight in unit.weights.items())
                points.add(value + (unit.threshold - total) / unit.weights[name])
        tried |= untried
        if not points or (not model.scores and all(len(x.weights) == 1 for x in readers)):
            break
        between = {(low + high) / 2 for low, high in pairwise(sorted(points))}
        untried = {min(points) - 1, *points, *between, max(points) + 1} - tried
    return points


def _whole_beside(points: Sequence[Fraction]) -> Iterator[Fraction]:
    for point in points:
        yield from map(Fraction, range(math.ceil(point) - 1, math.floor(point) + 2))


def _round_beside(points: Sequence[Fraction], wanted: Fraction) -> Iterator[Fraction]:
    """Each point that is round, and a round number on each side of it, short of the next point."""
    for place, point in enumerate(points):
        if (
            point == 0
            or point % (_leading_unit(point) / 10 ** (_DIGITS_OF_A_ROUND_NUMBER - 1)) == 0
        ):
            yield point
        distance = abs(point - wanted)
        step = _leading_unit(point or distance or Fraction(1))
        step /= 10 ** (_DIGITS_OF_A_ROUNDED_NUMBER - 1)
        # Rounding should neither go past a neighbour, nor add more than the way here.
        gaps = [abs(point - each) / 2 for each in points[max(place - 1, 0) : place + 2]]
        step = min([step, *(_leading_unit(limit) for limit in [distance, *gaps] if limit)])
        yield (math.ceil(point / step) - 1) * step
        yield (math.floor(point / step) + 1) * step


def _leading_unit(number: Fraction) -> Fraction:
    """The largest power of ten that is at most the size of the number, which is not zero."""
    size = abs(number)
    power = Fraction(10) ** round(math.log10(size.numerator) - math.log10(size.denominator))
    return power if power <= size else power / 10
