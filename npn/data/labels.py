"""Checking that what claims to be labels is labels."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from numbers import Number

import numpy as np

from npn.data.table import Bits
from npn.errors import InvalidInput


def as_labels(values: object, count: int, row_name: Callable[[int], str]) -> Bits:
    """One label to each of `count` rows, each 0 or 1, false or true."""
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.asarray(values, dtype=object)
    if array.ndim == 0:
        raise InvalidInput(f"expected {count} labels, one to a row, but got {reprlib.repr(values)}")
    if array.shape not in {(count,), (count, 1)}:
        got = " by ".join(map(str, array.shape))
        raise InvalidInput(f"expected {count} labels, one to a row, but got {got}")
    array = array.reshape(count)
    if array.dtype.kind in "biuf":
        valid = (array == 0) | (array == 1)
    else:
        array = np.asarray(values, dtype=object).reshape(count)
        valid = np.array([isinstance(v, Number | np.bool_) and v in (0, 1) for v in array], bool)
    if not valid.all():
        row = int(np.argmin(valid))
        raise InvalidInput(
            f"{row_name(row)} has the label {reprlib.repr(array.tolist()[row])}; "
            "a label is 0 or 1, false or true"
        )
    return array.astype(np.bool_)
