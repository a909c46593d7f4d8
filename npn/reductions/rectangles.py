"""Theorem 5: covering points with rectangles, as the training of one architecture."""

from __future__ import annotations

import math
from fractions import Fraction
from numbers import Integral

from npn.errors import InvalidInput
from npn.network.architecture import Architecture, OpenUnit
from npn.network.model import Network
from npn.network.parts import Input, Unit

MAX_RECTANGLES = 10_000
_SIDES = ("x0", "x0", "x1", "x1")


def rectangle_architecture(count: int) -> Architecture:
    """Figure 3, over the real inputs x0 and x1: an OR of ANDs of four open units."""
    if not isinstance(count, Integral) or count not in range(1, MAX_RECTANGLES + 1):
        raise InvalidInput(f"the number of rectangles must be from 1 to {MAX_RECTANGLES:,}")
    units: list[Unit | OpenUnit] = []
    for k in range(count):
        sides = [OpenUnit(f"side{k}_{n}", [axis]) for n, axis in enumerate(_SIDES)]
        units += [*sides, Unit(f"rectangle{k}", {side.name: 1 for side in sides}, 4)]
    units.append(Unit("union", {f"rectangle{k}": 1 for k in range(count)}, 1))
    return Architecture([Input("x0"), Input("x1")], units, "union")


def rectangles_in(net: Network) -> list[dict[str, tuple[Fraction | float, Fraction | float]]]:
    """The closed intervals of each rectangle of a trained `rectangle_architecture`."""
    units, rectangles = {unit.name: unit for unit in net.units}, []
    if not isinstance(net, Network) or "union" not in units:
        raise InvalidInput("expected a trained rectangle_architecture")
    for name in units["union"].weights:
        intervals: dict[str, tuple[Fraction | float, Fraction | float]]
        intervals = dict.fromkeys(_SIDES, (-math.inf, math.inf))
        for axis, side in zip(_SIDES, map(units.__getitem__, units[name].weights), strict=True):
            (low, high), weight = intervals[axis], side.weights.get(axis, 0)
            if weight > 0:
                low = max(low, side.threshold / weight)
            elif weight < 0:
                high = min(high, side.threshold / weight)
            elif side.threshold > 0:
                low, high = math.inf, -math.inf
            intervals[axis] = low, high
        if all(low <= high for low, high in intervals.values()):
            rectangles.append(intervals)
    return rectangles
