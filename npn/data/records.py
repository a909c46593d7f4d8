"""The lines of a table as rows of cells."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.cells import fits_floats, is_number
from npn.errors import InvalidInput

Record: TypeAlias = tuple[int, list[str]]
"""A line's number and cells."""

FIRST_LINES = 50
_DELIMITERS = "\t;|,"
_BATCH = 512


class Lines:
    """A file in batches of lines. Pass each to `numbers`, and if that fails, to `records`."""

    def __init__(self, file: Iterator[str], decimal_comma: bool | None) -> None:
        start = list(islice(file, FIRST_LINES))
        self.delimiter = _delimiter(start, decimal_comma)
        self.count = 0
        self._lines = chain(start, file)

    def batch(self) -> list[str]:
        return list(islice(self._lines, _BATCH))

    def records(self, batch: list[str]) -> Iterator[Record]:
        """The batch's rows, without blank ones.

        A lone "" is not blank: that is how pandas writes a gap in its only column.
        """
        lines = ("" if line.isspace() else line for line in chain(batch, self._lines))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        try:
            while reader.line_num < len(batch):  # a quoted cell may run on past the batch
                cells = next(reader)
                if any(map(str.strip, cells)) or cells == [""]:
                    yield self.count + reader.line_num, cells
        except csv.Error as error:
            raise InvalidInput(f"line {self.count + reader.line_num}: {error}") from None
        self.count += reader.line_num

    def numbers(self, batch: list[str], types: Sequence[str]) -> list[NDArray[Any]] | None:
        """The columns, if each line is a row of plain cells of these types. This is far quicker."""
        if any('"' in line or line.isspace() for line in batch):
            return None
        try:
            dtype = np.dtype([("", each) for each in types])
            rows = np.loadtxt(batch, dtype, delimiter=self.delimiter, comments=None, ndmin=1)
        except ValueError:
            return None
        columns = [rows[name] for name in dtype.names or ()]
        numeric = [column for column in columns if column.dtype.kind != "U"]
        if not numeric or not all(map(fits_floats, numeric)):  # text alone may hide a blank row
            return None
        self.count += len(batch)
        return columns


def _delimiter(start: Sequence[str], decimal_comma: bool | None) -> str:
    """The mark in the longest run of lines. Commas lose a tie, since numbers may hold them."""
    lines = re.sub(r'"[^"]*"', "q", "".join(start)).splitlines()
    marked = [line for line in lines if any(mark in line for mark in _DELIMITERS)]
    if decimal_comma and all(map(is_number, marked)):
        return ";"  # there is one column

    def longest_run(mark: str) -> int:
        runs = groupby(marked, lambda line: mark in line)
        return max((len(list(run)) for has_mark, run in runs if has_mark), default=0)

    return max(_DELIMITERS, key=longest_run) if marked else ","
