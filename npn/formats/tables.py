"""Delimited text files with a header line."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from npn.errors import InvalidInput
from npn.files import FilePath, located, read_text
from npn.network.numbers import exact
from npn.network.table import Column, Table, check_names, exact_column, require_columns

_WORDS = {"true": True, "yes": True, "false": False, "no": False}
_INTEGER = re.compile(r"[+-]?[0-9]+")
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class TableFile:
    """A file split into cells. A column is read as numbers only when it is asked for."""

    path: FilePath
    names: list[str]
    records: list[tuple[int, list[str]]]
    """Each row's line number and cells."""

    def table(self, wanted: Collection[str]) -> Table:
        with located(self.path):
            return Table({name: self._column(name) for name in wanted}, len(self.records))

    def find(self, name: str) -> str:
        """The header's spelling of `name`: itself, or the one that differs only in case."""
        alike = [each for each in self.names if each.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0]
        require_columns(self.names, [name])
        return name

    def _column(self, name: str) -> Column:
        position = self.names.index(self.find(name))
        numbers: dict[str, bool | int | float] = {}
        for row, (line, cells) in enumerate(self.records, 1):
            if (cell := cells[position]) not in numbers:
                with located(f"row {row} (line {line}), column {name!r}"):
                    numbers[cell] = _number(cell.strip())
        values = [numbers[cells[position]] for _, cells in self.records]
        is_small = all(abs(number) < 2**53 for number in numbers.values())
        return exact_column(np.array(values, dtype=None if is_small else object), name)


def read_table(path: FilePath) -> TableFile:
    text = read_text(path)
    with located(path):
        records = _records(text)
        if not records:
            raise InvalidInput("the file is empty; expected a header line and rows")
        (header_line, header), *rows = records
        names = [name.strip() for name in header]
        for row, (line, cells) in enumerate(rows, 1):
            if len(cells) != len(names):
                raise InvalidInput(
                    f"row {row} (line {line}) has {len(cells)} cells, "
                    f"but the header on line {header_line} has {len(names)}"
                )
        if all(_DECIMAL.fullmatch(name) for name in names):
            raise InvalidInput(f"line {header_line} holds numbers; expected the column names")
        check_names(names)
    return TableFile(path, names, rows)


def _records(text: str) -> list[tuple[int, list[str]]]:
    header = re.sub(r'"[^"]*"', "", text.lstrip().partition("\n")[0])
    delimiter = max(",;\t", key=header.count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [(reader.line_num, cells) for cells in reader if _has_content(cells)]
    except csv.Error as error:
        raise InvalidInput(f"line {reader.line_num}: {error}") from None


def _has_content(cells: Sequence[str]) -> bool:
    return any(cell.strip() for cell in cells)


def _number(cell: str) -> bool | int | float:
    if _INTEGER.fullmatch(cell):
        return int(exact(cell))
    if _DECIMAL.fullmatch(cell) and math.isfinite(float(cell)):
        return float(cell)
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    if not cell:
        raise InvalidInput("the cell is empty")
    hint = "; write decimals with a point, and no thousands separator" if "," in cell else ""
    raise InvalidInput(f"{cell[:40]!r} is not a finite number{hint}")
