"""Lines of plain numbers, parsed by Arrow, which takes a third of the time that numpy does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_READ_OTHERWISE = "0x", "0X", "\ufeff"
"""Arrow would take a hexadecimal number, and skip a byte order mark."""


def plain_columns(text: str, delimiter: str, types: Sequence[str]) -> list[NDArray[Any]] | None:
    """The columns of lines without quotes; `None` unless every cell is of its column's type.

    The types are numpy's. A column of the type `U1` is not needed, and comes out blank.
    """
    import pyarrow  # not at the top, since most commands read no long table
    from pyarrow import csv

    if any(sign[-1] in text and sign in text for sign in _READ_OTHERWISE):
        return None
    names = [str(position) for position in range(len(types))]
    kinds = [each if each in ("int64", "float64") else "string" for each in types]
    content = text.encode()
    try:
        table = csv.read_csv(
            pyarrow.py_buffer(content),
            csv.ReadOptions(use_threads=False, column_names=names, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=delimiter),
            csv.ConvertOptions(column_types=dict(zip(names, kinds, strict=True)), null_values=[]),
        )
    except pyarrow.ArrowInvalid:
        return None
    return [_as_numpy(column, kind) for column, kind in zip(table.columns, types, strict=True)]


def _as_numpy(column: Any, kind: str) -> NDArray[Any]:
    if kind == "U1":
        return np.zeros(len(column), kind)
    if kind == "O":
        return np.array(column.to_pylist(), object)
    # The text was one block, and so is one chunk. Arrow's own `to_numpy` would import pandas.
    return np.frombuffer(column.chunk(0).buffers()[1], kind, len(column))
