"""From what a user names, such as a file or a command, to a black box."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.table import Bits, Table
from npn.errors import InvalidInput, OracleError
from npn.extras import optional
from npn.formats.circuits import Reading
from npn.network.model import Network
from npn.oracles.black_box import BlackBox, by_batch, by_row
from npn.oracles.keywords import keywords_for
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
    network: Network | None = None
    """Its insides, if it is a network or a circuit. z3 can then compare a result with it."""
    types: Mapping[str, str] | None = None
    """numpy's name for the type of each input, if it declares them."""
    tells_numbers_apart: bool = False
    """Whether it can see that a 1 is a truth, an integer or a float."""


def oracle_at(
    reference: str, columns: Sequence[str], *, batch: bool = False, reading: Reading | None = None
) -> NamedOracle:
    """Load an ONNX model, a network, a circuit or a Python object, by the look of `reference`.

    Args:
        reference: A path, `FILE.py:NAME` or `package.module:NAME`.
        columns: Those of the sample that may serve as inputs; none without a sample.
        batch: Whether a Python function takes one array of rows, and not a keyword to each column.
        reading: How to read a circuit.
    """
    reading = reading or Reading()
    if reference.lower().endswith(".onnx"):
        model = OnnxModel(reference, reading.warn)
        names = model.names(columns)
        return NamedOracle(model.black_box, names, types=model.types(names))
    if reference.lower().endswith(_PICKLES):
        raise InvalidInput(f"{reference}: load it in a Python file, and pass FILE.py:model")
    # The name of a file may have a colon too.
    if reference.endswith(".py") or (":" in reference and not Path(reference).exists()):
        return python_oracle(load_object(reference), reference, columns, batch=batch)
    network = reading.network(reference)
    return NamedOracle(lambda rows: network.predict(rows) == 1, network.names, network)


@contextmanager
def program_oracle(
    command: str, columns: Sequence[str], seconds_per_row: float
) -> Iterator[NamedOracle]:
    """A program that runs for as long as the context lasts, and is given all the columns."""
    with ExitStack() as stack:
        program: BlackBox | None = stack.enter_context(running(command, seconds_per_row))

        def ask(table: Table) -> Bits:
            nonlocal program
            program = program or stack.enter_context(running(command, seconds_per_row))
            try:
                return program(table)
            except OracleError:  # it has ended, and may yet be asked in another form
                program = None
                with suppress(OracleError):
                    stack.close()
                raise

        yield NamedOracle(ask, columns)


def python_oracle(
    found: Any, reference: str, columns: Sequence[str], *, batch: bool
) -> NamedOracle:
    """A function or a fitted model, which an error calls `reference`."""
    function = predictor(found)
    model = getattr(found, "__self__", found)  # the reference may name one of its methods
    feature_names = getattr(model, "feature_names_in_", None)
    if feature_names is not None:  # scikit-learn's sign that it was fitted to a frame
        pandas = optional("pandas")
        black_box = by_batch(function, lambda table: pandas.DataFrame(table.columns))
        return NamedOracle(black_box, list(feature_names), tells_numbers_apart=True)
    if batch or hasattr(found, "predict"):
        return NamedOracle(by_batch(function, _as_array), columns)
    keywords = keywords_for(function, reference, columns)
    return NamedOracle(by_row(function), keywords, tells_numbers_apart=True)


def _as_array(table: Table) -> NDArray[Any]:
    """The rows as one array, of a type that changes no value."""
    # Booleans become 0 and 1, since numpy would add them as an OR.
    columns = [
        column.astype(np.int64) if column.dtype == np.bool_ else column
        for column in table.columns.values()
    ]
    is_mixed = len({column.dtype for column in columns}) > 1
    floats_would_round = any(
        column.dtype == np.int64 and np.abs(column).max() >= WHOLE_FLOAT_LIMIT for column in columns
    )
    return np.stack(columns, axis=1, dtype=object if is_mixed and floats_would_round else None)
