"""What a model really gives a row: for a fitted one, that is what its library gives."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from npn.data.table import Bits, Floats, Indices, Table
from npn.model.conditions import Outcome
from npn.model.library import TooClose
from npn.model.model import Model
from npn.model.scores import Above, Point, term_at

Labels = tuple[Outcome, Outcome]
"""The class that the first model gives, and that of the second."""

RISE: Labels = ("less", "more")
FALL: Labels = ("more", "less")
EVEN: Labels = ("as much", "as much")
"""These three stand for the labels of two models that give amounts."""


def label_at(model: Model, row: Point) -> Outcome | None:
    """The row's class; `None` if rounding decides, and the library is not at hand."""
    try:
        return model.answer_at(row)[0]
    except TooClose:
        return None


def amount_at(model: Model, row: Point) -> tuple[Fraction, Fraction]:
    """The row's amount, and a bound on how far the library's may be from it."""
    (amount,) = model.answer_at(row)[1]
    sizes = {name: abs(Fraction(value)) for name, value in row.items()}
    return amount, Fraction(0) if model.can_settle_close_calls else term_at(
        model.rounding(0), sizes
    )


def labels_at(first: Model, second: Model, row: Point) -> Labels | None:
    """What two models give a row; `None` if only a library that is not at hand could tell."""
    if first.classes:
        one, other = label_at(first, row), label_at(second, row)
        return None if one is None or other is None else (one, other)
    (old, error), (new, other_error) = amount_at(first, row), amount_at(second, row)
    if abs(new - old) <= error + other_error:
        return None if error + other_error else EVEN
    return RISE if new > old else FALL


def rows_that_differ(first: Model, second: Model, table: Table) -> Bits:
    """Those on which two models surely give different answers."""
    if not first.classes:
        (old, errors), (new, other_errors) = _scores_in(first, table), _scores_in(second, table)
        return np.asarray(abs(new[0] - old[0]) > errors[0] + other_errors[0])
    same = np.array([[a == b for b in second.read_out.classes] for a in first.read_out.classes])
    (one, is_sure), (other, is_also_sure) = (
        _positions_in(first, table),
        _positions_in(second, table),
    )
    return np.asarray(~same[one, other] & is_sure & is_also_sure)


def _positions_in(model: Model, table: Table) -> tuple[Indices, Bits | bool]:
    """Where each row's class is in the read-out, and whether that is sure."""
    if model.can_settle_close_calls:
        return model.positions(table), True
    scores, errors = _scores_in(model, table)
    if isinstance(model.read_out, Above):
        leads = scores[0] - float(model.read_out.cut_off)
        return (leads > 0).astype(int), abs(leads) > 2 * errors[0]
    rivals = scores + errors >= (scores - errors).max(axis=0)
    return scores.argmax(axis=0), rivals.sum(axis=0) == 1


def _scores_in(model: Model, table: Table) -> tuple[Floats, Floats]:
    """Each score on each row, and a bound on how far the true one may be from it."""
    if model.library is not None and model.library.ask is not None:
        scores = model.scores_of(table)
        return scores, np.zeros_like(scores)
    scores, errors = model.evaluator.scores(table)
    return scores, errors if model.library is None else errors + model.library.errors(table)
