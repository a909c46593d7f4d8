"""Terms about given models, and the rows that they label."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

from npn.errors import InvalidInput
from npn.files import located
from npn.model.bounds import known_category
from npn.model.conditions import Field, Outcome
from npn.model.order import are_numbers
from npn.model.units import Input
from npn.model.written import declared_inputs
from npn_spec.language import logic
from npn_spec.language.base import Symbol, Term, node, subterms
from npn_spec.language.categories import Category, numeric_class
from npn_spec.language.categories import NumericClass as NumericClass
from npn_spec.language.given import Given
from npn_spec.language.logic import FALSE, Number, Operand, Truth, as_number, as_truth


class ModelHandle:
    """One given model, as `case.model` returns it. Call it with a row."""

    def __init__(self, given: Given) -> None:
        self._given = given

    @property
    def inputs(self) -> tuple[Input, ...] | tuple[Field, ...]:
        """Its inputs, each with its `name` and its `type`. They are known, so Python may loop.

        Those of a rule, or of a black box with a category or an empty cell, also have `categories`
        and `may_be_empty`.
        """
        model, schema = self._given.model, self._given.schema
        if model is not None:
            return declared_inputs(model)
        return schema.inputs if schema.is_plain else tuple(schema.fields.values())

    def __call__(self, row: Row) -> Any:
        """Whether the model gives `row` the label 1; or else the class, or the amount."""
        given = self._reading(row)
        if not given.classes:
            return Score(given, row)
        if given.is_truth:
            return Label(given, row)
        category = class_of(given, row)
        return numeric_class(category) if are_numbers(given.classes) else category

    def score(self, row: Row, of: Outcome | None = None) -> Number:
        """The score that the model gives `row`: a raw margin, a forest's mean vote, or an amount.

        Where each class has a score, `of` names the class.
        """
        given = self._reading(row)
        if given.model is None or not given.model.scores:
            raise InvalidInput(f"{given.name} has no score; model(row) is its label")
        classes = given.model.read_out.classes
        if len(given.model.scores) == 1:
            if of is not None:
                raise InvalidInput(f"{given.name} has one score, and not one to each class")
            return Score(given, row)
        wanted = True if of is None and given.signal is not None else of
        if wanted not in classes:
            listed = ", ".join(map(repr, classes))
            raise InvalidInput(f"{given.name} has a score to each class; name one of {listed}")
        return Score(given, row, classes.index(wanted))

    def within(self, row: Row) -> Truth:
        """Whether `row` lies in this model's bounds.

        A chosen row does. One that `setting` made is judged wherever it lies, so give this as a
        premise to leave out those that fall outside.
        """
        return Within(self._reading(row), row)

    def _reading(self, row: Row) -> Given:
        if not isinstance(row, Row):
            raise InvalidInput('a model takes a row, as from case.row("patient", of=model)')
        return self._given.for_rows_of(owner_of(row))

    def __eq__(self, other: object) -> NoReturn:
        """Python would answer by itself, and its answer would pass for a part of the claim."""
        raise InvalidInput("models cannot be compared; compare labels, as in old(row) == new(row)")

    __hash__ = object.__hash__


def given_of(model: object) -> Given:
    if not isinstance(model, ModelHandle):
        raise InvalidInput(f"expected what case.model() returns, but got {type(model).__name__}")
    return model._given


class Row(Term):
    """A value for each input of a given model, of that input's type."""

    def __getitem__(self, column: str) -> Any:
        """The cell in this column: a truth, a number or a category. An empty truth is false."""
        field = owner_of(self).field(column)
        is_empty = self.is_empty(field.name)
        if field.type not in ("boolean", "category"):
            return Cell(self, field.name)
        if field.type == "boolean":
            bit = Bit(self, field.name)
            return BitOrEmpty(bit, is_empty) if field.may_be_empty else bit
        position = Cell(self, field.name)
        options = {name: position == k for k, name in enumerate(field.categories)}
        return Category(f"the cell {field.name!r}", options, is_empty, position)

    def is_empty(self, column: str) -> Truth:
        """Whether the cell in this `column` is empty. A network's row has no such cell."""
        owner = owner_of(self)
        mark = owner.schema.marks.get(owner.column(column))
        return FALSE if mark is None else Bit(self, mark)

    def setting(self, column: str, value: Truth | Operand | Category | str | None) -> Row:
        """This row, but with `value` in the `column`. The value must be of the input's type.

        A category goes by its name, or is another row's cell. `None` empties the cell, and so
        does another cell that is empty. The new row is judged even if it leaves `within`.
        """
        owner = owner_of(self)
        field = owner.field(column)
        mark = owner.schema.marks.get(field.name)
        with located(f"the input {field.name!r} is {field.type}"):
            term = None if value is None else _as_value_of(field, value)
            is_empty = _emptiness(term)
            if mark is None and is_empty is not FALSE:
                raise InvalidInput("it cannot be empty")
        row = self if term is None else Setting(self, field.name, term)
        return row if mark is None else Setting(row, mark, is_empty)


def _emptiness(value: Truth | Number | None) -> Truth:
    """Whether the value that goes into a cell leaves it empty."""
    if isinstance(value, BitOrEmpty):
        return value.is_empty
    return logic.is_empty(value) if isinstance(value, Number) else as_truth(value is None)


def _as_value_of(field: Field, value: Any) -> Truth | Number:
    if field.type == "boolean":
        return as_truth(value)
    if field.type == "category" and isinstance(value, Category):
        if value.position is None or tuple(value.options) != field.categories:
            raise InvalidInput(f"{value.called} does not list the same categories")
        return value.position
    if field.type == "category":
        return as_number(Fraction(field.categories.index(known_category(field, value))))
    if isinstance(value, Truth | Category):
        kind = "truth" if isinstance(value, Truth) else "category"
        raise InvalidInput(f"it takes a number, and not a {kind}")
    number = as_number(value)
    if field.type == "integer" and not is_whole(number):
        raise InvalidInput("this value need not be whole; choose it with case.integer()")
    return number


def class_of(model: Given, row: Row) -> Category:
    """The class that the model gives the row. That of a truth is `True` or `False`."""
    options: dict[Outcome, Truth] = {each: Label(model, row, each) for each in model.classes}
    if model.is_truth:
        options[False] = ~options[True]
    return ClassOf(f"the class of {model.name}", options, FALSE, None, Label(model, row))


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
class BitOrEmpty(Truth):
    """A boolean cell that may be empty. It is then false, but `setting` copies it as empty."""

    bit: Bit
    is_empty: Truth


@node
class Cell(Number):
    """For a category, its position."""

    row: Row
    column: str

    @cached_property
    def _needs(self) -> tuple[Truth, ...]:
        mark = owner_of(self.row).schema.marks.get(self.column)
        return () if mark is None else (~Bit(self.row, mark),)


@node
class Label(Truth):
    """The model gives the row this class."""

    model: Given
    row: Row
    outcome: Outcome = True


@node
class SameClass(Truth):
    """The models of two labels give their rows one class, whichever that is."""

    left: Label
    right: Label


@node
class ClassOf(Category):
    """The class that a model gives a row. `label` holds that model and that row."""

    label: Label

    def __eq__(self, other: object) -> Truth:  # type: ignore[override]
        """Two black boxes may agree on a class that no real row has, and so is no option."""
        if isinstance(other, ClassOf):
            models = self.label.model, other.label.model
            if any(x.black_box for x in models) and not any(x.is_truth for x in models):
                return SameClass(self.label, other.label)
        return super().__eq__(other)


@node
class Score(Number):
    """One of the scores that the model gives the row."""

    model: Given
    row: Row
    index: int = 0


Answer: TypeAlias = Label | Score
"""A term that asks a model about a row."""


@node
class Within(Truth):
    """The row lies within the model's bounds."""

    model: Given
    row: Row


TERMS = (
    RowSymbol,
    IntegerSymbol,
    Setting,
    Bit,
    BitOrEmpty,
    Cell,
    Label,
    SameClass,
    Score,
    NumericClass,
    Within,
)
"""A claim about every network has none of these."""


def chosen_row(row: Row) -> RowSymbol:
    """The choice from which the row was made."""
    while isinstance(row, Setting):
        row = row.row
    assert isinstance(row, RowSymbol)
    return row


def owner_of(row: Row) -> Given:
    return chosen_row(row).of


def reads_an_empty_cell(term: Term) -> bool:
    """Whether it may."""
    return any(
        isinstance(each, Bit | Cell) and each.column in owner_of(each.row).schema.marks
        for each in subterms(term)
    )


def is_whole(number: Number) -> bool:
    """Whether its form alone shows that the number is whole, whatever the choices are."""
    match number:
        case logic.Literal(value):
            return value.denominator == 1
        case NumericClass(inner):
            return is_whole(inner)
        case Cell(row, column):
            return owner_of(row).types[column] == "integer"
        case logic.Sum(left, right) | logic.Product(left, right) | logic.Pick(_, left, right):
            return is_whole(left) and is_whole(right)
    return isinstance(number, IntegerSymbol)


def models_in(*terms: Term) -> list[Given]:
    """Those whose rows are chosen, or that label or bound a row, from left to right."""
    found = (
        term.of if isinstance(term, RowSymbol) else term.model
        for term in subterms(*terms)
        if isinstance(term, RowSymbol | Answer | Within)
    )
    return list(dict.fromkeys(found))
