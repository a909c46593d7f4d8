"""Regions in which any two models disagree, from z3: growing one from a row, and checking it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import z3

from npn.data.numbers import roundest_between
from npn.errors import InternalError
from npn.inspection.answers import FALL, RISE, Labels, amount_at, labels_at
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
from npn.inspection.regions import Pair, Region
from npn.inspection.solving import RowSearch
from npn.model.model import Model
from npn.model.ranges import Bounds

_TRIES_FOR_A_LIMIT, _MOST_HALVINGS = 5, 60
_CLOSE_ENOUGH = Fraction(1, 10**7)


class SolverPair(Pair):
    """Its regions are those of the exact models. At their edges, a library may round either way."""

    def __init__(self, first: Model, second: Model, bounds: Bounds) -> None:
        super().__init__(first, second, bounds)
        self.has_rough_edges = first.library is not None or second.library is not None
        self._search = RowSearch(self.schema, bounds)
        self._session = session = self._search.session
        self._switches: dict[Inequality | Among, Any] = {}
        disagree = self._ways(replace(first, library=None), replace(second, library=None))
        surely = self._ways(first, second) if self.has_rough_edges else disagree
        self._disagree = {key: session.switch_for(each) for key, each in surely.items()}
        self._do_otherwise = {
            key: session.switch_for(z3.Not(each)) for key, each in disagree.items()
        }

    def _ways(self, first: Model, second: Model) -> dict[Labels, Any]:
        """Where they surely have each of the `ways_to_differ`."""
        if not first.classes:
            (old,), (new,) = map(self._search.score_ranges, (first, second))
            return {RISE: old[1] < new[0], FALL: new[1] < old[0]}
        (one, _), (other, _) = map(self._search.rounded_classes, (first, second))
        return {(a, b): z3.And(one[a], other[b]) for a, b in self.ways_to_differ}

    def check_region(self, region: Region) -> None:
        """By z3: every row of the region has the labels that it says."""
        if self._exception(region.conditions, region.labels) is not None:
            raise InternalError("a region of differences failed its check")

    def row_outside(self, regions: Iterable[Region], labels: Labels) -> Row | None:
        """A difference with these labels that no region holds; `None` if z3 shows there is none."""
        outside = [z3.Not(self._inside(region)) for region in regions]
        with self._session.supposing(*outside):
            return self._search.row(self._disagree[labels])

    def can_grow_from(self, row: Row, labels: Labels) -> bool:
        exact = (replace(each, library=None) for each in (self.first, self.second))
        return not self.has_rough_edges or labels_at(next(exact), next(exact), row) == labels

    def is_covered(self, region: Region, others: Iterable[Region]) -> bool:
        """Whether each of its rows lies in one of the others."""
        outside = [z3.Not(self._inside(other)) for other in others]
        with self._session.supposing(self._inside(region), *outside):
            return self._session.solve() is None

    def is_met_by_every_difference(self, condition: Inequality | Among) -> bool:
        fails = z3.Not(self._switch(condition))
        ways = self._disagree.values()
        return not self.has_rough_edges and all(self._session.solve(fails, x) is None for x in ways)

    def region_around(self, row: Row, labels: Labels) -> Region:
        """A checked region that holds this difference. Its conditions are few, and loose."""
        marks = set(self.schema.marks.values())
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
        if self.first.classes or self.has_rough_edges:
            return region
        return replace(region, size=self._size(region, row))

    def _size(self, region: Region, row: Row) -> tuple[Fraction, Fraction | None]:
        """Bounds on how far apart the amounts are, which z3 shows of every row of the region."""
        lower, higher = (self.first, self.second)[:: 1 if region.labels == RISE else -1]
        ((low, _),), ((high, _),) = map(self._search.score_ranges, (lower, higher))
        inside = self._inside(region)

        def above(bound: Fraction, sign: int) -> Fraction | None:
            with self._session.supposing(inside, sign * (high - low) > self._session.number(bound)):
                found = self._search.row()
            return None if found is None else sign * gap_at(found)

        def gap_at(found: Row) -> Fraction:
            return amount_at(higher, found)[0] - amount_at(lower, found)[0]

        least = -_ceiling(partial(above, sign=-1), -gap_at(row), Fraction(0))
        limit = 2 * gap_at(row)
        for _ in range(_TRIES_FOR_A_LIMIT):
            if (found := above(limit, 1)) is None:
                return least, _ceiling(partial(above, sign=1), gap_at(row), limit)
            limit = 1000 * found
        return least, None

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


def _ceiling(
    above: Callable[[Fraction], Fraction | None], reached: Fraction, limit: Fraction
) -> Fraction:
    """A close and round bound on some values, of which one is `reached` and none is over `limit`.

    `above` gives a value that is over a number, if there is one.
    """
    for _ in range(_MOST_HALVINGS):
        if (higher := above(reached)) is None:
            return reached
        reached, quarter = higher, (limit - higher) / 4
        if quarter <= abs(limit) * _CLOSE_ENOUGH:
            break
        middle = roundest_between(reached + quarter, limit - quarter)
        reached, limit = (reached, middle) if (found := above(middle)) is None else (found, limit)
    return limit
