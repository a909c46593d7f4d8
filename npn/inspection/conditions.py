"""Conditions on a model's inputs, of which regions are made."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from npn.data.numbers import common_denominator
from npn.data.table import Bits, InputType, Table
from npn.model.fast_units import FastUnit
from npn.model.network.network import Network, signals, used_units
from npn.model.units import Unit

Row: TypeAlias = Mapping[str, Fraction]
Types: TypeAlias = Mapping[str, InputType]
Terms: TypeAlias = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Condition:
    """That a weighted sum of inputs is at least `bound`; or above it, if it `is_strict`.

    `at_least` writes each in one way, so that two conditions on one sum have the same `terms`.
    """

    terms: Terms
    bound: Fraction
    is_strict: bool = False

    def total(self, row: Row) -> Fraction:
        return Fraction(sum(weight * row[name] for name, weight in self.terms))

    def holds(self, row: Row) -> bool:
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


def at_least(
    weights: Mapping[str, Fraction | int], bound: Fraction, types: Types, *, strict: bool = False
) -> Condition:
    """The condition in the smallest whole weights, sorted by name. None of them may be zero."""
    scale = Fraction(common_denominator(map(Fraction, weights.values())))
    scale /= math.gcd(*(int(weight * scale) for weight in weights.values())) or 1
    terms = tuple((name, int(weights[name] * scale)) for name in sorted(weights))
    bound *= scale
    if is_whole(terms, types):
        return Condition(terms, Fraction(math.floor(bound) + 1 if strict else math.ceil(bound)))
    return Condition(terms, bound, strict)


def opposite(condition: Condition, types: Types) -> Condition:
    """The condition that holds just where this one fails."""
    weights = dict(opposite_terms(condition.terms))
    return at_least(weights, -condition.bound, types, strict=not condition.is_strict)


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


def rows_meeting(conditions: Iterable[Condition | Among], table: Table) -> Bits:
    meets = np.ones(table.height, bool)
    for condition in conditions:
        meets &= condition.holds_in(table)
    return meets


def conditions_around(row: Row, networks: Iterable[Network], types: Types) -> list[Condition]:
    """Conditions that the row meets, and under which every unit does what it does on the row."""
    strongest: dict[Terms, Condition] = {}
    for network in networks:
        values = signals(network, row)
        found = [bit_as_in(row, network.output, types)] if network.output in types else []
        for unit in used_units(network):
            found += _holding_still(unit, values, row, types)
        for condition in found:
            rival = strongest.get(condition.terms, condition)
            strongest[condition.terms] = max(condition, rival, key=lambda each: each.strength)
    return list(strongest.values())


def _holding_still(
    unit: Unit, values: Mapping[str, Fraction | int], row: Row, types: Types
) -> list[Condition]:
    """Conditions under which the unit keeps its value, as long as the units below keep theirs."""
    weights = {name: w for name, w in unit.weights.items() if w and name in types}
    from_units = sum(w * values[name] for name, w in unit.weights.items() if name not in types)
    condition = at_least(weights, unit.threshold - from_units, types)
    if _is_gate(condition, types):  # `a = 1 and b = 0` reads better than `a - b >= 1`
        return [bit_as_in(row, name, types) for name in weights]
    return [condition if values[unit.name] else opposite(condition, types)]


def _is_gate(condition: Condition, types: Types) -> bool:
    """Whether it is a constant, an AND or an OR of bits, any of which may be negated."""
    if any(types[name] != "boolean" for name, _ in condition.terms):
        return False
    sizes = [abs(weight) for _, weight in condition.terms]
    needed = condition.bound - sum(weight for _, weight in condition.terms if weight < 0)
    return not sizes or needed <= min(sizes) or needed > sum(sizes) - min(sizes)


def bit_as_in(row: Row, name: str, types: Types) -> Condition:
    return at_least({name: 1 if row[name] else -1}, row[name], types)
