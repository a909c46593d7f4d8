"""What `--oracle` names, and the columns of the sample that it reads."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from npn.cli.exits import Seconds
from npn.cli.options import together
from npn.data.table import Table, simple_name
from npn.errors import InvalidInput
from npn.extras import optional
from npn.formats.circuits import READERS, load_circuit
from npn.network.model import Network, load
from npn.oracles.black_box import BlackBox, by_batch, by_row
from npn.oracles.models import OnnxModel, predictor
from npn.oracles.program import running
from npn.oracles.python_code import load_object

oracle_options = together(
    click.option(
        "--oracle",
        metavar="ORACLE",
        help="A network file, FILE.py:FUNCTION, package.module:FUNCTION, an .onnx model, "
        "or a .blif, .pla, .bench or .truth circuit.",
    ),
    click.option(
        "--batch", is_flag=True, help="Call the function with a 2-D array, not row by row."
    ),
    click.option("--signal", metavar="NAME", help="The circuit's output, by name or position."),
    click.option(
        "--oracle-command",
        metavar='"PROGRAM ARGS"',
        help="A program that reads a comma-separated row and writes a label on each line.",
    ),
    click.option(
        "--oracle-timeout",
        type=Seconds(),
        default=30,
        show_default=True,
        help="For each of its lines.",
    ),
)


@dataclass(frozen=True)
class NamedOracle:
    black_box: BlackBox
    names: Sequence[str]
    """The columns that it reads, by its own names for them."""
    network: Network | None = None


@dataclass(frozen=True)
class OracleOptions:
    oracle: str | None
    batch: bool
    signal: str | None
    oracle_command: str | None
    oracle_timeout: float

    @contextmanager
    def opened(self, columns: Sequence[str]) -> Iterator[NamedOracle]:
        """`columns` are those of the sample that may serve as inputs; none without a sample."""
        if (self.oracle is None) == (self.oracle_command is None):
            raise click.UsageError("give either --oracle or --oracle-command")
        if self.signal is not None and Path(self.oracle or "").suffix.lower() not in READERS:
            raise click.UsageError("--signal chooses an output of a circuit")
        if self.oracle is not None:
            yield self._from_reference(self.oracle, columns)
        else:
            with running(str(self.oracle_command), self.oracle_timeout) as black_box:
                yield NamedOracle(black_box, columns)

    def _from_reference(self, reference: str, columns: Sequence[str]) -> NamedOracle:
        if reference.lower().endswith(".onnx"):
            model = OnnxModel(reference)
            return NamedOracle(model.black_box, model.names(columns))
        if reference.lower().endswith((".pkl", ".pickle", ".joblib")):
            raise InvalidInput(f"{reference}: load it in a Python file, and pass FILE.py:model")
        if not reference.endswith(".py") and (":" not in reference or Path(reference).exists()):
            network = load_network(reference, self.signal)
            return NamedOracle(lambda rows: network.predict(rows) == 1, network.names, network)
        found = load_object(reference)
        function = predictor(found)
        names = getattr(getattr(found, "__self__", found), "feature_names_in_", None)
        if names is not None:
            frame = optional("pandas").DataFrame
            return NamedOracle(by_batch(function, lambda table: frame(table.columns)), list(names))
        if self.batch or hasattr(found, "predict"):
            return NamedOracle(by_batch(function, _as_array), columns)
        return NamedOracle(by_row(function), _parameters(function, reference, columns))


def load_network(path: str, signal: str | None = None) -> Network:
    return load_circuit(path, signal) if Path(path).suffix.lower() in READERS else load(path)


def _as_array(table: Table) -> NDArray[np.generic]:
    """Booleans become 0 and 1, since numpy would add them as an OR."""
    columns = [c.astype(np.int64) if c.dtype == np.bool_ else c for c in table.columns.values()]
    is_small = all(column.dtype != np.int64 or np.abs(column).max() < 2**53 for column in columns)
    is_uniform = len({column.dtype for column in columns}) == 1
    return np.stack(columns, axis=1, dtype=None if is_small or is_uniform else object)


def _parameters(function: Callable[..., Any], reference: str, columns: Sequence[str]) -> list[str]:
    """The keyword for each column: the function's parameter of that name, however it is spelled."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # a built-in function may not tell
        return list(columns)
    named = [p.name for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    spellings = {simple_name(name): name for name in named}
    keywords = [c if c in named else spellings.get(simple_name(c), c) for c in columns or named]
    if len(columns) == len(named) and all(c[1:].isdigit() and c not in named for c in keywords):
        keywords = named  # a file without a header
    elif len(named) == len(signature.parameters):
        keywords = [keyword for keyword in keywords if keyword in named]
    try:
        signature.bind(**dict.fromkeys(keywords))
    except TypeError as error:
        raise InvalidInput(
            f"{reference} is called with one keyword argument to each column, and that fails: "
            f"{error}, given the columns {', '.join(map(repr, columns))}. "
            "If the function takes one array of rows, add --batch"
        ) from None
    return keywords
