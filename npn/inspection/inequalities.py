"""The conditions of which regions are made: inequalities, and sets of categories."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from npn.data.numbers import common_denominator
from npn.data.table import Bits, InputType, Table
from npn.model.fast_units import FastUnit
from npn.model.model import Model
from npn.model.scores import Above, Branch, FirstThatHolds, Leaf, Point, leaf_at, nodes_of
from npn.model.units import Unit

Row: TypeAlias = Mapping[str, Fraction]
Types: TypeAlias = Mapping[str, InputType]
Terms: TypeAlias = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Inequality:
    """That a weighted sum of inputs is at least `bound`; or above it, if it `is_strict`.

    `inequality` writes each in one way, so that two conditions on one sum have the same `terms`.
    """

    terms: Terms
    bound: Fraction
    is_strict: bool = False

    def total(self, row: Row) -> Fraction:
        return Fraction(sum(weight * row[name] for name, weight in self.terms))

    def holds(self, row: Row) -> bool:
        if len(self.terms) == 1 and self.terms[0][1] in (1, -1):  # most are, and sums are slow
            ((name, sign),) = self.terms
            total = row[name] if sign == 1 else -row[name]
        else:
            total = self.total(row)
        return total > self.bound if self.is_strict else total >= self.bound

    def holds_in(self, table: Table) -> Bits:
        fires = FastUnit(self.unit).fires(table.columns, table.height)
        return ~fires if self.is_strict else fires

    @property
    def unit(self) -> Unit:
        """Fires where the condition holds. No unit is strict, so for such a one: where it fails."""
        if self.is_strict:
            return Unit("condition", dict(opposite_terms(self.terms)), -self.bound)
        return Unit("condition", dict(self.terms), self.bound)

    @property
    def strength(self) -> tuple[Fraction, bool]:
        """Of two conditions on one sum, the stronger implies the other."""
        return self.bound, self.is_strict


@dataclass(frozen=True)
class Among:
    """That an input, which stands for a category, has one of these positions."""

    name: str
    positions: frozenset[int]

    @property
    def terms(self) -> Terms:
        return ((self.name, 1),)

    def holds(self, row: Row) -> bool:
        return row[self.name] in self.positions

    def holds_in(self, table: Table) -> Bits:
        return np.isin(table.columns[self.name], list(self.positions))


def inequality(
    weights: Mapping[str, Fraction | int], bound: Fraction, types: Types, *, strict: bool = False
) -> Inequality:
    """The condition in the smallest whole weights, sorted by name. None of them may be zero."""
    scale = Fraction(common_denominator(map(Fraction, weights.values())))
    scale /= math.gcd(*(int(weight * scale) for weight in weights.values())) or 1
    terms = tuple((name, int(weights[name] * scale)) for name in sorted(weights))
    bound *= scale
    if is_whole(terms, types):
        return Inequality(terms, Fraction(math.floor(bound) + 1 if strict else math.ceil(bound)))
    return Inequality(terms, bound, strict)


def opposite(condition: Inequality, types: Types) -> Inequality:
    """The condition that holds just where this one fails."""
    weights = dict(opposite_terms(condition.terms))
    return inequality(weights, -condition.bound, types, strict=not condition.is_strict)


def opposite_terms(terms: Terms) -> Terms:
    return tuple((name, -weight) for name, weight in terms)


def is_whole(terms: Terms, types: Types) -> bool:
    """Whether the sum is a whole number on every row."""
    return all(types[name] != "real" for name, _ in terms)


def has_types(row: Row, types: Types) -> bool:
    """Whether each cell is a value of its input."""
    return all(
        row[name] in (0, 1) if type == "boolean" else row[name].denominator == 1
        for name, type in types.items()
        if type != "real"
    )


def rows_meeting(conditions: Iterable[Inequality | Among], table: Table) -> Bits:
    meets = np.ones(table.height, bool)
    for condition in conditions:
        meets &= condition.holds_in(table)
    return meets


def signals_on_top(model: Model) -> list[str]:
    """Those that its read-out or its scores read."""
    if isinstance(model.read_out, FirstThatHolds):
        return list(model.read_out.signals)
    nodes = (node for score in model.scores for term in score for node in nodes_of(term))
    return list(dict.fromkeys(node.signal for node in nodes if isinstance(node, Branch)))


def units_at(model: Model, values: Point) -> list[Unit]:
    """Units that decide the model's class, for as long as its signals have these `values`.

    Each score is then one sum of cells. So besides the model's own units, there is one to compare
    each score with the greatest of those before it.
    """
    if isinstance(model.read_out, FirstThatHolds):
        return list(model.wiring)
    sums = [[leaf_at(term, values) for term in score] for score in model.scores]
    if isinstance(model.read_out, Above):
        sums.insert(0, [Leaf(model.read_out.cut_off)])
    contests, best = [], 0
    for rival in range(1, len(sums)):
        contests.append(_at_least_as_great(sums[best], sums[rival]))
        best = best if contests[-1].fires(values) else rival
    return [*model.wiring, *contests]


def _at_least_as_great(one: Iterable[Leaf], other: Iterable[Leaf]) -> Unit:
    weights: dict[str, Fraction] = defaultdict(Fraction)
    threshold = Fraction(0)
    for sign, leaves in (1, one), (-1, other):
        for leaf in leaves:
            threshold -= sign * leaf.constant
            for name, weight in leaf.weights:
                weights[name] += sign * weight
    return Unit("contest", weights, threshold)


def conditions_around(row: Row, models: Iterable[Model], types: Types) -> list[Inequality]:
    """Conditions that the row meets, and under which every unit does what it does on the row."""
    strongest: dict[Terms, Inequality] = {}
    amounts: list[list[Leaf]] = []
    for model in models:
        values = model.signals_at(row)
        units = units_at(model, values)
        if not model.classes:  # then what counts is which of two is the greater
            own = [leaf_at(term, values) for term in model.scores[0]]
            units += [_at_least_as_great(*x) for y in amounts for x in ((own, y), (y, own))]
            amounts.append(own)
        found = [bit_as_in(row, name, types) for name in signals_on_top(model) if name in types]
        for unit in units:
            found += _holding_still(unit, values, row, types)
        for condition in found:
            rival = strongest.get(condition.terms, condition)
            strongest[condition.terms] = max(condition, rival, key=lambda each: each.strength)
    return list(strongest.values())


def _holding_still(
    unit: Unit, values: Mapping[str, Fraction | int], row: Row, types: Types
) -> list[Inequality]:
    """Conditions under which the unit keeps its value, as long as the units below keep theirs."""
    weights = {name: w for name, w in unit.weights.items() if w and name in types}
    from_units = sum(w * values[name] for name, w in unit.weights.items() if name not in types)
    condition = inequality(weights, unit.threshold - from_units, types)
    if _is_gate(condition, types):  # `a = 1 and b = 0` reads better than `a - b >= 1`
        return [bit_as_in(row, name, types) for name in weights]
    return [condition if unit.fires(values) else opposite(condition, types)]


def _is_gate(condition: Inequality, types: Types) -> bool:
    """Whether it is a constant, an AND or an OR of bits, any of which may be negated."""
    if any(types[name] != "boolean" for name, _ in condition.terms):
        return False
    sizes = [abs(weight) for _, weight in condition.terms]
    needed = condition.bound - sum(weight for _, weight in condition.terms if weight < 0)
    return not sizes or needed <= min(sizes) or needed > sum(sizes) - min(sizes)


def bit_as_in(row: Row, name: str, types: Types) -> Inequality:
    return inequality({name: 1 if row[name] else -1}, row[name], types)
