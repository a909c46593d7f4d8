"""The forms in which a file's columns may reach a user's function or program."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from npn.data.column import TypedColumn
from npn.data.forms import (
    Cells,
    Form,
    Forms,
    form_of,
    machine_form,
    percent_form,
    text_form,
    with_empty_cells,
)
from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.sample import Sample
from npn.data.table import Column, cell_text, first_true, observed_type
from npn.errors import InvalidInput
from npn.oracles.handover import Handover

FORM_NAMES = ("text", "bool", "int", "float", "percent")


def file_handover(
    sample: Sample,
    columns: Mapping[str, TypedColumn],
    kinds: Mapping[str, str],
    types: Mapping[str, str],
    tells_numbers_apart: bool,
    warn: Callable[[str], None],
) -> Handover:
    """The forms of the columns of numbers. A category always goes as its text.

    The user's choice in `kinds` comes first, and then the `types` that the oracle declares. Only
    what both leave open is tried. At first, words and bits are truths there, and whole numbers are
    integers however they are written; the other candidate is the file's own form.
    """
    numbers = [name for name, each in columns.items() if not each.is_text and not each.gaps.all()]
    for name in sample.percentages(numbers):
        if name not in kinds:
            raise InvalidInput(
                f"the column {name!r} holds percentages, and the oracle may take 53% as 0.53 "
                f"or as 53; pass --give '{name}=float' or --give '{name}=percent'"
            )
    usual, others, last_resorts = {}, {}, {}
    for name, cells in sample.originals(numbers).items():
        values = columns[name].values
        if name in kinds:
            usual[name] = named_form(kinds[name], name, cells, values)
        elif types.get(name) == "object":
            usual[name] = text_form(cells, values)
        elif name in types:
            if types[name].startswith("float"):
                usual[name] = machine_form(types[name])
        elif is_text(cells):
            others[name] = named_form("text", name, cells, values)
        elif cells.dtype not in (np.int64, np.float64):  # only a file with types has these
            usual[name] = form_of(cells, values)
        elif cells.dtype != values.dtype and tells_numbers_apart:
            kind = "int" if cells.dtype == np.int64 else "float"
            others[name] = named_form(kind, name, cells, values)
            if _is_ones_and_zeros(cells, values):  # a function may be written for `csv`'s strings
                last_resorts[name] = named_form("text", name, cells, values)

    def with_gaps(forms: Forms) -> Forms:
        return {
            name: with_empty_cells(form, columns[name]) if columns[name].gaps.any() else form
            for name, form in forms.items()
        }

    return Handover(with_gaps(usual), with_gaps(others), warn, with_gaps(last_resorts))


def is_text(cells: Cells) -> bool:
    return isinstance(cells[0], str)


def _is_ones_and_zeros(cells: Cells, column: Column) -> bool:
    return bool(cells.dtype == np.int64 and column.dtype == np.bool_)


def named_form(kind: str, name: str, cells: Cells, column: Column) -> Form:
    """One of `FORM_NAMES`, for the column `name`, if that can have it."""
    if kind == "float" and column.dtype.kind != "f":
        _check_floats(name, column)
    observed = observed_type(column)
    has_spelling = is_text(cells) or _is_ones_and_zeros(cells, column)  # that of $1,200 is lost
    makers: dict[str, tuple[bool, Callable[[], Form]]] = {
        "text": (has_spelling, lambda: text_form(cells, column)),
        "bool": (observed == "boolean", lambda: machine_form(np.bool_)),
        "int": (column.dtype.kind in "bi", lambda: machine_form(np.int64)),
        "float": (True, lambda: machine_form(np.float64)),
        "percent": (True, lambda: percent_form(column)),
    }
    is_possible, make = makers[kind]
    if not is_possible:
        raise InvalidInput(f"the column {name!r} cannot be given as {kind}")
    return replace(make(), name=kind)


def _check_floats(name: str, column: Column) -> None:
    row = first_true((column <= -WHOLE_FLOAT_LIMIT) | (column >= WHOLE_FLOAT_LIMIT))
    if row is not None:
        raise InvalidInput(
            f"row {row + 1}, column {name!r}: {cell_text(column[row])} has more digits than a "
            "float holds, so the column cannot be given as float; correct that cell, round it to "
            "15 digits as in 1.5e18, or remove its row"
        )
