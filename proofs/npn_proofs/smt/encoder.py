"""Truths and numbers as SMT-LIB text. The bounded engine adds the terms about a network."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from npn.data.numbers import real_text
from npn_proofs.smt.text import Formula, Script, and_, equal, ite, not_, or_, total
from npn_spec.language import logic
from npn_spec.language.interpreter import Interpreter

Members: TypeAlias = dict[str, Formula]
"""A set of inputs: for each input, the formula that says whether it is a member."""

Contributions: TypeAlias = dict[str, str]
"""An assignment: for each input its value or, to keep reals linear, its weight times its value."""


class Encoder(Interpreter[Formula, str, str, Members, Contributions]):
    """A symbol becomes an unknown, which is declared in `script` when it is first met."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.script = Script()

    def TruthSymbol(self, term: logic.TruthSymbol) -> Formula:
        return self.script.declare("bit", "Bool")

    def And(self, term: logic.And) -> Formula:
        return and_(self(operand) for operand in term.operands)

    def Or(self, term: logic.Or) -> Formula:
        return or_(self(operand) for operand in term.operands)

    def Not(self, term: logic.Not) -> Formula:
        return not_(self(term.operand))

    def Iff(self, term: logic.Iff) -> Formula:
        return equal(self(term.left), self(term.right))

    def AtLeast(self, term: logic.AtLeast) -> Formula:
        return f"(>= {self(term.left)} {self(term.right)})"

    def NumberSymbol(self, term: logic.NumberSymbol) -> str:
        return self.script.declare("number", "Real")

    def Literal(self, term: logic.Literal) -> str:
        return real_text(term.value)

    def Sum(self, term: logic.Sum) -> str:
        return total([self(term.left), self(term.right)])

    def Product(self, term: logic.Product) -> str:
        return f"(* {self(term.left)} {self(term.right)})"

    def Pick(self, term: logic.Pick) -> str:
        return ite(self(term.condition), self(term.if_true), self(term.if_false))
