"""From the arguments of `case.model` to a model and its bounds."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

from npn.data.containers import as_table
from npn.data.table_file import TableFile, read_table
from npn.errors import InvalidInput
from npn.files import located
from npn.formats.circuits import Reading, is_circuit
from npn.network.model import Network
from npn.network.ranges import Bounds, bounds_of_pairs, bounds_of_sample
from npn.oracles.rows import row_oracle
from npn_spec.language.rows import Given

_ROWS = "the given rows"


def given_model(source: object, within: object, signal: str | None, folder: Path) -> Given:
    """Paths start from `folder`, and a reader sees them as they were written."""
    is_path = isinstance(source, str | os.PathLike)
    if signal is not None and not (is_path and is_circuit(str(source))):
        raise InvalidInput("signal chooses an output of a circuit")
    if is_path:
        name, network = str(source), Reading(signal).network(folder / str(source))
    elif isinstance(source, Network):
        name, network = "network", source
    else:
        return _black_box(source, within, folder)
    return Given(name, network, _bounds(network, within, folder), signal)


def _bounds(network: Network, within: object, folder: Path) -> Bounds:
    if within is None:
        return Bounds()
    if isinstance(within, Mapping):
        return bounds_of_pairs(network.inputs, within, "the given ranges")
    if isinstance(within, str | os.PathLike):
        sample = _file(folder / within).table(network.names)
        return bounds_of_sample(network.inputs, sample, str(within))
    with located("within"):
        sample = as_table(within, network.names, only=network.names)
    return bounds_of_sample(network.inputs, sample, _ROWS)


def _black_box(source: object, within: object, folder: Path) -> Given:
    if not isinstance(source, Callable) and not hasattr(source, "predict"):  # type: ignore[arg-type]
        raise InvalidInput(
            "a model is a path, an npn.Network, a function or a fitted model, "
            f"and not {type(source).__name__}"
        )
    name = getattr(source, "__name__", type(source).__name__)
    if within is None or isinstance(within, Mapping):
        raise InvalidInput(
            f"{name} is a black box, so within must give its rows: a file, a frame or an array"
        )
    if isinstance(within, str | os.PathLike):
        oracle, rows_name = row_oracle(source, name, _file(folder / within)), str(within)
    else:
        oracle, rows_name = row_oracle(source, name, within), _ROWS
    return Given(name, oracle, bounds_of_sample(oracle.inputs, oracle.sample, rows_name))


def _file(path: Path) -> TableFile:
    file = read_table(path)
    for message in file.grid.warnings:
        warnings.warn(f"{path}: {message}", stacklevel=1)
    return file
