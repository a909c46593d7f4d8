"""Rows of exact numbers, kept by column."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import exact, number_text
from npn.errors import InvalidInput
from npn.files import located

InputType: TypeAlias = Literal["boolean", "integer", "real"]

Column: TypeAlias = NDArray[Any]
"""Finite numbers: bool, int64 or float64, or Python's int and Fraction where those won't do."""

Bits: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]


WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    height: int

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def row(self, index: int) -> dict[str, Fraction]:
        return {name: exact(column[index]) for name, column in self.columns.items()}

    def row_text(self, index: int) -> str:
        return ", ".join(f"{name}={number_text(value)}" for name, value in self.row(index).items())

    def take(self, rows: Indices) -> Table:
        return Table({name: column[rows] for name, column in self.columns.items()}, len(rows))

    def select(self, names: Iterable[str]) -> Table:
        return Table({name: self.columns[name] for name in names}, self.height)


def cube(inputs: int) -> Bits:
    """Every row of this many bits, in counting order."""
    return (np.arange(2**inputs)[:, None] >> np.arange(inputs)[::-1] & 1).astype(np.bool_)


def cube_table(names: Sequence[str]) -> Table:
    return Table(dict(zip(names, cube(len(names)).T, strict=True)), 2 ** len(names))


def check_names(names: Sequence[str]) -> None:
    for position, name in enumerate(names, 1):
        if not isinstance(name, str) or not name:
            raise InvalidInput(f"column {position} has no name")
    for name, count in Counter(names).items():
        if count > 1:
            raise InvalidInput(f"{count} columns are named {name!r}")


def simple_name(name: str) -> str:
    """What is left of a name without letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", name.casefold())


def column_positions(present: Sequence[str], wanted: Collection[str]) -> list[int]:
    """The column for each name: one that is spelled alike, or else the same in `simple_name`."""
    exactly, simply = defaultdict(list), defaultdict(list)
    for position, name in enumerate(present):
        exactly[name].append(position)
        simply[simple_name(name)].append(position)
    taken: dict[int, str] = {}
    for name in wanted:
        matches = exactly[name] or simply[simple_name(name)]
        if not matches:
            require_columns(present, [name])
        if len(matches) > 1:
            raise InvalidInput(f"{len(matches)} columns are named {name!r}")
        if taken.setdefault(matches[0], name) != name:
            own, other = present[matches[0]], taken[matches[0]]
            raise InvalidInput(f"the column {own!r} matches both {other!r} and {name!r}")
    return list(taken)


def require_columns(present: Sequence[str], wanted: Iterable[str]) -> None:
    known = set(present)
    for name in wanted:
        if name not in known:
            listed = ", ".join(map(repr, present))
            raise InvalidInput(f"there is no column {name!r}; the columns are {listed}")


def exact_column(cells: NDArray[Any], name: str) -> Column:
    """The cells as a `Column`, each with the value that it prints as."""
    kind = cells.dtype.kind
    if kind == "b":
        return cells
    if kind == "i" or (kind == "u" and cells.max(initial=0) < 2**63):
        return cells.astype(np.int64, copy=False)
    if kind == "f" and cells.itemsize <= 8 and np.isfinite(cells).all():
        # Widening a float32 directly would turn its 0.3 into 0.30000001192092896.
        return cells if cells.itemsize == 8 else cells.astype(str).astype(np.float64)
    if kind == "O" and len(cells):
        plain = np.array(cells.tolist()) if len(set(map(type, cells))) == 1 else cells
        if plain.ndim == 1 and np.result_type(type(cells[0])).kind == plain.dtype.kind in "bif":
            return exact_column(plain, name)
    return _narrowest([_exact_cell(cell, row, name) for row, cell in enumerate(cells, 1)])


def _exact_cell(cell: object, row: int, name: str) -> Fraction:
    with located(f"row {row}, column {name!r}"):
        if isinstance(cell, str):
            raise InvalidInput(f"{str(cell)!r} is text, not a number")
        return exact(cell)


def _narrowest(numbers: list[Fraction]) -> Column:
    if all(number.denominator == 1 for number in numbers):
        fits = all(abs(number) < 2**63 for number in numbers)
        return np.array([int(number) for number in numbers], dtype=np.int64 if fits else object)
    if all(abs(number) < 1e308 and exact(float(number)) == number for number in numbers):
        return np.array(numbers, dtype=np.float64)
    return np.array(numbers, dtype=object)


def observed_type(column: Column) -> InputType:
    """The narrowest type that holds every value of the column."""
    if ((column == 0) | (column == 1)).all():
        return "boolean"
    is_whole = column == (column // 1 if column.dtype == object else np.trunc(column))
    return "integer" if is_whole.all() else "real"
