"""The part of the SMT-LIB encoding that every engine shares: truths and numbers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from npn.formats.exports.texts import real_text
from npn_proofs import smtlib
from npn_proofs.goals import Goal
from npn_proofs.smtlib import Formula, Script
from npn_spec.language import logic
from npn_spec.language.base import Interpreter


class Encoder(Interpreter):
    def __init__(self, goal: Goal, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.goal, self.script = goal, Script()

    def TruthSymbol(self, term: logic.TruthSymbol) -> str:
        return self.script.declare("bit", "Bool")

    def And(self, term: logic.And) -> Formula:
        return smtlib.and_(map(self, term.operands))

    def Or(self, term: logic.Or) -> Formula:
        return smtlib.or_(map(self, term.operands))

    def Not(self, term: logic.Not) -> Formula:
        return smtlib.not_(self(term.operand))

    def Iff(self, term: logic.Iff) -> Formula:
        return smtlib.equal(self(term.left), self(term.right))

    def AtLeast(self, term: logic.AtLeast) -> str:
        return f"(>= {self(term.left)} {self(term.right)})"

    def NumberSymbol(self, term: logic.NumberSymbol) -> str:
        return self.script.declare("number", "Real")

    def Literal(self, term: logic.Literal) -> str:
        return real_text(term.value)

    def Sum(self, term: logic.Sum) -> str:
        return smtlib.total([self(term.left), self(term.right)])

    def Product(self, term: logic.Product) -> str:
        return f"(* {self(term.left)} {self(term.right)})"

    def Pick(self, term: logic.Pick) -> str:
        return smtlib.ite(self(term.condition), self(term.if_true), self(term.if_false))
