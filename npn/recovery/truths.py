"""Conditions on many rows of codes at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from npn.data.codes import WideRows
from npn.data.table import Bits, Column, Indices
from npn.model.conditions import (
    ALWAYS,
    NEVER,
    Compare,
    Condition,
    Count,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Switch,
    children,
    with_children,
)
from npn.model.fast_units import FastUnit
from npn.model.units import Unit
from npn.recovery.subject import Scale


class Truths:
    """Call it with a condition, for the rows of which that holds. It remembers each answer."""

    def __init__(self, scales: Sequence[Scale], rows: WideRows) -> None:
        self.scales, self.rows = scales, rows
        self._column_of = {scale.field.name: column for column, scale in enumerate(scales)}
        self._known: dict[Condition, Bits] = {}

    def __call__(self, condition: Condition) -> Bits:
        holds = self._known.get(condition)
        if holds is None:
            holds = self._known[condition] = self._work_out(condition)
        return holds

    def total(self, terms: Sequence[tuple[int, Condition]]) -> Indices:
        total = np.zeros(len(self.rows), np.intp)
        for points, term in terms:
            total += points * self(term)
        return total

    def first(self, cases: Sequence[tuple[Condition, int]], otherwise: int) -> Indices:
        """For each row, the number that goes with the first condition that holds."""
        numbers = np.full(len(self.rows), otherwise, np.intp)
        for condition, number in reversed(cases):
            numbers[self(condition)] = number
        return numbers

    def signatures(self, conditions: Sequence[Condition]) -> Indices:
        """A number for each row, which is the same for rows that meet the same conditions."""
        numbers = np.zeros(len(self.rows), np.intp)
        for count, condition in enumerate(conditions, 1):
            numbers = 2 * numbers + self(condition)
            if count % 32 == 0:  # they must not overflow
                numbers = np.unique(numbers, return_inverse=True)[1]
        return numbers

    def values(self, name: str) -> Column:
        """An empty cell gets the column's greatest value."""
        column = self._column_of[name]
        return self.scales[column].values.take(self.rows[:, column], mode="clip")

    def with_each_child(
        self, condition: Condition, matters: Bits, change: Callable[[Condition, Bits], Condition]
    ) -> Condition:
        """Each child is changed in turn, given the rows on which it matters.

        Those are the rows on which the whole matters, and would change with that child.
        """
        parts = list(children(condition))
        for place, part in enumerate(parts):
            on, off = (
                self(with_children(condition, (*parts[:place], end, *parts[place + 1 :])))
                for end in (ALWAYS, NEVER)
            )
            parts[place] = change(part, matters & (on != off))
        return with_children(condition, tuple(parts))

    def _work_out(self, condition: Condition) -> Bits:
        match condition:
            case Not(inner):
                return ~self(inner)
            case Count(terms, least):
                return self.total(terms) >= least
            case Switch(when, then, otherwise):
                return np.where(self(when), self(then), self(otherwise))
            case IsEmpty(name):
                column = self._column_of[name]
                return np.asarray(self.rows[:, column] == self.scales[column].empty)
            case Flag(name):
                return np.asarray((self.values(name) == 1) & ~self(IsEmpty(name)))
            case OneOf(name, categories):
                known = self.scales[self._column_of[name]].field.categories
                is_listed = np.array([each in categories for each in known] + [False])
                return is_listed[self.rows[:, self._column_of[name]]]
        unit = _unit_of(condition)
        fires = unit.fires({name: self.values(name) for name in unit.unit.weights}, len(self.rows))
        holds = fires if condition.relation in ("<=", ">=") else ~fires
        for name in unit.unit.weights:
            holds &= ~self(IsEmpty(name))
        return holds


@lru_cache(maxsize=4096)
def _unit_of(compare: Compare) -> FastUnit:
    """The comparison; or, if that is strict, its opposite."""
    weights, bound = dict(compare.weights), compare.bound
    if compare.per is not None:
        weights[compare.per], bound = -bound, Fraction(0)
    sign = 1 if compare.relation in (">=", "<") else -1
    return FastUnit(Unit("compare", {name: sign * w for name, w in weights.items()}, sign * bound))
