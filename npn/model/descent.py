"""Taking rows down a score's terms, so that a test is worked out only on the rows that reach it.

That is done for *splits*: tests on one cell, which only branches read. An ensemble has no others.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from fractions import Fraction

import numpy as np

from npn.data.numbers import exact
from npn.data.table import Bits, Column, Floats, Indices
from npn.deadline import check_time
from npn.model.conditions import Compare, Elementary, IsEmpty, OneOf
from npn.model.fast_units import as_floats, nearest_float
from npn.model.schema import Schema
from npn.model.scores import Branch, Leaf, Point, Score

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_WAYS_AT_ONCE = 200_000  # a way is one row in one term


def can_be_a_split(test: Elementary, schema: Schema) -> bool:
    if isinstance(test, Compare):
        return test.per is None and len(test.weights) == 1 and test.weights[0][1] == 1
    return isinstance(test, OneOf) or (isinstance(test, IsEmpty) and test.column in schema.marks)


class ValuesAt(dict[str, Fraction | int]):
    """The inputs and signals at a point. Each of the splits is worked out when it is asked for."""

    def __init__(self, known: Point, splits: Mapping[str, Elementary], schema: Schema) -> None:
        self.update(known)
        self._splits, self._schema = splits, schema

    def __missing__(self, name: str) -> int:
        test = self._splits[name]
        column = _column(test)
        if column in self._schema.marks and self[self._schema.marks[column]]:
            return int(isinstance(test, IsEmpty))
        if isinstance(test, Compare):
            return int(_RELATIONS[test.relation](self[column], test.bound))
        if isinstance(test, OneOf):
            categories = self._schema.fields[column].categories
            position = min(max(int(self[column]), 0), len(categories) - 1)
            return int(categories[position] in test.categories)
        return 0


class Descent:
    """A score's nodes in arrays, by which many rows go down many terms at once, level by level."""

    def __init__(self, score: Score, splits: Mapping[str, Elementary], schema: Schema) -> None:
        self._schema, self._terms = schema, len(score)
        self.nodes = list(score)
        """The roots come first, and the two sides of a branch are neighbours."""
        thens, signals, numbers = [], [], dict[str, int]()
        for node in self.nodes:  # the list grows meanwhile
            if isinstance(node, Branch):
                thens.append(len(self.nodes))
                signals.append(numbers.setdefault(node.signal, len(numbers)))
                self.nodes += (node.then, node.otherwise)
            else:
                thens.append(0)
                signals.append(-1)
        self._then, self._signal = np.array(thens, np.intp), np.array(signals, np.intp)
        self.constants = np.array(
            [nearest_float(x.constant) if isinstance(x, Leaf) else 0.0 for x in self.nodes]
        )
        self.has_weights = np.array(
            [isinstance(x, Leaf) and bool(x.weights) for x in self.nodes], np.bool_
        )
        self._lay_out_signals([(name, splits.get(name)) for name in numbers])

    def _lay_out_signals(self, signals: list[tuple[str, Elementary | None]]) -> None:
        """Each is a column above or below a bound, or a column's entry in a list of members."""
        self._tests = [test for _, test in signals]
        self._columns: dict[str, int] = {}
        columns, bounds, is_below, starts, members = [], [], [], [], list[bool]()
        for name, test in signals:
            if test is not None:
                name = _column(test)
                name = self._schema.marks[name] if isinstance(test, IsEmpty) else name
            columns.append(self._columns.setdefault(name, len(self._columns)))
            bounds.append(nearest_float(test.bound) if isinstance(test, Compare) else 0.5)
            is_below.append(isinstance(test, Compare) and "<" in test.relation)
            starts.append(len(members) if isinstance(test, OneOf) else -1)
            if isinstance(test, OneOf):
                members += map(set(test.categories).__contains__, self._categories(name))
        self._column, self._start = np.array(columns, np.intp), np.array(starts, np.intp)
        self._bound, self._is_below = np.array(bounds), np.array(is_below, np.bool_)
        self._members = np.array(members, np.bool_)

    def leaves(self, signals: Mapping[str, Column], height: int) -> Iterator[Indices]:
        """For a few terms at a time, the node at which each row ends in each of them."""
        cells = self._cells(signals, height)
        step = max(_WAYS_AT_ONCE // max(height, 1), 1)
        for first in range(0, self._terms, step):
            check_time()
            roots = np.arange(first, min(first + step, self._terms))
            at = np.repeat(roots, height)
            ways = np.flatnonzero(self._then[at])
            while len(ways):
                nodes = at[ways]
                holds = self._holds(self._signal[nodes], ways % height, cells, signals)
                at[ways] = nodes = self._then[nodes] + ~holds
                ways = ways[self._then[nodes] > 0]
            yield at.reshape(len(roots), height)

    def _categories(self, name: str) -> tuple[str, ...]:
        return self._schema.fields[name].categories if name in self._schema.fields else ()

    def _cells(self, signals: Mapping[str, Column], height: int) -> Floats:
        """The nearest doubles, and NaN for an empty cell, of which no comparison holds."""
        cells = as_floats([signals[name] for name in self._columns], height)
        for name, column in zip(self._columns, cells, strict=True):
            if categories := self._categories(name):
                np.clip(column, 0, len(categories) - 1, out=column)
            if name in self._schema.marks:
                column[signals[self._schema.marks[name]] != 0] = np.nan
        return cells

    def _holds(
        self, asked: Indices, rows: Indices, cells: Floats, signals: Mapping[str, Column]
    ) -> Bits:
        """Rounding keeps order, so only where a cell's double is the bound's is more to be done."""
        values, bounds = cells[self._column[asked], rows], self._bound[asked]
        holds = np.where(self._is_below[asked], values < bounds, values > bounds)
        if len(self._members):
            sets = np.flatnonzero((self._start[asked] >= 0) & ~np.isnan(values))
            holds[sets] = self._members[self._start[asked[sets]] + values[sets].astype(np.intp)]
        ties = np.flatnonzero(values == bounds)
        for signal in np.unique(asked[ties]):
            test, own = self._tests[signal], ties[asked[ties] == signal]
            assert isinstance(test, Compare)
            distinct, places = np.unique(signals[_column(test)][rows[own]], return_inverse=True)
            exactly = [_RELATIONS[test.relation](exact(cell), test.bound) for cell in distinct]
            holds[own] = np.array(exactly)[places]
        return holds


def _column(split: Elementary) -> str:
    return split.weights[0][0] if isinstance(split, Compare) else split.column
