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
        if self._frame is None:
            return container_like(self._rows)
        return _frame_like(self._frame[:, column_positions(self._names, wanted)])

    def _matches(self, wanted: Collection[str]) -> dict[str, Cells | nw.Series[Any]]:
        columns = dict(zip(self._names, self._columns, strict=True))
        if columns.keys() >= set(wanted):  # as is usual, and quick to see
            return {name: columns[name] for name in wanted}
        positions = column_positions(self._names, wanted)
        return {name: self._columns[k] for name, k in zip(wanted, positions, strict=True)}


def _cells(own: Cells | nw.Series[Any]) -> Cells:
    return _cells_with_nulls(own) if isinstance(own, nw.Series) else own


def _with_levels(column: TypedColumn, own: Cells | nw.Series[Any]) -> TypedColumn:
    if not isinstance(own, nw.Series) or own.dtype not in _CATEGORIES:
        return column
    levels = own.dtype.categories if isinstance(own.dtype, nw.Enum) else own.cat.get_categories()
    return replace(column, levels=tuple(levels), is_ordered=nw.is_ordered_categorical(own))


def _number_form(own: Cells | nw.Series[Any], cells: Cells, column: TypedColumn) -> Form:
    cells = filled(cells, column.gaps)
    plain = unboxed(cells) if cells.dtype == object else None
    form = form_of(cells if plain is None else plain, column.values)
    return _within_its_type(form, own, cells, column.values) if isinstance(own, nw.Series) else form


def as_table(
    rows: object, names: Sequence[str] | None = None, *, only: Collection[str] | None = None
) -> Table:
    """Read `rows` exactly. An array's columns are `names` in order; a frame's keep their own.

    With `only`, other columns are not looked at.
    """
    cells, height = _named_cells(rows, names, only, _series_cells)
    return Table({name: exact_column(column, name) for name, column in cells.items()}, height)


def raw_cells(
    rows: object,
    names: Sequence[str] | None = None,
    only: Collection[str] | None = None,
    categories: Collection[str] | None = None,
) -> dict[str, Column]:
    """The columns of `as_table`, but with text as `str` and an empty cell as `None`.

    The rows may be dicts too. If the `categories` are known, those columns are text, and no others
    may be.
    """
    return {name: each.cells for name, each in raw_columns(rows, names, only, categories).items()}


def raw_columns(
    rows: object,
    names: Sequence[str] | None = None,
    only: Collection[str] | None = None,
    categories: Collection[str] | None = None,
) -> dict[str, TypedColumn]:
    """Those of `raw_cells`."""
    return {
        name: _typed(cells, name, None if categories is None else name in categories, True)
        for name, cells in own_cells(rows, names, only).items()
    }


def own_cells(
    rows: object, names: Sequence[str] | None = None, only: Collection[str] | None = None
) -> dict[str, Cells]:
    """The columns, with each cell as the rows have it."""
    return _named_cells(_dicts_as_table(rows), names, only, _cells_with_nulls)[0]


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


def _named_cells(
    rows: object,
    names: Sequence[str] | None,
    only: Collection[str] | None,
    read: Callable[[nw.Series[Any]], Cells],
) -> tuple[dict[str, Cells], int]:
    """The columns that are wanted, and their height. `read` gives the cells of a frame's."""
    frame = None if isinstance(rows, Table) else _frame(rows)
    if isinstance(rows, Table):
        cells, height = rows.columns, rows.height
    elif frame is not None and not _is_unnamed(frame):
        cells = {str(series.name): read(series) for series in frame.iter_columns()}
        height = len(frame)
    else:
        if frame is None:
            columns, height = _positional_columns(rows, None)
        else:
            columns, height = [read(series) for series in frame.iter_columns()], len(frame)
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
    return {name: cells[name] for name in wanted}, height


def column_names(rows: object) -> list[str]:
    """Those of a frame or of dicts; or x0, x1, ... for columns that have none."""
    if isinstance(table := _dicts_as_table(rows), Table):
        return list(table.names)
    frame = _frame(rows)
    if frame is None or _is_unnamed(frame):
        return [f"x{position}" for position in range(len(_positional_columns(rows, frame)[0]))]
    return [str(name) for name in frame.columns]


def with_columns(rows: object, names: Sequence[str]) -> object:
    """A frame with just these columns, in this order. Other containers keep all of theirs."""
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


def raw_forms(
    rows: object, names: Sequence[str], columns: Mapping[str, TypedColumn], *, own_gaps: bool
) -> Forms:
    """`forms_of` for `raw_columns`. An empty cell is `None`, or with `own_gaps` as in the rows."""
    frame = _frame(rows)
    all_series = [None] * len(columns) if frame is None else list(frame.iter_columns())
    own = own_cells(rows, names, only=columns)
    forms = {}
    for (name, column), series in zip(columns.items(), all_series, strict=True):
        cells, form = filled(own[name], column.gaps), Form()
        if not column.is_text:
            plain = unboxed(cells) if cells.dtype == object else None
            form = form_of(cells if plain is None else plain, column.values)
            form = form if series is None else _within_its_type(form, series, cells, column.values)
        if column.gaps.any():
            empty = own[name][column.gaps][0] if own_gaps else None
            form = with_empty_cells(form, column, empty)
        forms[name] = form
    return forms


def container_like(rows: object) -> Callable[[Table], Any]:
    """A function that puts cells in the forms of `rows` into their kind of container."""
    if isinstance(rows, Table):
        return lambda table: table
    if _are_dicts(rows):
        return _as_dicts
    if (frame := _frame(rows)) is not None:
        return _frame_like(frame)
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


def _series_form(series: nw.Series[Any], column: Column) -> Form:
    cells = _own_cells(series)
    return _within_its_type(form_of(cells, column), series, cells, column)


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


def _own_cells(series: nw.Series[Any]) -> Cells:
    if series.implementation.is_pandas_like():
        return np.asarray(series.to_native().to_numpy())
    if series.dtype in (nw.Decimal, nw.Int128, nw.UInt128):  # numpy has no such types
        return np.array(series.to_list(), object)
    return np.asarray(series.to_numpy())


def _series_cells(series: nw.Series[Any]) -> Cells:
    """Its cells, with bits for a column of words such as yes and no."""
    return _bits_for_words(_own_cells(series))


def _cells_with_nulls(series: nw.Series[Any]) -> Cells:
    """`_own_cells`, but integers stay integers though some are missing."""
    if series.dtype.is_float() or not series.null_count():
        return _own_cells(series)
    return np.fromiter(series.to_list(), object)


def _bits_for_words(cells: Cells) -> Cells:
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
