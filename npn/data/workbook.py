"""Tables in Excel's .xlsx files."""

from __future__ import annotations

import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import iterparse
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
_UNCALCULATED = "has a formula that was never calculated; open the workbook and save it again"
_MERGED = "is merged with another, and has no value of its own; unmerge it, and fill it in"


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
            grid = _Sheet(chosen).grid(has_header, _awaits_calculation(file))
    if others:
        titles = ", ".join(repr(other.title) for other in others)
        grid.warnings.append(f"the sheet {chosen.title!r} is read; for {titles}, pass --sheet")
    return grid


def _check_size(members: list[ZipInfo]) -> None:
    """The declared sizes hold, since zipfile reads no further."""
    packed = sum(member.compress_size for member in members)
    plausible = max(_MAX_RATIO * packed, MAX_CHARACTERS)
    check_expansion(sum(each.file_size for each in members), min(plausible, MAX_WORKBOOK_BYTES))


def _awaits_calculation(file: IO[bytes]) -> bool:
    """Whether it says that the values saved with its formulas are only stand-ins, such as 0."""
    with parsing(_KIND), ZipFile(file) as archive:
        parts = [name for name in archive.namelist() if name.endswith("workbook.xml")]
        elements = (each for name in parts for _, each in iterparse(archive.open(name)))
        return any(each.get("fullCalcOnLoad") in ("1", "true") for each in elements)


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
        """The usual spelling of each `_text` of a float."""
        self._last_number: dict[int, int] = {}
        """The last line at which each column has a cell that is not stored as text."""

    def grid(self, has_header: bool, awaits_calculation: bool) -> Grid:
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
            last_number = self._last_number.get(margin + position, 0)
            column.is_stored_as_text = last_number <= builder.header_line
            column.spellings = self._decimals
        letter = optional("openpyxl.utils").get_column_letter
        for line, place, why in self._unsaved(grid.lines, builder.header_line, awaits_calculation):
            if 0 <= place - margin - 1 < len(grid.columns):
                column = grid.columns[place - margin - 1]
                column.unreadable = column.unreadable or f"the cell {letter(place)}{line} {why}"
        return grid

    def _unsaved(
        self, lines: Sequence[int], header_line: int, awaits_calculation: bool
    ) -> Iterator[tuple[int, int, str]]:
        """The line and column of cells below the header that have no value, and yet are not empty.

        openpyxl gives `None` or a stand-in for them, so they are sought in the sheet's XML.
        """
        utils = optional("openpyxl.utils")
        ends, place_of = utils.range_boundaries, utils.coordinate_to_tuple
        line = place = 0
        with parsing(_KIND), self._sheet._get_source() as source:
            for _, element in iterparse(source):
                if element.tag.endswith("}row"):
                    line, place = int(element.get("r", line + 1)), 0
                    for cell in element if line > header_line else ():
                        place = place_of(cell.get("r"))[1] if cell.get("r") else place + 1
                        formula = cell.find("{*}f")
                        is_saved = cell.findtext("{*}v") or cell.get("t") == "str"
                        if formula is not None and (awaits_calculation or not is_saved):
                            last = ends(formula.get("ref"))[2] if formula.get("ref") else place
                            yield from ((line, k, _UNCALCULATED) for k in range(place, last + 1))
                    element.clear()
                elif element.tag.endswith("}mergeCell"):
                    left, top, right, bottom = ends(element.get("ref"))
                    for k in range(left, right + 1):  # only the first cell has the value
                        row = bisect_left(lines, top + (k == left))
                        if row < len(lines) and lines[row] <= bottom:
                            yield lines[row], k, _MERGED

    def records(self) -> Iterator[Record]:
        size = 0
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
                for position, value in enumerate(values):
                    if value is not None and not isinstance(value, str):
                        self._last_number[position] = line
                    if isinstance(value, float):
                        self._decimals[cells[position]] = repr(value)
                if "".join(cells).strip():
                    yield line, cells


def _first_filled(cells: list[str]) -> int:
    return next(position for position, cell in enumerate(cells) if cell.strip())


def _text(value: object) -> str:
    """A stored 1.234 becomes 1234e-3, which means the same with either decimal mark."""
    if isinstance(value, float):
        sign, digits, exponent = Decimal(repr(value)).as_tuple()
        return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
    return str(value)
