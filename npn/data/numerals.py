"""Numbers as people write them: 1,234.5 and 1.234,5, 53% and $20."""

from __future__ import annotations

import math
import re
import reprlib
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from npn.data.numbers import WHOLE_FLOAT_LIMIT, exact
from npn.data.table import WORDS, Column
from npn.errors import InvalidInput

MARK_NAMES = {".": "point", ",": "comma"}
CURRENCY = re.compile("[$€£¥₹]")
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"


class Notation:
    """One of the point and the comma marks decimals, and then the other may mark thousands."""

    def __init__(self, decimal_mark: str, thousands_mark: str) -> None:
        self.decimal_mark, self.thousands_mark = decimal_mark, thousands_mark
        separators = thousands_mark + _SPACES + _APOSTROPHES
        self._to_python = str.maketrans(decimal_mark, ".", separators)
        # A possessive `++` or `*+` gives no digit back, so a long cell fails in linear time.
        grouped = f"[1-9][0-9]{{0,2}}(?:[{separators}][0-9]{{3}})++"
        if thousands_mark == ",":
            grouped += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # as in India
        decimals = f"[{decimal_mark}][0-9]*+"
        plain = f"(?:[0-9]++(?:{decimals})?|[{decimal_mark}][0-9]++)(?:[eE][+-]?[0-9]++)?"
        number = f"[+-]?(?:{plain}|(?:{grouped})(?:{decimals})?)"
        self._number = re.compile(number)
        self._lines_of_numbers = re.compile(f"(?:{number}\n)*+")

    def is_number(self, cell: str) -> bool:
        return bool(self._number.fullmatch(_bare(cell)))

    def number(self, cell: str) -> int | float:
        """The value of a cell, which is an `int` if it is written as a whole number or a word."""
        if cell.lower() in WORDS:
            return WORDS[cell.lower()]
        if not self.is_number(cell):
            raise InvalidInput(self._fault(cell))
        text = _bare(cell).translate(self._to_python)
        if text.lstrip("+-").isdigit() and not cell.endswith("%"):
            return int(exact(Decimal(text)))
        if not math.isfinite(float(text)):
            raise InvalidInput(f"{reprlib.repr(cell)} is not a finite number")
        # Dividing the float would make 0.011000000000000001 of 1.1%.
        return float(exact(float(text)) / 100) if cell.endswith("%") else float(text)

    def floats(self, cells: Sequence[str]) -> Column | None:
        """All the cells at once, if they are bare numbers that floats can hold."""
        text = "\n".join(cells) + "\n"
        if self.thousands_mark in text or "," in text:
            if text.count("\n") != len(cells) or not self._lines_of_numbers.fullmatch(text):
                return None
            cells = text.translate(self._to_python).split()
        try:
            numbers = np.array(cells, np.float64)
        except ValueError:
            return None
        return numbers if fits_floats(numbers) and "_" not in text else None

    def _fault(self, cell: str) -> str:
        if not cell:
            return "the cell is empty"
        if is_number(cell):
            found, expected = MARK_NAMES[self.thousands_mark], MARK_NAMES[self.decimal_mark]
            return f"{cell[:40]!r} has a {found}, but this file has decimal {expected}s"
        has_digits = re.search(r"\d", cell) and not cell.startswith("#")  # as Excel's #DIV/0! does
        hint = "; write it without separators or units" if has_digits else ""
        return f"{cell[:40]!r} is not a finite number{hint}"


NOTATIONS = {".": Notation(".", ","), ",": Notation(",", ".")}
"""By their decimal marks."""


def _bare(cell: str) -> str:
    """Without its sign of percent or of a currency."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    if cell.endswith("%") or CURRENCY.fullmatch(cell[-1:]):
        return cell[:-1].rstrip()
    before, *after = CURRENCY.split(cell, maxsplit=1)
    return before + after[0].lstrip() if after and before in ("", "+", "-") else cell


def is_number(cell: str) -> bool:
    """Whether it is one in either notation."""
    return any(notation.is_number(cell) for notation in NOTATIONS.values())


def fits_floats(numbers: Column) -> bool:
    """Whether all are finite, and so small that a float rounds no whole one."""
    low, high = numbers.min(initial=0), numbers.max(initial=0)
    return bool(low > -WHOLE_FLOAT_LIMIT and high < WHOLE_FLOAT_LIMIT)
