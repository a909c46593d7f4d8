"""A claim's statement in ordinary notation, also where it is a formula of the kernel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from npn_proofs.engines.induction.expressions import (
    AND,
    BUILT_IN,
    IMPLIES,
    Call,
    Constant,
    Expression,
    ForAll,
    Function,
    Sort,
    Variable,
    at,
    contains,
    member,
)
from npn_spec.claims import Claim, KernelClaim

_SORTS = {
    Sort.BOOL: "truth",
    Sort.REAL: "number",
    Sort.INPUT: "input",
    Sort.ASSIGNMENT: "row",
    Sort.TREE: "tree",
    Sort.SET: "set",
    Sort.SAMPLE: "sample",
}
_OPERATORS = {
    **{name: f"{{0}} {name} {{1}}" for name in ("and", "or", "+", "-", "*", "/", "<=", "=")},
    "not": "not {0}",
    "=>": "{0} implies {1}",
    "ite": "{1} if {0} else {2}",
}
"""By the name of a built-in function."""
_READINGS = {at: "{0}[{1}]", member: "{1} in {0}", contains: "{1} in {0}"}
_LONG = 40
"""A part that recurs is written out only once, if it has more characters than this."""


def formula_of(claim: Claim) -> str:
    if not isinstance(claim, KernelClaim):
        return claim.formula
    from npn_proofs.run.kernel_claims import written

    statement, file = written(claim.id)
    return f"{formula_text(statement)}\n  with the words of {file}"


def formula_text(formula: Expression) -> str:
    """A line for each premise and each conclusion. Every operation within another has brackets."""
    printer = _Printer(formula)
    premises: list[Expression] = []
    while isinstance(formula, Call) and formula.function is IMPLIES:
        premise, formula = formula.arguments
        premises += _conjuncts(premise)
    lines = [f"  given {printer.text(each)}" for each in premises]
    lines += [f"  then  {printer.text(each)}" for each in _conjuncts(formula)]
    lines += [f"  where #{k} is {text}" for k, text in enumerate(printer.shared.values(), 1)]
    return "\n".join([f"for every {'; '.join(printer.open)}" if printer.open else "always", *lines])


def _conjuncts(truth: Expression) -> list[Expression]:
    if isinstance(truth, Call) and truth.function is AND:
        return [each for argument in truth.arguments for each in _conjuncts(argument)]
    return [truth]


def _parts(expression: Expression, seen: set[Expression]) -> Iterator[Expression]:
    """Each part wherever it stands, but the insides of one that recurs only once."""
    yield expression
    if expression not in seen:
        seen.add(expression)
        match expression:
            case Call(_, arguments):
                yield from (part for each in arguments for part in _parts(each, seen))
            case ForAll(variable, body):
                yield from (variable, *_parts(body, seen))


class _Printer:
    def __init__(self, formula: Expression) -> None:
        self._uses = Counter(_parts(formula, set()))
        self._bound = {each.variable for each in self._uses if isinstance(each, ForAll)}
        symbols = [each.function if isinstance(each, Call) else each for each in self._uses]
        self._symbols = [s for s in dict.fromkeys(symbols) if isinstance(s, Variable | Function)]
        free = [each for each in self._symbols if each in formula.free]
        self.open = [self._declared(each) for each in free if isinstance(each, Variable)]
        self.shared: dict[Expression, str] = {}

    def text(self, expression: Expression, *, is_operand: bool = False) -> str:
        text, is_operation = self._written_out(expression)
        is_worth_a_name = self._uses[expression] > 1 and len(text) > _LONG
        if is_worth_a_name and not expression.free & self._bound:
            self.shared.setdefault(expression, text)
            return f"#{list(self.shared).index(expression) + 1}"
        return f"({text})" if is_operand and is_operation else text

    def _written_out(self, expression: Expression) -> tuple[str, bool]:
        """The text, and whether it needs brackets as an operand."""
        match expression:
            case Variable():
                return self._name(expression), False
            case Constant(value):
                return str(value).lower(), not str(value).isalnum()
            case ForAll(variable, body):
                return f"for every {self._declared(variable)}: {self.text(body)}", True
        assert isinstance(expression, Call)
        function, arguments = expression.function, expression.arguments
        form = _OPERATORS.get(function.name) if function in BUILT_IN else _READINGS.get(function)
        if form is None:
            listed = f"({', '.join(map(self.text, arguments))})" if arguments else ""
            return self._name(function) + listed, False
        if function is AND:
            operands = (self.text(each, is_operand=True) for each in _conjuncts(expression))
            return " and ".join(operands), True
        text = form.format(*(self.text(each, is_operand=True) for each in arguments))
        return text, function is not at

    def _declared(self, variable: Variable) -> str:
        return f"{_SORTS[variable.sort]} {self._name(variable)}"

    def _name(self, symbol: Variable | Function) -> str:
        """Symbols of one name are told apart by their sorts, and then by primes."""
        namesakes = [each for each in self._symbols if each.name == symbol.name]
        alike = [each for each in namesakes if _sort(each) is _sort(symbol)]
        sort = "" if alike == namesakes else f".{_SORTS[_sort(symbol)]}"
        return symbol.name + sort + "'" * alike.index(symbol)


def _sort(symbol: Variable | Function) -> Sort:
    return symbol.sort if isinstance(symbol, Variable) else symbol.gives
