"""The formulas of the kernel: first-order, sorted, and immutable.

A variable or function is itself, and no other. Its name is only a hint for printing, so two with
one name stay two, and no name can turn into SMT-LIB syntax. Parts are checked by their exact class,
since the `==` or `free` of a subclass or a look-alike could say anything.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property


class Sort(StrEnum):
    BOOL = "Bool"
    REAL = "Real"
    INPUT = "Input"
    ASSIGNMENT = "Assignment"
    TREE = "Tree"
    SET = "Inputs"
    SAMPLE = "Sample"


class Expression:
    """Truths combine with `&`, `|` and `~`, and numbers with `+`, `-`, `*`, `/`, `<=` and `>=`.

    `==` compares how two expressions are built. `equal` builds an equation.
    """

    sort: Sort

    @property
    def free(self) -> frozenset[Variable]:
        raise NotImplementedError

    def __and__(self, other: Expression) -> Expression:
        return AND(self, other)

    def __or__(self, other: Expression) -> Expression:
        return OR(self, other)

    def __invert__(self) -> Expression:
        return NOT(self)

    def implies(self, other: Expression) -> Expression:
        return IMPLIES(self, other)

    def __add__(self, other: Expression) -> Expression:
        return ADD(self, other)

    def __sub__(self, other: Expression) -> Expression:
        return SUBTRACT(self, other)

    def __mul__(self, other: Expression) -> Expression:
        return MULTIPLY(self, other)

    def __truediv__(self, other: Expression) -> Expression:
        return DIVIDE(self, other)

    def __le__(self, other: Expression) -> Expression:
        return AT_MOST(self, other)

    def __ge__(self, other: Expression) -> Expression:
        return AT_MOST(other, self)

    def __bool__(self) -> bool:
        raise TypeError("an expression has no truth value in Python")


@dataclass(frozen=True, eq=False)
class Variable(Expression):
    name: str
    sort: Sort

    def __post_init__(self) -> None:
        _require_sorts(self.sort)

    @cached_property
    def free(self) -> frozenset[Variable]:
        return frozenset([self])


@dataclass(frozen=True)
class Constant(Expression):
    value: Fraction | bool
    sort: Sort = field(init=False)

    def __post_init__(self) -> None:
        if type(self.value) not in (Fraction, bool):
            raise TypeError("a constant is a Fraction or a bool")
        object.__setattr__(self, "sort", Sort.BOOL if isinstance(self.value, bool) else Sort.REAL)

    @property
    def free(self) -> frozenset[Variable]:
        return frozenset()


@dataclass(frozen=True, eq=False)
class Function:
    """Unless it is one of `BUILT_IN`, a solver knows of it only what a query says."""

    name: str
    takes: tuple[Sort, ...]
    gives: Sort

    def __post_init__(self) -> None:
        _require_sorts(*self.takes, self.gives)

    def __call__(self, *arguments: Expression) -> Expression:
        return Call(self, arguments)


@dataclass(frozen=True)
class Call(Expression):
    function: Function
    arguments: tuple[Expression, ...]
    sort: Sort = field(init=False)

    def __post_init__(self) -> None:
        if type(self.function) is not Function:
            raise TypeError("only a function of the kernel can be called")
        if _sorts_of(self.arguments) != self.function.takes:
            raise TypeError(f"{self.function.name} takes {', '.join(self.function.takes)}")
        object.__setattr__(self, "sort", self.function.gives)

    @cached_property
    def free(self) -> frozenset[Variable]:
        return frozenset().union(*(argument.free for argument in self.arguments))

    @cached_property
    def _hash(self) -> int:
        return hash((self.function, self.arguments))

    def __hash__(self) -> int:
        return self._hash  # kept, or a shared part would be hashed once for each path to it


@dataclass(frozen=True)
class ForAll(Expression):
    variable: Variable
    body: Expression
    triggers: tuple[Expression, ...] = ()
    """A solver instantiates the body wherever it meets one of these. They do not affect meaning.

    In a trigger that is built with operators, it has to meet all the calls that they join.
    """
    sort: Sort = field(init=False, default=Sort.BOOL)

    def __post_init__(self) -> None:
        if type(self.variable) is not Variable or sort_of(self.body) is not Sort.BOOL:
            raise TypeError("a quantifier takes a variable and a truth")
        _sorts_of(self.triggers)

    @cached_property
    def free(self) -> frozenset[Variable]:
        return self.body.free.union(*(each.free for each in self.triggers)) - {self.variable}


def sort_of(expression: Expression) -> Sort:
    """Raises `TypeError` unless the expression is of one of the four classes above."""
    if type(expression) not in (Variable, Constant, Call, ForAll):
        raise TypeError(f"{type(expression).__name__} is no expression of the kernel")
    return expression.sort


def _sorts_of(parts: tuple[Expression, ...]) -> tuple[Sort, ...]:
    if type(parts) is not tuple:
        raise TypeError("the parts of an expression come in a tuple, which cannot change")
    return tuple(map(sort_of, parts))


def _require_sorts(*sorts: Sort) -> None:
    """A sort is printed as it is, so other text in its place could be syntax."""
    if any(type(sort) is not Sort for sort in sorts):
        raise TypeError("a sort is a member of Sort")


_BOOL, _REAL = Sort.BOOL, Sort.REAL
TRUE, FALSE, ZERO = Constant(True), Constant(False), Constant(Fraction(0))
NOT = Function("not", (_BOOL,), _BOOL)
AND = Function("and", (_BOOL, _BOOL), _BOOL)
OR = Function("or", (_BOOL, _BOOL), _BOOL)
IMPLIES = Function("=>", (_BOOL, _BOOL), _BOOL)
ADD = Function("+", (_REAL, _REAL), _REAL)
SUBTRACT = Function("-", (_REAL, _REAL), _REAL)
MULTIPLY = Function("*", (_REAL, _REAL), _REAL)
DIVIDE = Function("/", (_REAL, _REAL), _REAL)  # of a quotient by 0, a solver knows nothing
AT_MOST = Function("<=", (_REAL, _REAL), _BOOL)
_EQUAL = {sort: Function("=", (sort, sort), _BOOL) for sort in Sort}
_IF = {sort: Function("ite", (_BOOL, sort, sort), sort) for sort in Sort}

# The constructors of Tree. A unit's sources hang from a tree of `plus`. After that body, a unit
# has its threshold, whether it is strict, and its gain, which is its weight in its own parent.
LEAF = Function("leaf", (Sort.INPUT,), Sort.TREE)
PLUS = Function("plus", (Sort.TREE, Sort.TREE), Sort.TREE)
UNIT = Function("unit", (Sort.TREE, _REAL, _BOOL, _REAL), Sort.TREE)
CONSTRUCTORS = (LEAF, PLUS, UNIT)

_OPERATORS = (NOT, AND, OR, IMPLIES, ADD, SUBTRACT, MULTIPLY, DIVIDE, AT_MOST)
BUILT_IN = frozenset([*_OPERATORS, *_EQUAL.values(), *_IF.values(), *CONSTRUCTORS])

# An assignment has a number at each input, a set has inputs, and a sample has assignments. Each of
# these three sorts holds every such thing that there could be.
at = Function("at", (Sort.ASSIGNMENT, Sort.INPUT), _REAL)
member = Function("member", (Sort.SET, Sort.INPUT), _BOOL)
contains = Function("contains", (Sort.SAMPLE, Sort.ASSIGNMENT), _BOOL)


def equal(left: Expression, right: Expression) -> Expression:
    return _EQUAL[left.sort](left, right)


def ite(condition: Expression, if_true: Expression, if_false: Expression) -> Expression:
    return _IF[if_true.sort](condition, if_true, if_false)


def all_of(truths: Iterable[Expression]) -> Expression:
    return _balanced(AND, list(truths) or [TRUE])


def any_of(truths: Iterable[Expression]) -> Expression:
    return _balanced(OR, list(truths) or [FALSE])


def _balanced(operator: Function, operands: list[Expression]) -> Expression:
    """Joined by halves, so that a long list makes no deep expression."""
    if len(operands) == 1:
        return operands[0]
    half = len(operands) // 2
    return operator(_balanced(operator, operands[:half]), _balanced(operator, operands[half:]))


def substitute(expression: Expression, values: Mapping[Variable, Expression]) -> Expression:
    """With each of these variables replaced wherever it is free, all at once.

    Raises `ValueError` if a quantifier would capture a variable of what is put in.
    """
    sort_of(expression)  # a subclass of Call could run code of its own below
    values = {variable: values[variable] for variable in expression.free if variable in values}
    if any(sort_of(value) is not variable.sort for variable, value in values.items()):
        raise TypeError("a variable can only be replaced by an expression of its own sort")
    replaced = frozenset(values)

    def visit(part: Expression) -> Expression:
        if part.free.isdisjoint(replaced):
            return part
        match part:
            case Variable():
                return values[part]
            case Call(function, arguments):
                return Call(function, tuple(map(visit, arguments)))
            case ForAll(variable, body, triggers):
                inside = {each: values[each] for each in part.free & replaced}
                if any(variable in value.free for value in inside.values()):
                    raise ValueError(
                        f"the quantifier over {variable.name} would capture a variable"
                    )
                new_triggers = tuple(substitute(trigger, inside) for trigger in triggers)
                return ForAll(variable, substitute(body, inside), new_triggers)
        return part

    return visit(expression)
