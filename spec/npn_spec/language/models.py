"""From the arguments of `case.model` to a model and its bounds."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from npn.data.containers import sample_of
from npn.data.numerals import is_number
from npn.data.table import Table, observed_type
from npn.data.table_file import TableFile, read_table
from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits import is_circuit
from npn.formats.fitted.features import Unreadable
from npn.formats.load import IsABlackBox, Loader
from npn.model.bounds import given_bounds, sample_bounds, table_of
from npn.model.model import Model
from npn.model.ranges import Bounds
from npn.model.written import one_class, written_model
from npn.oracles.classes import Classes
from npn.oracles.rows import Context, row_oracle
from npn_spec.language.given import Given
from npn_spec.language.stand_ins import refuse_an_approximation

NO_SIGNAL = "signal chooses an output of a circuit, or a class of a rule"
_ROWS = "the given rows"


def given_model(
    source: object,
    within: object,
    signal: str | None,
    folder: Path,
    *,
    as_is: bool = False,
    context: Context = nullcontext,
) -> Given:
    """Paths start from `folder`, and a reader sees them as they were written."""
    is_a_path = isinstance(source, str | os.PathLike)
    if isinstance(source, str | os.PathLike):
        model = replace(read_model(str(folder / source), Loader(signal)), name=str(source))
    elif (in_memory := written_model(source)) is not None:
        model = given_as(type(source).__name__.lower(), in_memory, signal)
    else:
        try:
            model = given_as(type(source).__name__, _fitted(source), signal)
        except IsABlackBox as error:
            box = _black_box(source, within, folder, context)
            if signal is not None and box.is_truth:
                raise InvalidInput(NO_SIGNAL) from None
            return replace(choosing(box, signal), obstacle=obstacle_in(error))
    if signal != model.signal:
        raise InvalidInput(NO_SIGNAL)
    if not as_is:
        refuse_an_approximation(model, "as_is=True")
    if within is None:
        return model
    if isinstance(within, Mapping):
        return model.within(given_bounds(model.schema, within, "the given ranges"))
    rows, name = within, _ROWS
    if isinstance(within, str | os.PathLike):
        rows, name = _file(folder / within), str(within)
    if model.schema.unnamed:
        model = with_names(model, sample_of(rows).names)
    table = table_of(rows, model.schema)
    if not is_a_path and written_model(source) is None:
        model = _with_flags(model, table)
    return model.within(sample_bounds(model.schema, table, name))


def with_names(given: Given, names: Sequence[str]) -> Given:
    """A model that knows its columns only by their positions takes these names, if they fit.

    One more may stand at the end, for a table's label.
    """
    own = given.schema.unnamed
    if set(own) <= set(names) or len(names) - len(own) not in (0, 1):
        return given
    assert given.model is not None
    new = dict(zip(own, names, strict=False))
    fields = [replace(x, name=new[x.name], is_unnamed=False) for x in given.model.fields]
    return replace(given, inside=given.model.over(fields, new), aliases=new).within(Bounds())


def _with_flags(given: Given, sample: Table) -> Given:
    """A fitted object's column of only 0 and 1 is a truth, as that of a black box is."""
    assert given.model is not None
    fields = [
        replace(x, type="boolean")
        if x.type == "real" and observed_type(sample.columns[x.name]) == "boolean"
        else x
        for x in given.model.fields
    ]
    return replace(given, inside=given.model.over(fields))


def _fitted(source: object) -> Model:
    if not isinstance(source, Callable) and not hasattr(source, "predict"):  # type: ignore[arg-type]
        raise InvalidInput(
            "a model is a path, an npn.Model, Network or Rule, a function or a fitted model, "
            f"and not {type(source).__name__}"
        )
    return Loader().model(source)


def read_model(path: str, loader: Loader) -> Given:
    """A model's file or a circuit, with no more bounds than it has by itself."""
    if is_circuit(path):  # the loader has chosen its output
        return Given(path, loader.model(path), Bounds(), loader.signal)
    return given_as(path, replace(loader, signal=None).model(path), loader.signal)


def given_as(name: str, model: Model, signal: str | None = None) -> Given:
    """If the model has classes, a `signal` chooses one."""
    if signal is None or model.is_truth:
        return Given(name, model, Bounds()).within(Bounds())
    with located(name):
        return Given(name, one_class(model, signal), Bounds(), signal).within(Bounds())


def _black_box(source: object, within: object, folder: Path, context: Context) -> Given:
    name = getattr(source, "__name__", type(source).__name__)
    if within is None or isinstance(within, Mapping):
        raise InvalidInput(
            f"{name} is a black box, so within must give its rows: a file, a frame or an array"
        )
    rows, rows_name = within, _ROWS
    if isinstance(within, str | os.PathLike):
        rows, rows_name = _file(folder / within), str(within)
    oracle = row_oracle(source, name, rows, context, Classes(prefers_truths=True))
    bounds = sample_bounds(oracle.schema, oracle.sample, rows_name)
    return Given(name, oracle, Bounds()).within(bounds)


def obstacle_in(error: IsABlackBox) -> str | None:
    """The part of a fitted model that cannot be read; `None` for a function."""
    return str(error.__context__) if isinstance(error.__context__, Unreadable) else None


def choosing(box: Given, signal: str | None) -> Given:
    """If the black box has classes or numbers, a `signal` chooses one."""
    if signal is None or box.is_truth:
        return box
    if signal not in box.classes and (box.classes or not is_number(signal)):
        raise InvalidInput(f"{box.name} gives no row of the sample the class {signal!r}")
    return replace(box, signal=signal)


def _file(path: Path) -> TableFile:
    file = read_table(path)
    for message in file.grid.warnings:
        warnings.warn(f"{path}: {message}", stacklevel=1)
    return file
