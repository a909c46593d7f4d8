"""Linear conditions on a model's inputs, of which regions are made."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from npn.data.numbers import common_denominator, number_text
from npn.data.table import Bits, InputType, Table
from npn.network.evaluation import FastUnit
from npn.network.model import Network, signals, used_units
from npn.network.parts import Unit
from npn.network.text import sum_text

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


def rows_meeting(conditions: Iterable[Condition], table: Table) -> Bits:
    meets = np.ones(table.height, bool)
    for condition in conditions:
        meets &= condition.holds_in(table)
    return meets


def conditions_around(row: Row, networks: Iterable[Network], types: Types) -> list[Condition]:
    """Conditions that the row meets, and under which every unit does what it does on the row."""
    strongest: dict[Terms, Condition] = {}
    for network in networks:
        values = signals(network, row)
        found = [_bit_as_in(row, network.output, types)] if network.output in types else []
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
        return [_bit_as_in(row, name, types) for name in weights]
    return [condition if values[unit.name] else opposite(condition, types)]


def _is_gate(condition: Condition, types: Types) -> bool:
    """Whether it is a constant, an AND or an OR of bits, any of which may be negated."""
    if any(types[name] != "boolean" for name, _ in condition.terms):
        return False
    sizes = [abs(weight) for _, weight in condition.terms]
    needed = condition.bound - sum(weight for _, weight in condition.terms if weight < 0)
    return not sizes or needed <= min(sizes) or needed > sum(sizes) - min(sizes)


def _bit_as_in(row: Row, name: str, types: Types) -> Condition:
    return at_least({name: 1 if row[name] else -1}, row[name], types)


def condition_texts(conditions: Collection[Condition], types: Types) -> list[str]:
    """A text to each sum, such as `50 <= age <= 54`, in the order of the inputs in `types`."""
    places = {name: place for place, name in enumerate(types)}
    by_terms = {condition.terms: condition for condition in conditions}
    sums = {_upright(terms, places) for terms in by_terms}
    texts = []
    for terms in sorted(sums, key=lambda each: [(places[name], w) for name, w in each]):
        by_name = tuple(sorted(terms))
        low, high = by_terms.get(by_name), by_terms.get(opposite_terms(by_name))
        texts.append(_range_text(terms, low, high, types))
    return texts


def _upright(terms: Terms, places: Mapping[str, int]) -> Terms:
    """The sum or its negative, whichever starts with a plus when in the order of the inputs."""
    ordered = tuple(sorted(terms, key=lambda term: places[term[0]]))
    return ordered if ordered[0][1] > 0 else opposite_terms(ordered)


def _range_text(terms: Terms, low: Condition | None, high: Condition | None, types: Types) -> str:
    """`low` is a condition on the sum, and `high` one on its negative. At least one is given."""
    bounds = [each.bound for each in (low, high) if each is not None]
    # A sum has weights anyway, so larger ones are a small price for `>= 67` in place of `>= 67/9`.
    scale = 1 if len(terms) == 1 else common_denominator(b for b in bounds if "/" in number_text(b))
    total = sum_text({name: Fraction(weight * scale) for name, weight in terms})
    is_bit = len(terms) == 1 and types[terms[0][0]] == "boolean"
    if high is None:
        assert low is not None
        relation = "=" if is_bit else ">" if low.is_strict else ">="
        return f"{total} {relation} {number_text(low.bound * scale)}"
    most = number_text(-high.bound * scale)
    if is_bit or (low is not None and low.bound == -high.bound):
        return f"{total} = {most}"
    text = f"{total} {'<' if high.is_strict else '<='} {most}"
    if low is None:
        return text
    return f"{number_text(low.bound * scale)} {'<' if low.is_strict else '<='} {text}"
