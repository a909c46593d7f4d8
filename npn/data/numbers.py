"""Exact numbers: reading them, writing them, and choosing simple ones."""

from __future__ import annotations

import math
import reprlib
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from npn.errors import InvalidInput

Number: TypeAlias = int | float | Fraction | Decimal | str

MAX_DIGITS = 4000  # Python refuses to print integers of more than 4,300 digits
_TOO_LARGE = 10**MAX_DIGITS


def exact(value: object) -> Fraction:
    """The rational that `value` stands for. A float means the decimal that it prints as."""
    if isinstance(value, int | np.integer | np.bool_):
        number = Fraction(int(value))
    elif isinstance(value, Fraction):
        number = value
    elif isinstance(value, float | np.floating | Decimal | str):
        number = _parse(str(value))
    else:
        raise InvalidInput(f"{reprlib.repr(value)} is not a number")
    if max(abs(number.numerator), number.denominator) >= _TOO_LARGE:
        raise InvalidInput(f"a number has more than {MAX_DIGITS:,} digits")
    return number


@lru_cache(maxsize=4096)
def _parse(text: str) -> Fraction:
    try:
        parts = [Decimal(part) for part in text.split("/", 1)]
    except InvalidOperation:
        raise InvalidInput(f"{reprlib.repr(text)} is not a number") from None
    if not all(part.is_finite() for part in parts) or parts[1:] == [0]:
        raise InvalidInput(f"{text} is not a finite number")
    if any(abs(part.adjusted()) > MAX_DIGITS for part in parts) or len(text) > 3 * MAX_DIGITS:
        raise InvalidInput(f"a number has more than {MAX_DIGITS:,} digits")
    return Fraction(parts[0]) / math.prod(map(Fraction, parts[1:]))


def number_text(number: Fraction) -> str:
    """A decimal where the number has one of moderate length, else `numerator/denominator`."""
    for places in range(25):
        if 10**places % number.denominator == 0:
            digits = str(abs(number) * 10**places).rjust(places + 1, "0")
            point = len(digits) - places
            return f"{'-' * (number < 0)}{digits[:point]}.{digits[point:]}".rstrip(".")
    return str(number)


def number_json(number: Fraction) -> int | str:
    """An integer where every JSON reader keeps it whole, else a string."""
    if number.denominator == 1 and abs(number) <= 2**53:
        return int(number)
    return number_text(number)


def roundest_between(low: Fraction, high: Fraction) -> Fraction:
    """The decimal with the fewest digits in (low, high]; of several, the nearest to the middle."""
    if low < 0 <= high:
        return Fraction(0)
    step = Fraction(10) ** len(str(math.ceil(max(-low, high))))
    while high // step * step <= low:
        step /= 10
    nearest = round((low + high) / 2 / step) * step
    return nearest if nearest > low else nearest + step
