"""SMT-LIB text, with constants folded. Text is quicker to build than z3's objects, and portable."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

Formula: TypeAlias = bool | str
"""Text, or a truth value that is known without a solver."""

ZERO = "0.0"


def text(formula: Formula) -> str:
    return formula if isinstance(formula, str) else str(formula).lower()


def and_(formulas: Iterable[Formula]) -> Formula:
    return _junction("and", formulas, decisive=False)


def or_(formulas: Iterable[Formula]) -> Formula:
    return _junction("or", formulas, decisive=True)


def _junction(operator: str, formulas: Iterable[Formula], *, decisive: bool) -> Formula:
    """One `decisive` part settles the whole, and the parts after it are then never built."""
    open_parts = []
    for formula in formulas:
        if formula is decisive:
            return decisive
        if isinstance(formula, str):
            open_parts.append(formula)
    return _applied(operator, open_parts) if open_parts else not decisive


def not_(formula: Formula) -> Formula:
    return f"(not {formula})" if isinstance(formula, str) else not formula


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return or_([not_(premise), conclusion])


def equal(left: Formula, right: Formula) -> Formula:
    if isinstance(left, bool):
        return right if left else not_(right)
    if isinstance(right, bool):
        return equal(right, left)
    return True if left == right else f"(= {left} {right})"


def ite(condition: Formula, if_true: str, if_false: str) -> str:
    if isinstance(condition, bool) or if_true == if_false:
        return if_true if condition else if_false
    return f"(ite {condition} {if_true} {if_false})"


def total(terms: Iterable[str]) -> str:
    return _applied("+", [term for term in terms if term != ZERO] or [ZERO])


def _applied(operator: str, operands: list[str]) -> str:
    return operands[0] if len(operands) == 1 else f"({operator} {' '.join(operands)})"


def share_of(contribution: str, weight: str, is_boolean: Formula) -> Formula:
    """`contribution` is `weight * x` for some x in [0, 1], or in {0, 1}. This keeps all linear."""
    between = f"(or (<= 0.0 {contribution} {weight}) (<= {weight} {contribution} 0.0))"
    at_an_end = f"(or (= {contribution} 0.0) (= {contribution} {weight}))"
    return and_([between, implies(is_boolean, at_an_end)])


class Script:
    """Commands, with fresh names for what they declare. No user's name ever enters the text."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[str, str] = {}
        self._count = 0

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}_{self._count}"

    def declare(self, stem: str, sort: str) -> str:
        name = self.fresh(stem)
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def define(self, stem: str, definition: str) -> str:
        """The name of a new function. `definition` has its parameters, its sort and its body."""
        name = self.fresh(stem)
        self.lines.append(f"(define-fun {name} {definition})")
        return name

    def named(self, formula: str) -> str:
        """A short name for a formula; the same one each time."""
        if formula not in self._names:
            self._names[formula] = self.define("d", f"() Bool {formula}")
        return self._names[formula]

    def require(self, formula: Formula) -> None:
        if formula is not True:
            self.lines.append(f"(assert {text(formula)})")

    def __str__(self) -> str:
        return "\n".join(self.lines)
