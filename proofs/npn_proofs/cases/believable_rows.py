"""From any counterexample about given models to one that a person believes.

Its first row becomes a real one, or as near to one as is found. Later rows and numbers move toward
that, so that they differ from it only where they must, and then by round amounts.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from npn.deadline import OutOfTime, check_time
from npn.inspection.plausible import Aim, near_target, nearest_rows, on_target, usual_values
from npn.model.ranges import Range
from npn_proofs.cases.row_slots import Cells, Slot, Slots, Values, as_slots
from npn_spec.language.given import Given
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement

_CELLS_TO_TRY = 6_000
_FEWEST_ROWS = 20
_ROWS_OF_A_BLACK_BOX = 300
_CELLS_TO_APPROACH = 150  # to come near a row costs far more than to try it


def believable(statement: Statement, case: Instance) -> Instance:
    """A case that breaks the statement if this one does. Out of time, it is the best so far."""
    search = _Search(statement, case)
    with suppress(OutOfTime):
        if search.fails(search.values):
            search.run()
    return search.slots.instance(search.values)


def candidate_rows(model: Given, cells: Cells) -> Iterator[Cells]:
    """As many rows of the model's sample as can be tried at once, the nearest to `cells` first."""
    if (sample := model.bounds.sample) is not None:
        count = max(_CELLS_TO_TRY // max(len(cells), 1), _FEWEST_ROWS)
        count = count if model.black_box is None else min(count, _ROWS_OF_A_BLACK_BOX)
        yield from map(sample.row, nearest_rows(sample, cells, count))


class _Search:
    """Its `values` break the statement all along: a move is made only if they still do."""

    def __init__(self, statement: Statement, case: Instance) -> None:
        self._is_broken = statement.premise & ~statement.conclusion
        self.slots = Slots(statement)
        self.values = self.slots.values(case)
        firsts: dict[frozenset[str], str] = {}
        rows = self.slots.rows.items()
        self._leaders = {name: firsts.setdefault(frozenset(x.types), name) for name, x in rows}
        """For each row, the first that has its columns."""

    def fails(self, values: Values) -> bool:
        check_time()
        return self.slots.instance(values).meaning()(self._is_broken)

    def run(self) -> None:
        self._make_room()
        aims = self._move_rows()
        aims |= self._aims_of_other_choices()
        # Moving one value may free another, so all move once more: the last first, and each alone.
        self.values = near_target(self.values, dict(reversed(aims.items())), self.fails)
        for name, leader in self._leaders.items():
            if name != leader:
                self.values = on_target(
                    self.values, self._aims(name, self._cells(leader)), self.fails
                )

    def _make_room(self) -> None:
        """More real rows fail if a number that is put into a row is far from the cell's own."""
        for slot, (cell, *_) in self.slots.replaces.items():
            allowed = self.slots.range_of(slot)
            end = allowed.high if self.values[slot] > self.values[cell] else allowed.low
            if end is not None:
                trial = self.values | {slot: self._aim(slot, end).target}
                if self.fails(trial):
                    self.values = trial

    def _move_rows(self) -> dict[Slot, Aim]:
        """The first row over some columns goes toward a real one, and later rows toward it."""
        all_aims: dict[Slot, Aim] = {}
        for name, leader in self._leaders.items():
            aims = self._aims(name, self._anchor(name) if name == leader else self._cells(leader))
            moved = near_target(self.values, aims, self._fails_with_followers)
            self.values = self._with_followers(moved)
            all_aims |= aims
        return all_aims

    def _aims_of_other_choices(self) -> dict[Slot, Aim]:
        """One that is put into a row aims for the value that it replaces, and any other for 0."""
        aims = {}
        for slot in self.slots.types:
            if slot.column is None:
                replaced = self.slots.replaces.get(slot)
                aims[slot] = self._aim(slot, self.values[replaced[0]] if replaced else Fraction(0))
        return aims

    def _anchor(self, name: str) -> Cells:
        """The real row that this one can become, or come nearest to; else typical values."""
        model, cells = self.slots.rows[name], self._cells(name)
        if model.bounds.sample is None:
            return _typical_row(model)
        tried = []
        for row in candidate_rows(model, cells):
            if self._fails_with_followers(self.values | as_slots(name, row)):
                return row
            tried.append(row)

        def cells_out_of_reach(row: Cells) -> int:
            reached = on_target(self.values, self._aims(name, row), self._fails_with_followers)
            return sum(reached[slot] != value for slot, value in as_slots(name, row).items())

        return min(tried[: _CELLS_TO_APPROACH // max(len(cells), 1) + 1], key=cells_out_of_reach)

    def _fails_with_followers(self, trial: Values) -> bool:
        return self.fails(self._with_followers(trial))

    def _with_followers(self, trial: Values) -> Values:
        """A premise may tie two rows together, so cells of a column that were equal stay equal."""
        if len(self.slots.rows) == 1:
            return trial
        new_for_old = {
            (slot.column, old): trial[slot]
            for slot, old in self.values.items()
            if trial[slot] != old
        }
        return {slot: new_for_old.get((slot.column, value), value) for slot, value in trial.items()}

    def _cells(self, name: str) -> Cells:
        return {column: self.values[Slot(name, column)] for column in self.slots.rows[name].types}

    def _aims(self, name: str, row: Cells) -> dict[Slot, Aim]:
        return {slot: self._aim(slot, value) for slot, value in as_slots(name, row).items()}

    def _aim(self, slot: Slot, target: Fraction) -> Aim:
        is_whole = self.slots.types[slot] != "real"
        fitting = Fraction(round(target)) if is_whole else target
        return Aim(fitting, is_whole, self.slots.range_of(slot))


def _typical_row(given: Given) -> Cells:
    """Without a sample, only the model's cut-offs and its ranges hint at what is usual."""
    assert given.model is not None  # a black box has a sample
    usual = usual_values(given.types, reversed(given.model.wiring), given.model.denominators)
    return {
        name: _typical(usual[name], given.bounds.of(name), is_a_bit=type == "boolean")
        for name, type in given.types.items()
    }


def _typical(usual: Fraction, allowed: Range, *, is_a_bit: bool) -> Fraction:
    """The middle of a range that has two ends; or else the usual value, or the one end."""
    options = [usual, allowed.low, allowed.high]
    if is_a_bit:
        options = [Fraction(0), Fraction(1)]
    elif allowed.low is not None and allowed.high is not None:
        middle = (allowed.low + allowed.high) / 2
        roundest_first = (Fraction(round(middle, places)) for places in range(-1, 7))
        options = [*roundest_first, middle, allowed.low]
    return next(value for value in options if value is not None and value in allowed)
