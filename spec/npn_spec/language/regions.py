"""Deciding exactly whether some real values in [0, 1] make a piece of code say yes.

The code is run on unknowns, which add and scale like numbers. Where it compares them, both answers
are followed in turn, each only if some values give it. So the runs split the cube into regions on
which the code does one thing, and no region is missed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple


class _Bound(NamedTuple):
    """The sum of `constant` and of each unknown times its factor is above 0, or at least 0."""

    factors: tuple[tuple[str, Fraction], ...]
    constant: Fraction
    is_strict: bool


def holds_somewhere(names: Sequence[str], code: Callable[[dict[str, Any]], bool]) -> bool:
    waiting: list[list[bool]] = [[]]
    while waiting:
        run = _Run(names, waiting.pop())
        if code({name: _Linear({name: Fraction(1)}, Fraction(0), run) for name in names}):
            return True
        waiting += run.other_ways
    return False


class _Run:
    """It first gives the `answers` of an earlier run. After those, it notes each way not taken."""

    def __init__(self, names: Iterable[str], answers: Sequence[bool]) -> None:
        self._planned, self._given = answers, list[bool]()
        one, zero = Fraction(1), Fraction(0)
        self._bounds = [_Bound(((name, one),), zero, False) for name in names]
        self._bounds += [_Bound(((name, -one),), one, False) for name in names]
        self.other_ways: list[list[bool]] = []

    def is_at_least_zero(self, number: _Linear) -> bool:
        yes = _bound(number.factors, number.constant, is_strict=False)
        no = _bound((-number).factors, -number.constant, is_strict=True)
        if len(self._given) < len(self._planned):
            answer = self._planned[len(self._given)]
        else:
            answer = _can_all_hold([*self._bounds, yes])
            if answer and _can_all_hold([*self._bounds, no]):
                self.other_ways.append([*self._given, False])
        self._given.append(answer)
        self._bounds.append(yes if answer else no)
        return answer


def _bound(factors: Mapping[str, Fraction], constant: Fraction, *, is_strict: bool) -> _Bound:
    return _Bound(tuple(sorted((x, k) for x, k in factors.items() if k)), constant, is_strict)


def _can_all_hold(bounds: Iterable[_Bound]) -> bool:
    """Fourier and Motzkin: an unknown has room exactly if each lower bound is below each upper."""
    left = set(bounds)
    while name := min((bound.factors[0][0] for bound in left if bound.factors), default=None):
        own = {bound for bound in left if bound.factors and bound.factors[0][0] == name}
        lower = [bound for bound in own if bound.factors[0][1] > 0]
        upper = [bound for bound in own if bound.factors[0][1] < 0]
        left = (left - own) | {_without_the_first(a, b) for a in lower for b in upper}
    return all(bound.constant > 0 if bound.is_strict else bound.constant >= 0 for bound in left)


def _without_the_first(lower: _Bound, upper: _Bound) -> _Bound:
    factors: dict[str, Fraction] = {}
    constant = Fraction(0)
    for bound in (lower, upper):
        scale = abs(bound.factors[0][1])
        constant += bound.constant / scale
        for name, factor in bound.factors:
            factors[name] = factors.get(name, 0) + factor / scale
    return _bound(factors, constant, is_strict=lower.is_strict or upper.is_strict)


@dataclass(frozen=True, eq=False)
class _Linear:
    factors: Mapping[str, Fraction]
    constant: Fraction
    run: _Run

    def __add__(self, other: _Linear | Fraction | int) -> _Linear:
        if not isinstance(other, _Linear):
            return _Linear(self.factors, self.constant + other, self.run)
        names = self.factors.keys() | other.factors.keys()
        factors = {x: self.factors.get(x, Fraction(0)) + other.factors.get(x, 0) for x in names}
        return _Linear(factors, self.constant + other.constant, self.run)

    def __mul__(self, scale: Fraction | int) -> _Linear:
        factors = {name: factor * scale for name, factor in self.factors.items()}
        return _Linear(factors, self.constant * scale, self.run)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> _Linear:
        return self * -1

    def __ge__(self, other: _Linear | Fraction | int) -> bool:
        return self.run.is_at_least_zero(self + -other)

    def __le__(self, other: _Linear | Fraction | int) -> bool:
        return self.run.is_at_least_zero(-self + other)

    def __eq__(self, other: Any) -> bool:
        return bool(self >= other and self <= other)
