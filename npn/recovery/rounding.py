"""Of the numbers that would do, the one that a person would have written."""

from __future__ import annotations

from fractions import Fraction

from npn.data.numbers import exact, number_text, roundest_between
from npn.model.conditions import Relation


def digits(number: Fraction) -> int:
    """How many significant ones it has."""
    return len(number_text(abs(number)).replace(".", "").strip("0"))


def to_digits(number: float, count: int) -> Fraction:
    return exact(f"{number:.{count}g}")


def bound_between(below: Fraction, above: Fraction) -> tuple[Relation, Fraction]:
    """A comparison that is false of the first number and true of the second.

    Between neighbouring integers nothing can tell `> 21` from `>= 22`, so this goes by custom.
    """
    reached = roundest_between(below, above)
    return (">", below) if _oddness(below) < _oddness(reached) else (">=", reached)


def _oddness(number: Fraction) -> tuple[int, bool, bool]:
    if (
        number.denominator == 1 and 0 < number < 10 and number != 5
    ):  # a count, as in "3 days or more"
        return 1, True, True
    last = int(number_text(abs(number)).replace(".", "").rstrip("0")[-1:] or 0)
    return digits(number), last != 5, last % 2 == 1
