"""Between the caller's own containers (arrays, lists, data frames) and a `Sample`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from npn.data.column import TypedColumn, filled, text_column
from npn.data.forms import Cells, Form, Forms, form_of, nearest_among, rounded, with_empty_cells
from npn.data.grid import numbered_names
from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.sample import Sample
from npn.data.table import (
    WORDS,
    Bits,
    Column,
    Table,
    check_names,
    column_positions,
    exact_column,
    is_empty,
    unboxed,
)
from npn.errors import InvalidInput

_CATEGORIES = (nw.Categorical, nw.Enum)


def sample_of(rows: object, names: Sequence[str] | None = None) -> Sample:
    """A frame, an array, a list of rows or of dicts, or a `Table`. A `Sample` stays what it is.

    The `names` are for columns that have none of their own, in order.
    """
    return rows if isinstance(rows, Sample) else _Container(rows, names)


class _Container(Sample):
    def __init__(self, rows: object, names: Sequence[str] | None) -> None:
        self._rows, self._frame = rows, _frame(rows)
        self._columns: Sequence[Cells | nw.Series[Any]]
        if isinstance(table := _dicts_as_table(rows), Table):
            self._columns, self._height = list(table.columns.values()), table.height
            self._names = list(table.names)
            return
        if self._frame is None:
            array = exact_array(rows)
            self._columns, self._height = list(array.T), len(array)
        else:
            self._columns, self._height = list(self._frame.iter_columns()), len(self._frame)
        if self._frame is not None and not _is_unnamed(self._frame):
            self._names = [str(name) for name in self._frame.columns]
            return
        self._names = numbered_names(len(self._columns)) if names is None else list(names)
        if not self._height:
            self._columns = [np.empty(0)] * len(self._names)
        if len(self._names) != len(self._columns):
            raise InvalidInput(
                f"the rows have {len(self._columns)} columns, "
                f"but there are {len(self._names)} inputs"
            )
        check_names(self._names)

    @property
    def names(self) -> list[str]:
        return self._names

    @property
    def height(self) -> int:
        return self._height

    def columns(
        self,
        wanted: Collection[str],
        categories: Collection[str] | None = None,
        *,
        with_gaps: bool = True,
    ) -> dict[str, TypedColumn]:
        typed = {}
        for name, own in self._matches(wanted).items():
            is_text = None if categories is None else name in categories
            typed[name] = _with_levels(_typed(_cells(own), name, is_text, with_gaps), own)
        return typed

    def originals(self, wanted: Collection[str]) -> dict[str, Cells]:
        columns = {name: _cells(own) for name, own in self._matches(wanted).items()}
        return {name: filled(cells, _gaps(cells)) for name, cells in columns.items()}

    def forms(self, columns: Mapping[str, TypedColumn], *, own_gaps: bool = False) -> Forms:
        forms = {}
        for name, own in self._matches(columns).items():
            column, cells = columns[name], _cells(own)
            form = Form() if column.is_text else _number_form(own, cells, column)
            if column.gaps.any():
                form = with_empty_cells(form, column, cells[column.gaps][0] if own_gaps else None)
            forms[name] = form
        return forms

    def container(self, wanted: Collection[str]) -> Callable[[Table], Any]:
        if isinstance(self._rows, Table):
            return lambda table: table
        if self._frame is None:
            return _as_dicts if _are_dicts(self._rows) else _array_like(self._rows)
        return _frame_like(self._frame[:, column_positions(self._names, wanted)])

    def _matches(self, wanted: Collection[str]) -> dict[str, Cells | nw.Series[Any]]:
        columns = dict(zip(self._names, self._columns, strict=True))
        if columns.keys() >= set(wanted):  # as is usual, and quick to see
            return {name: columns[name] for name in wanted}
        positions = column_positions(self._names, wanted)
        return {name: self._columns[k] for name, k in zip(wanted, positions, strict=True)}


def _cells(own: Cells | nw.Series[Any]) -> Cells:
    """Each cell as the rows have it. Integers stay integers though some are missing."""
    if not isinstance(own, nw.Series):
        return own
    if not own.dtype.is_float() and own.null_count():
        return np.fromiter(own.to_list(), object)
    if own.implementation.is_pandas_like():
        return np.asarray(own.to_native().to_numpy())
    if own.dtype in (nw.Decimal, nw.Int128, nw.UInt128):  # numpy has no such types
        return np.array(own.to_list(), object)
    return np.asarray(own.to_numpy())


def _with_levels(column: TypedColumn, own: Cells | nw.Series[Any]) -> TypedColumn:
    if not isinstance(own, nw.Series) or own.dtype not in _CATEGORIES:
        return column
    if own.implementation.is_pandas_like():
        levels = own.to_native().dtype.categories
    else:
        levels = getattr(own.dtype, "categories", None) or own.drop_nulls().unique().sort()
    return replace(column, levels=tuple(levels), is_ordered=nw.is_ordered_categorical(own))


def _number_form(own: Cells | nw.Series[Any], cells: Cells, column: TypedColumn) -> Form:
    cells = filled(cells, column.gaps)
    plain = unboxed(cells) if cells.dtype == object else None
    form = form_of(cells if plain is None else plain, column.values)
    return _within_its_type(form, own, cells, column.values) if isinstance(own, nw.Series) else form


def _typed(cells: Cells, name: str, is_text: bool | None, with_gaps: bool) -> TypedColumn:
    gaps = _gaps(cells) if with_gaps or is_text else np.zeros(len(cells), np.bool_)
    present = filled(cells, gaps)
    if is_text or (is_text is None and len(gaps) and gaps.all()):
        return text_column(np.fromiter(map(str, present), object), gaps)
    if gaps.all():
        return TypedColumn(np.zeros(len(gaps), np.int64), gaps)
    numbers = _bits_for_words(present)
    if is_text is None and all(isinstance(cell, str) for cell in numbers):
        return text_column(np.fromiter(map(str, present), object), gaps)
    return TypedColumn(exact_column(numbers, name), gaps)


def _gaps(cells: Cells) -> Bits:
    if cells.dtype.kind in "OU":
        return np.fromiter(map(is_empty, cells), np.bool_, len(cells))
    return np.isnan(cells) if cells.dtype.kind == "f" else np.zeros(len(cells), np.bool_)


def _are_dicts(rows: Any) -> bool:
    is_list = isinstance(rows, list | tuple) and len(rows) > 0
    return is_list and all(isinstance(row, Mapping) for row in rows)


def _dicts_as_table(rows: Any) -> object:
    """A list of dicts as columns of objects. A key that a row lacks is an empty cell."""
    if not _are_dicts(rows):
        return rows
    keys = list(dict.fromkeys(key for row in rows for key in row))
    check_names(keys)
    columns = {key: np.fromiter((row.get(key) for row in rows), object) for key in keys}
    return Table(columns, len(rows))


def _array_like(rows: object) -> Callable[[Table], Any]:
    dtype = exact_array(rows).dtype

    def as_array(table: Table) -> NDArray[Any]:
        array = np.empty((table.height, len(table.columns)), dtype)
        for position, column in enumerate(table.columns.values()):
            array[:, position] = column
        return array

    return as_array


def _as_dicts(table: Table) -> list[dict[str, object]]:
    rows = zip(*(column.tolist() for column in table.columns.values()), strict=True)
    return [dict(zip(table.names, row, strict=True)) for row in rows]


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

    def make(cells: Cells) -> nw.Series[Any]:
        made = nw.new_series(series.name, cells.tolist(), series.dtype, backend=backend)
        return made.fill_nan(None) if series.dtype.is_float() and series.null_count() else made

    return make


def _within_its_type(form: Form, series: nw.Series[Any], cells: Cells, column: Column) -> Form:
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


def is_frame(rows: object) -> bool:
    return _frame(rows) is not None


def _is_unnamed(frame: nw.DataFrame[Any]) -> bool:
    return not any(isinstance(name, str) for name in frame.columns)  # pandas numbers them


def _bits_for_words(cells: Cells) -> Cells:
    if cells.dtype.kind not in "OU" or not all(isinstance(cell, str) for cell in cells):
        return cells
    bits = {cell: WORDS.get(cell.strip().lower()) for cell in set(cells)}
    return cells if None in bits.values() else np.array([bits[cell] for cell in cells], np.bool_)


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
