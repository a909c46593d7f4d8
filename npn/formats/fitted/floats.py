"""The doubles in their order, and bounds on what rounding does to a sum."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from npn.data.table import Bits, Floats
from npn.errors import InvalidInput

LARGEST = sys.float_info.max
Precision: TypeAlias = Literal["float32", "float64"]

ROUNDING = {"float32": Fraction(1, 2**24), "float64": Fraction(1, 2**53)}
"""One rounding is off by at most this share of its result, plus `UNDERFLOW`."""
UNDERFLOW = Fraction(1, 2**126)
"""The least normal float32, so it holds even where smaller ones are flushed to 0."""

_SIGN = np.uint64(1 << 63)


def above(value: float) -> float:
    return math.nextafter(value, math.inf)


def below(value: float) -> float:
    return math.nextafter(value, -math.inf)


def to_float32(values: ArrayLike) -> Floats:
    """Rounded to float32, and held as doubles."""
    with np.errstate(over="ignore"):
        return np.asarray(values, np.float64).astype(np.float32).astype(np.float64)


def last_before_change(truths: Callable[[Floats], Bits], count: int) -> Floats:
    """For each of `count` truths, the last finite double at which it is as it is at the first.

    Args:
        truths: It is given a double for each. Each changes at most once as its double rises.
        count: How many there are.
    """
    at_first = truths(np.full(count, -LARGEST))
    reach = np.float64(LARGEST).view(np.uint64)
    low, high = np.full(count, _SIGN - reach), np.full(count, _SIGN + reach + np.uint64(1))
    for _ in range(64):
        middle = low + (high - low) // np.uint64(2)
        is_same = truths(_double_at(middle)) == at_first
        low, high = np.where(is_same, middle, low), np.where(is_same, high, middle)
    return _double_at(low)


def _double_at(ranks: NDArray[np.uint64]) -> Floats:
    """Zero has the middle rank, and the bits of a double's size count its steps from there."""
    is_negative = ranks < _SIGN
    sizes = np.where(is_negative, _SIGN - ranks, ranks - _SIGN).view(np.float64)
    return np.where(is_negative, -sizes, sizes)


def rounded_up(bound: Fraction) -> Fraction:
    """A bound that is no less, with few digits."""
    return Fraction(above(float(bound))) if bound else bound


def share_lost(roundings: int, precision: Precision) -> Fraction:
    """A bound on the relative error of a number that is rounded so many times."""
    share = roundings * ROUNDING[precision]
    if share >= 1:
        raise InvalidInput(f"a sum of {roundings:,} terms is too long for {precision}")
    return share / (1 - share)


def rounding_of_sum(count: int, size: Fraction, precision: Precision) -> Fraction:
    """A bound on the error of a sum in floats, in any order.

    Args:
        count: The number of terms. Each may itself be rounded once, as a product is. Add one for
            each further rounding, such as the division of a mean.
        size: A bound on the sum of the terms' sizes.
        precision: The floats in which it is worked out.
    """
    share = share_lost(count, precision)
    return rounded_up(share * size + 2 * count * (1 + share) * UNDERFLOW)
