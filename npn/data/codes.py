"""The induced domain: the values that each column of a sample takes."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import exact
from npn.data.table import Column, Indices, Table, observed_type

_STEPS = 100_000

Codes: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""Rows in which each value is replaced by its rank in its column's domain.

The learner handles nothing else, so it cannot ask about a value outside the domain.
"""


@dataclass(frozen=True)
class Codebook:
    values: dict[str, Column]
    """For each column, its distinct values in ascending order."""

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.min_scalar_type(max(map(len, self.values.values())) - 1)

    @cached_property
    def _is_binary(self) -> bool:
        return all(len(values) <= 2 for values in self.values.values())

    def encode(self, table: Table) -> Codes:
        columns = np.empty((len(self.values), table.height), self.dtype)
        for codes, (name, values) in zip(columns, self.values.items(), strict=True):
            codes[:] = np.searchsorted(values, table.columns[name])
        return np.ascontiguousarray(columns.T)

    def decode(self, rows: Codes) -> Table:
        named = zip(self.values.items(), np.ascontiguousarray(rows.T), strict=True)
        return Table({name: values.take(codes) for (name, values), codes in named}, len(rows))

    def keys(self, rows: Codes) -> list[bytes]:
        """A short hashable value for each row."""
        return row_keys(np.packbits(rows, axis=1) if self._is_binary else rows)

    def rows(self, keys: Collection[bytes]) -> Codes:
        width = len(self.values)
        cells = np.frombuffer(b"".join(keys), self.dtype)
        if self._is_binary:
            return np.unpackbits(cells.reshape(-1, -(-width // 8)), axis=1, count=width)
        return cells.reshape(-1, width)


def encode(table: Table, *, fill: bool = False) -> tuple[Codebook, Codes]:
    """With `fill`, the domain also has round values between those that were seen."""
    values = {name: np.unique(column) for name, column in table.columns.items()}
    domain = Codebook({name: _filled(seen) for name, seen in values.items()} if fill else values)
    return domain, domain.encode(table)


def _filled(seen: Column) -> Column:
    """Add the multiples of a power of ten: as fine as `_STEPS` allows, and whole if all are."""
    if seen.dtype.kind not in "if" or len(seen) == 1:
        return seen
    low, high = exact(seen[0]), exact(seen[-1])
    width, scale = (high - low).as_integer_ratio()  # their quotient may be too large for a float
    step = Fraction(10) ** math.ceil(math.log10(width) - math.log10(scale * _STEPS))
    step = step if observed_type(seen) == "real" else max(step, Fraction(1))
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    if seen.dtype.kind == "i":
        return np.union1d(seen, np.array([n * step.numerator for n in counts], seen.dtype))
    return np.union1d(seen, [n * step.numerator / step.denominator for n in counts])


def row_keys(rows: Codes) -> list[bytes]:
    """A hashable value for each row."""
    if not rows.shape[1]:
        return [b""] * len(rows)
    width = rows.itemsize * rows.shape[1]
    keys: list[bytes] = np.ascontiguousarray(rows).view(f"V{width}").ravel().tolist()
    return keys


def first_occurrences(rows: Codes) -> Indices:
    """Where each distinct row first stands, in order."""
    first = dict(zip(reversed(row_keys(rows)), reversed(range(len(rows))), strict=True))
    return np.sort(np.fromiter(first.values(), np.intp, len(first)))
