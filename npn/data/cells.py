"""A table's cells as numbers or categories, a column and a batch of rows at a time."""

from __future__ import annotations

import math
import pickle
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from npn.data.column import NO_NUMBER, TypedColumn, filled, text_column
from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.numerals import CURRENCY, NOTATIONS, fits_floats, is_number
from npn.data.table import WORDS, Bits, Column, exact_column, observed_type
from npn.errors import InvalidInput

_TYPES = {"boolean": "bool", "integer": "int64", "real": "float64"}
_MOST_NUMBERED_CATEGORIES = 12
_LEADING_ZERO = re.compile("0[0-9]+")

Texts: TypeAlias = Callable[[], Sequence[str]]
"""Gives a batch of cells. Most are never needed as text, and as objects they would fill memory."""


def hints_at_a_code(text: str) -> bool:
    """True of any run of cells of which one has a leading zero, and of few others."""
    letters = np.frombuffer(f" {text}".encode(errors="replace"), np.uint8)
    is_digit = letters - ord("0") < 10  # a lower letter wraps round, and so is large too
    found = letters[1:-1] == ord("0")
    found &= is_digit[2:]
    found &= ~is_digit[:-2]
    for sign in b".-+":
        found &= letters[:-2] != sign
    return bool(found.any())


class Note(NamedTuple):
    """A cell, or what is wrong with it."""

    row: int
    text: str


@dataclass
class Numbers:
    """A column's numbers in one notation, as far as the first cell that is none."""

    parts: list[Column] = field(default_factory=list)
    fault: Note | None = None
    is_whole: bool = True
    """Whether every number is written as a whole one."""

    @property
    def reach(self) -> float:
        return self.fault.row if self.fault else math.inf


class ColumnReader:
    """Collects the cells of one column.

    Whether 1.234 is above a thousand may show only in a later row or another column, so the cells
    are read with each decimal mark. A fault is kept for later too, since it matters only if the
    column is asked for.
    """

    def __init__(self) -> None:
        self.batches: list[Texts] = []
        self.unreadable: str | None = None
        """Why it can be read neither as numbers nor as categories."""
        self.is_stored_as_text = False
        self.levels: tuple[object, ...] | None = None
        self.is_ordered = False
        self.spellings: Mapping[str, str] = {}
        """What some cells are called as categories, if not what they were added as."""
        self.stored_gaps: Bits | None = None
        """The cells of `stored` that only stand in for empty ones."""
        self.numbers = {mark: Numbers() for mark in NOTATIONS}
        self.first_with: dict[str, Note] = {}
        """The first cell with a point, and the first with a comma."""
        self.stored: Column | None = None
        """The values, where the file stores them with a type."""
        self.has_percentages = False
        self.hints_at_codes: list[Callable[[], bool]] = []
        """`hints_at_a_code` for each batch. None is called when a model gives the types."""
        self._currency: str | None = None
        self._has_words = False

    @cached_property
    def texts(self) -> list[str]:
        """Every cell, with its blanks. One of nothing but blanks is empty."""
        cells = (cell for batch in self.batches for cell in batch())
        return ["" if cell.isspace() else sys.intern(cell) for cell in cells]

    @property
    def holds_categories(self) -> bool:
        """A stray word among many numbers is a fault instead, and yes and no are bits."""
        reader, gaps = self.apart_from_gaps
        if len(gaps) and gaps.all():
            return True
        if self._is_declared_text:
            return True
        if not reader.has_fault and not reader._has_words:
            return False
        distinct = self._distinct_texts()
        if not reader.has_fault:
            words = set(map(str.lower, distinct))
            return bool(words & {"yes", "no", "y", "n"} and words & {"none", "n/a"})
        numbers = sum(map(is_number, distinct))
        most = max(_MOST_NUMBERED_CATEGORIES, len(distinct) // 2)
        return numbers <= most and numbers < len(distinct - {""})  # an empty cell is no word

    @property
    def _is_declared_text(self) -> bool:
        if self.is_stored_as_text:
            return not set(map(str.lower, self._distinct_texts())) <= {*WORDS, *NO_NUMBER}
        may_have_codes = any(hint() for hint in self.hints_at_codes)
        return may_have_codes and any(map(_LEADING_ZERO.fullmatch, self._distinct_texts()))

    def _distinct_texts(self) -> set[str]:
        return {text.strip() for text in set(self.texts)}

    def categories(self) -> TypedColumn:
        if self.stored is not None:
            return text_column(self.stored.astype(str), self.stored_gaps)
        return text_column(self._spelled())

    def _spelled(self) -> Column:
        return np.array([self.spellings.get(text, text) for text in self.texts], object)

    @property
    def decimal_mark(self) -> str | None:
        """The mark with which more of the column can be read, if the cells tell them apart."""
        point, comma = self.numbers["."].reach, self.numbers[","].reach
        return None if point == comma else "." if point > comma else ","

    @property
    def has_decimal_points(self) -> bool:
        """Whether all its cells are numbers with decimal points, and not with decimal commas."""
        return self.decimal_mark == "." and not self.numbers["."].fault

    @property
    def has_fault(self) -> bool:
        """Whether it has one with either decimal mark."""
        return all(numbers.fault for numbers in self.numbers.values())

    @property
    def plain_type(self) -> str:
        """The quickest type that its cells may be read as, with nothing lost."""
        point, comma = self.numbers["."], self.numbers[","]
        if point.fault and comma.fault:
            return "U1"  # they are no numbers, and `batches` has their text
        if self._has_words or (self.first_with and not comma.fault):
            return "O"  # the text is needed
        return "float64" if comma.fault and not point.is_whole else "int64"

    def add(self, cells: Sequence[str], first_row: int) -> None:
        self.batches.append(texts := partial(pickle.loads, pickle.dumps(cells)))
        self.hints_at_codes.append(lambda: hints_at_a_code(" ".join(texts())))
        self._add_numbers(cells, first_row)

    def _add_numbers(self, cells: Sequence[str], first_row: int) -> None:
        open_ones = {mark: each for mark, each in self.numbers.items() if not each.fault}
        if not cells or not open_ones:
            return
        text = "".join(cells)
        self.has_percentages |= "%" in text
        marks = {mark for mark in NOTATIONS if mark in text}
        for mark in marks - {*self.first_with}:
            rows = enumerate(cells, first_row)
            self.first_with[mark] = next(Note(row, cell) for row, cell in rows if mark in cell)
        batch = None
        for mark, numbers in open_ones.items():
            if batch is None or marks:  # without a mark, the notations agree
                batch = self._read(cells, first_row, mark, text)
            numbers.parts += batch.parts
            numbers.fault = batch.fault
            numbers.is_whole &= batch.is_whole

    def add_plain(self, cells: Column, texts: Texts, first_row: int) -> None:
        """Add cells that were read as `plain_type`."""
        self.batches.append(texts)
        if cells.dtype.kind == "O":
            self._add_numbers(cells.tolist(), first_row)
        else:
            for numbers in self.numbers.values():
                if not numbers.fault:
                    numbers.parts.append(cells)

    def refuse(self, fault: Note) -> None:
        """Note the first fault, which has nothing to do with decimal marks."""
        for numbers in self.numbers.values():
            numbers.fault = fault

    @cached_property
    def apart_from_gaps(self) -> tuple[ColumnReader, Bits]:
        """The column with another of its cells in each empty one, and which those are."""
        reader = ColumnReader()
        if self.stored_gaps is not None:
            reader.stored = self.stored
            return reader, self.stored_gaps
        if not self.has_fault:
            parts = self.numbers[self.decimal_mark or "."].parts
            return self, np.zeros(sum(map(len, parts)), np.bool_)
        empty = {text for text in set(self.texts) if text.strip().lower() in NO_NUMBER}
        gaps = np.array([text in empty for text in self.texts], np.bool_)
        texts = filled(np.array(self.texts, object), gaps)
        reader.add(["0"] * len(gaps) if gaps.all() else texts.tolist(), 0)
        reader.is_stored_as_text, reader.spellings = self.is_stored_as_text, self.spellings
        for numbers in reader.numbers.values():
            if numbers.fault and gaps[numbers.fault.row]:  # it is that of the cell which fills it
                numbers.fault = Note(int(np.argmin(gaps)), numbers.fault.text)
        return reader, gaps

    def column(self, name: str, mark: str) -> Column:
        """Whole numbers come out as booleans or integers, however they were written."""
        if self.stored is None:
            column = np.concatenate([np.empty(0, np.int64), *self.numbers[mark].parts])
        else:
            column = exact_column(self.stored, name)
        if column.dtype == object or not fits_floats(column):
            return exact_column(column, name)
        return column.astype(_TYPES[observed_type(column)], copy=False)

    def original(self, name: str, mark: str) -> Column:
        """Words and codes as they were spelled, and numbers as integers or floats, as written."""
        if self.stored is not None:
            return self.stored
        if self._has_words or self._is_declared_text:
            return self._spelled()
        column = self.column(name, mark)
        if not self.numbers[mark].is_whole:
            with suppress(OverflowError):  # one of hundreds of digits keeps the column exact
                column = column.astype(np.float64)
        elif column.dtype != object:
            column = column.astype(np.int64)
        return column

    def _read(self, cells: Sequence[str], first_row: int, mark: str, text: str) -> Numbers:
        floats = NOTATIONS[mark].floats(cells)
        if floats is not None:
            is_whole = not any(sign in text for sign in (mark, "e", "E"))
            # One part of floats would turn a long column of integers into floats, and back.
            return Numbers([floats.astype(np.int64) if is_whole else floats], is_whole=is_whole)
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        distinct, numbers = [cell.strip() for cell in places], []
        for cell, stripped in zip(places, distinct, strict=True):
            try:
                numbers.append(NOTATIONS[mark].number(stripped))
                self._check_currency(stripped)
            except InvalidInput as error:
                return Numbers(fault=Note(first_row + cells.index(cell), str(error)))
        codes = np.array([places[cell] for cell in cells], np.min_scalar_type(len(places)))
        self._has_words |= any(cell.lower() in WORDS for cell in distinct)
        is_small = all(abs(number) < WHOLE_FLOAT_LIMIT for number in numbers)
        return Numbers(
            [np.array(numbers, np.float64 if is_small else object)[codes]],
            is_whole=all(isinstance(number, int) for number in numbers),
        )

    def _check_currency(self, cell: str) -> None:
        if found := CURRENCY.search(cell):
            self._currency = self._currency or found[0]
            if found[0] != self._currency:
                raise InvalidInput(f"{cell[:40]!r} stands below amounts in {self._currency}")
