"""The forms in which a file's columns may reach a user's function or program."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from npn.data.forms import Cells, Form, form_of, machine_form, percent_form
from npn.data.table import Column, Table, observed_type
from npn.errors import InvalidInput

FORM_NAMES = ("text", "bool", "int", "float", "percent")


def is_text(cells: Cells) -> bool:
    return isinstance(cells[0], str)


def usual_and_other_forms(
    table: Table, originals: Mapping[str, Cells], *, tells_numbers_apart: bool
) -> tuple[dict[str, Form], dict[str, Form]]:
    """The form that each column has at first, and the file's own where that is another.

    At first, words and bits are truths, and whole numbers are integers however they are written.
    """
    usual, others = {}, {}
    for name, cells in originals.items():
        column = table.columns[name]
        if is_text(cells):
            others[name] = named_form("text", name, cells, column)
        elif cells.dtype not in (np.int64, np.float64):  # only a file with types has these
            usual[name] = form_of(cells, column)
        elif cells.dtype != column.dtype and tells_numbers_apart:
            kind = "int" if cells.dtype == np.int64 else "float"
            others[name] = named_form(kind, name, cells, column)
    return usual, others


def named_form(kind: str, name: str, cells: Cells, column: Column) -> Form:
    """One of `FORM_NAMES`, for the column `name`, if that can have it."""
    observed = observed_type(column)
    makers: dict[str, tuple[bool, Callable[[], Form]]] = {
        "text": (is_text(cells), lambda: form_of(cells, column)),
        "bool": (observed == "boolean", lambda: machine_form(np.bool_)),
        "int": (column.dtype.kind in "bi", lambda: machine_form(np.int64)),
        "float": (column.dtype != object, lambda: machine_form(np.float64)),
        "percent": (True, lambda: percent_form(column)),
    }
    is_possible, make = makers[kind]
    if not is_possible:
        raise InvalidInput(f"the column {name!r} cannot be given as {kind}")
    return replace(make(), name=kind)
