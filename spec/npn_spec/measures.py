"""The numbers that a question of `verify` may be about: an amount, or a classifier's scores."""

from __future__ import annotations

from decimal import ROUND_CEILING, Context
from fractions import Fraction

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.model.cells import class_text
from npn.model.conditions import Outcome
from npn_spec.language.given import Given
from npn_spec.language.logic import Number
from npn_spec.language.rows import ModelHandle, Row

_TWO_DIGITS_UP = Context(prec=2, rounding=ROUND_CEILING)


def noun_for(given: Given, *, score: bool) -> str | None:
    """What to call its number. `None` if the questions are about its label."""
    if not given.classes:
        return "amount"
    if not score:
        return None
    if given.model is None or not given.model.scores:
        raise InvalidInput(f"{given.name} has no score; leave out --score")
    if given.signal is None:
        return "score"
    if len(given.model.scores) == 1 and not given.model.read_out.classes[1]:
        raise InvalidInput(
            f"{given.name} has one score, which speaks against {given.signal!r}; leave out --signal"
        )
    return f"score of {given.signal}"


def scored_classes(given: Given) -> list[Outcome | None]:
    """Those whose scores are asked about; or `None` alone, for the only or the chosen score."""
    has_several = given.model is not None and len(given.model.scores) > 1
    return [*given.classes] if has_several and given.signal is None else [None]


def number_at(given: Given, row: Row, of: Outcome | None = None) -> Number:
    """Its amount or its score; that `of` a class, if each has one."""
    if not given.classes:
        return ModelHandle(given)(row)  # type: ignore[no-any-return]
    if given.model is None or not given.model.scores:  # its classes are numbers, or truths
        label = ModelHandle(given)(row)
        return label.pick(1, 0) if given.is_truth else label  # type: ignore[no-any-return]
    if of not in scored_classes(given):
        listed = ", ".join(map(class_text, given.classes))
        raise InvalidInput(
            f"{given.name} has a score to each class; choose one with --signal: {listed}"
        )
    return ModelHandle(given).score(row, of)


def tolerance(first: Given, second: Given) -> Fraction:
    """How far apart their numbers may be through rounding alone, on the rows of the first.

    It is twice the sum of their bounds: one half for their sums, and one for the constants that an
    export has rounded.
    """
    error = 2 * (_most_rounding(first, first) + _most_rounding(second, first))
    return Fraction(_TWO_DIGITS_UP.divide(error.numerator, error.denominator))


def _most_rounding(given: Given, owner: Given) -> Fraction:
    if (box := given.black_box) is not None:
        return exact(box.rounding)
    if (model := given.model) is None or not model.scores:
        return Fraction(0)
    return max(
        each.constant + sum(weight * _greatest_size(owner, x) for x, weight in each.weights)
        for each in map(model.rounding, range(len(model.scores)))
    )


def _greatest_size(given: Given, column: str) -> Fraction:
    allowed = given.bounds.of(column)
    if allowed.low is None or allowed.high is None:
        raise InvalidInput(
            f"the rounding of a linear model grows with {column!r}, so two can be equal only "
            "on bounded rows; add --within"
        )
    return max(abs(allowed.low), abs(allowed.high))
