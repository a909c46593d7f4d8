"""Tables in Parquet files."""

from __future__ import annotations

from typing import IO, Any

import numpy as np

from npn.data.cells import ColumnReader, Note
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
from npn.extras import optional
from npn.files import parsing

MAX_PARQUET_BYTES = 10**9
_LONGEST_NUMBER = MAX_CHARACTERS // BATCH


def read_parquet(file: IO[bytes], has_header: bool) -> Grid:
    """Read the columns of numbers and of text. Any other is a fault once it is asked for."""
    parquet = optional("pyarrow.parquet")
    with parsing("a Parquet file"):
        metadata = parquet.read_metadata(file)
        _check_size(metadata)
        fields = list(metadata.schema.to_arrow_schema())
        header = [field.name for field in fields]
        # As a dictionary, a text that is repeated is held once.
        texts = [field.name for field in fields if _kind(field.type) == "text"]
        source = parquet.ParquetFile(file, metadata=metadata, read_dictionary=texts)
        names = [name.strip() for name in header] if has_header else numbered_names(len(header))
        grid = named_grid(names, range(metadata.num_rows))
        for field, column in zip(fields, grid.columns, strict=True):
            if _kind(field.type) is None:
                column.refuse(Note(0, f"a value of the type {field.type} is not a number"))
            elif grid.lines:
                _fill(column, source.read([field.name], use_threads=False).column(0), field.type)
    return grid


def _check_size(metadata: Any) -> None:
    if metadata.num_columns > MAX_COLUMNS:
        raise InvalidInput(f"there are more than {MAX_COLUMNS:,} columns")
    groups = [metadata.row_group(k) for k in range(metadata.num_row_groups)]
    rows = max(metadata.num_rows, sum(group.num_rows for group in groups))
    check_expansion(8 * rows * metadata.num_columns, MAX_PARQUET_BYTES)
    check_expansion(sum(group.total_byte_size for group in groups), MAX_PARQUET_BYTES)


def _kind(stored: Any) -> str | None:
    types = optional("pyarrow").types
    if types.is_dictionary(stored):
        return _kind(stored.value_type)
    if types.is_string(stored) or types.is_large_string(stored) or types.is_string_view(stored):
        return "text"
    tests = types.is_boolean, types.is_integer, types.is_floating, types.is_decimal
    return "number" if any(test(stored) for test in tests) else None


def _fill(column: ColumnReader, values: Any, stored: Any) -> None:
    if _kind(stored) == "text":
        _add_texts(column, values)
        return
    if values.null_count:
        column.refuse(Note(int(np.argmax(values.is_null().to_numpy())), "the cell is empty"))
        return
    column.stored = numbers = values.to_numpy()
    row = first_true(~np.isfinite(numbers)) if numbers.dtype.kind == "f" else None
    if row is not None:
        column.refuse(Note(row, f"{numbers[row]} is not a finite number"))


def _add_texts(column: ColumnReader, values: Any) -> None:
    row = 0
    for chunk in values.chunks:
        # Cut short, a text is still no number, and a batch of its copies stays small.
        texts = [_shortened(text) for text in chunk.dictionary.to_pylist()] + [""]
        for start in range(0, len(chunk), BATCH):
            if column.has_fault:
                return
            codes = chunk.indices[start : start + BATCH].to_pylist()
            column.add([texts[-1 if code is None else code] for code in codes], row + start)
        row += len(chunk)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_NUMBER else text[:_LONGEST_NUMBER] + "..."
