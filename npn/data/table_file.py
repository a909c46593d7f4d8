"""CSV and TSV files, as people and spreadsheets save them."""

from __future__ import annotations

import gzip
import reprlib
import zlib
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from npn.data.cells import ColumnReader, is_number, is_value
from npn.data.records import FIRST_LINES, Lines, Record
from npn.data.table import Bits, Column, Table, column_positions, first_true
from npn.errors import InvalidInput
from npn.files import FilePath, located, reading


@dataclass(frozen=True)
class TableFile:
    """A file that has been read. A column's faults are raised only once it is asked for."""

    path: FilePath
    names: list[str]
    columns: list[ColumnReader]
    lines: Sequence[int]
    """The line of each row."""
    titles: list[int]
    """The lines above the header."""
    has_header: bool
    delimiter: str
    decimal_comma: bool | None
    """`None` leaves it to the columns that are read."""

    def table(self, wanted: Collection[str]) -> Table:
        """The columns that match these names, under these names."""
        with located(self.path):
            columns = dict(zip(wanted, self._columns(self._positions(wanted)), strict=True))
        return Table(columns, len(self.lines))

    def originals(self, wanted: Collection[str]) -> dict[str, Column]:
        """The columns of `table`, each in the type and spelling that the file has."""
        names = self.table(wanted).names
        return {
            name: self.columns[position].original(name)
            for name, position in zip(names, self._positions(wanted), strict=True)
        }

    def others(self, wanted: Collection[str]) -> list[str]:
        """The columns that match none of these names."""
        with located(self.path):
            positions = set(self._positions(wanted))
        return [name for position, name in enumerate(self.names) if position not in positions]

    def without(self, names: Iterable[str]) -> TableFile:
        with located(self.path):
            gone = {k for name in names for k in column_positions(self.names, [name])}
        kept = [position for position in range(len(self.names)) if position not in gone]
        return replace(
            self, names=[self.names[k] for k in kept], columns=[self.columns[k] for k in kept]
        )

    def labelled(self, label: str) -> tuple[TableFile, Bits]:
        """The other columns, and the labels in this one."""
        with located(self.path):
            (position,) = column_positions(self.names, [label])
            (column,) = self._columns([position])
            row = first_true((column != 0) & (column != 1))
            if row is not None:
                raise InvalidInput(
                    f"{self._place(row, position)}: {column[row]} is no label; "
                    "a label is 0 or 1, false or true, no or yes"
                )
        return self.without([label]), column == 1

    def _positions(self, wanted: Collection[str]) -> list[int]:
        if not self.has_header and len(wanted) == len(self.names) and set(wanted) - {*self.names}:
            return list(range(len(wanted)))
        return column_positions(self.names, wanted)

    def _columns(self, positions: Sequence[int]) -> Iterator[Column]:
        readers = [self.columns[position] for position in positions]
        has_commas = self.decimal_comma
        if has_commas is None and any(reader.has_decimal_comma for reader in readers):
            has_commas = True
        # Semicolons come from the countries in which a point may mark thousands.
        elif has_commas is None and (
            self.delimiter != ";" or any(reader.has_decimal_point for reader in readers)
        ):
            has_commas = False
        for position, reader in zip(positions, readers, strict=True):
            fault = reader.fault or _separator_fault(reader, has_commas)
            if fault is not None:
                row, message = fault
                raise InvalidInput(f"{self._place(row, position)}: {message}")
            yield reader.column(self.names[position])

    def _place(self, row: int, position: int) -> str:
        return f"row {row + 1} (line {self.lines[row]}), column {self.names[position]!r}"


def _separator_fault(reader: ColumnReader, has_commas: bool | None) -> tuple[int, str] | None:
    if reader.with_point and has_commas:
        row, cell = reader.with_point
        return row, f"{cell!r} has a point, but this file has decimal commas"
    for mark, found, is_decimal in (
        ("comma", reader.with_comma, has_commas),
        ("point", reader.with_point, has_commas is False),
    ):
        if found and not is_decimal:
            advice = f"pass --decimal-{mark}, or remove the separators"
            return found[0], f"the {mark} in {found[1]!r} may mark decimals or thousands; {advice}"
    return None


def read_table(
    path: FilePath, *, has_header: bool = True, decimal_comma: bool | None = None
) -> TableFile:
    opener = gzip.open if str(path).endswith(".gz") else open
    with reading(path), located(path), opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        try:
            source, first = Lines(file, decimal_comma), list[Record]()
            while len(first) < FIRST_LINES and (batch := source.batch()):
                first += source.records(batch)
            titles, names, start = _head(first[:FIRST_LINES], has_header)
            columns, lines = _body(source, first[start:], names)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InvalidInput(f"this is not a whole gzip file ({error})") from None
    return TableFile(
        path, names, columns, lines, titles, has_header, source.delimiter, decimal_comma
    )


def _width(cells: Sequence[str]) -> int:
    """The number of cells, without the empty ones at the end."""
    return max((position for position, cell in enumerate(cells, 1) if cell.strip()), default=1)


def _head(records: list[Record], has_header: bool) -> tuple[list[int], list[str], int]:
    """The lines of titles, the names of the columns, and the position of the first row."""
    if not records:
        raise InvalidInput("the file is empty")
    if not has_header:
        return [], [f"x{k}" for k in range(max(_width(cells) for _, cells in records))], 0
    usual = Counter(_width(cells) for _, cells in reversed(records)).most_common(1)[0][0]
    at = next(k for k, (_, cells) in enumerate(records) if _width(cells) >= usual)
    if is_number(records[at][1][0]) or any(is_number(cells[0]) for _, cells in records[1:at]):
        at = 0  # what looked like a title is a short header
    line, header = records[at]
    names = [name.strip() or f"column {k}" for k, name in enumerate(header[: _width(header)], 1)]
    if all(map(is_value, names)) and not {*map(str.lower, names)} <= {"y", "n"}:
        raise InvalidInput(
            f"line {line} holds values, not names; if the file has no header, pass --no-header"
        )
    return [line for line, _ in records[:at]], names, at + 1


def _body(
    source: Lines, first: list[Record], names: Sequence[str]
) -> tuple[list[ColumnReader], Sequence[int]]:
    columns, lines, width = [ColumnReader() for _ in names], array("q"), len(names)

    def add(records: list[Record]) -> None:
        for row, (line, cells) in enumerate(records, len(lines) + 1):
            if len(cells) != width and (len(cells) < width or _width(cells) > width):
                raise InvalidInput(
                    f"row {row} (line {line}) has {len(cells)} cells, not {width}; "
                    f"the columns are {reprlib.repr(names)}"
                )
        by_column = zip(*(cells for _, cells in records), strict=False)
        for column, texts in zip(columns, by_column, strict=False):
            column.add(texts, len(lines))
        lines.extend(line for line, _ in records)

    add(first)
    while batch := source.batch():
        found = source.numbers(batch, [column.plain_type for column in columns])
        if found is None:
            add(list(source.records(batch)))
            continue
        for column, numbers in zip(columns, found, strict=True):
            column.add_numbers(numbers)
        lines.extend(range(source.count - len(batch) + 1, source.count + 1))
    return columns, lines
