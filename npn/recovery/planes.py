"""A linear condition from pairs of rows that lie just on either side of it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from npn.data.codes import WideRows
from npn.data.numbers import exact, number_text
from npn.data.table import Floats, Table
from npn.model.conditions import Compare, Relation
from npn.model.fast_units import as_floats
from npn.model.units import Unit
from npn.recovery.rounding import bound_between, digits, to_digits
from npn.recovery.subject import Scale
from npn.separability.perceptron import fit_perceptron, quick_unit

_DIGITS = range(1, 8)
_ROUNDINGS = 3  # for each pivot, so many that seem to fit are checked exactly
_SMALL_WEIGHT = 30
_FEW_COLUMNS = 12  # with more, it is slow to show that no plane fits
_TINY_WEIGHT = 4  # it reads as badly as so many more digits
_PIVOTS = 4  # so many columns are tried as the one whose weight is 1
_SLACK = 1e-9  # for floats, as a share of the sums' size

Weights = tuple[Fraction, ...]


@dataclass(frozen=True, eq=False)
class Plane:
    """Its sum is less on each row of `below` than on any of `above`, but for ties."""

    columns: tuple[int, ...]
    below: WideRows
    above: WideRows
    weights: Weights
    condition: Compare

    @property
    def digits(self) -> int:
        """The significant ones of its weights."""
        return sum(map(digits, self.weights))

    def sums(self, scales: Sequence[Scale], rows: WideRows) -> list[Fraction]:
        return _sums(_table(scales, self.columns, rows), self.weights)


def plane_through(
    scales: Sequence[Scale],
    columns: Sequence[int],
    below: WideRows,
    above: WideRows,
    known: Sequence[Plane] = (),
) -> Plane | None:
    """The plane with the fewest digits that parts the rows. It takes `known` weights if it can."""
    columns = tuple(sorted(columns))
    low, high = _table(scales, columns, below), _table(scales, columns, above)
    parallel = [plane.weights for plane in known if plane.columns == columns]
    parallel += [tuple(-weight for weight in weights) for weights in parallel]
    may_round = any(scales[column].field.type == "real" for column in columns)
    for candidates in (parallel, _rounded_weights(low, high), _whole_weights(low, high)):
        gaps = ((weights, _gap(low, high, weights, may_round)) for weights in candidates)
        found = [(weights, *gap) for weights, gap in gaps if gap is not None]
        if found:
            weights, most, least = min(found, key=lambda each: _awkwardness(*each))
            positive = [scales[k].field.name for k in columns if scales[k].values[0] > 0]
            condition = _condition(low.names, weights, most, least, positive)
            return Plane(columns, below, above, weights, condition)
    return None


def _table(scales: Sequence[Scale], columns: Sequence[int], rows: WideRows) -> Table:
    values = {scales[k].field.name: scales[k].values.take(rows[:, k], mode="clip") for k in columns}
    return Table(values, len(rows))


def _floats(table: Table) -> Floats:
    return as_floats(list(table.columns.values()), table.height).T


def _sums(table: Table, weights: Weights) -> list[Fraction]:
    sums = [Fraction(0)] * table.height
    for weight, column in zip(weights, table.columns.values(), strict=True):
        sums = [total + weight * exact(value) for total, value in zip(sums, column, strict=True)]
    return sums


def _rounded_weights(low: Table, high: Table) -> Iterator[Weights]:
    """The plane nearest to the pairs' middles, with one weight 1 and the others ever less round."""
    middles = (_floats(low) + _floats(high)) / 2
    spreads = middles.std(axis=0)
    if not spreads.all():
        return
    normal = np.linalg.svd((middles - middles.mean(axis=0)) / spreads, full_matrices=False)[2][-1]
    direction = normal / spreads
    direction *= np.sign((_floats(high) - _floats(low)).sum(axis=0) @ direction)
    if not direction.all():
        return
    for pivot in np.argsort(-np.abs(normal), kind="stable")[:_PIVOTS]:
        ratios = direction / abs(direction[pivot])
        rounded = (tuple(to_digits(each, count) for each in ratios) for count in _DIGITS)
        yield from islice((each for each in rounded if _may_part(low, high, each)), _ROUNDINGS)
    for largest in range(2, _SMALL_WEIGHT + 1):  # as in 3a + 7b
        whole = [round(each) for each in direction * largest / np.abs(direction).max()]
        if all(whole) and math.gcd(*whole) == 1:
            yield tuple(map(Fraction, whole))


def _whole_weights(low: Table, high: Table) -> Iterator[Weights]:
    both = {name: np.concatenate([low.columns[name], high.columns[name]]) for name in low.names}
    labels = np.arange(2 * low.height) >= low.height
    fit = fit_perceptron if len(both) <= _FEW_COLUMNS else quick_unit
    unit = fit(Table(both, len(labels)), labels, "plane")
    if isinstance(unit, Unit) and len(unit.weights) == len(both):
        yield tuple(unit.weights[name] for name in low.names)


def _may_part(low: Table, high: Table, weights: Weights) -> bool:
    direction = np.array(weights, float)
    size = float((np.abs(_floats(high)) @ np.abs(direction)).max())
    return bool(
        (_floats(low) @ direction).max() <= (_floats(high) @ direction).min() + _SLACK * size
    )


def _gap(
    low: Table, high: Table, weights: Weights, may_round: bool
) -> tuple[Fraction, Fraction] | None:
    """The greatest sum below and the least above, unless they cross. Rounding may make them tie."""
    if not _may_part(low, high, weights):
        return None
    most, least = max(_sums(low, weights)), min(_sums(high, weights))
    return (most, least) if most < least or (may_round and most == least) else None


def _bound(most: Fraction, least: Fraction) -> tuple[Relation, Fraction]:
    return (">", most) if most == least else bound_between(most, least)


def _awkwardness(weights: Weights, most: Fraction, least: Fraction) -> tuple[int, bool]:
    """Its length. A ratio and its inverse go by their digits, and then by the columns' order."""
    _, bound = _bound(most, least)
    is_a_ratio = len(weights) == 2 and bound == 0 and any(abs(weight) == 1 for weight in weights)
    if is_a_ratio:
        return sum(map(digits, weights)), abs(weights[0]) != 1
    length = sum(len(number_text(abs(each))) for each in [*weights, bound])
    return length + _TINY_WEIGHT * (min(map(abs, weights)) < Fraction(1, 10)), abs(weights[0]) != 1


def _condition(
    names: Sequence[str], weights: Weights, most: Fraction, least: Fraction, positive: Sequence[str]
) -> Compare:
    """The plane or its opposite, whichever has fewer signs to stumble on; or a ratio."""
    relation, bound = _bound(most, least)
    terms = list(zip(names, weights, strict=True))
    if len(terms) == 2:
        terms.sort(key=lambda term: abs(term[1]) != 1)
    signs = [1 if weight > 0 else -1 for _, weight in terms]
    if signs[0] < 0 and sum(signs) <= 0:
        # -s > -b is s < b, and its opposite is s >= b.
        terms, bound = [(name, -weight) for name, weight in terms], -bound
        relation = ">=" if relation == ">" else ">"
    over = [(name, weight) for name, weight in terms if weight > 0]
    under = [(name, weight) for name, weight in terms if weight < 0]
    if (
        bound == 0
        and len(under) == 1
        and under[0][0] in positive
        and len({w for _, w in over}) == 1
    ):
        ratio = -under[0][1] / over[0][1]
        if "/" not in number_text(ratio):
            numerator = tuple((name, Fraction(1)) for name, _ in over)
            return Compare(numerator, relation, ratio, per=under[0][0])
    return Compare(tuple(terms), relation, bound)
