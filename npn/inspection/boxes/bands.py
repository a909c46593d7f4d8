"""A column's cells as bands that no test tells apart, and a set of rows as a box of bands."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from npn.model.conditions import Compare, Elementary, Field, IsEmpty, OneOf
from npn.model.ranges import Range

Cut: TypeAlias = tuple[Fraction, bool]
"""A place among the numbers: just below this one, or if `True`, just above it."""

Mask: TypeAlias = int
"""A set of bands, with a bit to each. The lowest band has the lowest bit."""

Box: TypeAlias = tuple[Mask, ...]
"""For each axis, the bands in which its cell may lie."""


def is_on_one_column(test: Elementary) -> bool:
    """Whether bands can decide it."""
    if not isinstance(test, Compare):
        return True
    return len(test.weights) == 1 and test.weights[0][1] != 0 and test.per is None


class Bands:
    """Those of one field. Categories go by their positions, and the empty cell is the last band."""

    def __init__(self, field: Field, tests: Iterable[Elementary]) -> None:
        self.field = field
        count = 2 if field.type == "boolean" else len(field.categories)
        cuts = {(Fraction(position), False) for position in range(1, count)}
        cuts.update(self._cut_of(test) for test in tests if isinstance(test, Compare) and not count)
        self.cuts = sorted(cuts, key=_quick_to_compare)
        self._keys = list(map(_quick_to_compare, self.cuts))
        self.filled: Mask = (2 << len(self.cuts)) - 1
        self.empty: Mask = self.filled + 1 if field.may_be_empty else 0
        self.all: Mask = self.filled | self.empty

    def band_of(self, value: Fraction | int) -> int:
        """The number of cuts below it."""
        return bisect_right(self._keys, _quick_to_compare((Fraction(value), False)))

    def where(self, test: Elementary) -> Mask:
        """The bands on which a test holds. It must be one of those that made them."""
        if isinstance(test, IsEmpty):
            return self.empty
        if isinstance(test, OneOf):
            named = enumerate(self.field.categories)
            return sum(1 << position for position, name in named if name in test.categories)
        if not isinstance(test, Compare):  # a flag
            return 0b10
        cut = self._cut_of(test)
        if self.field.type == "boolean":
            below = sum(1 << bit for bit in (0, 1) if (Fraction(bit), False) < cut)
        else:
            below = (2 << bisect_left(self._keys, _quick_to_compare(cut))) - 1
        return self.filled & ~below if _holds_above(test) else below

    def meeting(self, allowed: Range) -> Mask:
        """The bands that have some value from the lower end of the range to the upper."""
        first = 0 if allowed.low is None else self.band_of(allowed.low)
        last = len(self.cuts) if allowed.high is None else self.band_of(allowed.high)
        return (2 << last) - (1 << first) if first <= last else 0

    def runs(self, mask: Mask) -> Iterator[tuple[Cut | None, Cut | None]]:
        """The filled cells of these bands, as stretches between two cuts. `None` is no end."""
        ends: list[Cut | None] = [None, *self.cuts, None]
        mask &= self.filled
        while mask:
            lowest = mask & -mask
            rest = mask & (mask + lowest)  # the carry clears the lowest run of ones
            yield ends[lowest.bit_length() - 1], ends[(mask ^ rest).bit_length()]
            mask = rest

    def _cut_of(self, test: Compare) -> Cut:
        ((_, weight),) = test.weights
        value = test.bound if weight == 1 else test.bound / weight
        is_above_it = _holds_above(test) != ("=" in test.relation)
        if self.field.type == "integer":  # so that each band has a whole number
            return Fraction(math.floor(value) + 1 if is_above_it else math.ceil(value)), False
        return value, is_above_it


def _holds_above(test: Compare) -> bool:
    return (">" in test.relation) == (test.weights[0][1] > 0)


def _quick_to_compare(cut: Cut) -> tuple[int, Fraction, bool]:
    """It sorts as the cut does, but its first part mostly spares the slow fractions."""
    value, is_above = cut
    return (value.numerator << 64) // value.denominator, value, is_above


@dataclass(frozen=True)
class Space:
    """The cells of some rows, as axes. Rows that agree in a cell share its axis."""

    axes: Sequence[Bands]
    orders: Sequence[tuple[int, int]] = ()
    """Pairs of axes with the same bands. Neither is empty, and the first is at most the second."""

    def narrowed(self, box: Box, axis: int, mask: Mask) -> Box | None:
        """The part of the box in these bands of one axis; `None` if it surely has no row."""
        masks = list(box)
        masks[axis] &= mask
        if not masks[axis]:
            return None
        for lower, upper in self.orders:
            masks[lower] &= (1 << masks[upper].bit_length()) - 1  # up to the other's highest band
            masks[upper] &= -(masks[lower] & -masks[lower])  # from the other's lowest band
            if not masks[upper]:  # just if the lower has none either
                return None
        return tuple(masks)
