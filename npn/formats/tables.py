"""CSV and TSV files, as people and spreadsheets save them."""

from __future__ import annotations

import csv
import gzip
import re
import zlib
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TypeAlias

from npn.errors import InvalidInput
from npn.files import FilePath, located, reading
from npn.formats.cells import ColumnReader, is_number
from npn.network.table import Bits, Column, Table, require_columns

Record: TypeAlias = tuple[int, list[str]]
"""A line's number and cells."""

_FIRST_LINES = 50
_BATCH = 512


@dataclass(frozen=True)
class TableFile:
    path: FilePath
    names: list[str]
    columns: list[ColumnReader]
    lines: Sequence[int]
    """The line of each row."""
    titles: list[int]
    has_header: bool
    has_decimal_comma: bool

    def table(self, wanted: Collection[str]) -> Table:
        """The columns that match these names, under these names."""
        with located(self.path):
            positions = self._positions(wanted)
            for name, position in zip(wanted, positions, strict=True):
                if positions.count(position) > 1:
                    own = self.names[position]
                    raise InvalidInput(f"the column {own!r} matches {name!r} and another input")
            columns = dict(zip(wanted, map(self._column, positions), strict=True))
        return Table(columns, len(self.lines))

    def others(self, wanted: Collection[str]) -> list[str]:
        """The columns that match none of these names."""
        with located(self.path):
            positions = set(self._positions(wanted))
        return [name for position, name in enumerate(self.names) if position not in positions]

    def without(self, names: Iterable[str]) -> TableFile:
        with located(self.path):
            gone = set(map(self._position, names))
        kept = [position for position in range(len(self.names)) if position not in gone]
        return replace(
            self, names=[self.names[k] for k in kept], columns=[self.columns[k] for k in kept]
        )

    def labelled(self, label: str) -> tuple[TableFile, Bits]:
        """The other columns, and the labels in this one."""
        with located(self.path):
            column = self._column(position := self._position(label))
            for row in ((column != 0) & (column != 1)).nonzero()[0][:1].tolist():
                raise InvalidInput(
                    f"{self._place(row, position)}: {column[row]} is no label; "
                    "a label is 0 or 1, false or true, no or yes"
                )
        return self.without([label]), column == 1

    def _positions(self, wanted: Collection[str]) -> list[int]:
        if not self.has_header and len(wanted) == len(self.names) and set(wanted) - {*self.names}:
            return list(range(len(wanted)))
        return [self._position(name) for name in wanted]

    def _position(self, name: str) -> int:
        matches = [k for k, each in enumerate(self.names) if each == name] or [
            k for k, each in enumerate(self.names) if simple_name(each) == simple_name(name)
        ]
        if len(matches) > 1:
            raise InvalidInput(f"{len(matches)} columns are named {name!r}")
        require_columns(self.names, [] if matches else [name])
        return matches[0]

    def _column(self, position: int) -> Column:
        reader = self.columns[position]
        fault = reader.fault
        if self.has_decimal_comma and reader.with_point:
            row, cell = reader.with_point
            fault = fault or (row, f"{cell!r} has a point, but this file has decimal commas")
        if not self.has_decimal_comma and reader.with_comma:
            row, cell = reader.with_comma
            advice = "pass --decimal-comma, or remove the separators"
            fault = fault or (
                row,
                f"the comma in {cell!r} may mark decimals or thousands; {advice}",
            )
        if fault is not None:
            raise InvalidInput(f"{self._place(fault[0], position)}: {fault[1]}")
        return reader.column(self.names[position])

    def _place(self, row: int, position: int) -> str:
        return f"row {row + 1} (line {self.lines[row]}), column {self.names[position]!r}"


def simple_name(name: str) -> str:
    """What is left of a name without letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", name.casefold())


def read_table(
    path: FilePath, *, has_header: bool = True, decimal_comma: bool = False
) -> TableFile:
    opener = gzip.open if str(path).endswith(".gz") else open
    with reading(path), located(path), opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        try:
            records = _records(file)
            titles, names, first = _head(list(islice(records, _FIRST_LINES)), has_header)
            columns, lines = _body(chain(first, records), len(names))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InvalidInput(f"this is not a whole gzip file ({error})") from None
    decimal_comma |= any(column.has_decimal_comma for column in columns)
    return TableFile(path, names, columns, lines, titles, has_header, decimal_comma)


def _records(file: Iterator[str]) -> Iterator[Record]:
    first = list(islice(file, _FIRST_LINES))
    bare = [re.sub(r'"[^"]*"', "", line) for line in first if line.strip()]
    # Commas come last, since they may also stand inside the numbers of the other kinds.
    delimiter = next((d for d in "\t;|" if 2 * sum(d in line for line in bare) > len(bare)), ",")
    reader = csv.reader(chain(first, file), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
    except csv.Error as error:
        raise InvalidInput(f"line {reader.line_num}: {error}") from None


def _width(cells: Sequence[str]) -> int:
    return max(position for position, cell in enumerate(cells, 1) if cell.strip())


def _head(records: list[Record], has_header: bool) -> tuple[list[int], list[str], list[Record]]:
    """The lines of titles, the names of the columns, and the records that follow."""
    if not records:
        raise InvalidInput("the file is empty")
    if not has_header:
        return [], [f"x{k}" for k in range(max(_width(cells) for _, cells in records))], records
    usual = Counter(_width(cells) for _, cells in reversed(records)).most_common(1)[0][0]
    at = next(k for k, (_, cells) in enumerate(records) if _width(cells) >= usual)
    if any(map(is_number, [*records[at][1], *(cells[0] for _, cells in records[:at])])):
        at = 0  # what looked like a title is a short header
    line, header = records[at]
    names = [name.strip() or f"column {k}" for k, name in enumerate(header[: _width(header)], 1)]
    if all(map(is_number, names)):
        raise InvalidInput(
            f"line {line} holds numbers; if the file has no header, pass --no-header"
        )
    return [line for line, _ in records[:at]], names, records[at + 1 :]


def _body(records: Iterator[Record], width: int) -> tuple[list[ColumnReader], Sequence[int]]:
    columns, lines = [ColumnReader() for _ in range(width)], array("q")
    while batch := list(islice(records, _BATCH)):
        for row, (line, cells) in enumerate(batch, len(lines) + 1):
            if len(cells) != width and (len(cells) < width or _width(cells) > width):
                raise InvalidInput(f"row {row} (line {line}) has {len(cells)} cells, not {width}")
        for column, texts in zip(columns, zip(*(c for _, c in batch), strict=False), strict=False):
            column.add(texts, len(lines))
        lines.extend(line for line, _ in batch)
    return columns, lines
