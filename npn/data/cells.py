"""A table's cells as numbers, a column and a batch of rows at a time."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.numerals import CURRENCY, NOTATIONS, fits_floats
from npn.data.raw import NO_NUMBER, filled
from npn.data.table import WORDS, Bits, Column, Indices, exact_column, observed_type
from npn.errors import InvalidInput

_TYPES = {"boolean": "bool", "integer": "int64", "real": "float64"}


class Note(NamedTuple):
    """A cell, or what is wrong with it."""

    row: int
    text: str


@dataclass
class Reading:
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

    def __init__(self, raw: bool = False) -> None:
        self.texts: list[str] | None = [] if raw else None
        """Every cell, if the column may be asked for as it comes."""
        self.stored_gaps: Bits | None = None
        """The cells of `stored` that only stand in for empty ones."""
        self.readings = {mark: Reading() for mark in NOTATIONS}
        self.first_with: dict[str, Note] = {}
        """The first cell with a point, and the first with a comma."""
        self.stored: Column | None = None
        """The values, where the file stores them with a type."""
        self.has_percentages = False
        self._currency: str | None = None
        self._words: list[tuple[int, list[str], Indices]] = []
        """Of each batch with a word: its first row, its distinct cells, and each row's of these."""

    @property
    def decimal_mark(self) -> str | None:
        """The mark with which more of the column can be read, if the cells tell them apart."""
        point, comma = self.readings["."].reach, self.readings[","].reach
        return None if point == comma else "." if point > comma else ","

    @property
    def has_decimal_points(self) -> bool:
        """Whether all its cells are numbers with decimal points, and not with decimal commas."""
        return self.decimal_mark == "." and not self.readings["."].fault

    @property
    def has_fault(self) -> bool:
        """Whether it has one with either decimal mark."""
        return all(reading.fault for reading in self.readings.values())

    @property
    def plain_type(self) -> str:
        """The quickest type that its cells may be read as, with nothing lost."""
        point, comma = self.readings["."], self.readings[","]
        if self.texts is not None:
            return "O"
        if point.fault and comma.fault:
            return "U1"  # the cells no longer matter
        if self._words or (self.first_with and not comma.fault):
            return "O"  # the text is needed
        return "float64" if comma.fault and not point.is_whole else "int64"

    def add(self, cells: Sequence[str], first_row: int) -> None:
        if self.texts is not None:
            self.texts += (sys.intern(cell.strip()) for cell in cells)
        readings = {mark: each for mark, each in self.readings.items() if not each.fault}
        if not cells or not readings:
            return
        text = "".join(cells)
        self.has_percentages |= "%" in text
        marks = {mark for mark in NOTATIONS if mark in text}
        for mark in marks - {*self.first_with}:
            rows = enumerate(cells, first_row)
            self.first_with[mark] = next(Note(row, cell) for row, cell in rows if mark in cell)
        batch = None
        for mark, reading in readings.items():
            if batch is None or marks:  # without a mark, the notations agree
                batch = self._read(cells, first_row, mark, text)
            reading.parts += batch.parts
            reading.fault = batch.fault
            reading.is_whole &= batch.is_whole

    def add_plain(self, cells: Column, first_row: int) -> None:
        """Add cells that were read as `plain_type`."""
        if cells.dtype.kind == "O":
            self.add(cells.tolist(), first_row)
        elif cells.dtype.kind != "U":
            numbers = cells.astype(np.float64)
            for reading in self.readings.values():
                if not reading.fault:
                    reading.parts.append(numbers)

    def refuse(self, fault: Note) -> None:
        """Note a fault that has nothing to do with decimal marks."""
        for reading in self.readings.values():
            if fault.row < reading.reach:
                reading.fault = fault

    def apart_from_gaps(self, height: int) -> tuple[ColumnReader, Bits]:
        """The column with another of its cells in each empty one, and which those are."""
        if not self.has_fault or (self.stored is None and not self.texts):
            return self, np.zeros(height, np.bool_)
        reader = ColumnReader()
        if self.stored is not None:
            if self.stored_gaps is None:
                return self, np.zeros(height, np.bool_)
            reader.stored = self.stored
            return reader, self.stored_gaps
        texts = np.array(self.texts, object)
        gaps = np.array([text.lower() in NO_NUMBER for text in texts], np.bool_)
        reader.add(["0"] * height if gaps.all() else filled(texts, gaps).tolist(), 0)
        for reading in reader.readings.values():
            if reading.fault and gaps[reading.fault.row]:  # it is that of the cell which fills it
                reading.fault = Note(int(np.argmin(gaps)), reading.fault.text)
        return reader, gaps

    def column(self, name: str, mark: str) -> Column:
        """Whole numbers come out as booleans or integers, however they were written."""
        if self.stored is None:
            column = np.concatenate([np.empty(0), *self.readings[mark].parts])
        else:
            column = exact_column(self.stored, name)
        if column.dtype == object or (self.stored is not None and not fits_floats(column)):
            return exact_column(column, name)
        return column.astype(_TYPES[observed_type(column)], copy=False)

    def original(self, name: str, mark: str) -> Column:
        """Words as they were spelled, and numbers as integers or floats, as they were written."""
        if self.stored is not None:
            return self.stored
        column = self.column(name, mark)
        if not self.readings[mark].is_whole:
            with suppress(OverflowError):  # one of hundreds of digits keeps the column exact
                column = column.astype(np.float64)
        elif column.dtype != object:
            column = column.astype(np.int64)
        if self._words:
            column = column.astype(str).astype(object)
            for row, distinct, codes in self._words:
                column[row : row + len(codes)] = np.array(distinct, object)[codes]
        return column

    def _read(self, cells: Sequence[str], first_row: int, mark: str, text: str) -> Reading:
        floats = NOTATIONS[mark].floats(cells)
        if floats is not None:
            return Reading([floats], is_whole=not any(sign in text for sign in (mark, "e", "E")))
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        distinct, numbers = [cell.strip() for cell in places], []
        for cell, stripped in zip(places, distinct, strict=True):
            try:
                numbers.append(NOTATIONS[mark].number(stripped))
                self._check_currency(stripped)
            except InvalidInput as error:
                return Reading(fault=Note(first_row + cells.index(cell), str(error)))
        codes = np.array([places[cell] for cell in cells], np.min_scalar_type(len(places)))
        if any(cell.lower() in WORDS for cell in distinct):
            self._words.append((first_row, distinct, codes))
        is_small = all(abs(number) < WHOLE_FLOAT_LIMIT for number in numbers)
        return Reading(
            [np.array(numbers, np.float64 if is_small else object)[codes]],
            is_whole=all(isinstance(number, int) for number in numbers),
        )

    def _check_currency(self, cell: str) -> None:
        if found := CURRENCY.search(cell):
            self._currency = self._currency or found[0]
            if found[0] != self._currency:
                raise InvalidInput(f"{cell[:40]!r} stands below amounts in {self._currency}")
