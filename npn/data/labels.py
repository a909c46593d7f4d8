"""Checking that what claims to be labels is labels."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.table import Bits, first_true
from npn.errors import InvalidInput

CLASSES_ADVICE = "; `npn recover` takes other classes"


class NoBit(InvalidInput):
    """A label is neither 0 nor 1."""


def _numbered(row: int) -> str:
    return f"row {row + 1}"


def as_labels(values: object, count: int, row_name: Callable[[int], str] = _numbered) -> Bits:
    """One label to each of `count` rows, each 0 or 1, false or true.

    `row_name` says what an error calls the row at a position.
    """
    try:
        array = np.asarray(values)
    except ValueError:  # lists of unequal lengths
        array = np.asarray(values, dtype=object)
    if array.ndim == 0:
        raise InvalidInput(f"expected {count} labels, one to a row, but got {reprlib.repr(values)}")
    if array.shape not in {(count,), (count, 1)}:
        got = " by ".join(map(str, array.shape))
        raise InvalidInput(f"expected {count} labels, one to a row, but got {got}")
    array = array.reshape(count)
    if array.dtype.kind in "biuf":
        is_label = (array == 0) | (array == 1)
    else:
        # Read them again, since one word among numbers has made numpy turn all into text.
        array = np.asarray(values, dtype=object).reshape(count)
        is_label = np.array([_is_label(value) for value in array], np.bool_)
    row = first_true(~is_label)
    if row is not None:
        raise NoBit(
            f"{row_name(row)} has the label {reprlib.repr(array.tolist()[row])}; "
            "a label is 0 or 1, false or true"
        )
    return array.astype(np.bool_)


def _is_label(value: object) -> bool:
    return isinstance(value, Number | np.bool_) and value in (0, 1)


def two_classes(labels: Any) -> NDArray[Any]:
    """The classes among the labels, in order. Bits are both classes, even if only one shows."""
    classes = np.unique(labels)
    if set(classes.tolist()) <= {0, 1}:
        return np.array([0, 1], classes.dtype)
    if len(classes) > 2:
        raise InvalidInput(
            f"there are {len(classes)} classes. Only binary classification is supported. "
            "Pass a function such as lambda rows: model.predict(rows) == one_class, "
            "or use `npn recover`, which takes several"
        )
    if len(classes) < 2:
        raise InvalidInput(f"there is only one class, {classes[0]}, and a network tells two apart")
    return np.asarray(classes)


def as_bits(labels: Any, classes: NDArray[Any] | None) -> object:
    """Whether each label is the second class. Others are left as they are, for `as_labels`."""
    if classes is None or not set(np.ravel(labels).tolist()) <= set(classes.tolist()):
        return labels
    return np.asarray(labels) == classes[1]


def is_one_class(labels: Bits) -> bool:
    """Whether no two of the labels differ."""
    return bool(labels.all() or not labels.any())
