"""From any counterexample about given models to one that a person believes.

Its first row becomes a real one, or as near to one as is found. Later rows and numbers move toward
that, so that they differ from it only where they must, and then by round amounts.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from npn.deadline import OutOfTime, check_time
from npn.network.believable import Aim, near_target, nearest_rows, on_target
from npn_proofs.cases.row_slots import Slot, Slots, Values, cut_offs
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Given
from npn_spec.language.statement import Statement

_CELLS_TO_TRY = 6_000
_FEWEST_ROWS, _ROWS_OF_A_BLACK_BOX = 20, 300
_ROWS_TO_APPROACH = 150  # divided by the number of columns


def believable(statement: Statement, case: Instance) -> Instance:
    """A case that breaks the statement if this one does. Out of time, it is the best so far."""
    search = _Search(statement, case)
    with suppress(OutOfTime):
        if search.fails(search.values):
            search.run()
    return search.slots.instance(search.values)


def candidate_rows(model: Given, cells: dict[str, Fraction]) -> Iterator[dict[str, Fraction]]:
    """As many rows of the model's sample as can be tried at once, the nearest to `cells` first."""
    if (sample := model.bounds.sample) is not None:
        count = max(_CELLS_TO_TRY // max(len(cells), 1), _FEWEST_ROWS)
        count = count if model.network is not None else min(count, _ROWS_OF_A_BLACK_BOX)
        yield from map(sample.row, nearest_rows(sample, cells, count))


class _Search:
    def __init__(self, statement: Statement, case: Instance) -> None:
        self._is_broken = statement.premise & ~statement.conclusion
        self.slots = Slots(statement)
        self.values = self.slots.values(case)

    def fails(self, values: Values) -> bool:
        check_time()
        return self.slots.instance(values).meaning()(self._is_broken)

    def run(self) -> None:
        self._make_room()
        aims: dict[Slot, Aim] = {}
        first_with: dict[frozenset[str], str] = {}
        for name, model in self.slots.rows.items():
            first = first_with.setdefault(frozenset(model.types), name)
            own = self._aims(name, self._anchor(name) if first == name else self._cells(first))
            moved = near_target(self.values, own, self._fails_with)
            self.values = self._with_followers(moved)
            aims |= own
        for slot in self.slots.types:
            if slot.column is None:
                replaced = self.slots.replaces.get(slot)
                target = Fraction(0) if replaced is None else self.values[replaced]
                aims[slot] = self._aim(slot, target)
        # Each cell on its own now, and with it the other choices. Moving one may free another.
        self.values = near_target(self.values, dict(reversed(aims.items())), self.fails)

    def _make_room(self) -> None:
        """More real rows fail if a number that is put into a row is far from the cell's own."""
        for slot, cell in self.slots.replaces.items():
            allowed = self.slots.range_of(slot)
            end = allowed.high if self.values[slot] > self.values[cell] else allowed.low
            if end is not None and self.fails(
                trial := self.values | {slot: self._aim(slot, end).target}
            ):
                self.values = trial

    def _anchor(self, name: str) -> dict[str, Fraction]:
        """The real row that this one can become, or come nearest to; else typical values."""
        model, cells = self.slots.rows[name], self._cells(name)
        tried = []
        for row in candidate_rows(model, cells):
            if self._fails_with(self.values | {Slot(name, x): row[x] for x in row}):
                return row
            tried.append(row)

        def cells_left_over(row: dict[str, Fraction]) -> int:
            reached = on_target(self.values, self._aims(name, row), self._fails_with)
            return sum(reached[Slot(name, x)] != row[x] for x in row)

        nearest = islice(tried, _ROWS_TO_APPROACH // max(len(cells), 1) + 1)
        return min(nearest, key=cells_left_over, default={x: _typical(model, x) for x in cells})

    def _fails_with(self, trial: Values) -> bool:
        return self.fails(self._with_followers(trial))

    def _with_followers(self, trial: Values) -> Values:
        """A premise may tie two rows together, so cells that were equal move together."""
        if len(self.slots.rows) == 1:
            return trial
        moves = {(s.column, self.values[s]): v for s, v in trial.items() if v != self.values[s]}
        return {slot: moves.get((slot.column, value), value) for slot, value in trial.items()}

    def _cells(self, name: str) -> dict[str, Fraction]:
        return {x: self.values[Slot(name, x)] for x in self.slots.rows[name].types}

    def _aims(self, name: str, row: dict[str, Fraction]) -> dict[Slot, Aim]:
        return {Slot(name, x): self._aim(Slot(name, x), value) for x, value in row.items()}

    def _aim(self, slot: Slot, target: Fraction) -> Aim:
        type = self.slots.types[slot]
        fitting = target if type == "real" else Fraction(round(target))
        return Aim(fitting, type != "real", self.slots.range_of(slot))


def _typical(model: Given, column: str) -> Fraction:
    """Without a sample: the middle of the input's range, or one of its cut-offs, or zero."""
    allowed = model.bounds.of(column)
    if model.types[column] == "boolean":
        return Fraction(0 not in allowed)
    options = [*cut_offs(model, column), Fraction(0), allowed.low, allowed.high]
    if allowed.low is not None and allowed.high is not None:
        middle = (allowed.low + allowed.high) / 2
        options = [*(Fraction(round(middle, places)) for places in range(-1, 7)), middle]
    return next(value for value in options if value is not None and value in allowed)
