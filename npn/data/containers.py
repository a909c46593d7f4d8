"""Between the caller's own containers (arrays, lists, data frames) and a `Table`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.table import WORDS, Table, check_names, column_positions, exact_column
from npn.errors import InvalidInput


def as_table(
    rows: object, names: Sequence[str] | None = None, *, only: Collection[str] | None = None
) -> Table:
    """Read `rows` exactly. An array's columns are `names` in order; a frame's keep their own.

    With `only`, other columns are not looked at.
    """
    frame = None if isinstance(rows, Table) else _frame(rows)
    if isinstance(rows, Table):
        cells, height = rows.columns, rows.height
    elif frame is not None and not _is_unnamed(frame):
        cells = {str(series.name): _series_cells(series) for series in frame.iter_columns()}
        height = len(frame)
    else:
        columns, height = _positional_columns(rows, frame)
        if names is None:
            names = [f"x{position}" for position in range(len(columns))]
        if height == 0:
            columns = [np.empty(0)] * len(names)
        if len(names) != len(columns):
            raise InvalidInput(
                f"the rows have {len(columns)} columns, but there are {len(names)} inputs"
            )
        check_names(names)
        cells = dict(zip(names, columns, strict=True))
    wanted = list(cells if only is None else only)
    if not cells.keys() >= set(wanted):
        present = list(cells.values())
        positions = column_positions(list(cells), wanted)
        cells = {name: present[k] for name, k in zip(wanted, positions, strict=True)}
    return Table({name: exact_column(cells[name], name) for name in wanted}, height)


def container_like(rows: object) -> Callable[[Table], Any]:
    """A function that puts a table with the columns of `rows` into their kind of container."""
    if isinstance(rows, Table):
        return lambda table: table
    if (frame := _frame(rows)) is not None:
        schema, backend = frame.schema, frame.implementation
        spellings = {series.name: _spellings(series) for series in frame.iter_columns()}

        def as_frame(table: Table) -> Any:
            cells = dict(zip(schema, table.columns.values(), strict=True))
            for name, words in spellings.items():
                if words:
                    word_for = {bit: word for word, bit in words.items()}
                    cells[name] = np.array([word_for[bit] for bit in cells[name].tolist()])
            return nw.from_dict(cells, schema, backend=backend).to_native()

        return as_frame
    dtype = _array(rows).dtype

    def as_array(table: Table) -> NDArray[Any]:
        array = np.empty((table.height, len(table.columns)), dtype)
        for position, column in enumerate(table.columns.values()):
            array[:, position] = column
        return array

    return as_array


def _frame(rows: object) -> nw.DataFrame[Any] | None:
    try:
        frame: object = nw.from_native(rows, eager_only=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        check_names([str(name) for name in getattr(rows, "columns", ())])
        raise
    return frame if isinstance(frame, nw.DataFrame) else None


def _is_unnamed(frame: nw.DataFrame[Any]) -> bool:
    return not any(isinstance(name, str) for name in frame.columns)  # pandas numbers them


def _series_cells(series: nw.Series[Any]) -> NDArray[Any]:
    cells = np.asarray(series.to_numpy())
    words = _spellings(series)
    return np.array([words[cell] for cell in cells]) if words else cells


def _spellings(series: nw.Series[Any]) -> dict[str, bool]:
    """For a column of words such as yes and no, the bit that each stands for."""
    if series.dtype not in (nw.String, nw.Categorical, nw.Enum):
        return {}
    found = dict.fromkeys(series.to_list())
    if not all(isinstance(cell, str) and cell.strip().lower() in WORDS for cell in found):
        return {}
    return {cell: bool(WORDS[cell.strip().lower()]) for cell in found}


def _positional_columns(
    rows: object, frame: nw.DataFrame[Any] | None
) -> tuple[list[NDArray[Any]], int]:
    if frame is not None:
        return [_series_cells(series) for series in frame.iter_columns()], len(frame)
    array = _array(rows)
    return list(array.T), len(array)


def _array(rows: Any) -> NDArray[Any]:
    if np.ma.is_masked(rows):
        rows = rows.astype(object).filled(np.nan)
    try:
        array = np.asarray(rows)
    except ValueError:
        raise InvalidInput(_raggedness(rows)) from None
    if array.shape == (0,):
        return array.reshape(0, 0)
    if array.ndim != 2:
        raise InvalidInput(
            f"expected rows of numbers in two dimensions, but this {type(rows).__name__} "
            f"has {array.ndim}"
        )
    # One float among large integers would round them, and one word would turn all into text.
    rounded = array.dtype.kind == "f" and (np.abs(array) >= np.float64(WHOLE_FLOAT_LIMIT)).any()
    if not isinstance(rows, np.ndarray) and (rounded or array.dtype.kind in "US"):
        return np.array(rows, dtype=object)
    return array


def _raggedness(rows: Sequence[Any]) -> str:
    lengths = [len(row) if isinstance(row, Collection) else 1 for row in rows]
    for position, length in enumerate(lengths, 1):
        if length != lengths[0]:
            return f"row {position} has {length} values, but row 1 has {lengths[0]}"
    return "expected rows of numbers in two dimensions, but some cells hold several values"
