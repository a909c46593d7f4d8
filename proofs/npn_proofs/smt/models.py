"""Given models and their rows as SMT-LIB text."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from npn.data.numbers import real_text
from npn.errors import Undecided
from npn.model.conditions import Outcome
from npn.model.model import Model
from npn.model.units import Input
from npn_proofs.smt.encoder import Encoder
from npn_proofs.smt.text import Formula, and_, ite, not_, text, total
from npn_spec.language import rows
from npn_spec.language.given import Given

Cells: TypeAlias = Mapping[str, Formula]
"""A row: a formula for each boolean input, and a term of the sort Real for each other."""

_SORTS = {"boolean": "Bool", "integer": "Int", "real": "Real"}


class Function(NamedTuple):
    """A truth or a number that follows from some of a row's inputs."""

    inputs: Sequence[Input]
    definition: str
    """Its parameters, sort and body."""


class ModelEncoder(Encoder):
    """A model's class and its bounds are each defined once, as a function that rows are given to.

    `npn.model.formulas` encodes both. To treat labels otherwise, override `Label`.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self._functions: dict[str, str] = {}

    def IntegerSymbol(self, term: rows.IntegerSymbol) -> str:
        return self._unknown("integer")

    def RowSymbol(self, term: rows.RowSymbol) -> Cells:
        return {name: self._unknown(type) for name, type in term.of.types.items()}

    def _unknown(self, type: str) -> str:
        unknown = self.script.declare(type, _SORTS[type])
        return f"(to_real {unknown})" if type == "integer" else unknown

    def Setting(self, term: rows.Setting) -> Cells:
        return {**self(term.row), term.column: self(term.value)}

    def Bit(self, term: rows.Bit | rows.Cell) -> Formula:
        cells: Cells = self(term.row)
        return cells[term.column]

    Cell = Bit

    def NumericClass(self, term: rows.NumericClass) -> str:
        return self(term.value)

    def BitOrEmpty(self, term: rows.BitOrEmpty) -> Formula:
        return and_([self(term.bit), not_(self(term.is_empty))])

    def Within(self, term: rows.Within) -> Formula:
        if not term.model.bounds.ranges:
            return True
        return self.applied("bounds", _bounds_function(term.model), term.row)

    def number_in(self, row: rows.Row, column: str) -> str:
        """The cell as a number, even if it is a truth."""
        cell = self(row)[column]
        is_truth = rows.owner_of(row).types[column] == "boolean"
        return ite(cell, "1.0", "0.0") if is_truth else text(cell)

    def Label(self, term: rows.Label) -> Formula:
        if term.model.model is None:
            raise Undecided(f"z3 cannot see inside {term.model.name}")
        return self.applied("model", _class_function(term.model.model, term.outcome), term.row)

    def SameClass(self, term: rows.SameClass) -> Formula:
        raise Undecided("z3 cannot see inside a black box")

    def Score(self, term: rows.Score) -> str:
        raise Undecided("scores are for the engine that knows how a library rounds them")

    def applied(self, stem: str, function: Function, row: rows.Row) -> str:
        """The function at the row. It is defined when it is first met."""
        if function.definition not in self._functions:
            self._functions[function.definition] = self.script.define(stem, function.definition)
        name = self._functions[function.definition]
        arguments = [
            self.number_in(row, x.name) if x.type == "real" else _argument(x, self(row))
            for x in function.inputs
        ]
        return f"({name} {' '.join(arguments)})" if arguments else name


def _argument(input: Input, cells: Cells) -> str:
    """Unless z3 sees that a sum is whole, it may search for ever between two whole numbers.

    `to_int` rounds nothing, since `Row.setting` puts only whole numbers into an integer's cell.
    """
    cell = text(cells[input.name])
    return f"(to_int {cell})" if input.type == "integer" else cell


# A witness must replay without z3, so what needs it is not imported at the top.


@lru_cache(maxsize=8)
def _class_function(model: Model, outcome: Outcome) -> Function:
    from npn.model.formulas import Formulas

    return _printed(
        model.schema_read.inputs, lambda session, row: Formulas(session, model, row).gives(outcome)
    )


@lru_cache(maxsize=8)
def _bounds_function(given: Given) -> Function:
    from npn.model.formulas import within

    return _printed(given.schema.inputs, lambda session, row: within(session, given.bounds, row))


@lru_cache(maxsize=32)
def term_functions(model: Model, score: int) -> list[Function]:
    """Each term of one score, as a function of only the inputs that it reads."""
    return [_amount_function(model.only(term)) for term in model.scores[score]]


def _amount_function(model: Model) -> Function:
    from npn.model.formulas import Formulas

    return _printed(
        model.schema_read.inputs, lambda session, row: Formulas(session, model, row).number
    )


@lru_cache(maxsize=32)
def rounding_function(model: Model, score: int) -> Function:
    """A bound on the library's error in one score."""
    leaf, sizes = model.rounding(score), []
    inputs: list[Input] = []
    for name, weight in leaf.weights:
        cell = f"x{len(inputs)}"
        size = f"(* {real_text(weight)} (ite (< {cell} 0.0) (- {cell}) {cell}))"
        inputs.append(Input(name, "real"))
        if (mark := model.schema.marks.get(name)) is not None:
            size = f"(ite x{len(inputs)} 0.0 {size})"  # any number may lie under an empty cell
            inputs.append(Input(mark, "boolean"))
        sizes.append(size)
    parameters = " ".join(f"(x{k} {_SORTS[each.type]})" for k, each in enumerate(inputs))
    return Function(inputs, f"({parameters}) Real {total([real_text(leaf.constant), *sizes])}")


def _printed(inputs: Sequence[Input], formula: Callable[[Any, dict[str, Any]], Any]) -> Function:
    """`formula` makes it from a z3 session and an unknown for each input."""
    from npn.model.smt import Session

    session = Session(is_portable=True)
    unknowns = {each.name: session.named(f"x{k}", each.type) for k, each in enumerate(inputs)}
    parameters = " ".join(f"(x{k} {_SORTS[each.type]})" for k, each in enumerate(inputs))
    body = formula(session, unknowns)
    return Function(inputs, f"({parameters}) {body.sort()} {body.sexpr()}")
