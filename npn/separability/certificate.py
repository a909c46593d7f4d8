"""The certificate that no unit fits some rows, and its exact check."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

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
        signed = {row: m if labels[row] else -m for row, m in self.multipliers.items()}
        if sum(signed.values()) != 0:  # the two classes must weigh the same
            return False
        points = {row: table.row(row) for row in signed}
        return all(
            sum(m * points[row][name] for row, m in signed.items()) == 0 for name in table.names
        )
