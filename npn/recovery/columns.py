"""From a sample's columns to the cells that may be asked about."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from npn.data.codes import Codebook, and_grid
from npn.data.column import TypedColumn
from npn.data.forms import Form, Forms
from npn.data.numerals import fits_floats, is_number
from npn.data.table import Column, observed_type
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.learner.run import check_size
from npn.oracles.binding import Binding, field_of
from npn.recovery.subject import Scale

MAX_CATEGORIES = 64
_FEWEST_IDENTIFIERS = 20
_NARROWER = 10  # each further grid covers this much less, and is this much finer
_MOST_GRIDS = 4
_WHOLE_STEPS = 2_000_000
_WHOLE_STEPS_IN_ALL = 50_000_000  # each takes eight bytes


def check_columns(binding: Binding) -> None:
    """Refuse a sample that is too large to search, or has a text that is no category."""
    is_file = isinstance(binding.sample, TableFile)
    how_to_ignore = "leave it out with --ignore" if is_file else "leave it out of the rows"
    with binding.sample.located():
        check_size(binding.sample.height, len(binding.columns))
        for name, column in binding.columns.items():
            _check_categories(name, column, how_to_ignore)


def _check_categories(name: str, column: TypedColumn, how_to_ignore: str) -> None:
    """Refuse a column of text that has too many categories, or none that comes twice."""
    if not column.is_text:
        return
    texts = column.values[~column.gaps].tolist()
    count = len(set(texts))
    if count <= MAX_CATEGORIES and not count == len(texts) >= _FEWEST_IDENTIFIERS:
        return
    if all(map(is_number, set(texts))):
        raise InvalidInput(
            f"the column {name!r} holds {count:,} different numbers as text, such as "
            f"{texts[0][:40]!r}; give them as numbers, or {how_to_ignore}"
        )
    if 2 * count > len(texts):
        raise InvalidInput(
            f"the column {name!r} looks like an identifier or free text: it has {count:,} "
            f"different texts in {len(texts):,} cells, such as {texts[0][:40]!r}; {how_to_ignore}"
        )
    raise InvalidInput(
        f"the column {name!r} has {count:,} categories, and the limit is {MAX_CATEGORIES}; "
        f"group them, or {how_to_ignore}"
    )


def scales_of(columns: Mapping[str, TypedColumn], forms: Forms) -> tuple[list[Scale], Codebook]:
    """A scale to each column, and the codebook that has the same codes."""
    steps = min(_WHOLE_STEPS, _WHOLE_STEPS_IN_ALL // len(columns))
    scales, values = [], {}
    for name, column in columns.items():
        values[name] = own = _values(column, forms.get(name, Form()), steps)
        field = field_of(name, column)
        if field.type == "boolean" and len(own) == 1:  # its type holds no second value
            field = replace(field, type="integer")
        is_counted = field.type in ("boolean", "category")
        scales.append(Scale(field, np.arange(len(own)) if is_counted else own))
    may_be_empty = frozenset(scale.field.name for scale in scales if scale.field.may_be_empty)
    return scales, Codebook(values, may_be_empty)


def _values(column: TypedColumn, form: Form, whole_steps: int) -> Column:
    seen = np.unique(column.values)
    if column.is_text:
        return seen
    kind = observed_type(seen)
    if kind == "boolean":
        return np.union1d(seen, form.nearest(np.array([0, 1], seen.dtype)))
    if kind == "integer" and seen.dtype.kind == "f" and fits_floats(seen):
        seen = seen.astype(np.int64)
    values = and_grid(seen, form, whole_steps)
    if seen.dtype.kind not in "if" or len(seen) == 1:
        return values
    # An even grid is too coarse for the usual values of a column that has a few huge ones.
    sizes = np.abs(seen[seen != 0]).astype(np.float64)
    reach = float(sizes.max())
    for _ in range(_MOST_GRIDS):
        reach /= _NARROWER
        # No grid is spent on the empty stretch below a far outlier.
        reach = min(reach, _NARROWER * float(sizes[sizes <= reach].max(initial=0)))
        if reach <= np.quantile(sizes, 0.25):
            break
        part = values[np.abs(values) <= reach]
        values = np.union1d(
            values, and_grid(part, form, whole_steps // _NARROWER) if len(part) else part
        )
    return values
