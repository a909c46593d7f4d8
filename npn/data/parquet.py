"""Tables in Parquet files."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import IO, Any

import numpy as np

from npn.data.cells import ColumnReader, Note
from npn.data.column import filled
from npn.data.grid import (
    BATCH,
    MAX_CHARACTERS,
    MAX_COLUMNS,
    Grid,
    check_expansion,
    named_grid,
    numbered_names,
)
from npn.data.table import first_true
from npn.errors import InvalidInput
from npn.files import parsing

MAX_PARQUET_BYTES = 10**9
_BATCH_BYTES = 10**8


def read_parquet(file: IO[bytes], has_header: bool) -> Grid:
    """Read the columns of numbers and of text. Any other is a fault once it is asked for."""
    from pyarrow import parquet

    with parsing("a Parquet file"):
        source = parquet.ParquetFile(file)
        _check_size(source.metadata)
        fields = list(source.schema_arrow)
        header = [field.name.strip() for field in fields]
        names = header if has_header else numbered_names(len(header))
        grid = named_grid(names, range(source.metadata.num_rows))
        longest = _largest_chunks(source.metadata)
        for field, column in zip(fields, grid.columns, strict=True):
            kind = _kind(field.type)
            if kind is None:
                column.unreadable = f"a value of the type {field.type} is not a number"
            elif kind == "text":
                _add_texts(column, source, field.name, longest[field.name])
                if hasattr(field.type, "ordered"):  # it is a dictionary
                    _add_levels(column, source.read([field.name], use_threads=False).column(0))
            elif grid.lines:
                _store(column, source.read([field.name], use_threads=False).column(0))
    return grid


def _check_size(metadata: Any) -> None:
    if metadata.num_columns > MAX_COLUMNS:
        raise InvalidInput(f"there are more than {MAX_COLUMNS:,} columns")
    groups = [metadata.row_group(k) for k in range(metadata.num_row_groups)]
    rows = max(metadata.num_rows, sum(group.num_rows for group in groups))
    check_expansion(8 * rows * metadata.num_columns, MAX_PARQUET_BYTES)
    check_expansion(sum(group.total_byte_size for group in groups), MAX_PARQUET_BYTES)


def _kind(stored: Any) -> str | None:
    from pyarrow import types

    if types.is_dictionary(stored):
        return _kind(stored.value_type)
    if types.is_string(stored) or types.is_large_string(stored) or types.is_string_view(stored):
        return "text"
    tests = types.is_boolean, types.is_integer, types.is_floating, types.is_decimal, types.is_null
    return "number" if any(test(stored) for test in tests) else None


def _largest_chunks(metadata: Any) -> Counter[str]:
    """For each column, a number of bytes that no cell of it exceeds."""
    sizes = Counter[str]()
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            name = chunk.path_in_schema
            sizes[name] = max(sizes[name], chunk.total_uncompressed_size)
    return sizes


def _store(column: ColumnReader, values: Any) -> None:
    gaps = values.is_null().to_numpy()
    if gaps.any():
        column.refuse(Note(int(np.argmax(gaps)), "the cell is empty"))
    present = np.zeros(1) if gaps.all() else values.drop_null().to_numpy()
    numbers = present[np.maximum(np.cumsum(~gaps) - 1, 0)] if gaps.any() else present
    if numbers.dtype.kind == "f" and (row := first_true(~np.isfinite(numbers))) is not None:
        if not gaps.any():
            column.refuse(Note(row, f"{numbers[row]} is not a finite number"))
        gaps = gaps | np.isnan(numbers)
        numbers = np.zeros(len(gaps)) if gaps.all() else filled(numbers, gaps)
    column.stored, column.stored_gaps = numbers, gaps


def _add_levels(column: ColumnReader, values: Any) -> None:
    levels = (level for chunk in values.chunks for level in chunk.dictionary.to_pylist())
    column.levels, column.is_ordered = tuple(dict.fromkeys(levels)), values.type.ordered


def _add_texts(column: ColumnReader, source: Any, name: str, longest: int) -> None:
    column.is_stored_as_text = True
    # A text that is repeated takes no room in the file, so long ones are read a few at a time.
    count = min(BATCH, 1 + _BATCH_BYTES // (1 + longest))
    row = size = 0
    for batch in source.iter_batches(count, columns=[name], use_threads=False):
        if column.has_fault:  # they are no numbers, and may never be asked for
            size += batch.nbytes
            column.batches.append(partial(_texts, batch))
        else:
            cells = _texts(batch)
            size += sum(map(len, cells))
            column.add(cells, row)
        check_expansion(size, MAX_PARQUET_BYTES)
        row += len(batch)


def _texts(batch: Any) -> list[str]:
    cells = [cell or "" for cell in batch.column(0).to_pylist()]
    if max(map(len, cells), default=0) > MAX_CHARACTERS:
        name = batch.schema.names[0]
        raise InvalidInput(f"{name!r} has a cell of more than {MAX_CHARACTERS:,} characters")
    return cells
