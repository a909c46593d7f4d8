"""Rows of cells as named columns: which row is the header, and which are the body."""

from __future__ import annotations

import re
import reprlib
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from npn.data.cells import ColumnReader
from npn.data.numerals import is_number
from npn.data.table import WORDS, unused_name
from npn.errors import InvalidInput

Record: TypeAlias = tuple[int, list[str]]
"""A line's number and cells."""

FIRST_LINES = 50
"""The header is sought among so many."""
BATCH = 512
MAX_COLUMNS = 200_000
MAX_CHARACTERS = 4_000_000
"""Of a line, and of a cell."""

_INDEX_NAME = re.compile(r"Unnamed: 0(\.[0-9]+)?|__index_level_[0-9]+__")


@dataclass
class Grid:
    """What a file of any format holds."""

    names: list[str]
    columns: list[ColumnReader]
    lines: Sequence[int]
    """The line of each row. In a format without lines, it is a `range`."""
    index: set[str] = field(default_factory=set)
    """The columns in which pandas or R has numbered the rows."""
    warnings: list[str] = field(default_factory=list)
    delimiter: str | None = None
    """What stands between cells, in a text of several columns."""
    guessed_encoding: str | None = None
    first_blank: int | None = None
    """The first line that has delimiters and nothing else, and was skipped."""


class GridBuilder:
    """Finds the header among the first records, and then takes the body in batches."""

    def __init__(self, first: list[Record], has_header: bool) -> None:
        if not first:
            raise InvalidInput("the file is empty")
        if has_header:
            at = _header_position(first[:FIRST_LINES])
            titles, header, body = first[:at], first[at][1], first[at + 1 :]
            _check_header(first[at], body)
            header = [name.strip() for name in header[: _width(header)]]
        else:
            titles, body = [], first
            header = numbered_names(max(_width(cells) for _, cells in first[:FIRST_LINES]))
        self.header_line = first[at][0] if has_header else 0
        self.lines = array("q")
        self.grid = named_grid(header, self.lines)
        self.grid.warnings += [
            f"line {line} stands above the header, and is taken for a title" for line, _ in titles
        ]
        self.add(body)

    def add(self, records: list[Record]) -> None:
        names, width = self.grid.names, len(self.grid.names)
        for row, (line, cells) in enumerate(records, len(self.lines) + 1):
            if len(cells) != width and (len(cells) < width or _width(cells) > width):
                raise InvalidInput(
                    f"row {row} (line {line}) has {len(cells)} cells, not {width}; "
                    f"the columns are {reprlib.repr(names)}{_advice_on_width(cells, width)}"
                )
        by_column = zip(*(cells for _, cells in records), strict=False)
        for column, texts in zip(self.grid.columns, by_column, strict=False):
            column.add(texts, len(self.lines))
        self.lines.extend(line for line, _ in records)


def named_grid(header: Sequence[str], lines: Sequence[int]) -> Grid:
    """A grid whose columns are still to be filled."""
    given = set(header)
    names = [name or unused_name(f"column {k}", given) for k, name in enumerate(header, 1)]
    index = {name for name in names if _INDEX_NAME.fullmatch(name)}
    levels = next((position for position, name in enumerate(header) if name), 0)
    index.update(names[:levels])  # each level of an index is a nameless column at the start
    return Grid(names, [ColumnReader() for _ in names], lines, index)


def numbered_names(count: int) -> list[str]:
    return [f"x{k}" for k in range(count)]


def check_expansion(size: int, limit: int, advice: str = "save the table as plain CSV") -> None:
    """Refuse a compressed file that holds more bytes than this."""
    if size > limit:
        raise InvalidInput(f"the file expands to more than {limit // 10**6:,} MB; {advice}")


def _width(cells: Sequence[str]) -> int:
    """The number of cells, without the empty ones at the end."""
    return max((position for position, cell in enumerate(cells, 1) if cell.strip()), default=1)


def _advice_on_width(cells: Sequence[str], width: int) -> str:
    if width == 1 and is_number(",".join(cells)):
        return "; if the comma marks decimals, pass --decimal-comma"
    if len(cells) == width + 1 and cells[0] == "1":
        return "; if R's write.table has numbered the rows, give it row.names = FALSE"
    return ""


def _header_position(records: list[Record]) -> int:
    usual = Counter(_width(cells) for _, cells in reversed(records)).most_common(1)[0][0]
    at = next(k for k, (_, cells) in enumerate(records) if _width(cells) >= usual)
    if is_number(records[at][1][0]) or any(is_number(cells[0]) for _, cells in records[1:at]):
        return 0  # what looked like a title is a short header
    return at


def _check_header(header: Record, body: list[Record]) -> None:
    line, cells = header
    names = [cell.strip().lower() for cell in cells[: _width(cells)]]
    below = {cell.strip().lower() for cell in body[0][1]} if body else set()
    # y and n are common names. They are bits only above others, and beside some other value.
    letters = {"y", "n"}
    words = {*WORDS} if below & letters and {*names} - letters else {*WORDS} - letters
    if all(is_number(name) or name in words for name in names):
        raise InvalidInput(
            f"line {line} holds values, not names; if the file has no header, pass --no-header"
        )
