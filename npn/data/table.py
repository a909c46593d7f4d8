"""Rows of exact numbers, kept by column."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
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
Labels: TypeAlias = NDArray[Any]
"""Bits, or the positions of classes."""
Indices: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]

OPPOSITES = {"true": "false", "yes": "no", "y": "n", "wahr": "falsch", "vrai": "faux"}
"""Each word for 1, with its word for 0. Excel saves TRUE and FALSE in its own language."""
WORDS = dict.fromkeys(OPPOSITES, 1) | dict.fromkeys(OPPOSITES.values(), 0)

_LISTED_COLUMNS = 20
_FIRST_CELLS = 100  # mostly enough to show that a long column has fractions
_INT64_LIMIT = 2**63
_FLOAT_LIMIT = 1e308


@dataclass(frozen=True)
class Table:
    """Named columns of one height. The height is kept apart, since there may be no columns."""

    columns: dict[str, Column]
    height: int

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def row(self, index: int) -> dict[str, Fraction]:
        return {name: exact(column[index]) for name, column in self.columns.items()}

    def row_values(self, index: int) -> tuple[Fraction, ...]:
        return tuple(self.row(index).values())

    def row_text(self, index: int) -> str:
        """The row for an error message, as in `a=1, b=0.5`."""
        cells = {name: column[index] for name, column in self.columns.items()}
        return ", ".join(f"{name}={cell_text(cell)}" for name, cell in cells.items())

    def take(self, rows: Indices) -> Table:
        """The table of these rows."""
        return Table({name: column[rows] for name, column in self.columns.items()}, len(rows))

    def part(self, start: int, size: int) -> Table:
        """The table of at most so many rows from `start` on. Nothing is copied."""
        columns = {name: column[start : start + size] for name, column in self.columns.items()}
        return Table(columns, min(size, self.height - start))

    def select(self, names: Iterable[str]) -> Table:
        """The table of these columns."""
        return Table({name: self.columns[name] for name in names}, self.height)


def is_empty(cell: object) -> bool:
    """Whether it is `None`, NaN, pandas' NA or a text of no characters."""
    if isinstance(cell, float | np.floating | Decimal):
        return bool(cell != cell)  # only NaN differs from itself
    return cell is None or type(cell).__name__ == "NAType" or (isinstance(cell, str) and not cell)


def cell_text(cell: object) -> str:
    if is_empty(cell):
        return "empty"
    return repr(str(cell)) if isinstance(cell, str) else number_text(exact(cell))


def first_true(mask: Bits) -> int | None:
    """The position of the first true entry, or `None` if there is none."""
    return int(np.argmax(mask)) if mask.any() else None


def cube(inputs: int) -> Bits:
    """Every row of this many bits, in counting order: row k is k in binary."""
    return np.asarray((np.arange(2**inputs)[:, None] & place_values(inputs)) != 0)


def place_values(inputs: int) -> Indices:
    """What each column of `cube` adds to the number of its row: ..., 4, 2, 1."""
    return 1 << np.arange(inputs)[::-1]


def cube_table(names: Sequence[str]) -> Table:
    """`cube`, with a name to each column."""
    return Table(dict(zip(names, cube(len(names)).T, strict=True)), 2 ** len(names))


def check_names(names: Sequence[str]) -> None:
    """Refuse names of columns that are empty, or not all different."""
    for position, name in enumerate(names, 1):
        if not isinstance(name, str) or not name:
            raise InvalidInput(f"column {position} has no name")
    for name, count in Counter(names).items():
        if count > 1:
            raise InvalidInput(f"{count} columns are named {name!r}")


def unused_name(wanted: str, taken: Collection[str]) -> str:
    """The name, with as many primes after it as set it apart from those that are taken."""
    while wanted in taken:
        wanted += "'"
    return wanted


def simple_name(name: str) -> str:
    """What is left of a name without letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFC", name).casefold())


def column_positions(present: Sequence[str], wanted: Collection[str]) -> list[int]:
    """Where each wanted name stands among those present.

    A column with the very same name is preferred to one with the same `simple_name`. Each name
    must have one match, and no two the same one.
    """
    by_name, by_simple_name = defaultdict(list), defaultdict(list)
    for position, name in enumerate(present):
        by_name[name].append(position)
        by_simple_name[simple_name(name)].append(position)
    taken: dict[int, str] = {}
    for name in wanted:
        matches = by_name[name] or by_simple_name[simple_name(name)]
        if not matches:
            raise _no_column(name, present)
        if len(matches) > 1:
            raise InvalidInput(f"{len(matches)} columns are named {name!r}")
        (position,) = matches
        if position in taken and taken[position] != name:
            raise InvalidInput(
                f"the column {present[position]!r} matches both {taken[position]!r} and {name!r}"
            )
        taken[position] = name
    return list(taken)


def require_columns(present: Sequence[str], wanted: Iterable[str]) -> None:
    """Refuse a wanted name that is not present in just that spelling."""
    known = set(present)
    for name in wanted:
        if name not in known:
            raise _no_column(name, present)


def _no_column(name: str, present: Sequence[str]) -> InvalidInput:
    if len(present) > _LISTED_COLUMNS:
        nearest = ", ".join(map(repr, difflib.get_close_matches(name, present, cutoff=0)))
        return InvalidInput(f"there is no column {name!r}; the nearest are {nearest}")
    by_nearness = difflib.get_close_matches(name, present, n=1)
    listed = ", ".join(map(repr, present)) + "".join(f"; the nearest is {x!r}" for x in by_nearness)
    return InvalidInput(f"there is no column {name!r}; the columns are {listed}")


def exact_column(cells: NDArray[Any], name: str) -> Column:
    """The cells as a `Column`, each with the value that it prints as.

    Arrays of machine numbers are converted whole. Any others go cell by cell, which is slow, but
    can name a cell that is no number.
    """
    kind = cells.dtype.kind
    if kind == "b":
        return cells
    if kind == "i" or (kind == "u" and cells.max(initial=0) < _INT64_LIMIT):
        return cells.astype(np.int64, copy=False)
    if kind == "f" and cells.itemsize <= 8 and np.isfinite(cells).all():
        # Widening a float32 directly would turn its 0.3 into 0.30000001192092896.
        return cells if cells.itemsize == 8 else cells.astype(str).astype(np.float64)
    plain = unboxed(cells) if kind == "O" else None
    if plain is not None:
        return exact_column(plain, name)
    return _narrowest([_exact_cell(cell, row, name) for row, cell in enumerate(cells, 1)])


def unboxed(cells: NDArray[np.object_]) -> NDArray[Any] | None:
    """Python objects as machine numbers, if they have one type and numpy holds it unchanged."""
    types = set(map(type, cells))
    if len(types) != 1:
        return None
    array = np.array(cells.tolist())
    if array.ndim != 1 or array.dtype.kind not in "bif":
        return None
    # numpy makes floats of integers that no one type of its own holds.
    return array if array.dtype.kind == np.result_type(types.pop()).kind else None


def _exact_cell(cell: object, row: int, name: str) -> Fraction:
    with located(f"row {row}, column {name!r}"):
        if isinstance(cell, str):
            raise InvalidInput(f"{str(cell)!r} is text, not a number")
        if isinstance(cell, np.timedelta64):  # numpy counts it among the integers
            raise InvalidInput(f"{cell} is a duration, not a number")
        return exact(cell)


def _narrowest(numbers: list[Fraction]) -> Column:
    """The numbers in the quickest kind of array that changes none of them."""
    if all(number.denominator == 1 for number in numbers):
        fits = all(abs(number) < _INT64_LIMIT for number in numbers)
        return np.array([int(number) for number in numbers], dtype=np.int64 if fits else object)
    if all(abs(number) < _FLOAT_LIMIT and exact(float(number)) == number for number in numbers):
        return np.array(numbers, dtype=np.float64)
    return np.array(numbers, dtype=object)


def observed_type(column: Column) -> InputType:
    """The narrowest type that holds every value of the column."""
    if len(column) > _FIRST_CELLS and observed_type(column[:_FIRST_CELLS]) == "real":
        return "real"
    if ((column == 0) | (column == 1)).all():
        return "boolean"
    if column.dtype.kind == "i":
        return "integer"
    whole_part = column // 1 if column.dtype == object else np.trunc(column)
    return "integer" if (column == whole_part).all() else "real"
