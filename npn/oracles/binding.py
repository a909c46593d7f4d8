"""The one way from a table to an oracle: each of its inputs is bound to a column, by name.

Every command, and every black box in a claim, asks through a `Binding`. Columns go by the table's
own names, and get the oracle's names only on their way into it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from npn.data.column import TypedColumn
from npn.data.containers import is_frame, sample_of
from npn.data.forms import Form, nearest_among
from npn.data.grid import numbered_names
from npn.data.numerals import is_number
from npn.data.sample import Sample
from npn.data.table import WORDS, Labels, Table, column_positions, observed_type, simple_name
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.model.conditions import Field
from npn.model.model import Model
from npn.oracles.black_box import BlackBox
from npn.oracles.choice import NamedOracle, given_oracle
from npn.oracles.classes import Classes
from npn.oracles.file_forms import file_handover
from npn.oracles.handover import Handover
from npn.oracles.identity import Identity

Warn: TypeAlias = Callable[[str], None]


@dataclass(frozen=True)
class Binding:
    """A sample, and the black box that is to be asked about rows like it.

    Attributes:
        sample: The user's rows.
        columns: Those that are read, but for any in which every cell is empty.
        black_box: It takes a table of these columns, once they are in the `handover`'s forms.
        classes: Where the black box notes its classes; `None` if it gives bits.
    """

    sample: Sample
    columns: dict[str, TypedColumn]
    black_box: BlackBox
    classes: Classes | None
    handover: Handover
    identity: Identity

    @property
    def table(self) -> Table:
        """The cells: exact numbers, texts and `None`."""
        return Table({name: each.cells for name, each in self.columns.items()}, self.sample.height)


def field_of(name: str, column: TypedColumn) -> Field:
    """The narrowest field that has all the cells of the column."""
    may_be_empty = bool(column.gaps.any())
    if column.is_text:
        return Field(name, "category", tuple(sorted(set(column.values))), may_be_empty)
    return Field(name, observed_type(column.values), (), may_be_empty)


def bind(
    sample: Sample,
    oracle: NamedOracle,
    warn: Warn,
    *,
    kinds: Mapping[str, str] | None = None,
    beside: Model | None = None,
    only_numbers: bool = False,
) -> Binding:
    """Read the columns that the oracle takes, and choose the form in which it gets each.

    Args:
        sample: The user's rows.
        oracle: The black box.
        warn: It hears of doubts.
        kinds: The user's choice of form, for some inputs of the oracle.
        beside: A model that is to be asked about the same rows, so its columns are read too.
        only_numbers: Whether to refuse categories and empty cells.
    """
    if not sample.height or not sample.names:
        raise InvalidInput(f"the sample has no {'columns' if sample.height else 'rows'}")
    if not oracle.names:
        raise InvalidInput("the oracle reads no column of the sample")
    column_of = _columns_named(oracle.names, sample.names)
    kinds = {column_of[name]: kind for name, kind in (kinds or {}).items()}
    types = {column_of[name]: kind for name, kind in oracle.types.items()}
    read = list(column_of.values())
    fields = [] if oracle.model is None else list(oracle.model.fields)
    fields += [] if beside is None else beside.schema_read.fields.values()
    columns = _typed_columns(sample, read, fields, kinds, types)
    if only_numbers:
        columns = _as_numbers(sample, columns)
    with sample.located():
        _check_cells(oracle, {name: columns[own] for name, own in column_of.items()})

    inputs = {name: columns[name] for name in read}
    if oracle.model is not None:
        handover = Handover(warn=warn)
    elif (forms := sample.forms(inputs, own_gaps=oracle.takes_own_rows)) is not None:
        handover = Handover(forms, warn=warn)
    else:
        for name in (x for x in read if inputs[x].is_text and x not in {*kinds, *types}):
            _warn_of_slips(name, inputs[name], warn)
        handover = file_handover(sample, inputs, kinds, types, oracle.tells_numbers_apart, warn)
    forms = dict(handover.forms)
    for name in (column_of[each] for each in oracle.categories):
        if not columns[name].is_text:  # between two numbered categories there is nothing to ask
            nearest = partial(nearest_among, allowed=np.unique(columns[name].values))
            forms[name] = replace(forms.get(name, Form()), nearest=nearest)
    # A column without any value has no effect to find. It is only passed on.
    blank = {name: forms.pop(name, Form()) for name in columns if columns[name].gaps.all()}
    kept = {name: column for name, column in columns.items() if name not in blank}

    def ask(table: Table) -> Labels:
        empty = {name: form.write(np.full(table.height, None)) for name, form in blank.items()}
        cells = table.columns | empty
        return oracle.black_box(Table({k: cells[v] for k, v in column_of.items()}, table.height))

    handover = replace(handover, forms=forms)
    return Binding(sample, kept, ask, oracle.classes, handover, oracle.identity)


def bind_given(
    rows: object,
    oracle: Any,
    warn: Warn,
    *,
    names: Sequence[str] | None = None,
    classes: Classes | None = None,
    called: str = "the oracle",
    for_learning: bool = False,
) -> Binding:
    """`bind` for a caller in Python, who gives a function or a model, and any kind of rows.

    Args:
        rows: A `Sample`, a frame, an array, or a list of rows or of dicts.
        oracle: A function or a model.
        warn: It hears of doubts.
        names: Those of columns that have none of their own.
        classes: Where to note the oracle's classes, if they need not be truths.
        called: What an error calls the oracle.
        for_learning: Whether to do as `npn.learn` promises. It takes only numbers, gives a batch to
            every function that can take one, and keeps the names and the order of the columns.
    """
    if isinstance(names, str):
        raise InvalidInput("names must be a list of names, not one string")
    sample = sample_of(rows, names)
    if names is not None and list(names) != sample.names:
        raise InvalidInput("a data frame names its own columns; rename them, and leave out names")
    named = given_oracle(
        oracle, called, sample, classes, is_frame=is_frame(rows), prefers_batch=for_learning
    )
    has_no_names = names is not None or sample.names == numbered_names(len(sample.names))
    if has_no_names and not _share_a_name(named.names, sample.names):
        # Only the position can tell which column is which.
        if for_learning or names is not None:
            named = named.with_inputs_called(sample.names)
        else:
            sample = sample_of(rows, named.names)
    binding = bind(sample, named, warn, only_numbers=for_learning)
    if for_learning:
        in_order = [name for name in sample.names if name in binding.columns]
        return replace(binding, columns={name: binding.columns[name] for name in in_order})
    return binding


def _columns_named(names: Sequence[str], present: Sequence[str]) -> dict[str, str]:
    """For each name, that of its column."""
    # A table without a header takes the names that it is asked for. Any other says what is amiss.
    with suppress(InvalidInput):
        positions = column_positions(present, names)
        return {name: present[k] for name, k in zip(names, positions, strict=True)}
    return {name: name for name in names}


def _share_a_name(first: Sequence[str], second: Sequence[str]) -> bool:
    return not set(map(simple_name, first)).isdisjoint(map(simple_name, second))


def _typed_columns(
    sample: Sample,
    read: Sequence[str],
    fields: Sequence[Field],
    kinds: Mapping[str, str],
    types: Mapping[str, str],
) -> dict[str, TypedColumn]:
    """The columns that are `read`, and those of the models' `fields`, as categories or as numbers.

    Codes such as 1 and 2 may be either. What the user or a model says of them comes first, and
    else the sample decides.
    """
    names, present = list(read), list(dict.fromkeys([*read, *sample.names]))
    is_text: dict[str, bool] = {}
    for field in fields:
        (name,) = _columns_named([field.name], present).values()
        if name not in names:
            names.append(name)
        is_text[name] = is_text.get(name, False) or field.type == "category"
    for name, kind in {**types, **kinds}.items():
        if kind not in ("object", "text"):
            is_text[name] = False
    if undecided := [name for name in names if name not in is_text]:
        columns = sample.columns(names)
        for name in undecided:
            wants_text = name in kinds or name in types
            are_bits = columns[name].values.dtype == np.bool_  # their form spells them out
            is_text[name] = columns[name].is_text or (wants_text and not are_bits)
        if all(is_text[name] == columns[name].is_text for name in names):
            return columns
    return sample.columns(names, [name for name in names if is_text[name]])


def _warn_of_slips(name: str, column: TypedColumn, warn: Warn) -> None:
    """A column of categories may be one of numbers that are text, or have a slip or a total."""
    words = {x for x in set(column.values) if not is_number(x) and x.lower() not in WORDS}
    rows = [row for row, cell in enumerate(column.cells) if cell in words]
    if rows and 2 * len(rows) <= (~column.gaps).sum():
        word = column.values[rows[0]]
        warn(f"the column {name!r} is read as categories, since row {rows[0] + 1} has {word!r}")
    if all(map(is_number, set(column.values))):
        warn(
            f"the column {name!r} is read as categories, since it has text such as "
            f"{min(column.values)!r}; for numbers, pass --give '{name}=int' or '{name}=float'"
        )
    *others, last = column.cells
    if "total" in str(last).lower() and last not in others:
        warn("the last row looks like a total, and is read like any other")


def _as_numbers(sample: Sample, columns: dict[str, TypedColumn]) -> dict[str, TypedColumn]:
    """Refuse words and empty cells. A file's 08 is 8, and a trial finds if the oracle wants 08."""
    if not any(column.is_text or column.gaps.any() for column in columns.values()):
        return columns
    try:
        return sample.columns(columns, (), with_gaps=False)
    except InvalidInput as error:
        recover = "npn recover" if isinstance(sample, TableFile) else "npn.recover"
        raise InvalidInput(f"{error}; `{recover}` takes categories and empty cells") from None


def _check_cells(oracle: NamedOracle, inputs: Mapping[str, TypedColumn]) -> None:
    """Refuse now what the oracle cannot read, so that a bad cell is not blamed on a query."""
    if all(column.gaps.all() for column in inputs.values()):
        raise InvalidInput("all cells of the sample are empty")
    for name, known in oracle.categories.items():
        column = inputs[name]
        are_words = column.values.dtype == np.bool_  # whose spelling is in their form
        if not are_words and not column.gaps.all() and set(known).isdisjoint(column.values):
            raise InvalidInput(
                f"the column {name!r} has none of the model's categories, such as {known[0]!r}"
            )
    if oracle.model is not None:
        cells_of = {name: column.cells for name, column in inputs.items()}
        oracle.black_box(Table(cells_of, len(next(iter(cells_of.values())))))
