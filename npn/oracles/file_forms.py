"""The forms in which a file's columns may reach a user's function or program."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from npn.data.forms import Cells, Form, form_of, machine_form, percent_form, text_form
from npn.data.numerals import fits_floats
from npn.data.table import Column, Table, observed_type
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.oracles.choice import NamedOracle
from npn.oracles.handover import Handover

FORM_NAMES = ("text", "bool", "int", "float", "percent")


def file_handover(
    oracle: NamedOracle, sample: TableFile, kinds: Mapping[str, str], warn: Callable[[str], None]
) -> Handover:
    """How the oracle is to get the sample's columns. `kinds` has the user's choice for some."""
    table, originals = sample.table(oracle.names), sample.originals(oracle.names)
    given = {
        name: named_form(kind, name, originals[name], table.columns[name])
        for name, kind in kinds.items()
    }
    for name in sample.percentages(oracle.names):
        if name not in given:
            raise InvalidInput(
                f"the column {name!r} holds percentages, and the oracle may take 53% as 0.53 "
                f"or as 53; pass --give '{name}=float' or --give '{name}=percent'"
            )
    rest = {name: cells for name, cells in originals.items() if name not in given}
    if oracle.types is None:
        apart = oracle.tells_numbers_apart
        usual, others = usual_and_other_forms(table, rest, tells_numbers_apart=apart)
        return Handover(usual | given, others, warn, _bits_as_text(table, rest))
    declared: dict[str, Form] = {}
    for name, cells in rest.items():
        if oracle.types[name] == "object":
            declared[name] = text_form(cells, table.columns[name])
        elif oracle.types[name].startswith("float"):
            declared[name] = machine_form(oracle.types[name])
    return Handover(declared | given)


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


def _bits_as_text(table: Table, originals: Mapping[str, Cells]) -> dict[str, Form]:
    """The form of each column of 1 and 0 for a function that was written for `csv`'s strings."""
    return {
        name: named_form("text", name, cells, table.columns[name])
        for name, cells in originals.items()
        if _is_ones_and_zeros(cells, table.columns[name])
    }


def _is_ones_and_zeros(cells: Cells, column: Column) -> bool:
    return bool(cells.dtype == np.int64 and column.dtype == np.bool_)


def named_form(kind: str, name: str, cells: Cells, column: Column) -> Form:
    """One of `FORM_NAMES`, for the column `name`, if that can have it."""
    observed = observed_type(column)
    has_spelling = is_text(cells) or _is_ones_and_zeros(cells, column)  # that of $1,200 is lost
    makers: dict[str, tuple[bool, Callable[[], Form]]] = {
        "text": (has_spelling, lambda: text_form(cells, column)),
        "bool": (observed == "boolean", lambda: machine_form(np.bool_)),
        "int": (column.dtype.kind in "bi", lambda: machine_form(np.int64)),
        "float": (
            column.dtype.kind == "f" or fits_floats(column),
            lambda: machine_form(np.float64),
        ),
        "percent": (True, lambda: percent_form(column)),
    }
    is_possible, make = makers[kind]
    if not is_possible:
        raise InvalidInput(f"the column {name!r} cannot be given as {kind}")
    return replace(make(), name=kind)
