"""Theorem 5: covering points with rectangles, as the training of one architecture."""

from __future__ import annotations

import math
from fractions import Fraction
from numbers import Integral
from typing import TypeAlias

from npn.errors import InvalidInput
from npn.model.network.architecture import Architecture, OpenUnit
from npn.model.network.network import Network
from npn.model.units import Input, Unit

MAX_RECTANGLES = 10_000
_AXIS_OF_EACH_SIDE = ("x0", "x0", "x1", "x1")

Interval: TypeAlias = tuple[Fraction | float, Fraction | float]
"""Closed, and empty if its first end is the greater. A float is an infinite end."""

_EVERYTHING: Interval = (-math.inf, math.inf)
_NOTHING: Interval = (math.inf, -math.inf)


def rectangle_architecture(count: int) -> Architecture:
    """Figure 3: an architecture that fits some points just if so many rectangles cover them.

    The rectangles are axis-parallel, and must hold every positive point and no negative one.

    Args:
        count: The number of rectangles.

    Returns:
        Over the real inputs x0 and x1, an OR of `count` ANDs, each of two open units to an axis.

    Raises:
        InvalidInput: `count` is not from 1 to 10,000.

    Example:
        >>> import npn
        >>> points, labels = [[1, 1], [2, 2], [3, 3]], [1, 0, 1]
        >>> two = npn.reductions.rectangle_architecture(2)
        >>> net = npn.fit(points, labels, "architecture", architecture=two).network
        >>> len(npn.reductions.rectangles_in(net))
        2
    """
    if not isinstance(count, Integral) or count not in range(1, MAX_RECTANGLES + 1):
        raise InvalidInput(f"the number of rectangles must be from 1 to {MAX_RECTANGLES:,}")
    units: list[Unit | OpenUnit] = []
    for k in range(count):
        sides = [OpenUnit(f"side{k}_{n}", [axis]) for n, axis in enumerate(_AXIS_OF_EACH_SIDE)]
        units += [*sides, Unit(f"rectangle{k}", {side.name: 1 for side in sides}, len(sides))]
    units.append(Unit("union", {f"rectangle{k}": 1 for k in range(count)}, 1))
    return Architecture([Input("x0"), Input("x1")], units, "union")


def rectangles_in(net: Network) -> list[dict[str, Interval]]:
    """The way back: the rectangles of a trained `rectangle_architecture`.

    Args:
        net: That architecture, with its open units filled in.

    Returns:
        For each rectangle that is not empty, its closed interval on `"x0"` and on `"x1"`, as a pair
        of ends. An end may be infinite.

    Raises:
        InvalidInput: The net does not come from that architecture.
    """
    units = {unit.name: unit for unit in net.units}
    if not isinstance(net, Network) or "union" not in units:
        raise InvalidInput("expected a trained rectangle_architecture")
    rectangles = []
    for rectangle in units["union"].weights:
        intervals = dict.fromkeys(_AXIS_OF_EACH_SIDE, _EVERYTHING)
        for axis, side in zip(_AXIS_OF_EACH_SIDE, units[rectangle].weights, strict=True):
            low, high = intervals[axis]
            side_low, side_high = _where_it_fires(units[side], axis)
            intervals[axis] = max(low, side_low), min(high, side_high)
        if all(low <= high for low, high in intervals.values()):
            rectangles.append(intervals)
    return rectangles


def _where_it_fires(side: Unit, axis: str) -> Interval:
    weight = side.weights.get(axis, 0)
    if weight > 0:
        return side.threshold / weight, math.inf
    if weight < 0:
        return -math.inf, side.threshold / weight
    return _EVERYTHING if side.threshold <= 0 else _NOTHING
