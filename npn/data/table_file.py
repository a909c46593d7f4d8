"""A table in a file, as people and their programs save it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from npn.data.cells import ColumnReader, Note
from npn.data.grid import Grid
from npn.data.numerals import MARK_NAMES, NOTATIONS, is_number
from npn.data.parquet import read_parquet
from npn.data.raw import RawColumn, text_column
from npn.data.records import read_delimited
from npn.data.streams import opened, seekable
from npn.data.table import Bits, Column, Table, column_positions, first_true
from npn.data.workbook import read_workbook
from npn.errors import InvalidInput
from npn.files import FilePath, located, reading

_ZIP, _PARQUET = b"PK\x03\x04", b"PAR1\x15"
_MOST_NUMBERED_CATEGORIES = 12


def read_table(
    path: FilePath,
    *,
    has_header: bool = True,
    decimal_comma: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    raw: bool = False,
) -> TableFile:
    """Read text, a workbook or Parquet, whichever the first bytes say that it is.

    With `raw`, the text of each cell is kept, which `TableFile.raw_cells` needs.
    """
    with reading(path), located(path), opened(path) as file:
        start = file.peek()
        if start.startswith(_ZIP):
            grid = read_workbook(seekable(file), has_header, sheet, raw)
        elif sheet is not None:
            raise InvalidInput("this is no .xlsx workbook; leave out --sheet")
        elif start.startswith(_PARQUET):
            grid = read_parquet(seekable(file), has_header, raw)
        else:
            grid = read_delimited(file, has_header, decimal_comma, encoding, raw)
    return TableFile(path, grid, has_header, decimal_comma)


@dataclass(frozen=True)
class TableFile:
    """A file that has been read. A column's faults are raised only once it is asked for."""

    path: FilePath
    grid: Grid
    has_header: bool
    decimal_comma: bool | None
    """`None` leaves it to the columns."""

    @property
    def names(self) -> list[str]:
        """The columns, without an index of the rows. That is read only if it is asked for."""
        return [name for name in self.grid.names if name not in self.grid.index]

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

    def table(self, wanted: Collection[str]) -> Table:
        """The columns that match these names, under these names."""
        with located(self.path):
            positions = self._positions(wanted)
            columns = dict(zip(wanted, self._columns(positions), strict=True))
        return Table(columns, len(self.lines))

    def raw_cells(
        self, wanted: Collection[str], categories: Collection[str] | None = None
    ) -> dict[str, Column]:
        """The columns of `table`, but with text as `str` and an empty cell as `None`.

        If the `categories` are known, those columns are text, and no others may be.
        """
        columns, _ = self.raw_columns(wanted, categories)
        return {name: column.cells for name, column in columns.items()}

    def raw_columns(
        self, wanted: Collection[str], categories: Collection[str] | None = None
    ) -> tuple[dict[str, RawColumn], TableFile]:
        """Those of `raw_cells`, and a file in which the columns of numbers have no gaps."""
        with located(self.path):
            positions = self._positions(wanted)
        names, readers = list(self.grid.names), list(self.grid.columns)
        texts, gaps = {}, {}
        for name, position in zip(wanted, positions, strict=True):
            own = readers[position]
            reader, empty = own.apart_from_gaps(len(self.lines))
            is_text = _is_text(own, reader, empty) if categories is None else name in categories
            if is_text and own.stored is not None:
                texts[name] = text_column(own.stored.astype(str), empty)
            elif is_text and len(own.texts or ()) == len(self.lines):
                texts[name] = text_column(np.array(own.texts, object))
            else:
                names[position], readers[position], gaps[name] = name, reader, empty
        numbers = replace(self, grid=replace(self.grid, names=names, columns=readers))
        values = numbers.table(gaps).columns
        columns = texts | {name: RawColumn(values[name], gaps[name]) for name in gaps}
        return {name: columns[name] for name in wanted}, numbers

    def originals(self, wanted: Collection[str]) -> dict[str, Column]:
        """The columns of `table`, each in the type and spelling that the file has."""
        with located(self.path):
            positions = self._positions(wanted)
            mark = self._checked_mark(positions)
            return {
                name: self.grid.columns[position].original(name, mark)
                for name, position in zip(wanted, positions, strict=True)
            }

    def lacks_numbers(self, wanted: Collection[str]) -> bool:
        """Whether one of these columns has a cell that is no number with either decimal mark."""
        with located(self.path):
            return any(self.grid.columns[k].has_fault for k in self._positions(wanted))

    def percentages(self, wanted: Collection[str]) -> list[str]:
        """Those of the names whose columns have a percent sign."""
        with located(self.path):
            found = zip(wanted, self._positions(wanted), strict=True)
        return [name for name, position in found if self.grid.columns[position].has_percentages]

    def others(self, wanted: Collection[str]) -> list[str]:
        """The columns that match none of these names."""
        with located(self.path):
            positions = set(self._positions(wanted))
        rest = [name for position, name in enumerate(self.grid.names) if position not in positions]
        return [name for name in rest if name not in self.grid.index]

    def without(self, unwanted: Iterable[str]) -> TableFile:
        names, columns = self.grid.names, self.grid.columns
        with located(self.path):
            gone = {k for name in unwanted for k in self._matches([name])}
        kept = [position for position in range(len(names)) if position not in gone]
        grid = replace(
            self.grid, names=[names[k] for k in kept], columns=[columns[k] for k in kept]
        )
        return replace(self, grid=grid)

    def labelled(self, label: str) -> tuple[TableFile, Bits]:
        """The other columns, and the labels in this one."""
        with located(self.path):
            (position,) = self._matches([label])
            (column,) = self._columns([position])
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
        return indexes + self._doubts()

    def _doubts(self) -> list[str]:
        unsure = [name for name in self.grid.names if not name.isascii()]
        if not unsure or self.grid.guessed_encoding is None:
            return []
        return [
            f"the encoding is not UTF-8, and {unsure[0]!r} is a guess, by "
            f"{self.grid.guessed_encoding}; if it is wrong, pass the file's --encoding"
        ]

    def _matches(self, wanted: Collection[str]) -> list[int]:
        try:
            return column_positions(self.grid.names, wanted)
        except InvalidInput as error:
            raise InvalidInput("; ".join([str(error), *self._doubts()])) from None

    def _positions(self, wanted: Collection[str]) -> list[int]:
        names = self.grid.names
        if not self.has_header and len(wanted) == len(names) and set(wanted) - {*names}:
            return list(range(len(wanted)))
        return self._matches(wanted)

    def _columns(self, positions: Sequence[int]) -> list[Column]:
        mark = self._checked_mark(positions)
        return [self.grid.columns[k].column(self.grid.names[k], mark) for k in positions]

    def _checked_mark(self, positions: Sequence[int]) -> str:
        """The decimal mark, with which these columns have no fault and only one meaning."""
        mark = self._decimal_mark(positions)
        ambiguous = self._ambiguous_marks() if mark is None else ""
        for position in positions:
            column = self.grid.columns[position]
            fault = column.readings[mark or "."].fault or _ambiguity(column.first_with, ambiguous)
            if fault is not None:
                raise InvalidInput(f"{self._place(fault.row, position)}: {fault.text}")
        return mark or "."

    def _decimal_mark(self, positions: Sequence[int]) -> str | None:
        if self.decimal_comma is not None:
            return "," if self.decimal_comma else "."
        shown = {self.grid.columns[position].decimal_mark for position in positions}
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


def _is_text(own: ColumnReader, without_gaps: ColumnReader, gaps: Bits) -> bool:
    """Whether a column holds categories. A stray word among many numbers is a fault instead."""
    distinct = set(own.texts or ())
    if not without_gaps.has_fault:
        words = set(map(str.lower, distinct))
        has_third_answer = words & {"yes", "no", "y", "n"} and words & {"none", "n/a"}
        return bool(has_third_answer or (len(gaps) and gaps.all()))
    numbers = sum(map(is_number, distinct))
    return numbers <= max(_MOST_NUMBERED_CATEGORIES, len(distinct) // 2) and numbers < len(distinct)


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
