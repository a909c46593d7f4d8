"""A model as z3 formulas: the one encoding that every question about a model rests on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import z3

from npn.data.numbers import exact
from npn.deadline import check_time
from npn.errors import InvalidInput
from npn.model.conditions import Outcome
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.scores import Above, FirstThatHolds, Leaf, Term, folded
from npn.model.smt import Session
from npn.model.units import Unit


def within(session: Session, bounds: Bounds, inputs: Mapping[str, Any]) -> Any:
    """That a row lies within the bounds: `Bounds.admit` as a formula."""
    conditions = []
    for name, allowed in bounds.ranges.items():

        def reaches(sign: int, end: Fraction | int, name: str = name) -> Any:
            return session.fires(Unit("bound", {name: sign}, sign * end), inputs)

        limits = [z3.Not(z3.And(reaches(1, gap), reaches(-1, gap))) for gap in sorted(allowed.gaps)]
        if allowed.is_bit:
            limits.append(z3.Or(reaches(-1, 0), reaches(1, 1)))
        if allowed.low is not None:
            is_open = allowed.excludes_low
            limits.append(z3.Not(reaches(-1, allowed.low)) if is_open else reaches(1, allowed.low))
        if allowed.high is not None:
            limits.append(reaches(-1, allowed.high))
        is_empty = [inputs[bounds.marks[name]]] if name in bounds.marks else []
        conditions.append(session.any_of([*is_empty, session.all_of(limits)]))
    return session.all_of(conditions)


class Formulas:
    """What a model does on one row, whose `inputs` are terms of the session, by their names."""

    def __init__(self, session: Session, model: Model, inputs: Mapping[str, Any]) -> None:
        self._session, self._model = session, model
        self.signals = dict(inputs)
        for unit in model.wiring:
            self.signals[unit.name] = session.fires(unit, self.signals)

    @cached_property
    def scores(self) -> list[Any]:
        return [self.sum_of(score) for score in self._model.scores]

    def sum_of(self, terms: Iterable[Term]) -> Any:
        return z3.Sum(self._session.number(0), *map(self.term, terms))

    def term(self, term: Term) -> Any:
        return folded(term, self._leaf, lambda signal, *sides: z3.If(self._is_on(signal), *sides))

    def _leaf(self, leaf: Leaf) -> Any:
        check_time()
        constant = self._session.number(leaf.constant)
        cells = [(self.signals[name], weight) for name, weight in leaf.weights]
        return constant + self._session.total(cells) if cells else constant

    def gives(self, outcome: Outcome) -> Any:
        """That the row's class is this one. It is false of a class that the model lacks."""
        classes = self._model.read_out.classes
        return self._session.any_of([self._wins(k) for k, x in enumerate(classes) if x == outcome])

    def differs_from(self, other: Formulas) -> Any:
        """That the two answers differ. Classes are compared by their names, and numbers by size."""
        if not (self._model.classes and other._model.classes):
            if any(isinstance(x, str) for x in [*self._model.classes, *other._model.classes]):
                raise InvalidInput("an amount cannot be compared with classes that are texts")
            return self.number != other.number
        if self._model.is_truth and other._model.is_truth:
            return self.gives(True) != other.gives(True)
        ways = [z3.And(self.gives(x), z3.Not(other.gives(x))) for x in self._model.classes]
        return self._session.any_of(ways)

    @cached_property
    def number(self) -> Any:
        """The amount; or the class, if all are numbers."""
        if not self._model.classes:
            return self.scores[0]
        return self._session.total([(self.gives(x), exact(x)) for x in self._model.classes])

    def _is_on(self, signal: str) -> Any:
        """A boolean field is a number in rows that also serve a model which takes it for one."""
        value = self.signals[signal]
        return value if z3.is_bool(value) else value != 0

    def _wins(self, position: int) -> Any:
        """That the read-out takes the class at this position."""
        read_out = self._model.read_out
        if isinstance(read_out, FirstThatHolds):
            holds = [self._is_on(name) for name in read_out.signals]
            return self._session.all_of([*map(z3.Not, holds[:position]), *holds[position:][:1]])
        rivals = [self._session.number(read_out.cut_off)] if isinstance(read_out, Above) else []
        scores = [*rivals, *self.scores]
        own = scores[position]
        return self._session.all_of(
            [*(own > x for x in scores[:position]), *(own >= x for x in scores[position + 1 :])]
        )
