"""The choices of a claim about given models as one flat list of numbers, to search among."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from npn.network.ranges import Range
from npn_spec.language.base import Symbol, subterms
from npn_spec.language.logic import TruthSymbol
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import Given, IntegerSymbol, RowSymbol, Setting, chosen_row
from npn_spec.language.statement import Statement


class Slot(NamedTuple):
    """One cell of a chosen row; or, without a column, any other choice."""

    choice: str
    column: str | None = None


Values: TypeAlias = dict[Slot, Fraction]
"""A truth counts as 0 or 1."""


class Slots:
    def __init__(self, statement: Statement) -> None:
        self.rows = {s.name: s.of for s in statement.choices if isinstance(s, RowSymbol)}
        self._others = {s.name: _type(s) for s in statement.choices if s.name not in self.rows}
        self.types = {
            Slot(name, column): type
            for name, model in self.rows.items()
            for column, type in model.types.items()
        }
        self.types |= {Slot(name): type for name, type in self._others.items()}
        self.replaces = {
            Slot(term.value.name): Slot(chosen_row(term.row).name, term.column)
            for term in subterms(*statement.terms)
            if isinstance(term, Setting) and isinstance(term.value, Symbol)
        }
        """For a choice that the claim puts into a row, the cell whose place it takes."""

    def input_of(self, slot: Slot) -> tuple[Given, str] | None:
        """The model and the column that the slot's value is for, if it is for any."""
        row, column = self.replaces.get(slot, slot)
        return None if column is None else (self.rows[row], column)

    def range_of(self, slot: Slot) -> Range:
        place = self.input_of(slot)
        return Range() if place is None else place[0].bounds.of(place[1])

    def values(self, case: Instance) -> Values:
        return {
            Slot(name, column): Fraction(choice if column is None else choice[column])
            for name, column in self.types
            for choice in [case.choices[name]]
        }

    def instance(self, values: Mapping[Slot, Fraction]) -> Instance:
        choices: dict[str, object] = {name: {} for name in self.rows}
        for (name, column), value in values.items():
            if column is not None:
                choices[name][column] = value  # type: ignore[index]
            else:
                choices[name] = value == 1 if self._others[name] == "boolean" else value
        return Instance(None, choices)


def _type(symbol: Symbol) -> str:
    if isinstance(symbol, TruthSymbol):
        return "boolean"
    return "integer" if isinstance(symbol, IntegerSymbol) else "real"


def cut_offs(model: Given, column: str) -> list[Fraction]:
    """The values of an input at which a unit that reads it alone changes its output."""
    units = () if model.network is None else model.network.units
    alone = [unit for unit in units if len(unit.weights) == 1 and unit.weights.get(column)]
    return [unit.threshold / unit.weights[column] for unit in alone]
