"""A rule or network that counts points, as sums of small trees, so that their terms can cancel."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from npn.model.conditions import cut
from npn.model.model import Model
from npn.model.scores import Amount, Branch, FirstThatHolds, Leaf, Score, Term
from npn.model.units import Unit, bit_names, in_whole_numbers, without_zeros

MOST_TERMS_FOR_Z3 = 24
"""On a longer card it is slow, and the terms had better cancel."""

_MOST_BRANCHES = 64  # in the tree for one line of a table of points


class _TooTangled(Exception):
    """Some unit is no small tree of tests."""


def as_scores(model: Model) -> Model | None:
    """A model with a score to each signal of this one's read-out: above 0 just where that is 1.

    A score has a term to each source of the signal's unit. It is `None` if the model has scores
    already, if a unit adds up numbers, or if a source is too large to be a tree.
    """
    if not isinstance(model.read_out, FirstThatHolds):
        return None
    tests, units = dict(model.tests), {}
    bits = bit_names(model.schema.inputs, model.units) | tests.keys()
    for unit in map(without_zeros, model.units):
        if unit.weights.keys() <= bits:
            units[unit.name] = unit
        elif len(unit.weights) == 1:
            ((name, weight),) = unit.weights.items()
            tests[unit.name] = cut(name, ">=" if weight > 0 else "<=", unit.threshold / weight)
        else:
            return None
    try:
        scores = tuple(_score(signal, units) for signal in model.read_out.signals)
    except _TooTangled:
        return None
    return Model(model.fields, tests, (), Amount(), scores)


def _score(signal: str, units: Mapping[str, Unit]) -> Score:
    weights, threshold = in_whole_numbers(units.get(signal, Unit(signal, {signal: 1}, 1)))
    terms = (_tree(source, Fraction(points), units, {}, []) for source, points in weights.items())
    return (Leaf(Fraction(1 - threshold)), *terms)


def _tree(
    signal: str,
    points: Fraction,
    units: Mapping[str, Unit],
    known: dict[str, bool],
    made: list[str],
) -> Term:
    """The points where the signal is 1, given the `known` tests. `made` counts the branches."""
    value = _value(signal, units, known, depth=0)
    if isinstance(value, bool):
        return Leaf(points * value)
    made.append(value)
    if len(made) > _MOST_BRANCHES:
        raise _TooTangled
    sides = (_tree(signal, points, units, {**known, value: x}, made) for x in (True, False))
    return Branch(value, *sides)


def _value(
    signal: str, units: Mapping[str, Unit], known: dict[str, bool], depth: int
) -> bool | str:
    """Whether the signal is 1, if the `known` tests settle that; or else a test to ask next."""
    if signal not in units:
        return known.get(signal, signal)
    weights, threshold = in_whole_numbers(units[signal])
    if len(weights) > _MOST_BRANCHES >> depth:  # which limits the depth too
        raise _TooTangled
    values = [(_value(source, units, known, depth + 1), w) for source, w in weights.items()]
    total = sum(weight for value, weight in values if value is True)
    unsettled = [(value, weight) for value, weight in values if isinstance(value, str)]
    if total + sum(min(weight, 0) for _, weight in unsettled) >= threshold:
        return True
    if total + sum(max(weight, 0) for _, weight in unsettled) < threshold:
        return False
    return unsettled[0][0]
