"""Tables that are text: CSV, TSV and their like."""

from __future__ import annotations

import csv
import re
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from io import BufferedReader, StringIO, TextIOWrapper
from itertools import chain, groupby, islice
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from npn.data.cells import hints_at_a_code
from npn.data.grid import (
    BATCH,
    FIRST_LINES,
    MAX_CHARACTERS,
    MAX_COLUMNS,
    Grid,
    GridBuilder,
    Record,
)
from npn.data.numerals import NOTATIONS, fits_floats
from npn.data.plain_rows import plain_columns
from npn.errors import InvalidInput
from npn.files import GUESSED_ENCODING, encoding_of

_DELIMITERS = "\t;|,"
_BLOCK_PER_COLUMN = 2**15  # characters


def read_delimited(
    file: BufferedReader[Any],
    has_header: bool,
    decimal_comma: bool | None,
    encoding: str | None,
) -> Grid:
    """Read a table from a file that `streams.opened` gave."""
    found = encoding_of(file.peek()) if encoding is None else encoding
    with _decoded(file, found) as text, _long_cells():
        source, first = Lines(text, decimal_comma), list[Record]()
        while len(first) < FIRST_LINES and (batch := source.batch()):
            first += source.records(batch)
        builder = GridBuilder(first, has_header)
        grid = builder.grid
        while True:
            types = [column.plain_type for column in grid.columns]
            columns = source.block(types)
            if columns is None:
                if not (batch := source.batch()):
                    break
                columns = source.numbers("".join(batch), len(batch), types)
            if columns is None:
                builder.add(list(source.records(batch)))
                continue
            hint = cache(partial(hints_at_a_code, source.plain.text))
            for position, (column, cells) in enumerate(zip(grid.columns, columns, strict=True)):
                column.hints_at_codes.append(hint)
                column.add_plain(cells, partial(source.plain.cells, position), len(builder.lines))
            lines = np.arange(source.count - len(columns[0]), source.count, dtype=np.int64) + 1
            builder.lines.frombytes(lines.tobytes())
    grid.delimiter = source.delimiter if len(grid.names) > 1 else None
    grid.first_blank = source.first_blank
    grid.guessed_encoding = found if encoding is None and found == GUESSED_ENCODING else None
    return grid


@contextmanager
def _decoded(file: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    try:
        with TextIOWrapper(file, encoding, newline="") as text:
            yield text
    except UnicodeError:
        raise InvalidInput(
            f"this is not {encoding} text, .xlsx or Parquet; "
            "save it as one of these, or pass its --encoding"
        ) from None


@contextmanager
def _long_cells() -> Iterator[None]:
    before = csv.field_size_limit(MAX_CHARACTERS)  # it holds for the whole process
    try:
        yield
    finally:
        csv.field_size_limit(before)


@dataclass(frozen=True)
class _PlainLines:
    """Lines without quotes, kept in one piece until the text of a cell is needed."""

    text: str
    delimiter: str
    is_spaced: bool

    def cells(self, position: int) -> Sequence[str]:
        return self._columns[position]

    @cached_property
    def _columns(self) -> list[list[str]]:
        lines = filter(None, re.split("[\r\n]", self.text))
        rows = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.is_spaced)
        with _long_cells():
            return [list(map(sys.intern, cells)) for cells in zip(*rows, strict=True)]


class Lines:
    """A file's lines, in the quickest way that will do.

    Try for a `block`. Else pass a `batch` to `numbers`, and if that fails, to `records`.
    """

    def __init__(self, file: IO[str], decimal_comma: bool | None) -> None:
        self._file = file
        self._put_back = deque[str]()
        self._taken = 0
        """The lines that have been read. `count` is those that have been dealt with."""
        lines = self._limited_lines()
        start = list(islice(lines, FIRST_LINES))
        self.delimiter = _delimiter(start, decimal_comma)
        self._is_spaced = _is_spaced(start, self.delimiter)
        self.plain = _PlainLines("", self.delimiter, self._is_spaced)
        """The lines that `numbers` took last."""
        self.count = 0
        self.first_blank: int | None = None
        self._lines = chain(start, lines)

    def block(self, types: Sequence[str]) -> list[NDArray[Any]] | None:
        """`numbers` for many lines, read in one piece. If that fails, they wait for `batch`.

        The first lines, from which the delimiter was found, must have been dealt with.
        """
        if self._put_back or "O" in types:
            return None
        size = min(_BLOCK_PER_COLUMN * len(types), MAX_CHARACTERS // 2)
        text = self._file.read(size) + self._file.readline(MAX_CHARACTERS + 1)
        plain = text.replace("\r\n", "\n") if "\r" in text else text
        is_regular = plain.endswith("\n") and "\r" not in plain and len(text) <= MAX_CHARACTERS
        columns = self.numbers(plain, plain.count("\n"), types) if is_regular else None
        if columns is None:
            self._put_back.extend(StringIO(text, newline=""))
        else:
            self._taken = self.count
        return columns

    def batch(self) -> list[str]:
        """The next lines: fewer where they are long, to bound the memory."""
        batch, size = [], 0
        for line in islice(self._lines, BATCH):
            batch.append(line)
            size += len(line)
            if size > MAX_CHARACTERS:
                break
        return batch

    def records(self, batch: list[str]) -> Iterator[Record]:
        """The batch's rows, without blank ones.

        A lone "" is not blank: that is how pandas writes a gap in its only column.
        """
        lines = ("" if line.isspace() else line for line in chain(batch, self._lines))
        reader = csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self._is_spaced, strict=True
        )
        try:
            while reader.line_num < len(batch):  # a quoted cell may run on past the batch
                cells = next(reader)
                if len(cells) > MAX_COLUMNS:
                    raise csv.Error(f"there are more than {MAX_COLUMNS:,} columns")
                if any(map(str.strip, cells)) or cells == [""]:
                    yield self.count + reader.line_num, cells
                elif len(cells) > 1:
                    self.first_blank = self.first_blank or self.count + reader.line_num
        except csv.Error as error:
            raise InvalidInput(f"line {self.count + reader.line_num}: {error}") from None
        self.count += reader.line_num

    def numbers(self, text: str, count: int, types: Sequence[str]) -> list[NDArray[Any]] | None:
        """The columns, if each of the `count` lines is a row of plain cells of these types."""
        if '"' in text:
            return None
        if {*types} <= {"U1", "O"} and any(map(self._is_blank, StringIO(text, newline=""))):
            return None  # text alone would hide a blank row
        columns = plain_columns(text, self.delimiter, types)
        if columns is None or len(columns[0]) != count:
            return None
        if not all(fits_floats(column) for column in columns if column.dtype.kind in "if"):
            return None
        self.count += count
        self.plain = replace(self.plain, text=text)
        return columns

    def _is_blank(self, line: str) -> bool:
        return not line.replace(self.delimiter, "").strip()

    def _limited_lines(self) -> Iterator[str]:
        back, file = self._put_back, self._file
        while line := back.popleft() if back else file.readline(MAX_CHARACTERS + 1):
            self._taken += 1
            if len(line) > MAX_CHARACTERS:
                raise InvalidInput(
                    f"line {self._taken} has more than {MAX_CHARACTERS:,} characters"
                )
            yield line


def _is_spaced(start: Sequence[str], delimiter: str) -> bool:
    """Whether a blank after a delimiter is layout, as in `a, b`, and no part of the cell."""
    lines = re.sub(r'"[^"]*"', '"', "".join(start)).splitlines()
    marked = [line for line in lines if delimiter in line]
    if any(re.search(f'(^|[{delimiter}]) +"', line) for line in lines):
        return True
    return all(f"{delimiter} " in line for line in marked)


def _delimiter(start: Sequence[str], decimal_comma: bool | None) -> str:
    """The mark in the longest run of lines. Commas lose a tie, since numbers may hold them."""
    lines = re.sub(r'"[^"]*"', "q", "".join(start)).splitlines()
    marked = [line for line in lines if any(mark in line for mark in _DELIMITERS)]
    if decimal_comma and all(map(NOTATIONS[","].is_number, marked)):
        return ";"  # there is one column

    def longest_run(mark: str) -> int:
        runs = groupby(marked, lambda line: mark in line)
        return max((len(list(run)) for has_mark, run in runs if has_mark), default=0)

    return max(_DELIMITERS, key=longest_run) if marked else ","
