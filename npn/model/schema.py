"""Conditions as networks, so that one evaluator and one z3 encoding serve rules too.

A field is an input of its name. That of a category is an integer, the category's position; one
below or above all positions stands for the first or the last. A field that may be empty has a
second input, its *mark*, and where that is 1 the first does not matter. So every point of the
inputs stands for a row.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.raw import filled, gaps_in
from npn.data.table import Bits, Column, Table, exact_column, first_true, unused_name
from npn.errors import InvalidInput
from npn.model.conditions import (
    Compare,
    Condition,
    Count,
    Field,
    Flag,
    IsEmpty,
    Not,
    OneOf,
    Switch,
    all_of,
    any_of,
    columns_of,
)
from npn.model.network.network import Network, check_bits
from npn.model.units import Input, Unit, unit_names

Cell: TypeAlias = Fraction | str | None
"""A number, a category, or nothing."""

_LISTED_CATEGORIES = 12


class Encoding:
    """The inputs that stand for some fields, and the ways to them and back."""

    def __init__(self, fields: Iterable[Field]) -> None:
        self.fields = {field.name: field for field in fields}
        self.marks: dict[str, str] = {}
        """The name of each mark, by that of its field."""
        inputs = []
        for name, field in self.fields.items():
            inputs.append(Input(name, "integer" if field.type == "category" else field.type))
            if field.may_be_empty:
                self.marks[name] = unused_name(f"{name} is empty", self.fields)
                inputs.append(Input(self.marks[name], "boolean"))
        self.inputs = tuple(inputs)

    def network(self, condition: Condition) -> Network:
        """The network over all the inputs that gives 1 just where the condition holds."""
        units, (output,) = self.units([condition])
        return Network(self.inputs, units, output)

    def units(self, conditions: Iterable[Condition]) -> tuple[list[Unit], list[str]]:
        """The units for several conditions at once, and the signal of each condition."""
        wiring = _Wiring(self)
        signals = [wiring.signal(condition) for condition in conditions]
        return wiring.units, signals

    def table(self, cells: Mapping[str, NDArray[Any]], height: int) -> Table:
        """The inputs of those fields that `cells` has a column for.

        A cell is a number, a `str` or `None`. One that its field cannot have is `InvalidInput`.
        """
        columns: dict[str, Column] = {}
        for name, column in cells.items():
            field, is_empty = self.fields[name], gaps_in(column)
            if field.may_be_empty:
                columns[self.marks[name]] = is_empty
            elif (row := first_true(is_empty)) is not None:
                raise _bad_cell(row, field, "the cell is empty, and the rule knows no such cell")
            if field.type == "category":
                columns[name] = _positions(column, field)
            else:
                columns[name] = _numbers(column, is_empty, field)
        return Table(columns, height)

    def cells(self, point: Mapping[str, Fraction | int]) -> dict[str, Cell]:
        """The row that a point stands for, in those fields whose inputs it has."""
        row: dict[str, Cell] = {}
        for name, field in self.fields.items():
            if field.may_be_empty and point.get(self.marks[name]):
                row[name] = None
            elif name in point and field.type == "category":
                position = min(max(int(point[name]), 0), len(field.categories) - 1)
                row[name] = field.categories[position]
            elif name in point:
                row[name] = Fraction(point[name])
        return row


class _Wiring:
    """The units so far. A condition that stands twice has one unit."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._names = unit_names([each.name for each in encoding.inputs])
        self._signals: dict[Condition, str] = {}
        self.units: list[Unit] = []

    def signal(self, condition: Condition) -> str:
        """The name of a unit or a boolean input that is 1 just where the condition holds."""
        if condition not in self._signals:
            self._signals[condition] = self._new_signal(condition)
        return self._signals[condition]

    def _new_signal(self, condition: Condition) -> str:
        marks = self._encoding.marks
        match condition:
            case Not(inner):
                return self._unit([(self.signal(inner), -1)], 0)
            case Count(terms, least):
                return self._unit([(self.signal(term), points) for points, term in terms], least)
            case Switch(when, then, otherwise):
                return self.signal(any_of(all_of(when, then), all_of(Not(when), otherwise)))
            case IsEmpty(column):
                return marks[column] if column in marks else self._unit([], 1)
            case Flag(column):
                holds = column
            case OneOf():
                holds = self._one_of(condition)
            case Compare():
                holds = self._compare(condition)
        empty = [(marks[name], -1) for name in columns_of(condition) if name in marks]
        return self._unit([(holds, 1), *empty], 1) if empty else holds

    def _compare(self, compare: Compare) -> str:
        weights, bound = list(compare.weights), compare.bound
        if compare.per is not None:
            weights, bound = [*weights, (compare.per, -bound)], Fraction(0)
        # No unit is strict, so `>` is the negation of `<=`, and `<` that of `>=`.
        sign = 1 if compare.relation in (">=", "<") else -1
        reaches = self._unit([(name, sign * weight) for name, weight in weights], sign * bound)
        return reaches if "=" in compare.relation else self._unit([(reaches, -1)], 0)

    def _one_of(self, one_of: OneOf) -> str:
        """A step up where each run of its categories starts, and a step down after it."""
        categories = self._encoding.fields[one_of.column].categories
        steps, start, threshold = [], 0, 1
        for is_in, run in groupby(each in one_of.categories for each in categories):
            if start:
                steps.append((self._unit([(one_of.column, 1)], start), 1 if is_in else -1))
            elif is_in:
                threshold = 0
            start += len(list(run))
        return self._unit(steps, threshold)

    def _unit(self, terms: Sequence[tuple[str, Fraction | int]], threshold: Fraction | int) -> str:
        weights: dict[str, Fraction | int] = {}
        for source, weight in terms:
            weights[source] = weights.get(source, 0) + weight
        self.units.append(Unit(next(self._names), weights, threshold))
        return self.units[-1].name


def _numbers(cells: NDArray[Any], is_empty: Bits, field: Field) -> Column:
    if is_empty.all():
        return np.zeros(len(cells), np.bool_)
    column = np.where(is_empty, False, exact_column(filled(cells, is_empty), field.name))
    if field.type == "boolean":
        check_bits(field.name, column)
    return column


def _positions(cells: NDArray[Any], field: Field) -> Column:
    known: dict[str | None, int] = {each: k for k, each in enumerate(field.categories)}
    known[None] = 0
    positions = np.array([known.get(cell, -1) for cell in cells.tolist()], np.int64)
    row = first_true(positions < 0)
    if row is None:
        return positions
    listed = ", ".join(map(repr, field.categories[:_LISTED_CATEGORIES]))
    more = ", ..." if len(field.categories) > _LISTED_CATEGORIES else ""
    cell = cells.tolist()[row]
    raise _bad_cell(row, field, f"the rule knows no category {cell!r}, only {listed}{more}")


def _bad_cell(row: int, field: Field, problem: str) -> InvalidInput:
    return InvalidInput(f"row {row + 1}, column {field.name!r}: {problem}")
