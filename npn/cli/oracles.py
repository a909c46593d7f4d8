"""What `--oracle` names, and the columns of the sample that it reads."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from npn.errors import InvalidInput
from npn.files import located
from npn.formats.tables import TableFile
from npn.network.model import load
from npn.network.table import Table
from npn.oracles.black_box import BlackBox, by_batch, by_row
from npn.oracles.python_code import load_function


@dataclass(frozen=True)
class NamedOracle:
    black_box: BlackBox
    table: Table
    """The sample's columns that the oracle reads, under the oracle's names for them."""


def open_oracle(reference: str, sample: TableFile, columns: list[str], batch: bool) -> NamedOracle:
    """`columns` are those of `sample` that may serve as inputs."""
    if not reference.endswith(".py") and (":" not in reference or Path(reference).exists()):
        network = load(reference)
        table = sample.table(network.names)
        with located(sample.path):
            network.predict(table)  # so that a bad cell is blamed on the file, not on a query
        return NamedOracle(lambda rows: network.predict(rows) == 1, table)
    function = load_function(reference)
    if batch:
        return NamedOracle(by_batch(function, _as_array), sample.table(columns))
    return NamedOracle(by_row(function), sample.table(_parameters(function, reference, columns)))


def _as_array(table: Table) -> NDArray[np.generic]:
    columns = list(table.columns.values())
    is_small = all(column.dtype != np.int64 or np.abs(column).max() < 2**53 for column in columns)
    is_uniform = len({column.dtype for column in columns}) == 1
    return np.stack(columns, axis=1, dtype=None if is_small or is_uniform else object)


def _parameters(
    function: Callable[..., object], reference: str, columns: Sequence[str]
) -> list[str]:
    """The keyword for each column: the function's parameter of that name, in any letter case."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # a built-in function may not tell
        return list(columns)
    spellings = {name.casefold(): name for name in signature.parameters}
    keywords = [
        name if name in signature.parameters else spellings.get(name.casefold(), name)
        for name in columns
    ]
    try:
        signature.bind_partial(**dict.fromkeys(keywords))
        signature.bind(**dict.fromkeys(keywords))
    except TypeError as error:
        raise InvalidInput(
            f"{reference} is called with one keyword argument to each column, and that fails: "
            f"{error}. Name a column of labels with --label; if the function takes one array "
            "of rows, add --batch"
        ) from None
    return keywords
