"""The numbers that a black box gives, as exact ones in which rounding makes no difference."""

from __future__ import annotations

import math
from bisect import bisect
from fractions import Fraction

import numpy as np

from npn.data.numbers import exact
from npn.oracles.classes import are_close

_DIGITS = 12


class Numbers:
    """0.1 + 0.2 becomes 3/10. A float that is close to an earlier one becomes what that did."""

    def __init__(self, usual_size: float) -> None:
        self._usual_size = usual_size
        self._exact: dict[float, Fraction] = {}
        self._in_order: list[float] = []

    def exact(self, number: float) -> Fraction:
        if number % 1 == 0:
            return Fraction(number)
        if number not in self._exact:
            place = bisect(self._in_order, number)
            beside = np.array(self._in_order[max(place - 1, 0) : place + 1])
            close = beside[are_close(beside, np.array(number), self._usual_size)].tolist()
            if close:
                self._exact[number] = self._exact[close[0]]
            else:
                size = max(abs(number), self._usual_size)
                self._exact[number] = exact(round(number, _DIGITS - math.ceil(math.log10(size))))
                self._in_order.insert(place, number)
        return self._exact[number]
