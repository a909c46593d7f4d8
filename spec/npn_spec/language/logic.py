"""Truths and numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn_spec.language.base import Symbol, Term, node


class Truth(Term):
    """Something that is true or false of a case. Combine with `&`, `|`, `~`, `==` and `implies`.

    Python's own `and`, `or`, `not` and `if` cannot be used, since the value is not yet known.
    `&` and `|` bind more tightly than a comparison, so write `(x >= 0) & (x <= 1)`.
    """

    def __and__(self, other: Truth | bool) -> Truth:
        """Both hold."""
        return all_of([self, other])

    def __or__(self, other: Truth | bool) -> Truth:
        """At least one holds."""
        return any_of([self, other])

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> Truth:
        """It does not hold."""
        return Not(self)

    def __eq__(self, other: Truth | bool) -> Truth:  # type: ignore[override]
        return Iff(self, as_truth(other))

    def __ne__(self, other: Truth | bool) -> Truth:  # type: ignore[override]
        return ~(self == other)

    def implies(self, other: Truth | bool) -> Truth:
        """True unless this is true and `other` is false."""
        return ~self | other

    def pick(self, if_true: Operand, if_false: Operand) -> Number:
        """The number `if_true` where this is true, and `if_false` where it is not."""
        return Pick(self, as_number(if_true), as_number(if_false))


class TruthSymbol(Symbol, Truth):
    """A truth value that the claim has chosen."""


@node
class Not(Truth):
    operand: Truth


@node
class And(Truth):
    operands: tuple[Truth, ...]


@node
class Or(Truth):
    operands: tuple[Truth, ...]


@node
class Iff(Truth):
    left: Truth
    right: Truth


TRUE, FALSE = And(()), Or(())


def as_truth(value: object) -> Truth:
    if isinstance(value, Truth):
        return value
    if isinstance(value, int) and value in (0, 1):
        return TRUE if value else FALSE
    raise InvalidInput(f"expected something true or false, but got {type(value).__name__}")


def all_of(truths: Iterable[Truth | bool]) -> Truth:
    return And(tuple(map(as_truth, truths)))


def any_of(truths: Iterable[Truth | bool]) -> Truth:
    return Or(tuple(map(as_truth, truths)))


def conjuncts(truth: Truth) -> Iterator[Truth]:
    """The truths that `&` joins into this one, however it is bracketed."""
    if isinstance(truth, And):
        for operand in truth.operands:
            yield from conjuncts(operand)
    else:
        yield truth


class Number(Term):
    """A real number, with `+`, `-`, `*`, `abs` and the comparisons."""

    def __add__(self, other: Operand) -> Number:
        """The exact sum."""
        return Sum(self, as_number(other))

    def __mul__(self, other: Operand) -> Number:
        """The exact product. That of two unknowns may leave a solver undecided."""
        return Product(as_number(other), self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Number:
        """The number with its sign turned."""
        return -1 * self

    def __sub__(self, other: Operand) -> Number:
        """The exact difference."""
        return self + -as_number(other)

    def __rsub__(self, other: Operand) -> Number:
        return -self + other

    def __abs__(self) -> Number:
        """The number without its sign."""
        return (self >= 0).pick(self, -self)

    def __ge__(self, other: Operand) -> Truth:
        return AtLeast(self, as_number(other))

    def __le__(self, other: Operand) -> Truth:
        return AtLeast(as_number(other), self)

    def __gt__(self, other: Operand) -> Truth:
        return ~(self <= other)

    def __lt__(self, other: Operand) -> Truth:
        return ~(self >= other)

    def __eq__(self, other: Operand) -> Truth:  # type: ignore[override]
        number = as_number(other)
        return (self >= number) & (self <= number)

    def __ne__(self, other: Operand) -> Truth:  # type: ignore[override]
        return ~(self == other)


Operand: TypeAlias = Number | Fraction | int


class NumberSymbol(Symbol, Number):
    """A real number that the claim has chosen."""


@node
class Literal(Number):
    value: Fraction


@node
class Sum(Number):
    left: Number
    right: Number


@node
class Product(Number):
    left: Number
    right: Number


@node
class Pick(Number):
    condition: Truth
    if_true: Number
    if_false: Number


@node
class AtLeast(Truth):
    left: Number
    right: Number


def as_number(value: Operand) -> Number:
    return value if isinstance(value, Number) else Literal(exact(value))
