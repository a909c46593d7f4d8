"""A user's sample and black box, from a file or from Python, in one shape."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from npn.data.containers import (
    column_names,
    container_like,
    is_frame,
    raw_columns,
    raw_forms,
    with_columns,
)
from npn.data.forms import Forms, with_empty_cells
from npn.data.numerals import is_number
from npn.data.raw import RawColumn
from npn.data.table import WORDS, Labels, Table, simple_name
from npn.data.table_file import TableFile
from npn.errors import InvalidInput
from npn.files import located
from npn.learner.run import check_size
from npn.model.network.network import Network, used_inputs
from npn.model.rule.rule import Rule, category_names, used_fields
from npn.oracles.black_box import BlackBox, by_batch
from npn.oracles.choice import NamedOracle, given_oracle, model_oracle, takes_own_container
from npn.oracles.classes import Classes
from npn.oracles.file_forms import file_handover
from npn.oracles.handover import Handover
from npn.oracles.identity import UNNAMED, Identity, of_object
from npn.oracles.models import predictor
from npn.recovery.columns import check_categories


@dataclass(frozen=True)
class Source:
    """A sample, and the black box that is to be asked about rows like it."""

    columns: dict[str, RawColumn]
    black_box: BlackBox
    classes: Classes
    handover: Handover
    identity: Identity = UNNAMED

    @property
    def table(self) -> Table:
        cells = {name: column.cells for name, column in self.columns.items()}
        return Table(cells, len(next(iter(cells.values()))))


def python_source(
    rows: object, model: Any, names: Sequence[str] | None, warn: Callable[[str], None]
) -> Source:
    """`names` are those of an array's columns. Only the columns that `model` takes are read."""
    classes, own_names = Classes(), column_names(rows)
    if not own_names:
        raise InvalidInput("the sample is empty")
    if not callable(model) and not hasattr(model, "predict"):
        raise InvalidInput("the oracle must be a function, or have a predict method")
    if isinstance(model, Network | Rule):
        oracle, gets_own = model_oracle(model, classes), False
    else:
        oracle = given_oracle(model, "the oracle", names or own_names, classes)
        needs_a_frame = hasattr(model, "feature_names_in_") and not is_frame(rows)
        gets_own = takes_own_container(model, names or own_names) and not needs_a_frame
    own, own_names = with_columns(rows, oracle.names), list(names or oracle.names)
    columns = raw_columns(own, own_names, oracle.names, _known_categories(oracle))
    _check(columns, oracle, "leave it out of the rows")
    ask, forms = oracle.black_box, {}
    if oracle.model is None:
        forms = dict(raw_forms(own, own_names, columns, own_gaps=gets_own))
    if gets_own:
        ask = by_batch(predictor(model, in_bits=False), container_like(own), classes)
    return _source(
        columns, oracle.names, ask, classes, Handover(forms, warn=warn), of_object(model)
    )


def file_source(
    sample: TableFile,
    oracle: NamedOracle,
    classes: Classes,
    kinds: Mapping[str, str],
    warn: Callable[[str], None],
    beside: Network | Rule | None = None,
) -> Source:
    """`kinds` has the user's choice of form for some columns.

    The source also has the columns of a model that is to stand `beside` the oracle.
    """
    own_names = {simple_name(name): name for name in oracle.names}
    read = [] if beside is None else read_columns(beside)
    theirs = {
        name: name if name in oracle.names else own_names.get(simple_name(name), name)
        for name in read
    }
    names = list(dict.fromkeys([*oracle.names, *theirs.values()]))
    columns, numbers = sample.raw_columns(names, None if beside else _known_categories(oracle))
    texts = {name for name, column in columns.items() if column.is_text}
    # Codes such as 01 and 02 are categories to an oracle that takes them as text.
    as_text = {name for name, kind in kinds.items() if kind == "text"}
    as_text |= {name for name, kind in (oracle.types or {}).items() if kind == "object"}
    coded = {name for name in as_text - texts if columns[name].values.dtype != np.bool_}
    if isinstance(beside, Rule):
        coded |= {theirs[name] for name in category_names(beside) if name in theirs}
    coded |= set(_known_categories(oracle) or ())
    if coded - texts:
        texts |= coded
        columns, numbers = sample.raw_columns(names, texts)
    with located(sample.path):
        _check(columns, oracle, "leave it out with --ignore")
    for name in names:
        if name in texts - coded and (doubt := _stray_word(columns[name])):
            warn(f"{sample.path}: the column {name!r} is read as categories, since {doubt}")
    if any(_ends_in_a_total(columns[name]) for name in texts):
        warn(f"{sample.path}: the last row looks like a total, and is read like any other")
    for name in texts & set(kinds) - as_text:
        raise InvalidInput(f"the column {name!r} cannot be given as {kinds[name]}")
    handover = Handover(warn=warn)
    if oracle.model is None:
        numeric = replace(oracle, names=[name for name in oracle.names if name not in texts])
        given = {name: kind for name, kind in kinds.items() if name not in texts}
        handover = _with_gaps(file_handover(numeric, numbers, given, warn), columns)
    return _source(columns, oracle.names, oracle.black_box, classes, handover, oracle.identity)


def read_columns(model: Network | Rule) -> list[str]:
    read = used_inputs(model) if isinstance(model, Network) else used_fields(model)
    return [each.name for each in read]


def _known_categories(oracle: NamedOracle) -> list[str] | None:
    if oracle.model is None:
        return None
    return category_names(oracle.model) if isinstance(oracle.model, Rule) else []


def _check(columns: Mapping[str, RawColumn], oracle: NamedOracle, how_to_ignore: str) -> None:
    if not oracle.names:
        raise InvalidInput("the oracle reads no column of the sample")
    height = len(next(iter(columns.values())).gaps)
    check_size(height, len(columns))
    if all(column.gaps.all() for column in columns.values()):
        raise InvalidInput("all cells of the sample are empty")
    for name, column in columns.items():
        check_categories(name, column, how_to_ignore)
    if oracle.model is not None:  # so that a bad cell is not blamed on a query
        oracle.black_box(Table({name: columns[name].cells for name in oracle.names}, height))


def _stray_word(column: RawColumn) -> str | None:
    """The first cell that is no number, if most are numbers."""
    words = {x for x in set(column.values) if not is_number(x) and x.lower() not in WORDS}
    rows = [row for row, cell in enumerate(column.cells) if cell in words]
    if not rows or 2 * len(rows) > (~column.gaps).sum():
        return None
    return f"row {rows[0] + 1} has {column.values[rows[0]]!r}"


def _ends_in_a_total(column: RawColumn) -> bool:
    *others, last = column.cells
    return "total" in str(last).lower() and last not in others


def _with_gaps(handover: Handover, columns: Mapping[str, RawColumn]) -> Handover:
    def wrapped(forms: Forms) -> Forms:
        return {
            name: with_empty_cells(form, columns[name]) if columns[name].gaps.any() else form
            for name, form in forms.items()
        }

    return replace(
        handover,
        forms=wrapped(handover.forms),
        others=wrapped(handover.others),
        last_resorts=wrapped(handover.last_resorts),
    )


def _source(
    columns: Mapping[str, RawColumn],
    read: Sequence[str],
    black_box: BlackBox,
    classes: Classes,
    handover: Handover,
    identity: Identity,
) -> Source:
    """The black box gets the columns that it `read`s. One that is all empty is only passed on."""
    kept = {name: column for name, column in columns.items() if not column.gaps.all()}
    forms = dict(handover.forms)
    blank = {name: forms.pop(name, None) for name in read if name not in kept}

    def ask(table: Table) -> Labels:
        nothing = np.full(table.height, None)
        empty = {name: form.write(nothing) if form else nothing for name, form in blank.items()}
        return black_box(Table(table.columns | empty, table.height).select(read))

    return Source(kept, ask, classes, replace(handover, forms=forms), identity)
