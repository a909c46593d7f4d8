"""Truths and numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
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
    """A real number, with `+`, `-`, `*`, `abs` and the comparisons.

    One that reads an empty cell is empty. It is then neither above nor below any number, and equals
    only another that is empty.
    """

    @property
    def _needs(self) -> tuple[Truth, ...]:
        """What must hold for it not to be empty."""
        return ()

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
        return _unless_empty(AtLeast(self, as_number(other)))

    def __le__(self, other: Operand) -> Truth:
        return _unless_empty(AtLeast(as_number(other), self))

    def __gt__(self, other: Operand) -> Truth:
        return _unless_empty(AtLeast(as_number(other), self), fails=True)

    def __lt__(self, other: Operand) -> Truth:
        return _unless_empty(AtLeast(self, as_number(other)), fails=True)

    def __eq__(self, other: Operand) -> Truth:  # type: ignore[override]
        number = as_number(other)
        equal = AtLeast(self, number) & AtLeast(number, self)
        if not (self._needs or number._needs):
            return equal
        filled = all_of([equal, *self._needs, *number._needs])
        both_may_be_empty = self._needs and number._needs
        return filled | (is_empty(self) & is_empty(number)) if both_may_be_empty else filled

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

    @cached_property
    def _needs(self) -> tuple[Truth, ...]:
        return _needs_of(self.left, self.right)


@node
class Product(Number):
    left: Number
    right: Number

    @cached_property
    def _needs(self) -> tuple[Truth, ...]:
        return _needs_of(self.left, self.right)


@node
class Pick(Number):
    condition: Truth
    if_true: Number
    if_false: Number

    @cached_property
    def _needs(self) -> tuple[Truth, ...]:
        ways = ((self.condition, self.if_true), (~self.condition, self.if_false))
        return tuple(when.implies(all_of(number._needs)) for when, number in ways if number._needs)


@node
class AtLeast(Truth):
    left: Number
    right: Number


def as_number(value: Operand) -> Number:
    return value if isinstance(value, Number) else Literal(exact(value))


def is_empty(number: Number) -> Truth:
    return ~all_of(number._needs) if number._needs else FALSE


def _needs_of(*numbers: Number) -> tuple[Truth, ...]:
    return tuple({id(truth): truth for number in numbers for truth in number._needs}.values())


def _unless_empty(comparison: AtLeast, *, fails: bool = False) -> Truth:
    """That the comparison holds, or that it `fails`. Of an empty number, neither is true."""
    truth, needs = (
        ~comparison if fails else comparison,
        _needs_of(comparison.left, comparison.right),
    )
    return all_of([truth, *needs]) if needs else truth
