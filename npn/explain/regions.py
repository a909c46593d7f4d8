"""Regions in which two networks disagree: growing one from a row, and checking it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import z3

from npn.errors import InternalError
from npn.explain.conditions import (
    Condition,
    Row,
    Types,
    at_least,
    conditions_around,
    has_types,
    is_whole,
    opposite,
    opposite_terms,
)
from npn.explain.solving import RowSearch, label_of
from npn.network.model import Network
from npn.network.ranges import Bounds


@dataclass(frozen=True)
class Region:
    """The rows that meet all the conditions. The networks give each of them different labels."""

    conditions: tuple[Condition, ...]
    first_label: int

    def __contains__(self, row: Row) -> bool:
        return all(condition.holds(row) for condition in self.conditions)


class Pair:
    """Two networks over the inputs in `types`. Every question is about the rows within `bounds`."""

    def __init__(self, first: Network, second: Network, types: Types, bounds: Bounds) -> None:
        self.first, self.second, self.types, self.bounds = first, second, types, bounds
        self._search = RowSearch(types)
        self._session = session = self._search.session
        self._switches: dict[Condition, Any] = {}
        session.require(*map(self._formula, _conditions_of(bounds, types)))
        one, other = self._search.output(first), self._search.output(second)
        # Each of these two lists goes by the label that the first network gives.
        disagree = [z3.And(z3.Not(one), other), z3.And(one, z3.Not(other))]
        self._disagree = [session.switch_for(each) for each in disagree]
        self._do_otherwise = [session.switch_for(z3.Not(each)) for each in disagree]

    def check_row(self, row: Row, region: Region) -> None:
        """By exact evaluation: the row lies in the region, and has the labels that it says."""
        labels = label_of(self.first, row), label_of(self.second, row)
        is_inside = has_types(row, self.types) and self.bounds.admit(row) and row in region
        if not is_inside or labels != (region.first_label, 1 - region.first_label):
            raise InternalError("an example of a difference failed its exact check")

    def check_region(self, region: Region) -> None:
        """By z3: every row of the region has the labels that it says."""
        if self._exception(region.conditions, region.first_label) is not None:
            raise InternalError("a region of differences failed its check")

    def row_outside(self, regions: Iterable[Region], first_label: int) -> Row | None:
        """A difference with this label that no region holds; `None` if z3 shows there is none."""
        outside = [z3.Not(self._inside(region)) for region in regions]
        with self._session.supposing(*outside):
            return self._search.row(self._disagree[first_label])

    def is_covered(self, region: Region, others: Iterable[Region]) -> bool:
        """Whether each of its rows lies in one of the others."""
        outside = [z3.Not(self._inside(other)) for other in others]
        with self._session.supposing(self._inside(region), *outside):
            return self._session.model() is None

    def is_met_by_every_difference(self, condition: Condition) -> bool:
        fails = self._switch(opposite(condition, self.types))
        return all(self._session.model(fails, each) is None for each in self._disagree)

    def region_around(self, row: Row) -> Region:
        """A checked region that holds this difference. Its conditions are few, and loose."""
        label = label_of(self.first, row)
        # Long sums are the hardest to read, so they get the first chance to go.
        longest_first = sorted(self.conditions_around(row), key=lambda each: -len(each.terms))
        switches = {condition: self._switch(condition) for condition in longest_first}
        exceptions = self._search.needed(switches, self._do_otherwise[label])
        conditions = list(exceptions)
        for place, exception in enumerate(exceptions.values()):
            others = conditions[:place] + conditions[place + 1 :]
            loosest = self._loosest_whole if self._is_whole(conditions[place]) else self._loosest
            conditions[place] = loosest(conditions[place], others, label, exception)
        region = Region(tuple(conditions), label)
        self.check_region(region)
        return region

    def conditions_around(self, row: Row) -> list[Condition]:
        return conditions_around(row, (self.first, self.second), self.types)

    def _loosest_whole(
        self, condition: Condition, others: Sequence[Condition], label: int, exception: Row
    ) -> Condition:
        """The lowest bound that lets in no exception, by bisection. Most cannot move at all."""
        good, bad = condition.bound, condition.total(exception)
        trial = good - 1
        while good - bad > 1:
            found = self._exception([*others, Condition(condition.terms, trial)], label)
            good, bad = (trial, bad) if found is None else (good, condition.total(found))
            trial = Fraction((good + bad) // 2)
        return Condition(condition.terms, good)

    def _loosest(
        self, condition: Condition, others: Sequence[Condition], label: int, exception: Row
    ) -> Condition:
        """For real inputs: the farthest of the networks' own cut-offs that lets in no exception.

        Each exception lies below some cut-off on the same sum, which is the next one to try.
        """
        from_above = opposite_terms(condition.terms)
        found: Row | None = exception
        trial = condition
        while found is not None:
            ceilings = [each for each in self.conditions_around(found) if each.terms == from_above]
            trial = opposite(ceilings[0], self.types) if ceilings else condition
            if trial.strength >= condition.strength:
                return condition
            found = self._exception([*others, trial], label)
        return trial

    def _exception(self, conditions: Iterable[Condition], first_label: int) -> Row | None:
        """A row that meets the conditions, and is no difference with this label."""
        return self._search.row(self._do_otherwise[first_label], *map(self._switch, conditions))

    def _is_whole(self, condition: Condition) -> bool:
        return is_whole(condition.terms, self.types)

    def _inside(self, region: Region) -> Any:
        return z3.And(self._session.truth(True), *map(self._switch, region.conditions))

    def _switch(self, condition: Condition) -> Any:
        """An unknown that is true just where the condition holds. Never call it in `supposing`."""
        if condition not in self._switches:
            switch = self._session.fresh()
            self._session.require(switch == self._formula(condition))
            self._switches[condition] = switch
        return self._switches[condition]

    def _formula(self, condition: Condition) -> Any:
        fires = self._session.fires(condition.unit, self._search.unknowns)
        return z3.Not(fires) if condition.is_strict else fires


def _conditions_of(bounds: Bounds, types: Types) -> Iterable[Condition]:
    for name, allowed in bounds.ranges.items():
        if allowed.low is not None:
            yield at_least({name: 1}, allowed.low, types)
        if allowed.high is not None:
            yield at_least({name: -1}, -allowed.high, types)
