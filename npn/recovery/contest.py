"""The choice among approximate rules: the fewest errors for its size, on rows kept for that."""

from __future__ import annotations

from collections.abc import Sequence

from npn.data.codes import WideRows
from npn.data.table import Indices
from npn.recovery.approximate import grown_rules, refitted
from npn.recovery.classes import Listing, simplified
from npn.recovery.subject import Scale
from npn.recovery.truths import Truths

_TO_CHOOSE_BY = 4  # one row in so many
_WORTH_OF_A_CONDITION = 0.0001  # the share of the rows that each must put right


class Contest:
    def __init__(
        self, scales: Sequence[Scale], rows: WideRows, classes: Indices, max_size: int
    ) -> None:
        kept = len(rows) // _TO_CHOOSE_BY
        self._to_grow = Truths(scales, rows[kept:]), classes[kept:]
        self._to_choose = Truths(scales, rows[: kept or None]), classes[: kept or None]
        self._everything, self._max_size = Truths(scales, rows), max_size
        self._entries: list[Listing] = []

    def enter(self, listing: Listing) -> None:
        if listing.size <= self._max_size:
            self._entries.append(listing)

    def winner(self) -> Listing:
        return min(self._entries, key=self._cost)

    def simplified(self, listing: Listing) -> Listing:
        return simplified(listing, self._everything)

    def best_tree(self, thrift: float) -> Listing:
        """Of those that are within the size once simplified. The tree of one leaf always is."""
        trees = sorted(grown_rules(*self._to_grow, self._max_size, thrift), key=self._cost)
        finished = (
            self.simplified(refitted(self.simplified(tree), *self._to_grow)) for tree in trees
        )
        return next(each for each in finished if each.size <= self._max_size)

    def _cost(self, listing: Listing) -> float:
        truths, classes = self._to_choose
        errors = truths.first(*listing) != classes
        return float(errors.mean()) + _WORTH_OF_A_CONDITION * listing.size
