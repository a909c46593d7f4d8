"""A table in a file, as people and their programs save it."""

from __future__ import annotations

import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from npn.data.cells import ColumnReader, Note
from npn.data.column import TypedColumn
from npn.data.grid import Grid
from npn.data.numerals import MARK_NAMES, NOTATIONS
from npn.data.parquet import read_parquet
from npn.data.records import read_delimited
from npn.data.sample import Sample
from npn.data.streams import opened, seekable
from npn.data.table import Bits, Column, column_positions, first_true
from npn.data.workbook import read_workbook
from npn.errors import InvalidInput
from npn.files import FilePath, located, reading

_ZIP, _PARQUET = b"PK\x03\x04", b"PAR1\x15"


def read_table(
    path: FilePath,
    *,
    has_header: bool = True,
    decimal_comma: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    warn: Callable[[str], None] = warnings.warn,
) -> TableFile:
    """Read text, a workbook or Parquet, whichever the first bytes say that it is.

    `warn` hears, once each, of doubts about the columns that are asked for.
    """
    with reading(path), located(path), opened(path) as file:
        start = file.peek()
        if start.startswith(_ZIP):
            grid = read_workbook(seekable(file), has_header, sheet)
        elif sheet is not None:
            raise InvalidInput("this is no .xlsx workbook; leave out --sheet")
        elif start.startswith(_PARQUET):
            grid = read_parquet(seekable(file), has_header)
        else:
            grid = read_delimited(file, has_header, decimal_comma, encoding)
    return TableFile(path, grid, has_header, decimal_comma, cache(warn))


@dataclass(frozen=True)
class TableFile(Sample):
    """A file that has been read."""

    path: FilePath
    grid: Grid
    has_header: bool
    decimal_comma: bool | None
    """`None` leaves it to the columns."""
    warn: Callable[[str], None]

    @property
    def names(self) -> list[str]:
        """The columns, without an index of the rows. That is read only if it is asked for."""
        return [name for name in self.grid.names if name not in self.grid.index]

    @property
    def height(self) -> int:
        return len(self.lines)

    @property
    def lines(self) -> Sequence[int]:
        """The line of each row."""
        return self.grid.lines

    @property
    def first_blank(self) -> int | None:
        """The first line that was skipped, and that may have been a row of empty cells."""
        if self.grid.delimiter is not None:
            return self.grid.first_blank
        return next((line + 1 for line, after in pairwise(self.lines) if after > line + 1), None)

    def located(self) -> AbstractContextManager[None]:
        return located(self.path)

    def columns(
        self,
        wanted: Collection[str],
        categories: Collection[str] | None = None,
        *,
        with_gaps: bool = True,
    ) -> dict[str, TypedColumn]:
        typed, numeric, are_known = {}, {}, categories is not None
        with self.located():
            positions = dict(zip(wanted, self._readable(wanted), strict=True))
            for name, position in positions.items():
                own = self.grid.columns[position]
                if own.holds_categories if categories is None else name in categories:
                    typed[name] = own.categories()
                    for doubt in self._category_doubts(name, typed[name].values, are_known):
                        self.warn(f"{self.path}: {doubt}")
                elif with_gaps:
                    numeric[name] = own.apart_from_gaps
                else:
                    numeric[name] = own, np.zeros(self.height, np.bool_)
            mark = self._checked_mark({positions[name]: numeric[name][0] for name in numeric})
            for name, (reader, gaps) in numeric.items():
                typed[name] = TypedColumn(reader.column(name, mark), gaps)
        own_columns = {name: self.grid.columns[k] for name, k in positions.items()}
        return {
            name: replace(typed[name], levels=own.levels, is_ordered=own.is_ordered)
            for name, own in own_columns.items()
        }

    def originals(self, wanted: Collection[str]) -> dict[str, Column]:
        with self.located():
            readers = {k: self.grid.columns[k].apart_from_gaps[0] for k in self._readable(wanted)}
            mark = self._checked_mark(readers)
            named = zip(wanted, readers.values(), strict=True)
            return {name: reader.original(name, mark) for name, reader in named}

    def select(self, wanted: Collection[str]) -> TableFile:
        """Just the columns that match these names, under these names."""
        with self.located():
            columns = [self.grid.columns[k] for k in self._positions(wanted)]
        return replace(self, grid=replace(self.grid, names=list(wanted), columns=columns))

    def percentages(self, wanted: Collection[str]) -> list[str]:
        """Those of the names whose columns have a percent sign."""
        with self.located():
            found = zip(wanted, self._positions(wanted), strict=True)
        return [
            name for name, k in found if self.grid.columns[k].apart_from_gaps[0].has_percentages
        ]

    def others(self, wanted: Collection[str]) -> list[str]:
        """The columns that match none of these names."""
        with self.located():
            positions = set(self._positions(wanted))
        rest = [name for position, name in enumerate(self.grid.names) if position not in positions]
        return [name for name in rest if name not in self.grid.index]

    def without(self, unwanted: Iterable[str]) -> TableFile:
        names, columns = self.grid.names, self.grid.columns
        with self.located():
            gone = {k for name in unwanted for k in self._matches([name])}
        kept = [position for position in range(len(names)) if position not in gone]
        grid = replace(
            self.grid, names=[names[k] for k in kept], columns=[columns[k] for k in kept]
        )
        return replace(self, grid=grid)

    def labelled(self, label: str) -> tuple[TableFile, Bits]:
        """The other columns, and the labels in this one."""
        with self.located():
            (position,) = self._matches([label])
        column = self.table([self.grid.names[position]]).columns[self.grid.names[position]]
        with self.located():
            row = first_true((column != 0) & (column != 1))
            if row is not None:
                raise InvalidInput(
                    f"{self._place(row, position)}: {column[row]} is no label; "
                    "a label is 0 or 1, false or true, no or yes"
                )
        return self.without([label]), column == 1

    def name_warnings(self) -> list[str]:
        """What to tell a user who takes `names` as they come."""
        indexes = [
            f"{name!r} is taken for an index of the rows, and left out; to keep it, give it a name"
            for name in self.grid.names
            if name in self.grid.index
        ]
        return indexes + self._guesses(self.grid.names)

    def _guesses(self, texts: Iterable[str]) -> list[str]:
        """A warning, if one of these names or categories rests on a guessed encoding."""
        unsure = (text for text in texts if not text.isascii())
        if self.grid.guessed_encoding is None or (first := next(unsure, None)) is None:
            return []
        return [
            f"the encoding is not UTF-8, and {first!r} is a guess, by "
            f"{self.grid.guessed_encoding}; if it is wrong, pass the file's --encoding"
        ]

    def _category_doubts(self, name: str, categories: Column, are_known: bool) -> list[str]:
        """Known categories are matched as they look, but an oracle gets each as it is written."""
        distinct = dict.fromkeys(categories)
        doubts = self._guesses(distinct)
        for text in () if are_known else distinct:
            if text != text.strip():
                cause = "has a blank at its start or end"
            elif not unicodedata.is_normalized("NFC", text):
                cause = "has its accents as characters of their own (Unicode's NFD)"
            else:
                continue
            return [*doubts, f"column {name!r}: {text!r} {cause}, and is passed on like that"]
        return doubts

    def _matches(self, wanted: Collection[str]) -> list[int]:
        try:
            return column_positions(self.grid.names, wanted)
        except InvalidInput as error:
            raise InvalidInput("; ".join([str(error), *self._guesses(self.grid.names)])) from None

    def _positions(self, wanted: Collection[str]) -> list[int]:
        names = self.grid.names
        if not self.has_header and len(wanted) == len(names) and set(wanted) - {*names}:
            return list(range(len(wanted)))
        return self._matches(wanted)

    def _readable(self, wanted: Collection[str]) -> list[int]:
        positions = self._positions(wanted)
        for k in positions:
            if why := self.grid.columns[k].unreadable:
                raise InvalidInput(f"column {self.grid.names[k]!r}: {why}")
        return positions

    def _checked_mark(self, columns: Mapping[int, ColumnReader]) -> str:
        """The decimal mark, with which these columns have no fault and only one meaning."""
        mark = self._decimal_mark(columns.values())
        ambiguous = self._ambiguous_marks() if mark is None else ""
        for position, column in columns.items():
            fault = column.numbers[mark or "."].fault or _ambiguity(column.first_with, ambiguous)
            if fault is not None:
                raise InvalidInput(f"{self._place(fault.row, position)}: {fault.text}")
        return mark or "."

    def _decimal_mark(self, columns: Iterable[ColumnReader]) -> str | None:
        if self.decimal_comma is not None:
            return "," if self.decimal_comma else "."
        shown = {column.decimal_mark for column in columns}
        return "," if "," in shown else "." if "." in shown else None

    def _ambiguous_marks(self) -> str:
        """Those that may mark thousands, where the columns that are read do not tell."""
        # Semicolons come from the countries in which a point marks thousands, or a date: 24.12.
        has_decimal_points = self.grid.delimiter == "," or (
            self.grid.delimiter != ";"
            and any(each.has_decimal_points for each in self.grid.columns)
        )
        return "," if has_decimal_points else ",."

    def _place(self, row: int, position: int) -> str:
        line = "" if isinstance(self.lines, range) else f" (line {self.lines[row]})"
        return f"row {row + 1}{line}, column {self.grid.names[position]!r}"


def _ambiguity(first_with: dict[str, Note], marks: str) -> Note | None:
    for mark in marks:
        if mark in first_with:
            row, cell = first_with[mark]
            name, other = MARK_NAMES[mark], MARK_NAMES[NOTATIONS[mark].thousands_mark]
            return Note(
                row,
                f"the {name} in {cell!r} may mark decimals or thousands; "
                f"pass --decimal-{name} for decimals, or --decimal-{other} for thousands",
            )
    return None
