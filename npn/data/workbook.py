"""Tables in Excel's .xlsx files."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile, ZipInfo

from npn.data.grid import (
    BATCH,
    FIRST_LINES,
    MAX_CHARACTERS,
    Grid,
    GridBuilder,
    Record,
    check_expansion,
)
from npn.errors import InvalidInput
from npn.extras import optional
from npn.files import parsing

MAX_WORKBOOK_BYTES = 250 * 10**6
_MAX_RATIO = 100  # each cell names its own place, so real sheets pack far less well
_MAX_ROWS = 2**20  # Excel's own limit
_KIND = "an .xlsx workbook"


def read_workbook(file: IO[bytes], has_header: bool, sheet: str | None) -> Grid:
    """Read the sheet of this name, or else the first that shows anything."""
    with parsing(_KIND), ZipFile(file) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise InvalidInput(f"this archive is not {_KIND}; unpack it, or save it as one")
        _check_size(archive.infolist())
    openpyxl = optional("openpyxl")
    with warnings.catch_warnings(action="ignore"):  # of styles and charts that it leaves out
        with parsing(_KIND):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            chosen, *others = _candidates(book.worksheets, sheet)
            grid = _Sheet(chosen).grid(has_header)
    if others:
        titles = ", ".join(repr(other.title) for other in others)
        grid.warnings.append(f"the sheet {chosen.title!r} is read; for {titles}, pass --sheet")
    return grid


def _check_size(members: list[ZipInfo]) -> None:
    """The declared sizes hold, since zipfile reads no further."""
    packed = sum(member.compress_size for member in members)
    plausible = max(_MAX_RATIO * packed, MAX_CHARACTERS)
    check_expansion(sum(each.file_size for each in members), min(plausible, MAX_WORKBOOK_BYTES))


def _candidates(sheets: list[Any], name: str | None) -> list[Any]:
    if name is None:
        shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        found = [sheet for sheet in shown if next(_Sheet(sheet).records(), None)]
        if not found:
            raise InvalidInput("the file is empty")
        return found
    found = [sheet for sheet in sheets if sheet.title.casefold() == name.casefold()]
    if not found:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise InvalidInput(f"there is no sheet {name!r}; the sheets are {titles}")
    return found


class _Sheet:
    """A sheet's cells as text, so that titles, headers and faults are found as in a CSV file."""

    def __init__(self, sheet: Any) -> None:
        sheet.reset_dimensions()  # some writers declare too few cells, and some all of them
        self._sheet = sheet
        self._booleans = Counter[int]()
        """How many cells of each column are stored as TRUE or FALSE."""
        self._decimals: dict[str, str] = {}
        """The usual spelling of each `_text` of a float in the lines that may be the header."""

    def grid(self, has_header: bool) -> Grid:
        records = self.records()
        first = list(islice(records, FIRST_LINES))
        # A table need not start in column A. An index has an empty name, but cells below it.
        margin = min((_first_filled(cells) for _, cells in first), default=0)
        width = max((len(cells) for _, cells in first), default=0)

        def framed(line: int, cells: list[str]) -> Record:
            return line, cells[margin:] + [""] * (width - max(len(cells), margin))

        builder = GridBuilder([framed(*record) for record in first], has_header)
        while batch := [framed(*record) for record in islice(records, BATCH)]:
            builder.add(batch)
        grid = builder.grid
        grid.names = [self._decimals.get(name, name) for name in grid.names]
        for position, (name, column) in enumerate(zip(grid.names, grid.columns, strict=True)):
            if self._booleans[margin + position] == len(grid.lines) and not column.has_fault:
                column.stored = column.column(name, ".")
        return grid

    def records(self) -> Iterator[Record]:
        size = count = 0
        with parsing(_KIND):
            for line, values in enumerate(self._sheet.iter_rows(values_only=True), 1):
                if line > _MAX_ROWS:
                    raise InvalidInput(f"the sheet has more than {_MAX_ROWS:,} rows")
                cells = ["" if value is None else _text(value) for value in values]
                if max(map(len, cells), default=0) > MAX_CHARACTERS:
                    raise InvalidInput(
                        f"line {line} has a cell of more than {MAX_CHARACTERS:,} characters"
                    )
                # Gaps and repeated texts take no room in the archive.
                size += 8 * len(cells) + sum(map(len, cells))
                check_expansion(size, MAX_WORKBOOK_BYTES)
                if bool in map(type, values):
                    self._booleans.update(k for k, v in enumerate(values) if isinstance(v, bool))
                if count < FIRST_LINES:
                    self._decimals |= {_text(v): repr(v) for v in values if isinstance(v, float)}
                if "".join(cells).strip():
                    count += 1
                    yield line, cells


def _first_filled(cells: list[str]) -> int:
    return next(position for position, cell in enumerate(cells) if cell.strip())


def _text(value: object) -> str:
    """A stored 1.234 becomes 1234e-3, which means the same with either decimal mark."""
    if isinstance(value, float):
        sign, digits, exponent = Decimal(repr(value)).as_tuple()
        return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
    return str(value)
