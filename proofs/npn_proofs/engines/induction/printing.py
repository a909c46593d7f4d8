"""Expressions as an SMT-LIB query."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from npn.data.numbers import real_text
from npn_proofs.engines.induction.expressions import (
    BUILT_IN,
    Call,
    Constant,
    Expression,
    ForAll,
    Function,
    Variable,
)

_SORTS = """(declare-sort Input 0)
(declare-sort Assignment 0)
(declare-sort Inputs 0)
(declare-sort Sample 0)
(declare-datatypes ((Tree 0)) (((leaf (leaf.input Input)) (plus (plus.left Tree) (plus.right Tree))
  (unit (unit.body Tree) (unit.threshold Real) (unit.strict Bool) (unit.gain Real)))))"""


def query_text(assertions: Iterable[Expression]) -> str:
    """One `assert` to each, in order. A free variable becomes a constant."""
    printer, assertions = _Printer(), list(assertions)
    lines = [f"(assert {printer.text(assertion)})" for assertion in assertions]
    free = frozenset().union(*(assertion.free for assertion in assertions))
    declarations = []
    for symbol, name in printer.names.items():
        if isinstance(symbol, Function):
            declarations.append(f"(declare-fun {name} ({' '.join(symbol.takes)}) {symbol.gives})")
        elif symbol in free:
            declarations.append(f"(declare-const {name} {symbol.sort})")
    return "\n".join([_SORTS, *declarations, *lines])


def _calls_in(trigger: Expression) -> list[Expression]:
    if isinstance(trigger, Call) and trigger.function in BUILT_IN:
        return [call for argument in trigger.arguments for call in _calls_in(argument)]
    return [trigger]


class _Printer:
    def __init__(self) -> None:
        self.names: dict[Variable | Function, str] = {}
        self._uses_of_stem: Counter[str] = Counter()
        self._texts: dict[Expression, str] = {}

    def text(self, expression: Expression) -> str:
        if expression not in self._texts:
            self._texts[expression] = self._new_text(expression)
        return self._texts[expression]

    def _new_text(self, expression: Expression) -> str:
        match expression:
            case Variable():
                return self._name(expression)
            case Constant(bool() as value):
                return "true" if value else "false"
            case Constant(value):
                return real_text(value)
            case Call(function, arguments):
                name = function.name if function in BUILT_IN else self._name(function)
                return f"({name} {' '.join(map(self.text, arguments))})" if arguments else name
            case ForAll():
                return self._quantifier_text(expression)
        raise TypeError(f"{type(expression).__name__} is no expression of the kernel")

    def _quantifier_text(self, quantifier: ForAll) -> str:
        """One without triggers joins the next, whose triggers then choose for both."""
        variables = [quantifier.variable]
        while not quantifier.triggers and isinstance(quantifier.body, ForAll):
            if quantifier.body.variable in variables:
                break
            quantifier = quantifier.body
            variables.append(quantifier.variable)
        binders = " ".join(f"({self._name(each)} {each.sort})" for each in variables)
        text = self.text(quantifier.body)
        patterns = (dict.fromkeys(map(self.text, _calls_in(each))) for each in quantifier.triggers)
        hints = "".join(f" :pattern ({' '.join(pattern)})" for pattern in patterns)
        return (
            f"(forall ({binders}) (! {text}{hints}))" if hints else f"(forall ({binders}) {text})"
        )

    def _name(self, symbol: Variable | Function) -> str:
        """Letters and a number, so that it is no other symbol's, and no word of SMT-LIB."""
        if symbol not in self.names:
            stem = re.sub("[^A-Za-z_]", "_", symbol.name) or "_"
            self._uses_of_stem[stem] += 1
            self.names[symbol] = f"{stem}.{self._uses_of_stem[stem]}"
        return self.names[symbol]
