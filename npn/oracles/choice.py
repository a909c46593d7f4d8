"""From what a user names, such as a file or a command, to a black box."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.raw import gaps_in
from npn.data.table import Column, Labels, Table, simple_name
from npn.deadline import OutOfTime
from npn.errors import InvalidInput, OracleError
from npn.extras import optional
from npn.formats.load import Loader
from npn.model.network.network import Network
from npn.model.rule.rule import Rule, encoded, labels_of
from npn.oracles.black_box import BlackBox, by_batch, by_row, checked
from npn.oracles.classes import Classes
from npn.oracles.identity import UNNAMED, Identity, of_command, of_file, of_object
from npn.oracles.keywords import BATCH_ADVICE, keywords_for
from npn.oracles.models import OnnxModel, predictor
from npn.oracles.program import running
from npn.oracles.python_code import load_object

_PICKLES = (".pkl", ".pickle", ".joblib")


@dataclass(frozen=True)
class NamedOracle:
    """A black box, with what is known of its inputs."""

    black_box: BlackBox
    names: Sequence[str]
    """The columns that it reads, in its order and by its own names for them."""
    model: Network | Rule | None = None
    """Its insides, if it is a network, a circuit or a rule."""
    types: Mapping[str, str] | None = None
    """numpy's name for the type of each input, if it declares them."""
    tells_numbers_apart: bool = False
    """Whether it can see that a 1 is a truth, an integer or a float."""
    identity: Identity = UNNAMED

    @property
    def network(self) -> Network | None:
        """The model, if it is a network. z3 can then compare a result with it."""
        return self.model if isinstance(self.model, Network) else None


def oracle_at(
    reference: str,
    columns: Sequence[str],
    *,
    batch: bool = False,
    loader: Loader | None = None,
    classes: Classes | None = None,
) -> NamedOracle:
    """Load an ONNX model, a saved model, a circuit or a Python object, by the look of `reference`.

    Args:
        reference: A path, `FILE.py:NAME` or `package.module:NAME`.
        columns: Those of the sample that may serve as inputs; none without a sample.
        batch: Whether a Python function takes one array of rows, and not a keyword to each column.
        loader: How to read a circuit.
        classes: Where to note the oracle's classes, if they need not be truths.
    """
    loader = loader or Loader()
    if reference.lower().endswith(".onnx"):
        model = OnnxModel(reference, loader.warn, classes)
        names = model.names(columns)
        return NamedOracle(
            model.black_box, names, types=model.types(names), identity=of_file(reference)
        )
    if reference.lower().endswith(_PICKLES):
        raise InvalidInput(f"{reference}: load it in a Python file, and pass FILE.py:model")
    # The name of a file may have a colon too.
    if reference.endswith(".py") or (":" in reference and not Path(reference).exists()):
        found = load_object(reference)
        oracle = python_oracle(found, reference, columns, batch=batch, classes=classes)
    else:
        found = loader.model(reference).written
        oracle = model_oracle(found, classes)
    return replace(oracle, identity=of_object(found, reference))


def model_oracle(model: Network | Rule, classes: Classes | None) -> NamedOracle:
    def ask(table: Table) -> Labels:
        if isinstance(model, Network):
            return checked(model.predict(table), table, classes)
        labels = labels_of(model, encoded(model, table.columns, table.height))
        return checked(labels, table, classes)

    return NamedOracle(ask, model.names, model)


@contextmanager
def program_oracle(
    command: str, columns: Sequence[str], seconds_per_row: float, classes: Classes | None = None
) -> Iterator[NamedOracle]:
    """A program that runs for as long as the context lasts, and is given all the columns."""
    with ExitStack() as stack:
        program: BlackBox | None = stack.enter_context(running(command, seconds_per_row, classes))

        def ask(table: Table) -> Labels:
            nonlocal program
            program = program or stack.enter_context(running(command, seconds_per_row, classes))
            try:
                return program(table)
            except (OracleError, OutOfTime):  # it has ended or is out of step, and starts anew
                program = None
                with suppress(OracleError):
                    stack.close()
                raise

        yield NamedOracle(ask, columns, identity=of_command(command))


def python_oracle(
    found: Any,
    reference: str,
    columns: Sequence[str],
    *,
    batch: bool,
    classes: Classes | None = None,
) -> NamedOracle:
    """A function or a fitted model, which an error calls `reference`."""
    function = predictor(found, in_bits=classes is None)
    model = getattr(found, "__self__", found)  # the reference may name one of its methods
    feature_names = getattr(model, "feature_names_in_", None)
    if feature_names is not None:  # scikit-learn's sign that it was fitted to a frame
        pandas = optional("pandas")
        black_box = by_batch(function, lambda table: pandas.DataFrame(_with_nans(table)), classes)
        return NamedOracle(black_box, list(feature_names), tells_numbers_apart=True)
    if batch or hasattr(found, "predict"):
        return NamedOracle(by_batch(function, _as_array, classes), columns)
    keywords = keywords_for(function, reference, columns)
    return NamedOracle(by_row(function, classes), keywords, tells_numbers_apart=True)


def given_oracle(
    model: Any, name: str, columns: Sequence[str], classes: Classes | None = None
) -> NamedOracle:
    """`python_oracle` for a caller in Python, who does not say whether it takes a batch."""
    try:
        return python_oracle(model, name, columns, batch=_is_batch(model, columns), classes=classes)
    except InvalidInput as error:  # only the command line has that option
        raise InvalidInput(str(error).removesuffix(BATCH_ADVICE)) from None


def takes_own_container(model: Any, columns: Sequence[str]) -> bool:
    """Whether it is to get batches of the same kind as the caller's rows."""
    return _is_batch(model, columns) and not _was_fitted_to_an_array(model)


def _is_batch(model: Any, columns: Sequence[str]) -> bool:
    return hasattr(model, "predict") or _takes_one_array(model, columns)


def _was_fitted_to_an_array(model: object) -> bool:
    """Then scikit-learn would warn of each frame that it is given."""
    return hasattr(model, "n_features_in_") and not hasattr(model, "feature_names_in_")


def _takes_one_array(function: Any, columns: Sequence[str]) -> bool:
    """Whether it has just one parameter to fill, and that is not named for a column."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # a built-in function may not tell
        return True
    needed = [p for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    return len(needed) == 1 and simple_name(needed[0].name) not in map(simple_name, columns)


def _with_nans(table: Table) -> dict[str, Column]:
    """The columns as pandas would read them, with NaN for an empty cell."""
    columns = dict(table.columns)
    for name, cells in table.columns.items():
        if (gaps := gaps_in(cells)).any():
            are_numbers = all(isinstance(cell, int | float) for cell in cells[~gaps])
            columns[name] = np.where(gaps, np.nan, cells).astype(float if are_numbers else object)
    return columns


def _as_array(table: Table) -> NDArray[Any]:
    """The rows as one array, of a type that changes no value."""
    # Booleans become 0 and 1, since numpy would add them as an OR.
    columns = [
        column.astype(np.int64) if column.dtype == np.bool_ else column
        for column in _with_nans(table).values()
    ]
    is_mixed = len({column.dtype for column in columns}) > 1
    floats_would_round = any(
        column.dtype == np.int64 and np.abs(column).max() >= WHOLE_FLOAT_LIMIT for column in columns
    )
    return np.stack(columns, axis=1, dtype=object if is_mixed and floats_would_round else None)
