"""Drawing one value for a claim about given models, often where a fault would show."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cache, partial
from random import Random

from npn.data.numbers import exact
from npn.inspection.plausible import USUAL_DENOMINATOR, round_step
from npn.model.ranges import Range
from npn_proofs.cases.row_grid import scale_of
from npn_proofs.cases.row_slots import Slot, Slots, Values
from npn_spec.language.base import subterms
from npn_spec.language.logic import Literal
from npn_spec.language.statement import Statement

_TRIES = 8
_PAST_THE_LANDMARKS = 100  # how far a value goes where its range is open


def literals_of(statement: Statement) -> list[Fraction]:
    """The numbers that the statement names."""
    return sorted({term.value for term in subterms(*statement.terms) if isinstance(term, Literal)})


def scale_for(slots: Slots, slot: Slot) -> int | None:
    """The steps to a unit in the sample's columns that the slot fills, if there are such."""
    samples = [(x.model.bounds.sample, x.name) for x in slots.columns_of(slot)]
    return max((scale_of(x.columns[name]) for x, name in samples if x), default=None)


class RandomValues:
    def __init__(self, statement: Statement, slots: Slots, *, is_coarse: bool = False) -> None:
        """If it `is_coarse`, a value has no more decimals than its column has in the sample."""
        self._scale = cache(partial(scale_for, slots)) if is_coarse else lambda _: None
        self._slots, self._literals = slots, literals_of(statement)
        self._landmarks = cache(self._find_landmarks)

    def draw(self, slot: Slot, others: Values, random: Random, *, strays: bool = False) -> Fraction:
        """A value of the slot's type; and nearly always in its range, unless it `strays`."""
        allowed = Range() if strays else self._slots.range_of(slot)
        for _ in range(_TRIES):
            value = self._of_its_type(slot, allowed, others, random)
            if value in allowed:
                break
        return value

    def _of_its_type(self, slot: Slot, allowed: Range, others: Values, random: Random) -> Fraction:
        type = self._slots.types[slot]
        if type == "boolean":
            return Fraction(random.randrange(2))
        way = random.choice(["real", "any", "any", "landmark", "other"])
        if way == "real" and (real := self._of_a_real_row(slot, random)) is not None:
            number = real
        elif way == "landmark":
            number = _at_or_beside(random.choice(self._landmarks(slot, allowed)), allowed, random)
        elif way == "other" and others:
            number = _at_or_beside(self._of_another_slot(slot, others, random), allowed, random)
        else:
            number = self._anywhere(slot, allowed, random)
        if type == "real" and (scale := self._scale(slot)) is not None:
            return Fraction(round(number * scale), scale)
        return number if type == "real" else Fraction(round(number))

    def _of_a_real_row(self, slot: Slot, random: Random) -> Fraction | None:
        columns = self._slots.columns_of(slot)
        if not columns:
            return None
        model, name = random.choice(columns)
        sample = model.bounds.sample
        return None if sample is None else exact(random.choice(sample.columns[name]))

    def _of_another_slot(self, slot: Slot, others: Values, random: Random) -> Fraction:
        """A premise often compares two values, and most often two of one column."""
        names = {column.name for column in self._slots.columns_of(slot)}
        alike = [value for other, value in others.items() if other.column in names]
        return random.choice(alike or list(others.values()))

    def _anywhere(self, slot: Slot, allowed: Range, random: Random) -> Fraction:
        marks = self._landmarks(slot, allowed)
        low = min(marks) - _PAST_THE_LANDMARKS if allowed.low is None else allowed.low
        high = max(marks) + _PAST_THE_LANDMARKS if allowed.high is None else allowed.high
        step = round_step(allowed) / 10
        return step * random.randint(math.floor(low / step), math.ceil(high / step))

    def _find_landmarks(self, slot: Slot, allowed: Range) -> list[Fraction]:
        """The allowed values at which something may change: ends, cut-offs and named numbers."""
        marks = [allowed.low, allowed.high, Fraction(0), *self._literals]
        for column in self._slots.columns_of(slot):
            marks += [column.range.low, column.range.high, *column.cut_offs]
        inside = [mark for mark in dict.fromkeys(marks) if mark is not None and mark in allowed]
        return inside or [USUAL_DENOMINATOR]


def _at_or_beside(centre: Fraction, allowed: Range, random: Random) -> Fraction:
    step = round_step(allowed)
    distance = random.choice([Fraction(0), Fraction(1), step, step / 10])
    return centre + random.choice([1, -1]) * distance
