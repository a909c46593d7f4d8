"""Given models and their rows as SMT-LIB text."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from npn.data.numbers import real_text
from npn.errors import Undecided
from npn.model.conditions import Outcome
from npn.model.network.network import Network, used_inputs
from npn.model.ranges import Range
from npn.model.units import Input
from npn_proofs.smt.encoder import Encoder
from npn_proofs.smt.text import Formula, and_, ite, not_, or_, text
from npn_spec.language import rows
from npn_spec.language.given import Given

Cells: TypeAlias = Mapping[str, Formula]
"""A row: a formula for each boolean input, and a term of the sort Real for each other."""

_SORTS = {"boolean": "Bool", "integer": "Int", "real": "Real"}


class ModelEncoder(Encoder):
    """Each model is defined once, as a function, and is applied to each row that it labels."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self._functions: dict[tuple[Given, Outcome], str] = {}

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
        bounds = term.model.bounds
        conditions: list[Formula] = []
        for name, allowed in bounds.ranges.items():
            limits = _limits(self.number_in(term.row, name), allowed)
            if name in bounds.marks:
                conditions.append(or_([self(term.row)[bounds.marks[name]], and_(limits)]))
            else:
                conditions += limits
        return and_(conditions)

    def number_in(self, row: rows.Row, column: str) -> str:
        """The cell as a number, even if it is a truth."""
        cell = self(row)[column]
        is_truth = rows.owner_of(row).types[column] == "boolean"
        return ite(cell, "1.0", "0.0") if is_truth else text(cell)

    def Label(self, term: rows.Label) -> Formula:
        if term.model.classifier is None:
            raise Undecided(f"z3 cannot see inside {term.model.name}")
        key, network = (term.model, term.outcome), term.model.classifier.networks[term.outcome]
        if key not in self._functions:
            self._functions[key] = self.script.define("model", _definition(network))
        arguments = [_argument(each, self(term.row)) for each in used_inputs(network)]
        function = self._functions[key]
        return f"({function} {' '.join(arguments)})" if arguments else function


def _limits(value: str, allowed: Range) -> list[str]:
    limits = []
    if allowed.low is not None:
        limits.append(f"({'>' if allowed.excludes_low else '>='} {value} {real_text(allowed.low)})")
    if allowed.high is not None:
        limits.append(f"(<= {value} {real_text(allowed.high)})")
    return limits + [f"(not (= {value} {gap}.0))" for gap in sorted(allowed.gaps)]


def _argument(input: Input, cells: Cells) -> str:
    """Unless z3 sees that a sum is whole, it may search for ever between two whole numbers.

    `to_int` rounds nothing, since `Row.setting` puts only whole numbers into an integer's cell.
    """
    cell = text(cells[input.name])
    return f"(to_int {cell})" if input.type == "integer" else cell


@lru_cache(maxsize=8)
def _definition(network: Network) -> str:
    """Its parameters, sort and body. `npn.model.smt` encodes the network, and prints it."""
    from npn.model.smt import Session  # not at the top, since a witness must replay without z3

    session, inputs = Session(is_portable=True), used_inputs(network)
    unknowns = {each.name: session.named(f"x{k}", each.type) for k, each in enumerate(inputs)}
    parameters = " ".join(f"(x{k} {_SORTS[each.type]})" for k, each in enumerate(inputs))
    return f"({parameters}) Bool {session.output(network, unknowns).sexpr()}"
