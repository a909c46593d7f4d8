"""The induced domain: the values that each column of a sample takes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.network.table import Column, Indices, Table

Codes: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""Rows in which each value is replaced by its rank in its column's domain.

The learner handles nothing else, so it cannot ask about a value that it has not seen.
"""


@dataclass(frozen=True)
class Domain:
    values: dict[str, Column]
    """For each column, its distinct values in ascending order."""

    def decode(self, rows: Codes) -> Table:
        named = zip(self.values.items(), rows.T, strict=True)
        return Table({name: values[codes] for (name, values), codes in named}, len(rows))


def encode(table: Table) -> tuple[Domain, Codes]:
    values = {name: np.unique(column) for name, column in table.columns.items()}
    dtype = np.min_scalar_type(max(map(len, values.values())) - 1)
    rows = np.empty((table.height, len(values)), dtype)
    for position, (name, column) in enumerate(table.columns.items()):
        rows[:, position] = np.searchsorted(values[name], column)
    return Domain(values), rows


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
