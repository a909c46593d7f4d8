"""The cases on which a claim about given models is tested: real rows, or drawn ones.

A drawn case is repaired: for as long as some premise fails, a value that it reads is drawn again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import NamedTuple

from hypothesis import strategies as st

from npn_proofs.cases.random_values import RandomValues
from npn_proofs.cases.row_slots import Slot, Slots, Values, as_slots
from npn_proofs.cases.sweeps import Hints, notable_steps
from npn_spec.language import rows
from npn_spec.language.base import Symbol, subterms
from npn_spec.language.logic import Truth, conjuncts
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement

_REPAIRS = 24

# How often a drawn case does each of these.
_COPIES_AN_EARLIER_ROW = 0.7
_STARTS_FROM_A_REAL_ROW = 0.8
_STRAYS = 0.1
"""Only rows have bounds. A claim must hold for its other choices outside them too."""


def row_instances(statement: Statement) -> st.SearchStrategy[Instance]:
    """Cases of which most meet the premises and are lively."""
    return st.randoms(use_true_random=True).map(_RandomRows(statement).instance)


def real_row_instances(statement: Statement, seed: int) -> Iterator[Instance]:
    """Each row of each model's sample, in the place of each chosen row that has its columns."""
    drawer, random = _RandomRows(statement, is_coarse=True), Random(seed)
    for name, owner in drawer.slots.rows.items():
        alike = [model for model in statement.models if model.schema.fields == owner.schema.fields]
        samples = {id(each.bounds.sample): each.bounds.sample for each in alike}
        for sample in (each for each in samples.values() if each is not None):
            for position in range(sample.height):
                yield drawer.instance(random, fixed=as_slots(name, sample.row(position)))


def swept_instances(
    statement: Statement, seed: int, hints: Hints, rounds: int
) -> Iterator[Instance]:
    """Cases in which a chosen row lies on one side of a step that a sweep has found.

    Any later row, and any choice that is put into that column, lies on the other side.
    """
    drawer, random = _RandomRows(statement, is_coarse=True), Random(seed)
    slots = drawer.slots
    for name, owner in slots.rows.items():
        twins = [each for each, other in slots.rows.items() if other.types == owner.types]
        if name != twins[0] or owner.bounds.sample is None:
            continue
        for column, here, there in notable_steps(owner, statement, hints, seed, rounds):
            fixed = as_slots(name, here)
            for twin in twins[1:]:
                fixed |= as_slots(twin, there)
            for slot, cells in slots.replaces.items():
                if Slot(name, column) in cells:
                    fixed[slot] = there[column]
            yield drawer.instance(random, fixed)


def drawn_instances(statement: Statement, seed: int) -> Iterator[Instance]:
    """Those of `row_instances`, without end, and no finer than the sample's columns are."""
    drawer, random = _RandomRows(statement, is_coarse=True), Random(seed)
    while True:
        yield drawer.instance(random)


class _Wish(NamedTuple):
    """A truth that a drawn case should meet, and the slots that may help it to."""

    truth: Truth
    reads: list[Slot]


class _RandomRows:
    def __init__(self, statement: Statement, *, is_coarse: bool = False) -> None:
        self.slots = Slots(statement)
        self._values = RandomValues(statement, self.slots, is_coarse=is_coarse)
        self._premises = self._wishes_of(statement.premise)
        self._liveliness = self._wishes_of(statement.lively)

    def instance(self, random: Random, fixed: Values | None = None) -> Instance:
        fixed = fixed or {}
        if len(fixed) == len(self.slots.types):
            return self.slots.instance(fixed)
        strays = not fixed and random.random() < _STRAYS
        values = dict(fixed)
        for name in self.slots.rows:
            if not fixed.keys() & self.slots.cells(name):
                values |= self._row(name, values, random)
        for slot in self.slots.types:
            if slot.column is None and slot not in fixed:
                values[slot] = self._values.draw(slot, values, random, strays=strays)
        wishes = self._premises if strays else self._premises + self._liveliness
        return self.slots.instance(self._repaired(values, wishes, fixed, random))

    def _row(self, name: str, earlier: Values, random: Random) -> Values:
        """An earlier row or a real one, with a cell or two drawn anew; or else all of them."""
        model, cells = self.slots.rows[name], self.slots.cells(name)
        drawn = {slot.choice: self.slots.rows[slot.choice] for slot in earlier}
        twins = [each for each, other in drawn.items() if other.types == model.types]
        sample = model.bounds.sample
        if twins and random.random() < _COPIES_AN_EARLIER_ROW:
            row = {cell: earlier[Slot(twins[0], cell.column)] for cell in cells}
            anew = random.choice([1, 1, 2])
        elif sample is not None and random.random() < _STARTS_FROM_A_REAL_ROW:
            row = as_slots(name, sample.row(random.randrange(sample.height)))
            anew = random.choice([0, 0, 1, 2])
        else:
            row, anew = {}, len(cells)
        for cell in random.sample(cells, min(anew, len(cells))):
            row[cell] = self._values.draw(cell, earlier | row, random)
        return row

    def _repaired(
        self, values: Values, wishes: Sequence[_Wish], fixed: Collection[Slot], random: Random
    ) -> Values:
        """A new value is kept unless it leaves more wishes unmet."""
        unmet = self._unmet(values, wishes)
        for _ in range(_REPAIRS):
            movable = [slot for slot in unmet[0].reads if slot not in fixed] if unmet else []
            if not movable:
                break
            slot = random.choice(movable)
            trial = values | {slot: self._values.draw(slot, values, random)}
            if len(still_unmet := self._unmet(trial, wishes)) <= len(unmet):
                values, unmet = trial, still_unmet
        return values

    def _unmet(self, values: Values, wishes: Sequence[_Wish]) -> list[_Wish]:
        meaning = self.slots.instance(values).meaning()
        return [wish for wish in wishes if not meaning(wish.truth)]

    def _wishes_of(self, truth: Truth) -> list[_Wish]:
        return [_Wish(each, list(self._read_by(each))) for each in conjuncts(truth)]

    def _read_by(self, truth: Truth) -> Iterator[Slot]:
        for term in subterms(truth):
            match term:
                case rows.Bit(row, column) | rows.Cell(row, column):
                    yield Slot(rows.chosen_row(row).name, column)
                case (
                    rows.Label(_, row)
                    | rows.Score(_, row)
                    | rows.Within(_, rows.RowSymbol() as row)
                ):
                    yield from self.slots.cells(rows.chosen_row(row).name)
                case Symbol(name) if name not in self.slots.rows:
                    yield Slot(name)
