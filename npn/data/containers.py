"""Between the caller's own containers (arrays, lists, data frames) and a `Table`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from npn.data.forms import Cells, Form, Forms, form_of, nearest_among, rounded
from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.table import WORDS, Column, Table, check_names, column_positions, exact_column
from npn.errors import InvalidInput

_CATEGORIES = (nw.Categorical, nw.Enum)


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


def column_names(rows: object) -> list[str]:
    """Those of a frame; or x0, x1, ... for columns that have none."""
    frame = _frame(rows)
    if frame is None or _is_unnamed(frame):
        return [f"x{position}" for position in range(len(_positional_columns(rows, frame)[0]))]
    return [str(name) for name in frame.columns]


def with_columns(rows: object, names: Sequence[str]) -> object:
    """A frame with just these columns, in this order. Columns without names all stay."""
    frame = _frame(rows)
    if frame is None or _is_unnamed(frame):
        return rows
    return frame[:, column_positions(column_names(rows), names)].to_native()


def forms_of(rows: object, table: Table) -> Forms:
    """The form that each column of `table` has in the `rows` that it was read from."""
    if isinstance(rows, Table):
        return {}
    frame = _frame(rows)
    columns = table.columns.items()
    if frame is None:
        own = zip(_positional_columns(rows, None)[0], columns, strict=True)
        return {name: form_of(cells, column) for cells, (name, column) in own}
    named = zip(frame.iter_columns(), columns, strict=True)
    return {name: _series_form(series, column) for series, (name, column) in named}


def container_like(rows: object) -> Callable[[Table], Any]:
    """A function that puts cells in the forms of `rows` into their kind of container."""
    if isinstance(rows, Table):
        return lambda table: table
    if (frame := _frame(rows)) is not None:
        return _frame_like(frame)
    dtype = exact_array(rows).dtype

    def as_array(table: Table) -> NDArray[Any]:
        array = np.empty((table.height, len(table.columns)), dtype)
        for position, column in enumerate(table.columns.values()):
            array[:, position] = column
        return array

    return as_array


def _frame_like(frame: nw.DataFrame[Any]) -> Callable[[Table], Any]:
    """A function that makes frames with the very same types of columns, categories included."""
    if frame.implementation.is_pandas_like():  # narwhals has one type for several of pandas'
        native = frame.to_native()
        series_type = nw.get_native_namespace(frame).Series

        def as_pandas(table: Table) -> Any:
            typed = zip(table.columns.values(), native.dtypes, strict=True)
            columns = [series_type(cells, dtype=dtype) for cells, dtype in typed]
            return type(native)(dict(enumerate(columns))).set_axis(native.columns, axis=1)

        return as_pandas
    makers = {series.name: _series_like(series) for series in frame.iter_columns()}

    def as_frame(table: Table) -> Any:
        columns = zip(makers.items(), table.columns.values(), strict=True)
        return nw.from_dict({name: make(cells) for (name, make), cells in columns}).to_native()

    return as_frame


def _series_like(series: nw.Series[Any]) -> Callable[[Cells], nw.Series[Any]]:
    if series.dtype in _CATEGORIES:  # its own rows keep its categories
        row_of = {cell: row for row, cell in enumerate(series.to_list())}
        return lambda cells: series[[row_of[cell] for cell in cells.tolist()]]
    backend = series.implementation
    return lambda cells: nw.new_series(series.name, cells.tolist(), series.dtype, backend=backend)


def _series_form(series: nw.Series[Any], column: Column) -> Form:
    cells = _own_cells(series)
    form = form_of(cells, column)
    if series.dtype in _CATEGORIES:
        return replace(form, nearest=partial(nearest_among, allowed=np.unique(column)))
    if series.dtype == nw.Decimal:  # all its cells have the same number of places
        return replace(form, nearest=partial(rounded, places=-cells[0].as_tuple().exponent))
    return form


def _frame(rows: object) -> nw.DataFrame[Any] | None:
    try:
        frame: object = nw.from_native(rows, eager_only=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        check_names([str(name) for name in getattr(rows, "columns", ())])
        raise
    return frame if isinstance(frame, nw.DataFrame) else None


def _is_unnamed(frame: nw.DataFrame[Any]) -> bool:
    return not any(isinstance(name, str) for name in frame.columns)  # pandas numbers them


def _own_cells(series: nw.Series[Any]) -> Cells:
    if series.implementation.is_pandas_like():
        return np.asarray(series.to_native().to_numpy())
    if series.dtype in (nw.Decimal, nw.Int128, nw.UInt128):  # numpy has no such types
        return np.array(series.to_list(), object)
    return np.asarray(series.to_numpy())


def _series_cells(series: nw.Series[Any]) -> Cells:
    """Its cells, with bits for a column of words such as yes and no."""
    cells = _own_cells(series)
    if cells.dtype.kind not in "OU" or not all(isinstance(cell, str) for cell in cells):
        return cells
    bits = {cell: WORDS.get(cell.strip().lower()) for cell in set(cells)}
    return cells if None in bits.values() else np.array([bits[cell] for cell in cells], np.bool_)


def _positional_columns(
    rows: object, frame: nw.DataFrame[Any] | None
) -> tuple[list[NDArray[Any]], int]:
    if frame is not None:
        return [_series_cells(series) for series in frame.iter_columns()], len(frame)
    array = exact_array(rows)
    return list(array.T), len(array)


def exact_array(rows: Any) -> NDArray[Any]:
    """The rows as a 2-D array, of a type that changes none of their values."""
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
    is_rounded = array.dtype.kind == "f" and (np.abs(array) >= np.float64(WHOLE_FLOAT_LIMIT)).any()
    if not isinstance(rows, np.ndarray) and (is_rounded or array.dtype.kind in "US"):
        return np.array(rows, dtype=object)
    return array


def _raggedness(rows: Sequence[Any]) -> str:
    lengths = [len(row) if isinstance(row, Collection) else 1 for row in rows]
    for position, length in enumerate(lengths, 1):
        if length != lengths[0]:
            return f"row {position} has {length} values, but row 1 has {lengths[0]}"
    return "expected rows of numbers in two dimensions, but some cells hold several values"
