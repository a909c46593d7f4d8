"""Terms about given models, and the rows that they label."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

from npn.data.table import column_positions
from npn.decide.answer import check_same_types
from npn.errors import InvalidInput
from npn.files import located
from npn.network.model import Network, signals
from npn.network.parts import Input
from npn.network.ranges import Bounds
from npn.oracles.rows import RowOracle
from npn_spec.language import logic
from npn_spec.language.base import Symbol, Term, node, subterms
from npn_spec.language.logic import Number, Operand, Truth, as_number, as_truth


@dataclass(frozen=True, eq=False)
class Given:
    """What the engines know of a model."""

    name: str
    """What a reader knows it by: its file, or the name of its function."""
    inside: Network | RowOracle
    bounds: Bounds
    signal: str | None = None
    """The output that was chosen, if it is a circuit."""

    @property
    def network(self) -> Network | None:
        """`None` for a black box."""
        return self.inside if isinstance(self.inside, Network) else None

    @cached_property
    def types(self) -> dict[str, str]:
        return {each.name: each.type for each in self.inside.inputs}

    def column(self, name: object) -> str:
        """The input of this name, however it is spelled."""
        if not isinstance(name, str):
            raise InvalidInput(f'a column goes by its name, as in row["age"], and not by {name!r}')
        if name in self.types:
            return name
        with located(self.name):
            (position,) = column_positions(list(self.types), [name])
        return list(self.types)[position]

    def admits(self, row: Mapping[str, Fraction]) -> bool:
        """Whether the row is one that a claim about this model speaks of."""
        if not self.bounds.admit(row):
            return False
        return isinstance(self.inside, Network) or self.inside.can_take(row)

    def label(self, row: Mapping[str, Fraction]) -> bool:
        """A black box is not asked about a row that it does not admit. Its label is then False.

        No statement depends on that: `bounds.py` guards each such label.
        """
        if isinstance(self.inside, RowOracle):
            return self.admits(row) and self.inside.label(row)
        # Whole numbers multiply ten times faster than fractions do.
        point = {name: v.numerator if v.denominator == 1 else v for name, v in row.items()}
        return signals(self.inside, point)[self.inside.output] == 1


class Model:
    """One given model, as `case.model` returns it. Call it with a row."""

    def __init__(self, given: Given) -> None:
        self._given = given

    @property
    def inputs(self) -> tuple[Input, ...]:
        """Its inputs, each with its `name` and its `type`. They are known, so Python may loop."""
        return self._given.inside.inputs

    def __call__(self, row: Row) -> Truth:
        """Whether the model gives `row` the label 1."""
        if not isinstance(row, Row):
            raise InvalidInput('a model takes a row, as from case.row("patient", of=model)')
        owner = owner_of(row)
        with located(f"{self._given.name} is given a row of {owner.name}"):
            check_same_types(self._given.types, owner.types)
        return Label(self._given, row)

    def __eq__(self, other: object) -> NoReturn:
        """Python would answer by itself, and its answer would pass for a part of the claim."""
        raise InvalidInput("models cannot be compared; compare labels, as in old(row) == new(row)")

    __hash__ = object.__hash__


def given_of(model: object) -> Given:
    if not isinstance(model, Model):
        raise InvalidInput(f"expected what case.model() returns, but got {type(model).__name__}")
    return model._given


class Row(Term):
    """A value for each input of a given model, of that input's type."""

    def __getitem__(self, column: str) -> Any:
        """The cell in this column: a truth if the input is boolean, and otherwise a number."""
        owner = owner_of(self)
        name = owner.column(column)
        return Bit(self, name) if owner.types[name] == "boolean" else Cell(self, name)

    def setting(self, column: str, value: Truth | Operand) -> Row:
        """This row, but with `value` in the `column`. The value must be of the input's type."""
        owner = owner_of(self)
        name = owner.column(column)
        with located(f"the input {name!r} is {owner.types[name]}"):
            if owner.types[name] == "boolean":
                return Setting(self, name, as_truth(value))
            if isinstance(value, Truth):
                raise InvalidInput("it takes a number, and not a truth")
            number = as_number(value)  # type: ignore[arg-type,unused-ignore]
            if owner.types[name] == "integer" and not is_whole(number):
                raise InvalidInput("this value need not be whole; choose it with case.integer()")
        return Setting(self, name, number)


@node
class RowSymbol(Symbol, Row):
    """A row that a claim has chosen, for the inputs `of` one model."""

    of: Given


class IntegerSymbol(Symbol, Number):
    """A whole number that a claim has chosen."""


@node
class Setting(Row):
    row: Row
    column: str
    value: Truth | Number


@node
class Bit(Truth):
    row: Row
    column: str


@node
class Cell(Number):
    row: Row
    column: str


@node
class Label(Truth):
    model: Given
    row: Row


@node
class Within(Truth):
    """The row lies within the model's bounds."""

    model: Given
    row: Row


TERMS = (RowSymbol, IntegerSymbol, Setting, Bit, Cell, Label, Within)
"""A claim about every network has none of these."""


def chosen_row(row: Row) -> RowSymbol:
    """The choice from which the row was made."""
    while isinstance(row, Setting):
        row = row.row
    assert isinstance(row, RowSymbol)
    return row


def owner_of(row: Row) -> Given:
    return chosen_row(row).of


def is_whole(number: Number) -> bool:
    """Whether its form alone shows that the number is whole, whatever the choices are."""
    match number:
        case logic.Literal(value):
            return value.denominator == 1
        case Cell(row, column):
            return owner_of(row).types[column] == "integer"
        case logic.Sum(left, right) | logic.Product(left, right) | logic.Pick(_, left, right):
            return is_whole(left) and is_whole(right)
    return isinstance(number, IntegerSymbol)


def models_in(*terms: Term) -> list[Given]:
    """Those whose rows are chosen, or that label a row, from left to right."""
    found = (
        term.of if isinstance(term, RowSymbol) else term.model
        for term in subterms(*terms)
        if isinstance(term, RowSymbol | Label)
    )
    return list(dict.fromkeys(found))
