"""The text of a table's cells as numbers, a column and a batch of rows at a time."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from npn.data.numbers import WHOLE_FLOAT_LIMIT, exact
from npn.data.table import WORDS, Column, exact_column, observed_type
from npn.errors import InvalidInput

_TYPES = {"boolean": "bool", "integer": "int64", "real": "float64"}
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_value(cell: str) -> bool:
    return is_number(cell) or cell.strip().lower() in WORDS


def fits_floats(numbers: Column) -> bool:
    """Whether all are finite, and so small that a float rounds no whole one."""
    return bool(numbers.min() > -WHOLE_FLOAT_LIMIT and numbers.max() < WHOLE_FLOAT_LIMIT)


@dataclass
class ColumnReader:
    """Collects the cells of one column.

    Its first fault is kept for later, since it matters only if the column is asked for. A fault, a
    comma and a point are each noted as a row and a text.
    """

    parts: list[Column] = field(default_factory=list)
    fault: tuple[int, str] | None = None
    with_comma: tuple[int, str] | None = None
    with_point: tuple[int, str] | None = None
    has_decimal_comma: bool = False
    """Whether some comma cannot be a thousands separator."""
    has_decimal_point: bool = False
    is_whole: bool = True
    """Whether every number is written as a whole one."""
    spelled: dict[int, Sequence[str]] = field(default_factory=dict)
    """The cells of each batch that holds a word, by its first row."""

    def add(self, cells: Sequence[str], first_row: int) -> None:
        if self.fault is not None:
            return
        if not self.has_decimal_point and "." in "".join(cells):
            pointed = [(row, cell) for row, cell in enumerate(cells, first_row) if "." in cell]
            self.with_point = self.with_point or pointed[0]
            self.has_decimal_point = not all(
                _MAY_BE_THOUSANDS.fullmatch(cell.strip()) for _, cell in pointed
            )
        self.is_whole = self.is_whole and not re.search(r"[.,]|[0-9][eE]", " ".join(cells))
        try:
            numbers = np.array(cells, np.float64)
        except ValueError:
            numbers = np.array([math.nan])
        if not fits_floats(numbers) or "_" in "".join(cells):
            numbers = self._one_by_one(cells, first_row)
        self.parts.append(numbers)

    @property
    def plain_type(self) -> str:
        """What its cells may be read as, with nothing to note about their text."""
        if self.fault:
            return "U1"  # the cells no longer matter
        return "float64" if self.has_decimal_point else "int64"

    def add_numbers(self, numbers: Column) -> None:
        if self.fault is None:
            self.parts.append(numbers.astype(np.float64))

    def column(self, name: str) -> Column:
        """Whole numbers come out as booleans or integers, however they were written."""
        column = np.concatenate([np.empty(0), *self.parts])
        if column.dtype == object:
            return exact_column(column, name)
        return column.astype(_TYPES[observed_type(column)], copy=False)

    def original(self, name: str) -> Column:
        """Words as they were spelled, and numbers as integers or floats, as they were written."""
        column = self.column(name)
        if not self.is_whole:
            column = column.astype(np.float64)
        elif column.dtype != object:
            column = column.astype(np.int64)
        if self.spelled:
            column = column.astype(str).astype(object)
            for row, cells in self.spelled.items():
                column[row : row + len(cells)] = [cell.strip() for cell in cells]
        return column

    def _one_by_one(self, cells: Sequence[str], first_row: int) -> Column:
        numbers: dict[str, int | float] = {}
        for row, cell in enumerate(cells, first_row):
            if cell not in numbers:
                try:
                    numbers[cell] = self._number(cell.strip(), row)
                except InvalidInput as error:
                    self.fault, self.has_decimal_comma = (row, str(error)), False
                    return np.empty(0)
        if any(cell.strip().lower() in WORDS for cell in numbers):
            self.spelled[first_row] = list(map(sys.intern, cells))
        is_small = all(abs(number) < WHOLE_FLOAT_LIMIT for number in numbers.values())
        return np.array([numbers[cell] for cell in cells], np.float64 if is_small else object)

    def _number(self, cell: str, row: int) -> int | float:
        if cell.lower() in WORDS:
            return WORDS[cell.lower()]
        if not cell:
            raise InvalidInput("the cell is empty")
        cell = cell.replace("\N{MINUS SIGN}", "-")
        if not is_number(cell) or not math.isfinite(float(cell.replace(",", "."))):
            hint = "; write it without separators or units" if re.search(r"\d", cell) else ""
            raise InvalidInput(f"{cell[:40]!r} is not a finite number{hint}")
        if "," in cell:
            self.with_comma = self.with_comma or (row, cell)
            self.has_decimal_comma |= not _MAY_BE_THOUSANDS.fullmatch(cell)
        if cell.lstrip("+-").isdigit():
            return int(exact(Decimal(cell)))
        return float(cell.replace(",", "."))
