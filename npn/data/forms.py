"""The type and spelling in which an oracle gets the values of a column.

The learner works on exact numbers, but an oracle was written for the user's own table. So it gets
each value as that table had it, and is never asked about one that the column's type cannot hold.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from npn.data.column import TypedColumn, gaps_in, with_gaps
from npn.data.numbers import exact, number_text
from npn.data.table import OPPOSITES, Column, Table, exact_column, observed_type

Cells: TypeAlias = NDArray[Any]
"""A column as its owner has it: of words, say, or of `Decimal` or float32."""

_OPPOSITES = OPPOSITES | {no: yes for yes, no in OPPOSITES.items()}


def _unchanged(column: Column) -> Column:
    return column


@dataclass(frozen=True)
class Form:
    """How one column's values reach the oracle. By default they go as they are."""

    write: Callable[[Column], Cells] = _unchanged
    """From exact values to what the oracle gets."""
    nearest: Callable[[Column], Column] = _unchanged
    """For each value, one close by that the column's type can hold."""
    name: str = ""
    """Its name for `--give`, unless it is the column's usual form. Answers are kept by it."""
    spellings: Cells | None = field(default=None, compare=False)
    """The whole column as it was written, if it spells one value in several ways."""


Forms: TypeAlias = Mapping[str, Form]
"""By the names of columns. One that is left out has the default."""


def written(table: Table, forms: Forms) -> Table:
    """The table as an oracle gets it. Its columns are `Cells`, and no longer fit to compute on."""
    cells = {name: form.write(table.columns[name]) for name, form in forms.items()}
    return Table(table.columns | cells, table.height)


def form_of(cells: Cells, column: Column) -> Form:
    """The form of the user's `cells`, which were read as `column`."""
    if cells.dtype.kind in "biuf":
        return machine_form(cells.dtype)
    if len(cells) and isinstance(cells[0], str):
        return text_form(cells, column)
    types = set(map(type, cells))
    if len(types) == 1 and issubclass(only := next(iter(types)), np.floating):
        narrow = machine_form(only)  # but each cell stays an object of its own
        return Form(lambda values: np.fromiter(narrow.write(values), object), narrow.nearest)
    # Other objects go back as they came. Only a value between them has to be made.
    seen = dict(zip(column.tolist(), cells, strict=True))
    make = _decimal if Decimal in types else exact if Fraction in types else _plain

    def write(values: Column) -> Cells:
        return np.fromiter((seen[v] if v in seen else make(v) for v in values.tolist()), object)

    return Form(write)


def with_empty_cells(form: Form, column: TypedColumn, empty: object = None) -> Form:
    """The form of the column's values, with `empty` for each `None` among them."""

    def write(values: Column) -> Cells:
        gaps = gaps_in(values)
        cells = np.full(len(values), empty, object)
        if not gaps.all():
            cells[~gaps] = form.write(values[~gaps].astype(column.values.dtype))
        return cells

    spellings = None if form.spellings is None else with_gaps(form.spellings, column.gaps)
    return replace(form, write=write, spellings=None if empty is not None else spellings)


def machine_form(dtype: DTypeLike) -> Form:
    """The form of one of numpy's types of number."""
    kind = np.dtype(dtype)
    if kind.kind != "f" or kind.itemsize == 8:
        return Form(lambda values: values.astype(kind, copy=False))
    if kind.itemsize > 8:  # widening a double directly would turn its 0.3 into 0.29999999999999999
        return Form(lambda values: np.array([str(_decimal(value)) for value in values], kind))
    return Form(
        lambda values: values.astype(kind),
        lambda values: exact_column(values.astype(kind), "").astype(values.dtype),
    )


def percent_form(column: Column) -> Form:
    """0.53 as 53: an integer, if all of the column's percentages are whole."""

    def hundredfold(values: Column) -> Column:
        return exact_column(np.array([exact(value) * 100 for value in values], object), "")

    if observed_type(hundredfold(np.unique(column))) != "real":
        return Form(hundredfold, partial(rounded, places=2))
    return Form(lambda values: hundredfold(values).astype(np.float64))


def rounded(values: Column, places: int) -> Column:
    """The nearest values with so many decimal places."""
    return np.array([round(value, places) for value in values.tolist()], values.dtype)


def nearest_among(values: Column, allowed: Column) -> Column:
    """For each value, the next of the sorted values `allowed`, or else their last."""
    return allowed[np.searchsorted(allowed[:-1], values)]


def text_form(cells: Cells, column: Column) -> Form:
    """Each value in its commonest spelling. Words may stand among numbers."""
    texts = np.fromiter(map(str, cells), object)
    counts = Counter(zip(column.tolist(), texts.tolist(), strict=True))
    commonest: dict[object, str] = dict(pair for pair, _ in reversed(counts.most_common()))

    def spell(value: Any) -> str:
        if value in commonest:
            return commonest[value]
        return _opposite(commonest.get(1 - value, "")) or number_text(exact(value))

    def write(values: Column) -> Cells:
        distinct, positions = np.unique(values, return_inverse=True)
        return np.array([spell(value) for value in distinct.tolist()], object)[positions]

    return Form(write, spellings=texts if len(counts) > len(commonest) else None)


def _opposite(word: str) -> str:
    """The word for the other bit, in the same letter case; nothing if this is no such word."""
    other = _OPPOSITES.get(word.strip().lower(), "")
    return other.upper() if word.isupper() else other.title() if word.istitle() else other


def _decimal(value: object) -> Decimal:
    number = exact(value)
    return Decimal(number.numerator) / number.denominator


def _plain(value: object) -> object:
    return value
