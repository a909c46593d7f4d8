"""The reason for a row's label under any model, from z3."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any

import z3

from npn.errors import InternalError
from npn.inspection.answers import label_at
from npn.inspection.inequalities import Row, signals_on_top
from npn.inspection.nearest import nearest_value
from npn.inspection.reason import Reason
from npn.inspection.solving import RowSearch
from npn.model.conditions import Outcome
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.scores import names_read_by
from npn.model.units import Unit, without_zeros

_ROUNDS_OF_MOVING_NEARER = 4


class SolverReasons:
    def __init__(self, model: Model, bounds: Bounds) -> None:
        self._model, schema = model, model.schema_read
        self._inputs = {each.name: each for each in schema.inputs}
        self._cells = {name: [name] for name in schema.fields}
        for name, mark in schema.marks.items():
            self._cells[name].append(mark)
        self._cell_of = {name: cell for cell, names in self._cells.items() for name in names}
        ranges = {name: each for name, each in bounds.ranges.items() if name in self._inputs}
        self._bounds = Bounds(ranges, marks=schema.marks)
        self._search = RowSearch(schema, self._bounds)
        self._session = self._search.session
        surely, maybe = self._search.rounded_classes(model)
        self._other_than = {x: self._session.switch_for(z3.Not(y)) for x, y in maybe.items()}
        self._maybe_other_than = self._other_than
        if model.library is not None:
            switch_for = self._session.switch_for
            self._maybe_other_than = {x: switch_for(z3.Not(y)) for x, y in surely.items()}
        self._keeps = {name: self._session.fresh() for name in self._cells}
        self._limits: dict[int, Any] = {}
        self._cut_offs = _cut_offs(self._model)
        self._known: dict[Hashable, Reason] = {}

    def of(self, row: Row, label: Outcome) -> Reason:
        """z3 is asked only once about rows that no unit can tell apart."""
        likeness = self._likeness(row)
        if likeness not in self._known:
            self._known[likeness] = self._found(row, label)
        reason = self._known[likeness]
        if reason.flip is not None:
            reason = replace(reason, flip=self._nearer(row, reason.flip, reason.label))
        return reason

    def _check_by_solver(self, reason: Reason) -> None:
        """By z3: the cells force the label, and no fewer cells than those of the flip change it."""
        other_label = self._other_than[reason.label]
        keeps = [self._keeps[name] for name in reason.forcing]
        if self._session.solve(other_label, *keeps) is not None:
            raise InternalError("cells that should force a label failed their check")
        fewer = (
            len(self._cells) if reason.flip is None else len(self._cells.keys() & reason.flip) - 1
        )
        if self._changing_at_most(fewer, reason.label) is not None:
            raise InternalError("a change that should be the smallest failed its check")

    def _values(self, row: Row, cells: Iterable[str]) -> Row:
        return {name: row[name] for cell in cells for name in self._cells[cell]}

    def _likeness(self, row: Row) -> Hashable:
        """The row, with each cell that only meets cut-offs replaced by which of them it passes.

        Between two rows of one likeness any cell can be swapped, and no unit changes. So the same
        cells force their labels, and the same changes flip them.
        """
        return tuple(
            tuple(unit.fires(row) for unit in self._cut_offs[name])
            if name in self._cut_offs
            else row[name]
            for name in self._inputs
        )

    @contextmanager
    def _about(self, row: Row) -> Iterator[None]:
        """Meanwhile, assuming one of `_keeps` holds that cell at its value in this row."""
        keeps = {name: self._keeps[self._cell_of[name]] for name in self._inputs}
        ties = [z3.Implies(keep, self._is_as_in(row, name)) for name, keep in keeps.items()]
        with self._session.supposing(*ties):
            yield

    def _is_as_in(self, row: Row, name: str) -> Any:
        is_bit, session = self._inputs[name].type == "boolean", self._session
        value = session.truth(row[name] == 1) if is_bit else session.number(row[name])
        return self._search.unknowns[name] == value

    def _found(self, row: Row, label: Outcome) -> Reason:
        with self._about(row):
            if self._model.library is not None:
                return self._despite_rounding(row, label)
            forcing = self._search.needed(self._keeps, self._other_than[label])
            reason = Reason(label, forcing, self._smallest_flip(row, label) if forcing else None)
            self._check_by_solver(reason)
        return reason

    def _despite_rounding(self, row: Row, label: Outcome) -> Reason:
        """A cell goes if no rounding can give another label, and is needed if every one does."""
        surely, maybe, keeps = self._other_than[label], self._maybe_other_than[label], self._keeps
        cells = list(self._search.needed(keeps, maybe))
        if not cells:
            return Reason(label, {}, None)
        rest = {cell: [keeps[x] for x in cells if x != cell] for cell in cells}
        others = {cell: self._search.row(surely, *rest[cell]) for cell in cells}
        # A library rounds z3's fractions to doubles, which may bring the label back.
        forcing = {
            cell: other if other and label_at(self._model, other) not in (label, None) else None
            for cell, other in others.items()
        }
        if (flip := self._smallest_flip(row, label)) is None:
            return Reason(label, forcing, None, is_smallest=False)
        fewer = len(self._cells.keys() & flip) - 1
        with self._session.supposing(self._limit(fewer)):
            return Reason(label, forcing, flip, not fewer or self._session.solve(maybe) is None)

    def _smallest_flip(self, row: Row, label: Outcome) -> Row | None:
        for count in range(1, len(self._cells) + 1):
            changed = self._changing_at_most(count, label)
            if changed is not None:
                return self._last_of_its_size(row, changed, count, label)
        return None

    def _last_of_its_size(self, row: Row, changed: Row, count: int, label: Outcome) -> Row:
        """Spare the earliest cells, so that the choice is ours and does not vary with z3's past.

        Then a cell is emptied only if no other value would do.
        """
        wishes = [(self._cells[cell], keep) for cell, keep in self._keeps.items()]
        marks = self._bounds.marks.values()
        wishes += [([mark], self._is_as_in(row, mark)) for mark in marks]
        kept: list[Any] = []
        with self._session.supposing(self._limit(count)):
            for names, keep in wishes:
                if any(changed[name] != row[name] for name in names):
                    changed = self._search.row(self._other_than[label], *kept, keep) or changed
                if all(changed[name] == row[name] for name in names):
                    kept.append(keep)
        differing = [x for x in self._cells if self._values(changed, [x]) != self._values(row, [x])]
        return self._values(changed, differing)

    def _changing_at_most(self, count: int, label: Outcome) -> Row | None:
        """A row that has another label, and differs in so many cells at most."""
        with self._session.supposing(self._limit(count)):
            return self._search.row(self._other_than[label])

    def _limit(self, count: int) -> Any:
        """The formula that at most so many cells change."""
        if count not in self._limits:
            # To keep all but so many cells is a threshold unit too. z3 refutes it far sooner if
            # it counts the cells in the order in which the model adds them up.
            added = (name for name in _in_order_of_adding(self._model) if name in self._cell_of)
            cells = {self._cell_of[name]: 1 for name in [*added, *self._cells]}
            limit = Unit("limit", cells, len(cells) - count)
            self._limits[count] = self._session.fires(limit, self._keeps)
        return self._limits[count]

    def _nearer(self, row: Row, flip: Row, old: Outcome) -> Row:
        """Move each new value toward the old one. That may make room for the others to move."""
        changed = {**row, **flip}
        for _ in range(_ROUNDS_OF_MOVING_NEARER):
            before = dict(changed)
            for name in flip:
                if name in self._cells:
                    changed[name] = self._nearest(row, changed, name, old)
            if changed == before or len(flip) == 1:
                break
        return {name: changed[name] for name in flip}

    def _nearest(self, row: Row, changed: Row, name: str, old: Outcome) -> Fraction:
        was_empty = name in self._bounds.marks and row[self._bounds.marks[name]]
        wanted, allowed = None if was_empty else row[name], self._bounds.of(name)
        return nearest_value(self._model, changed, self._inputs[name], wanted, allowed, old)


def _cut_offs(model: Model) -> dict[str, list[Unit]]:
    """For each number that no unit or score adds to anything else, the units that read it."""
    added = {name for score in model.scores for term in score for name in names_read_by(term)}
    numbers = (each.name for each in model.schema_read.inputs if each.type != "boolean")
    readers: dict[str, list[Unit]] = {name: [] for name in numbers if name not in added}
    for unit in map(without_zeros, model.wiring):
        for name in unit.weights.keys() & readers.keys():
            readers[name].append(unit)
    return {
        name: units
        for name, units in readers.items()
        if all(len(unit.weights) == 1 for unit in units)
    }


def _in_order_of_adding(model: Model) -> list[str]:
    """The inputs, depth first from the output, and the heaviest source of each unit first."""
    sources = {unit.name: unit.weights for unit in model.wiring}
    seen: dict[str, None] = {}
    waiting = signals_on_top(model)[::-1]
    while waiting:
        name = waiting.pop()
        if name not in seen:
            seen[name] = None
            weights = sources.get(name, {})
            heaviest_first = sorted(weights, key=lambda source: -abs(weights[source]))
            waiting += heaviest_first[::-1]
    return [name for name in seen if name not in sources]
