"""The choices of a claim about given models as one flat list of numbers, to search among."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from npn.data.table import InputType
from npn.inspection.plausible import cut_off
from npn.model.ranges import Range
from npn_spec.language.base import Symbol, subterms
from npn_spec.language.given import Given
from npn_spec.language.logic import TruthSymbol
from npn_spec.language.meaning import Instance
from npn_spec.language.rows import IntegerSymbol, RowSymbol, Setting, chosen_row
from npn_spec.language.statement import Statement


class Slot(NamedTuple):
    """One cell of a chosen row; or, without a column, any other choice."""

    choice: str
    column: str | None = None


Cells: TypeAlias = Mapping[str, Fraction]
"""One row, by the names of its columns."""

Values: TypeAlias = dict[Slot, Fraction]
"""A truth counts as 0 or 1."""


class Column(NamedTuple):
    """One input of a given model."""

    model: Given
    name: str

    @property
    def range(self) -> Range:
        return self.model.bounds.of(self.name)

    @property
    def cut_offs(self) -> list[Fraction]:
        """The values at which a unit that reads this input alone, or in a ratio, turns."""
        if (model := self.model.model) is None:
            return []
        values = (cut_off(unit, self.name, model.denominators) for unit in model.wiring)
        return [value for value in values if value is not None]


def as_slots(row: str, cells: Cells) -> Values:
    return {Slot(row, column): value for column, value in cells.items()}


class Slots:
    """Those of one statement, and the way between their values and a case."""

    def __init__(self, statement: Statement) -> None:
        self.rows = {s.name: s.of for s in statement.choices if isinstance(s, RowSymbol)}
        self._others = {s.name: _type(s) for s in statement.choices if s.name not in self.rows}
        self.types = {
            Slot(name, column): type
            for name, model in self.rows.items()
            for column, type in model.types.items()
        }
        self.types |= {Slot(name): type for name, type in self._others.items()}
        self.replaces: dict[Slot, list[Slot]] = {}
        """For a choice that the claim puts into rows, the cells whose place it takes."""
        for term in subterms(*statement.terms):
            if isinstance(term, Setting) and isinstance(term.value, Symbol):
                cell = Slot(chosen_row(term.row).name, term.column)
                self.replaces.setdefault(Slot(term.value.name), []).append(cell)

    def cells(self, row: str) -> list[Slot]:
        return [Slot(row, column) for column in self.rows[row].types]

    def columns_of(self, slot: Slot) -> list[Column]:
        """The column of a cell; or, for any other choice, each that it is put into."""
        cells = self.replaces.get(slot, [slot])
        return [Column(self.rows[row], name) for row, name in cells if name is not None]

    def range_of(self, slot: Slot) -> Range:
        """The least range that takes in those of all the slot's columns."""
        ranges = [column.range for column in self.columns_of(slot)] or [Range()]
        if len(ranges) == 1:
            return ranges[0]
        lows = [each.low for each in ranges if each.low is not None]
        highs = [each.high for each in ranges if each.high is not None]
        return Range(
            min(lows) if len(lows) == len(ranges) else None,
            max(highs) if len(highs) == len(ranges) else None,
        )

    def values(self, case: Instance) -> Values:
        values = {}
        for slot in self.types:
            choice = case.choices[slot.choice]
            values[slot] = Fraction(choice if slot.column is None else choice[slot.column])
        return values

    def instance(self, values: Mapping[Slot, Fraction]) -> Instance:
        choices: dict[str, object] = {name: {} for name in self.rows}
        for (name, column), value in values.items():
            if column is not None:
                choices[name][column] = value  # type: ignore[index]
            else:
                choices[name] = value == 1 if self._others[name] == "boolean" else value
        return Instance(None, choices)


def _type(symbol: Symbol) -> InputType:
    if isinstance(symbol, TruthSymbol):
        return "boolean"
    return "integer" if isinstance(symbol, IntegerSymbol) else "real"
