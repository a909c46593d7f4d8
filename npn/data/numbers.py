"""Exact numbers: reading them, writing them, and choosing simple ones."""

from __future__ import annotations

import math
import reprlib
import sys
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from npn.errors import InvalidInput

Number: TypeAlias = int | float | Fraction | Decimal | str

WHOLE_FLOAT_LIMIT = 2**53
"""A double holds every whole number up to this size. Beyond it, some are rounded."""

MAX_DIGITS = 4000  # Python refuses to print integers of more than 4,300 digits
_TOO_LARGE = 10**MAX_DIGITS
_TOO_MANY_DIGITS = f"a number has more than {MAX_DIGITS:,} digits"
_MAX_DECIMAL_PLACES = 24
_WHOLE, _WRITTEN = (int, np.integer, np.bool_), (float, np.floating, Decimal, str)


def exact(value: object) -> Fraction:
    """The rational that `value` stands for. A float means the decimal that it prints as."""
    if isinstance(value, _WRITTEN):
        return _parse(str(value))
    if isinstance(value, _WHOLE):
        return _whole(int(value))
    if isinstance(value, Fraction):
        return _not_too_long(value)
    raise InvalidInput(f"{reprlib.repr(value)} is not a number")


@lru_cache(maxsize=4096)  # a fraction is slow to make, and the same few come again and again
def _whole(value: int) -> Fraction:
    return _not_too_long(Fraction(value))


def _not_too_long(number: Fraction) -> Fraction:
    if max(abs(number.numerator), number.denominator) >= _TOO_LARGE:
        raise InvalidInput(_TOO_MANY_DIGITS)
    return number


def is_a_float(value: Fraction) -> bool:
    """Whether some float stands for it. A library takes any other number for one nearby."""
    return abs(value) <= sys.float_info.max and Fraction(str(float(value))) == value


@lru_cache(maxsize=4096)
def _parse(text: str) -> Fraction:
    """Read a decimal, or two with a slash between them."""
    above, slash, below = text.partition("/")
    try:
        numerator, denominator = Decimal(above), Decimal(below if slash else 1)
    except InvalidOperation:
        raise InvalidInput(f"{reprlib.repr(text)} is not a number") from None
    if not numerator.is_finite() or not denominator.is_finite() or denominator == 0:
        raise InvalidInput(f"{text} is not a finite number")
    # Checked before converting, which for 1e999999999 would take very long.
    exponent = max(abs(numerator.adjusted()), abs(denominator.adjusted()))
    if exponent > MAX_DIGITS or len(text) > 3 * MAX_DIGITS:
        raise InvalidInput(_TOO_MANY_DIGITS)
    number = Fraction(numerator) / Fraction(denominator) if slash else Fraction(numerator)
    return _not_too_long(number)


def number_text(number: Fraction) -> str:
    """A decimal where the number has one of moderate length, else `numerator/denominator`."""
    if number.denominator == 1:
        return str(number.numerator)
    for places in range(1, _MAX_DECIMAL_PLACES + 1):
        if 10**places % number.denominator == 0:
            whole, decimals = divmod(int(abs(number) * 10**places), 10**places)
            minus = "-" if number < 0 else ""
            return f"{minus}{whole}.{decimals:0{places}}"
    # Python will print a `Decimal` of any length, and a certificate's multipliers are long.
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"


def number_json(number: Fraction) -> int | str:
    """An integer where every JSON reader keeps it whole, else a string."""
    if number.denominator == 1 and abs(number) <= WHOLE_FLOAT_LIMIT:
        return int(number)
    return number_text(number)


def real_text(number: Fraction | int) -> str:
    """A constant of SMT-LIB's sort Real, which has no literals for fractions or below zero."""
    text = f"{abs(number.numerator)}.0"
    if number.denominator != 1:
        text = f"(/ {text} {number.denominator}.0)"
    return text if number >= 0 else f"(- {text})"


def common_denominator(numbers: Iterable[Fraction]) -> int:
    """The least factor that makes all these numbers whole."""
    return math.lcm(*(number.denominator for number in numbers))


def roundest_between(low: Fraction, high: Fraction) -> Fraction:
    """The decimal with the fewest digits in (low, high]; of several, the nearest to the middle."""
    if low < 0 <= high:
        return Fraction(0)
    # From a power of ten beyond both ends, go down to the first with a multiple in the interval.
    digits = len(str(math.ceil(max(-low, high))))
    step = Fraction(10) ** digits
    while high // step * step <= low:
        step /= 10
    nearest = round((low + high) / 2 / step) * step
    return nearest if nearest > low else nearest + step
