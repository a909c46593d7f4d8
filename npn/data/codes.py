"""Values replaced by their ranks, which are small whole numbers whatever the values are.

A *code* is the rank of a value among the distinct values of its column. The learner builds its
queries from codes, so it cannot ask about a value that the codebook lacks.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NewType, TypeAlias

import numpy as np

from npn.data.column import gaps_in, with_gaps
from npn.data.forms import Form, Forms
from npn.data.numbers import exact
from npn.data.table import Bits, Column, Indices, Table, observed_type

CodeType: TypeAlias = np.dtype[np.unsignedinteger[Any]]
Codes: TypeAlias = np.ndarray[tuple[Any, ...], CodeType]
"""An array of codes, of any shape."""

_EachColumn = NewType("_EachColumn", int)
WideRow: TypeAlias = np.ndarray[tuple[_EachColumn], CodeType]
"""A code to each column of a codebook. `npn.learner.problem` sets it against a narrow row."""
WideRows: TypeAlias = np.ndarray[tuple[int, _EachColumn], CodeType]

_MAX_GRID_STEPS = 100_000


@dataclass(frozen=True)
class Codebook:
    """The value that each code stands for."""

    values: dict[str, Column]
    """For each column, its distinct values in ascending order."""
    may_be_empty: frozenset[str] = frozenset()
    """The columns in which the code after the last value's stands for an empty cell, `None`."""

    @property
    def names(self) -> list[str]:
        return list(self.values)

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """The smallest type of integer that holds every code."""
        return np.min_scalar_type(self._most_codes - 1)

    def encode(self, table: Table) -> WideRows:
        """The codes of a table whose values are all in the codebook."""
        by_column = np.empty((len(self.values), table.height), self.dtype)
        for position, name in enumerate(self.values):
            by_column[position] = self._codes(name, table.columns[name])
        return np.ascontiguousarray(by_column.T)

    def has_codes(self, table: Table) -> Bits:
        """Which rows have only values of the codebook."""
        found = np.ones(table.height, np.bool_)
        for name in self.values:
            cells = table.columns[name]
            codes = np.minimum(self._codes(name, cells), self._count(name) - 1)
            found &= self._cells(name, codes) == cells
        return found

    def decode(self, rows: WideRows) -> Table:
        by_column = zip(self.values, np.ascontiguousarray(rows.T), strict=True)
        return Table({name: self._cells(name, codes) for name, codes in by_column}, len(rows))

    def as_sources(self, table: Table) -> Table:
        """The columns that units read, for a table of values. Here they are the values."""
        return table

    def keys(self, rows: WideRows) -> list[bytes]:
        """A short hashable value for each row. Codes that are all bits go eight to a byte."""
        return row_keys(np.packbits(rows, axis=1) if self._has_only_bits else rows)

    def from_keys(self, keys: Collection[bytes]) -> WideRows:
        """The inverse of `keys`."""
        width = len(self.values)
        cells = np.frombuffer(b"".join(keys), self.dtype)
        if self._has_only_bits:
            packed = cells.reshape(-1, math.ceil(width / 8))
            return np.unpackbits(packed, axis=1, count=width)
        rows: Codes = cells.reshape(-1, width)
        return rows

    @cached_property
    def _has_only_bits(self) -> bool:
        return self._most_codes <= 2

    @property
    def _most_codes(self) -> int:
        return max(map(self._count, self.values))

    def _count(self, name: str) -> int:
        return len(self.values[name]) + (name in self.may_be_empty)

    def _codes(self, name: str, cells: Column) -> Indices:
        values = self.values[name]
        if name not in self.may_be_empty:
            return np.searchsorted(values, cells)
        codes, is_filled = np.full(len(cells), len(values)), ~gaps_in(cells)
        codes[is_filled] = np.searchsorted(values, cells[is_filled].astype(values.dtype))
        return codes

    def _cells(self, name: str, codes: Codes | Indices) -> Column:
        values = self.values[name]
        if name not in self.may_be_empty:
            return values.take(codes)
        if not len(values):
            return np.full(len(codes), None)
        return with_gaps(values.take(codes, mode="clip"), codes == len(values))


def encode(
    table: Table, *, with_grid: bool = False, forms: Forms | None = None
) -> tuple[Codebook, WideRows]:
    """A codebook of the table's values, and the table in its codes.

    With `with_grid`, the codebook also has round values between those that were seen, as near as
    the columns' `forms` can hold them.
    """
    values = {name: np.unique(column) for name, column in table.columns.items()}
    if with_grid:
        values = {
            name: and_grid(seen, (forms or {}).get(name, Form())) for name, seen in values.items()
        }
    codebook = Codebook(values)
    return codebook, codebook.encode(table)


def and_grid(seen: Column, form: Form, whole_steps: int = _MAX_GRID_STEPS) -> Column:
    """The sorted values `seen`, and every multiple of `_grid_step` between their ends.

    A column of whole numbers may have as many as `whole_steps` of those.
    """
    if seen.dtype.kind not in "if" or len(seen) == 1:
        return seen
    low, high = exact(seen[0]), exact(seen[-1])
    if observed_type(seen) == "real":
        step = _grid_step(high - low, _MAX_GRID_STEPS)
    else:
        step = max(_grid_step(high - low, whole_steps), Fraction(1))
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    if seen.dtype.kind == "i":
        grid = (np.arange(len(multiples), dtype=seen.dtype) + multiples.start) * step.numerator
    else:
        above, below = step.as_integer_ratio()
        grid = np.array([n * above / below for n in multiples])
    held = form.nearest(grid)
    # Both parts are in order, which makes this sort far quicker than `np.union1d`.
    both = np.sort(np.append(seen, held[(seen[0] < held) & (held < seen[-1])]), kind="stable")
    return np.asarray(both[np.append(True, both[1:] != both[:-1])])


def _grid_step(width: Fraction, steps: int) -> Fraction:
    """The least power of ten that crosses `width` in at most so many steps."""
    # Two logarithms, since the width itself may be too large for a float.
    exponent = math.log10(width.numerator) - math.log10(width.denominator * steps)
    return Fraction(10) ** math.ceil(exponent)


def row_keys(rows: Codes) -> list[bytes]:
    """The bytes of each row, by which it can be looked up in a dict."""
    if rows.shape[1] == 0:
        return [b""] * len(rows)
    whole_row = f"V{rows.itemsize * rows.shape[1]}"  # numpy's type for so many raw bytes
    keys: list[bytes] = np.ascontiguousarray(rows).view(whole_row).ravel().tolist()
    return keys


def first_occurrences(rows: Codes) -> Indices:
    """Where each distinct row first stands, in order."""
    # Going backwards, the earliest position of a key is the last that is written.
    first = dict(zip(reversed(row_keys(rows)), reversed(range(len(rows))), strict=True))
    return np.sort(np.fromiter(first.values(), np.intp, len(first)))


def distinct(rows: Codes) -> Codes:
    """The rows without repeats, in their order."""
    return rows[first_occurrences(rows)]
