"""From nested conditions to the tests and units of a model."""

from __future__ import annotations

from collections.abc import Iterable

from npn.model.conditions import (
    Condition,
    Count,
    Elementary,
    Field,
    Flag,
    Not,
    Switch,
    all_of,
    any_of,
)
from npn.model.model import Model
from npn.model.schema import Schema
from npn.model.scores import FirstThatHolds
from npn.model.units import Unit, unit_names


class Lowering:
    """The tests and the units so far. A condition that stands twice has one signal."""

    def __init__(self, fields: Iterable[Field]) -> None:
        self._schema = Schema(fields)
        self._names = unit_names([each.name for each in self._schema.inputs])
        self._signals: dict[Condition, str] = {}
        self.tests: dict[str, Elementary] = {}
        self.units: list[Unit] = []

    def signal(self, condition: Condition) -> str:
        """The name of a signal that is 1 just where the condition holds."""
        if condition not in self._signals:
            self._signals[condition] = self._new_signal(condition)
        return self._signals[condition]

    def _new_signal(self, condition: Condition) -> str:
        match condition:
            case Not(inner):
                return self._unit([(-1, inner)], 0)
            case Count(terms, least):
                return self._unit(terms, least)
            case Switch(when, then, otherwise):
                return self.signal(any_of(all_of(when, then), all_of(Not(when), otherwise)))
            case Flag(column) if column not in self._schema.marks:
                return column
        name = next(self._names)
        self.tests[name] = condition
        return name

    def _unit(self, terms: Iterable[tuple[int, Condition]], threshold: int) -> str:
        weights: dict[str, int] = {}
        for points, term in terms:
            source = self.signal(term)
            weights[source] = weights.get(source, 0) + points
        self.units.append(Unit(next(self._names), weights, threshold))
        return self.units[-1].name


def truth_model(fields: Iterable[Field], condition: Condition) -> Model:
    """The model that gives `True` just where the condition holds."""
    fields = tuple(fields)
    parts = Lowering(fields)
    read_out = FirstThatHolds((parts.signal(condition),), (True, False))
    return Model(fields, parts.tests, tuple(parts.units), read_out)
