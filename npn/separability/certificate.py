"""The certificate that no unit fits some rows, and its exact check."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from npn.data.numbers import common_denominator
from npn.data.table import Bits, Table


@dataclass(frozen=True)
class Conflict:
    """A Farkas certificate: a weighted mean of positive rows equals one of negative rows.

    A unit that fitted would have to be both on and off at that point.
    """

    multipliers: dict[int, Fraction]
    """The weight of each row that takes part, by its position."""

    @property
    def rows(self) -> list[int]:
        """The positions of those rows, in order."""
        return sorted(self.multipliers)

    def holds(self, table: Table, labels: Bits) -> bool:
        """Check the certificate in fractions."""
        if min(self.multipliers.values(), default=0) <= 0:
            return False
        signed = as_whole([m if labels[row] else -m for row, m in self.multipliers.items()])
        if sum(signed) != 0:  # the two classes must weigh the same
            return False
        points = [table.row(row) for row in self.multipliers]
        columns = (as_whole([point[name] for point in points]) for name in table.names)
        return all(sum(map(mul, signed, column)) == 0 for column in columns)


def as_whole(numbers: Collection[Fraction]) -> list[int]:
    """The numbers times their common denominator. Adding long fractions is far slower."""
    scale = common_denominator(numbers)
    return [number.numerator * (scale // number.denominator) for number in numbers]
