"""Regions in which two models disagree: growing one from a row, and checking it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import z3

from npn.errors import InternalError
from npn.inspection.inequalities import (
    Among,
    Inequality,
    Row,
    bit_as_in,
    conditions_around,
    is_whole,
    opposite,
    opposite_terms,
)
from npn.inspection.solving import RowSearch
from npn.model.conditions import Outcome
from npn.model.model import Model
from npn.model.ranges import Bounds

Labels: TypeAlias = tuple[Outcome, Outcome]
"""The class that the first model gives, and that of the second."""


@dataclass(frozen=True)
class Region:
    """The rows that meet all the conditions. The models give each of them these two labels."""

    conditions: tuple[Inequality | Among, ...]
    labels: Labels

    def __contains__(self, row: Row) -> bool:
        return all(condition.holds(row) for condition in self.conditions)


class Pair:
    """Two models over the same fields. Every question is about the rows within `bounds`."""

    def __init__(self, first: Model, second: Model, bounds: Bounds) -> None:
        self.first, self.second, self.bounds = first, second, bounds
        self.schema = first.schema
        self._search = RowSearch(self.schema, bounds)
        self.types = self._search.types
        self._session = session = self._search.session
        self._switches: dict[Inequality | Among, Any] = {}
        one, other = self._search.classes(first), self._search.classes(second)
        disagree = {(a, b): z3.And(one[a], other[b]) for a in one for b in other if a != b}
        self.ways_to_differ: list[Labels] = list(disagree)
        self._disagree = {key: session.switch_for(each) for key, each in disagree.items()}
        self._do_otherwise = {
            key: session.switch_for(z3.Not(each)) for key, each in disagree.items()
        }

    def labels_of(self, row: Row) -> Labels:
        return self.first.class_at(row), self.second.class_at(row)

    def check_row(self, row: Row, region: Region) -> None:
        """By exact evaluation: the row lies in the region, and has the labels that it says."""
        one, other = labels = self.labels_of(row)
        is_inside = self._search.admits(row) and row in region
        if not is_inside or labels != region.labels or one == other:
            raise InternalError("an example of a difference failed its exact check")

    def check_region(self, region: Region) -> None:
        """By z3: every row of the region has the labels that it says."""
        if self._exception(region.conditions, region.labels) is not None:
            raise InternalError("a region of differences failed its check")

    def row_outside(self, regions: Iterable[Region], labels: Labels) -> Row | None:
        """A difference with these labels that no region holds; `None` if z3 shows there is none."""
        outside = [z3.Not(self._inside(region)) for region in regions]
        with self._session.supposing(*outside):
            return self._search.row(self._disagree[labels])

    def is_covered(self, region: Region, others: Iterable[Region]) -> bool:
        """Whether each of its rows lies in one of the others."""
        outside = [z3.Not(self._inside(other)) for other in others]
        with self._session.supposing(self._inside(region), *outside):
            return self._session.solve() is None

    def is_met_by_every_difference(self, condition: Inequality | Among) -> bool:
        fails = z3.Not(self._switch(condition))
        return all(self._session.solve(fails, each) is None for each in self._disagree.values())

    def region_around(self, row: Row) -> Region:
        """A checked region that holds this difference. Its conditions are few, and loose."""
        labels, marks = self.labels_of(row), set(self.schema.marks.values())
        # Long sums are the hardest to read, so they get the first chance to go. A mark gets the
        # last, since it is enough where a cell's value does not matter.
        in_turn = sorted(
            self._about_cells(row), key=lambda c: (c.terms[0][0] in marks, -len(c.terms))
        )
        switches = {condition: self._switch(condition) for condition in in_turn}
        exceptions = self._search.needed(switches, self._do_otherwise[labels])
        conditions = list(exceptions)
        for place, (condition, exception) in enumerate(exceptions.items()):
            others = conditions[:place] + conditions[place + 1 :]
            if isinstance(condition, Among):
                conditions[place] = self._widest(condition, others, labels)
            else:
                loosest = self._loosest_whole if self._is_whole(condition) else self._loosest
                conditions[place] = loosest(condition, others, labels, exception)
        filled = [bit_as_in(row, mark, self.types) for c in conditions for mark in self._marks(c)]
        region = Region(tuple(dict.fromkeys([*conditions, *filled])), labels)
        self.check_region(region)
        return region

    def conditions_around(self, row: Row) -> list[Inequality]:
        return conditions_around(row, (self.first, self.second), self.types)

    def _about_cells(self, row: Row) -> Iterator[Inequality | Among]:
        """`conditions_around`, with none on an empty cell's value or on an order of categories."""
        for condition in self.conditions_around(row):
            name = condition.terms[0][0]
            if any(row[mark] for mark in self._marks(condition)):
                continue
            is_category = name in self.schema.fields and self.schema.fields[name].categories
            yield Among(name, frozenset([int(row[name])])) if is_category else condition

    def _marks(self, condition: Inequality | Among) -> list[str]:
        """Those of the cells whose values it reads."""
        marks = self.schema.marks
        return [marks[name] for name, _ in condition.terms if name in marks]

    def _widest(self, among: Among, others: Sequence[Inequality | Among], labels: Labels) -> Among:
        """With each category that lets in no exception."""
        every = range(len(self.schema.fields[among.name].categories))
        fitting = (
            position
            for position in every
            if position in self.bounds.of(among.name)
            and self._exception([*others, Among(among.name, frozenset([position]))], labels) is None
        )
        return Among(among.name, frozenset(fitting))

    def _loosest_whole(
        self,
        condition: Inequality,
        others: Sequence[Inequality | Among],
        labels: Labels,
        exception: Row,
    ) -> Inequality:
        """The lowest bound that lets in no exception, by bisection. Most cannot move at all."""
        good, bad = condition.bound, condition.total(exception)
        trial = good - 1
        while good - bad > 1:
            found = self._exception([*others, Inequality(condition.terms, trial)], labels)
            good, bad = (trial, bad) if found is None else (good, condition.total(found))
            trial = Fraction((good + bad) // 2)
        return Inequality(condition.terms, good)

    def _loosest(
        self,
        condition: Inequality,
        others: Sequence[Inequality | Among],
        labels: Labels,
        exception: Row,
    ) -> Inequality:
        """For real inputs: the farthest of the models' own cut-offs that lets in no exception.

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
            found = self._exception([*others, trial], labels)
        return trial

    def _exception(self, conditions: Iterable[Inequality | Among], labels: Labels) -> Row | None:
        """A row that meets the conditions, and is no difference with these labels."""
        return self._search.row(self._do_otherwise[labels], *map(self._switch, conditions))

    def _is_whole(self, condition: Inequality) -> bool:
        return is_whole(condition.terms, self.types)

    def _inside(self, region: Region) -> Any:
        return z3.And(self._session.truth(True), *map(self._switch, region.conditions))

    def _switch(self, condition: Inequality | Among) -> Any:
        """An unknown that is true just where the condition holds of cells that are not empty.

        Never call it in `supposing`.
        """
        if condition not in self._switches:
            holds = self._search.formula(condition)
            for mark in self._marks(condition):
                holds = z3.And(holds, z3.Not(self._search.unknowns[mark]))
            self._switches[condition] = self._session.fresh()
            self._session.require(self._switches[condition] == holds)
        return self._switches[condition]
