"""The numbers that stand for a row, so that threshold units can read categories and empty cells.

A field is an input of its name. That of a category is an integer, the category's position; one
below or above all positions stands for the first or the last. A field that may be empty has a
second input, its *mark*, and where that is 1 the first does not matter. So every point of the
inputs stands for a row.
"""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.column import filled, gaps_in, matching_category
from npn.data.containers import sample_of
from npn.data.numbers import exact
from npn.data.sample import Sample
from npn.data.table import Bits, Column, Table, exact_column, first_true, unused_name
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.model.conditions import Compare, Elementary, Field, Flag, IsEmpty, OneOf, columns_of
from npn.model.fast_units import as_floats
from npn.model.units import Input, Unit, unit_names

Cell: TypeAlias = Fraction | str | None
"""A number, a category, or nothing."""

Weights: TypeAlias = Sequence[tuple[str, Fraction | int]]

_LISTED_CATEGORIES = 12


class Schema:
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
        are_unnamed = all(field.is_unnamed for field in self.fields.values())
        self.unnamed = tuple(self.fields) if are_unnamed else ()
        """All the fields of a model that knows its columns only by position; or else none."""

    @property
    def is_plain(self) -> bool:
        """Whether each cell is a number."""
        return not self.marks and not self.with_categories

    @property
    def with_categories(self) -> dict[str, Field]:
        return {name: field for name, field in self.fields.items() if field.categories}

    def select(self, names: Collection[str]) -> Schema:
        """That of the fields with these names. Their marks keep the names that they have here."""
        chosen = Schema(())
        chosen.fields = {name: field for name, field in self.fields.items() if name in names}
        chosen.marks = {name: mark for name, mark in self.marks.items() if name in names}
        chosen.unnamed = self.unnamed
        kept = {*chosen.fields, *chosen.marks.values()}
        chosen.inputs = tuple(each for each in self.inputs if each.name in kept)
        return chosen

    def units(self, tests: Mapping[str, Elementary], taken: Iterable[str] = ()) -> list[Unit]:
        """Units over the inputs, among them one of each test's name that fires where it holds."""
        wiring = _Wiring(self, unit_names([*(x.name for x in self.inputs), *tests, *taken]))
        for name, test in tests.items():
            wiring.add(test)
            last = wiring.units.pop()
            wiring.units.append(Unit(name, last.weights, last.threshold))
        return wiring.units

    def table_of(self, rows: Any, among: Sequence[str]) -> Table:
        """The inputs, from any rows. Columns without names of their own have the names `among`."""
        sample = sample_of(rows, among)
        by_position = self.names_in(sample)
        if by_position and len(sample.names) > len(by_position):
            warn = sample.warn if isinstance(sample, TableFile) else warnings.warn
            warn(
                "the model names no columns, so they are taken in order, "
                f"and the last, {sample.names[-1]!r}, is left out"
            )
        cells = {k: np.full(sample.height, None) for k, x in self.fields.items() if x.is_dropped}
        own = {by_position.get(name, name): name for name in self.fields if name not in cells}
        texts = [column for column, name in own.items() if self.fields[name].categories]
        columns = sample.columns(own, texts, with_gaps=not self.is_plain)
        cells.update((own[name], each.cells) for name, each in columns.items())
        with sample.located():
            return self.table({name: cells[name] for name in self.fields}, sample.height)

    def names_in(self, sample: Sample) -> dict[str, str]:
        """What the sample calls each of the `unnamed` fields, if they go by position.

        They do unless it has their own names, f0, f1 and so on. It may have one more column at its
        end, for the label. The fields keep their own names, so a question that uses the sample's
        is translated by this mapping.
        """
        if set(self.unnamed) <= set(sample.names):
            return {}
        if len(sample.names) - len(self.unnamed) not in (0, 1):
            with sample.located():
                raise InvalidInput(
                    f"the model names no columns, so it takes its {len(self.unnamed)} in order, "
                    f"with perhaps a label after them; but there are {len(sample.names)}"
                )
        return dict(zip(self.unnamed, sample.names, strict=False))

    def library_cells(self, table: Table) -> dict[str, NDArray[Any]]:
        """The rows as `Library.ask` takes them. A field that the table lacks gets any cell."""
        cells = {}
        for name, field in self.fields.items():
            column = table.columns.get(name, np.zeros(table.height, np.int64))
            if field.categories:
                positions = np.clip(column, 0, len(field.categories) - 1).astype(np.intp)
                cells[name] = np.array(field.categories, object)[positions]
            else:
                cells[name] = as_floats([column], table.height)[0].astype(object)
            if name in self.marks and self.marks[name] in table.columns:
                cells[name][table.columns[self.marks[name]] != 0] = None
        return cells

    def zeros_in(self, table: Table, denominators: Iterable[str]) -> list[str]:
        """A warning for each of the denominators that is 0 on some row."""
        doubts = []
        for name in denominators:
            is_empty = table.columns[self.marks[name]] if name in self.marks else False
            row = first_true((table.columns[name] == 0) & np.logical_not(is_empty))
            if row is not None:
                doubts.append(
                    f"row {row + 1}, column {name!r}: a denominator is 0, so the ratio is "
                    "multiplied out, and the class may not be what its author meant"
                )
        return doubts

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
    """The units so far. Each method adds some, and returns the name of the last."""

    def __init__(self, schema: Schema, names: Iterator[str]) -> None:
        self._schema, self._names = schema, names
        self.units: list[Unit] = []

    def add(self, test: Elementary) -> str:
        marks = self._schema.marks
        match test:
            case IsEmpty(column):
                return self._unit([(marks[column], 1)] if column in marks else [], 1)
            case Flag(column):
                holds = column if column in marks else self._unit([(column, 1)], 1)
            case OneOf():
                holds = self._one_of(test)
            case Compare(weights, relation, bound, None):
                holds = self._compare(weights, relation, bound)
            case Compare(weights, relation, bound, str(per)):
                holds = self._ratio([*weights, (per, -bound)], relation, per)
        empty = [(marks[name], -1) for name in columns_of(test) if name in marks]
        return self._unit([(holds, 1), *empty], 1) if empty else holds

    def _compare(self, weights: Weights, relation: str, bound: Fraction | int) -> str:
        # No unit is strict, so `>` is the negation of `<=`, and `<` that of `>=`.
        sign = 1 if relation in (">=", "<") else -1
        reaches = self._unit([(name, sign * weight) for name, weight in weights], sign * bound)
        return reaches if "=" in relation else self._unit([(reaches, -1)], 0)

    def _ratio(self, multiplied_out: Weights, relation: str, denominator: str) -> str:
        """To multiply by a denominator below 0 turns the comparison round."""
        is_usual = self._unit([(denominator, 1)], 0)
        usual = self._compare(multiplied_out, relation, 0)
        turned = self._compare([(name, -weight) for name, weight in multiplied_out], relation, 0)
        ways = (
            self._unit([(usual, 1), (is_usual, 1)], 2),
            self._unit([(turned, 1), (is_usual, -1)], 1),
        )
        return self._unit([(way, 1) for way in ways], 1)

    def _one_of(self, one_of: OneOf) -> str:
        """A step up where each run of its categories starts, and a step down after it."""
        categories = self._schema.fields[one_of.column].categories
        steps, start, threshold = [], 0, 1
        for is_in, run in groupby(each in one_of.categories for each in categories):
            if start:
                steps.append((self._unit([(one_of.column, 1)], start), 1 if is_in else -1))
            elif is_in:
                threshold = 0
            start += len(list(run))
        return self._unit(steps, threshold)

    def _unit(self, terms: Weights, threshold: Fraction | int) -> str:
        weights: dict[str, Fraction | int] = {}
        for source, weight in terms:
            weights[source] = weights.get(source, 0) + weight
        self.units.append(Unit(next(self._names), weights, threshold))
        return self.units[-1].name


def plain_fields(inputs: Iterable[Input]) -> tuple[Field, ...]:
    return tuple(Field(each.name, each.type) for each in inputs)


def check_bits(name: str, column: Column) -> None:
    if column.dtype == np.bool_:
        return
    row = first_true(column != column.astype(np.bool_))
    if row is not None:
        raise InvalidInput(
            f"row {row + 1}, column {name!r}: the input is boolean, but its value is {column[row]}"
        )


def _numbers(cells: NDArray[Any], is_empty: Bits, field: Field) -> Column:
    if len(cells) and is_empty.all():
        return np.zeros(len(cells), np.bool_)
    column = exact_column(filled(cells, is_empty), field.name)
    if is_empty.any():
        column = np.where(is_empty, False, column)
    if field.type == "boolean":
        check_bits(field.name, column)
    if field.refuses_fractions and (row := first_true(column % 1 != 0)) is not None:
        raise _bad_cell(row, field, f"the model takes only whole numbers, and not {column[row]}")
    return column


def _positions(cells: NDArray[Any], field: Field) -> Column:
    places = {each: k for k, each in enumerate(field.categories)}
    known: dict[str | None, int] = {None: 0}
    for cell in set(cells.tolist()):
        if isinstance(cell, str) and (field.takes_others or field.holds_numbers):
            known[cell] = places[cell] if cell in places else _unlisted_position(cell, field)
        elif isinstance(cell, str) and (category := matching_category(cell, places)) is not None:
            known[cell] = places[category]
    positions = np.array([known.get(cell, -1) for cell in cells.tolist()], np.int64)
    row = first_true(positions < 0)
    if row is None:
        return positions
    listed = ", ".join(map(repr, field.categories[:_LISTED_CATEGORIES]))
    more = ", ..." if len(field.categories) > _LISTED_CATEGORIES else ""
    cell = cells.tolist()[row]
    raise _bad_cell(row, field, f"the rule knows no category {cell!r}, only {listed}{more}")


def _unlisted_position(cell: str, field: Field) -> int:
    """A library tells apart texts that look alike. It is -1 if the library refuses it."""
    if field.holds_numbers:
        with suppress(ValueError):
            return [exact(each) for each in field.listed].index(exact(cell))
    return len(field.listed) if field.takes_others else -1


def _bad_cell(row: int, field: Field, problem: str) -> InvalidInput:
    return InvalidInput(f"row {row + 1}, column {field.name!r}: {problem}")
