"""Drawing cases for a claim about given models.

A row starts as a real one where there is a sample. Then, for as long as some premise fails, one of
the values that it reads is drawn again.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

from hypothesis import strategies as st

from npn.data.numbers import exact
from npn.network.believable import round_step
from npn_proofs.cases.row_slots import Slot, Slots, Values, cut_offs
from npn_spec.language import rows
from npn_spec.language.base import Symbol, Term, subterms
from npn_spec.language.logic import Literal, Truth, conjuncts
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement

_REPAIRS = 24
_FEW_CASES = 4096
_UNBOUNDED = 100  # how far a value goes where nothing says


def row_instances(statement: Statement) -> st.SearchStrategy[Instance]:
    """Cases of which most meet the premises and are lively."""
    return st.randoms(use_true_random=True).map(_RandomRows(statement).instance)


def every_row_instance(statement: Statement) -> Iterator[Instance] | None:
    """All the cases, if there are so few that drawing would only repeat them."""
    slots = Slots(statement)
    options = []
    for slot, type in slots.types.items():
        allowed = slots.range_of(slot)
        if type == "boolean":
            options.append(range(2))
        elif type == "integer" and allowed.low is not None and allowed.high is not None:
            options.append(range(math.ceil(allowed.low), math.floor(allowed.high) + 1))
        else:
            return None
    if math.prod(each.stop - each.start for each in options) > _FEW_CASES:
        return None
    every = (dict(zip(slots.types, map(Fraction, c), strict=True)) for c in product(*options))
    return map(slots.instance, every)


class _RandomRows:
    def __init__(self, statement: Statement) -> None:
        self._slots = Slots(statement)
        wanted = conjuncts(statement.premise & statement.lively)
        self._wanted = [(truth, self._read_by(truth)) for truth in wanted]
        every = subterms(*statement.terms)
        self._literals = sorted({term.value for term in every if isinstance(term, Literal)})
        self._landmarks = cache(self._find_landmarks)

    def instance(self, random: Random) -> Instance:
        values = self._start(random)
        unmet = self._unmet(values)
        for _ in range(_REPAIRS):
            if not unmet or not unmet[0]:
                break
            slot = random.choice(unmet[0])
            trial = values | {slot: self._value(slot, values, random)}
            if len(now_unmet := self._unmet(trial)) <= len(unmet):
                values, unmet = trial, now_unmet
        return self._slots.instance(values)

    def _unmet(self, values: Values) -> list[list[Slot]]:
        """For each wanted truth that is false, the slots that it reads."""
        meaning, unmet = self._slots.instance(values).meaning(), []
        for truth, slots in self._wanted:
            if not meaning(truth):
                unmet.append(slots)
                if _bounds_a_chosen_row(truth):
                    return [slots] * (len(self._wanted) + 1)  # no model is asked about such a row
        return unmet

    def _read_by(self, truth: Truth) -> list[Slot]:
        read: list[Slot] = []
        for term in subterms(truth):
            if isinstance(term, rows.Bit | rows.Cell):
                read.append(Slot(rows.chosen_row(term.row).name, term.column))
            elif isinstance(term, rows.Label) or _bounds_a_chosen_row(term):
                name = rows.chosen_row(term.row).name  # type: ignore[attr-defined]
                read += [Slot(name, column) for column in self._slots.rows[name].types]
            elif isinstance(term, Symbol) and not isinstance(term, rows.RowSymbol):
                read.append(Slot(term.name))
        return read

    def _start(self, random: Random) -> Values:
        values: Values = {}
        earlier: dict[frozenset[tuple[str, str]], str] = {}
        for name, model in self._slots.rows.items():
            columns, sample = list(model.types), model.bounds.sample
            like = earlier.setdefault(frozenset(model.types.items()), name)
            changed = columns
            if like != name and random.random() < 0.7:
                values |= {Slot(name, x): values[Slot(like, x)] for x in columns}
                changed = random.sample(columns, min(random.choice([1, 1, 2]), len(columns)))
            elif sample is not None and random.random() < 0.8:
                real = sample.row(random.randrange(sample.height))
                values |= {Slot(name, x): real[x] for x in columns}
                changed = random.sample(columns, min(random.choice([0, 0, 1, 2]), len(columns)))
            for column in changed:
                values[Slot(name, column)] = self._value(Slot(name, column), values, random)
        for slot in self._slots.types:
            if slot.column is None:
                values[slot] = self._value(slot, values, random)
        return values

    def _value(self, slot: Slot, values: Values, random: Random) -> Fraction:
        """One of the slot's type and in its range."""
        type, allowed = self._slots.types[slot], self._slots.range_of(slot)
        for _ in range(8):
            value = (
                Fraction(random.randrange(2))
                if type == "boolean"
                else self._number(slot, values, random)
            )
            value = value if type == "real" else Fraction(round(value))
            if value in allowed:
                break
        return value

    def _number(self, slot: Slot, values: Values, random: Random) -> Fraction:
        """A real row's value, or any in the range; or one at or beside a number that matters."""
        allowed, place = self._slots.range_of(slot), self._slots.input_of(slot)
        sample = None if place is None else place[0].bounds.sample
        step = round_step(allowed, Fraction(0))
        way = random.choice(["real", "any", "any", "landmark", "other"])
        if way == "real" and place is not None and sample is not None:
            return exact(sample.columns[place[1]][random.randrange(sample.height)])
        if way == "landmark":
            centre = random.choice(self._landmarks(slot))
        elif way == "other" and values:
            twins = [v for s, v in values.items() if place is not None and s.column == place[1]]
            centre = random.choice(twins or list(values.values()))
        else:
            marks = self._landmarks(slot)
            low = min(marks) - _UNBOUNDED if allowed.low is None else allowed.low
            high = max(marks) + _UNBOUNDED if allowed.high is None else allowed.high
            finer = step / 10
            return finer * random.randint(math.floor(low / finer), math.ceil(high / finer))
        distance = random.choice([Fraction(0), Fraction(1), step, step / 10])
        return centre + random.choice([1, -1]) * distance

    def _find_landmarks(self, slot: Slot) -> list[Fraction]:
        allowed, place = self._slots.range_of(slot), self._slots.input_of(slot)
        marks = [allowed.low, allowed.high, Fraction(0), *self._literals]
        marks += [] if place is None else cut_offs(*place)
        return [mark for mark in marks if mark is not None and mark in allowed]


def _bounds_a_chosen_row(term: Term) -> bool:
    return isinstance(term, rows.Within) and isinstance(term.row, rows.RowSymbol)
