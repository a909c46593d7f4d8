"""A weighted sum of features, as terms in the raw columns, with a bound on its rounding."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from npn.errors import InvalidInput
from npn.formats.fitted import floats
from npn.formats.fitted.features import OfCategories, OfNumbers, Unreadable
from npn.formats.fitted.floats import LARGEST, ROUNDING, UNDERFLOW, Precision, below, rounded_up
from npn.formats.fitted.trees import Builder
from npn.model.conditions import IsEmpty, OneOf
from npn.model.scores import Branch, Leaf, Score, Term


class _Line(NamedTuple):
    """What some steps give a cell `x` in exact arithmetic, and how far floats are from that."""

    slope: Fraction
    offset: Fraction
    error_by_size: Fraction
    """Times the size of `x`."""
    error: Fraction

    def rounded(self, precision: Precision) -> _Line:
        share = ROUNDING[precision]
        return self._replace(
            error_by_size=self.error_by_size + share * (abs(self.slope) + self.error_by_size),
            error=self.error + share * (abs(self.offset) + self.error) + UNDERFLOW,
        )

    def times(self, factor: Fraction) -> _Line:
        slope, offset, by_size, error = self
        return _Line(slope * factor, offset * factor, by_size * abs(factor), error * abs(factor))


_ZERO = Fraction(0)


def weighted_sum(
    builder: Builder, weights: Sequence[float], constant: float, precision: Precision
) -> tuple[Score, Leaf]:
    """A term to each feature's weight and one for the constant; and their `Library.rounding`."""
    if not all(map(math.isfinite, [*weights, constant])):
        raise InvalidInput("a weight of the model is no finite number")
    share = floats.share_lost(len(weights) + 1, precision)
    terms: list[Term] = []
    size, error = abs(Fraction(constant)), _ZERO
    errors_by_size: dict[str, Fraction] = defaultdict(Fraction)
    for feature, weight in zip(builder.features, map(Fraction, weights), strict=True):
        if not weight:
            continue
        field = feature.field
        if isinstance(feature, OfNumbers):
            listed = [each.value for each in feature.runs]
        else:
            listed = [*feature.values]
        listed += [feature.empty] * field.may_be_empty
        if not all(map(math.isfinite, listed)):
            raise Unreadable(f"a linear model that gets no number for some cells of {field.name!r}")
        size += abs(weight) * Fraction(max(map(abs, listed), default=0))
        if isinstance(feature, OfCategories):
            terms.append(_by_category(builder, feature, weight))
            continue
        line = _line_of(feature).times(_ZERO if feature.is_a_table else weight)
        terms.append(_by_number(builder, feature, weight, line))
        size += abs(line.offset) + line.error
        error += line.error
        if line.slope:
            by_size = line.error_by_size
            errors_by_size[field.name] += by_size + share * (abs(line.slope) + by_size)
    error += floats.rounding_of_sum(len(weights) + 1, size, precision)
    by_column = tuple((name, rounded_up(each)) for name, each in errors_by_size.items())
    return (*terms, Leaf(Fraction(constant))), Leaf(rounded_up(error), by_column)


def _line_of(feature: OfNumbers) -> _Line:
    # A cell means a decimal, and the library gets the nearest double.
    line = _Line(Fraction(1), _ZERO, _ZERO, _ZERO).rounded("float64")
    for operation, number in feature.steps:
        operand = Fraction(number)
        if operation in ("+", "-"):
            line = line._replace(offset=line.offset + (operand if operation == "+" else -operand))
        elif operation in ("*", "/"):
            line = line.times(operand if operation == "*" else 1 / operand)
        line = line.rounded("float32" if operation == "float32" else "float64")
    return line


def _by_number(builder: Builder, feature: OfNumbers, weight: Fraction, line: _Line) -> Term:
    column = feature.field.name
    ends = {LARGEST, *(x for first, last, _ in feature.runs for x in (below(first), last))}
    lasts = sorted(ends - {-math.inf}, reverse=True)

    def leaf_up_to(last: float) -> Leaf:
        if any(run.first <= last <= run.last for run in feature.runs):
            return Leaf(weight * Fraction(feature.at(np.array([last])).item()))
        return Leaf(line.offset, ((column, line.slope),))

    leaves = list(map(leaf_up_to, lasts))
    term: Term = leaves[0]
    for last, leaf, higher in zip(lasts[1:], leaves[1:], leaves, strict=False):
        if leaf != higher:
            term = Branch(builder.cut_after(column, last, holds_below=True), leaf, term)
    if feature.field.may_be_empty and (empty := Leaf(weight * Fraction(feature.empty))) != term:
        term = Branch(builder.name_of(IsEmpty(column)), empty, term)
    return term


def _by_category(builder: Builder, feature: OfCategories, weight: Fraction) -> Term:
    field, groups = feature.field, defaultdict(list)
    for category, value in zip(field.categories, feature.values, strict=True):
        groups[value].append(category)
    usual = feature.empty if field.may_be_empty else max(groups, key=lambda x: len(groups[x]))
    term: Term = Leaf(weight * Fraction(usual))
    for value, categories in groups.items():
        if value != usual:
            test = builder.name_of(OneOf(field.name, tuple(categories)))
            term = Branch(test, Leaf(weight * Fraction(value)), term)
    return term
