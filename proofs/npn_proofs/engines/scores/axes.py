"""The cells that the models read, as the axes of a box, and what a way says of them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from npn.data.numbers import real_text
from npn.errors import InternalError
from npn.inspection.boxes.bands import Bands, Box, Mask, Space
from npn.inspection.boxes.pieces import Condition
from npn.inspection.boxes.trees import Trees, trees_of
from npn_proofs.engines.scores.ways import Asked, Way
from npn_proofs.smt.solver import Solver
from npn_proofs.smt.text import Formula, and_, equal, ite, not_, or_, text


@dataclass(frozen=True)
class Axis:
    """One cell of one or more rows."""

    bands: Bands
    number: str
    is_empty: Formula

    def lies_in(self, mask: Mask) -> Formula:
        if mask == self.bands.all:
            return True
        runs = []
        for low, high in self.bands.runs(mask):
            ends = [("> >=", low), ("<= <", high)]
            runs.append(
                and_(
                    f"({signs.split()[not cut[1]]} {self.number} {real_text(cut[0])})"
                    for signs, cut in ends
                    if cut is not None
                )
            )
        is_filled = and_([not_(self.is_empty), or_(runs)])
        return or_([self.is_empty, is_filled]) if mask & self.bands.empty else is_filled

    def is_same(self, other: Axis) -> Formula:
        numbers = or_([self.is_empty, equal(self.number, other.number)])
        return and_([equal(self.is_empty, other.is_empty), numbers])

    def is_at_most(self, other: Axis) -> Formula:
        filled = not_(or_([self.is_empty, other.is_empty]))
        return and_([filled, f"(<= {self.number} {other.number})"])


class Axes:
    """A space and a box in it that hold every case of the way. z3 has shown that they do."""

    def __init__(self, way: Way, asked: Sequence[Asked], solver: Solver) -> None:
        self.trees: Trees = trees_of(tuple(dict.fromkeys(each.model for each in asked)))
        self.axes: list[Axis] = []
        self._of_cell: dict[tuple[Asked, str], int] = {}
        self._facts: list[Formula] = []
        self._is_possible = solver.probing(way.query)
        for each in asked:
            for field in each.model.schema_read.fields.values():
                self._of_cell[each, field.name] = self._placed(each, self.trees.bands[field])
        self.space = Space([each.bands for each in self.axes], list(self._orders()))
        self.box: Box = tuple(_possible_bands(each, self._is_possible) for each in self.axes)
        facts = and_([*self._facts, self.holding(self.box)])
        query = f"{way.query}\n(assert {text(not_(facts))})"
        if solver.solve(query, "the box that holds every case") is not None:
            raise InternalError("a case lies outside the box that was to hold all")

    def holding(self, box: Box) -> Formula:
        return and_(axis.lies_in(mask) for axis, mask in zip(self.axes, box, strict=True))

    def of(self, asked: Asked) -> dict[str, int]:
        """The axis of each column that the model reads."""
        return {name: self._of_cell[asked, name] for name in asked.model.schema_read.fields}

    def conditions(self, asked: Asked) -> dict[str, Condition]:
        return self.trees.conditions(asked.model, self.of(asked))

    def _placed(self, asked: Asked, bands: Bands) -> int:
        """The axis of this cell: an earlier one, if the way makes the two the same."""
        cell, mark = asked.cells[bands.field.name], asked.model.schema.marks.get(bands.field.name)
        number = ite(cell, "1.0", "0.0") if bands.field.type == "boolean" else text(cell)
        axis = Axis(bands, number, False if mark is None else asked.cells[mark])
        for position, other in enumerate(self.axes):
            if other.bands is bands and (other == axis or self._follows(axis.is_same(other))):
                return position
        self.axes.append(axis)
        return len(self.axes) - 1

    def _orders(self) -> Iterator[tuple[int, int]]:
        for pair in combinations(range(len(self.axes)), 2):
            for lower, upper in (pair, pair[::-1]):
                first, second = self.axes[lower], self.axes[upper]
                if first.bands is second.bands and self._follows(first.is_at_most(second)):
                    yield lower, upper

    def _follows(self, fact: Formula) -> bool:
        """If so, it is noted, for the query on which the verdict rests."""
        if self._is_possible(not_(fact)):
            return False
        self._facts.append(fact)
        return True


def _possible_bands(axis: Axis, is_possible: Callable[[Formula], bool]) -> Mask:
    """Mostly all are, so whole halves are tried only from an end that is not."""
    bands = axis.bands

    def has_some(mask: Mask) -> bool:
        return is_possible(axis.lies_in(mask))

    def first_of(ladder: Sequence[Mask]) -> int:
        """The first of some growing sets of bands that has a case."""
        return 0 if has_some(ladder[0]) else bisect_left(ladder, True, key=has_some)

    empty = bands.empty if bands.empty and has_some(bands.empty) else 0
    positions = range(len(bands.cuts) + 1)
    if bands.field.categories:
        return empty | sum(1 << k for k in positions if has_some(1 << k))
    below = first_of([(2 << k) - 1 for k in positions])
    above = first_of([bands.filled >> k << k for k in reversed(positions)])
    return empty | (bands.filled >> above) >> below << below
