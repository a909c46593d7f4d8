"""Trained models as black boxes: scikit-learn's estimators, and ONNX files."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np

from npn.data.table import Table
from npn.errors import InvalidInput
from npn.extras import optional
from npn.oracles.black_box import BlackBox, by_batch

_ONNX_TYPES = {"float": "float32", "double": "float64"}
_ONLY_FATAL = 4  # the level of onnxruntime's log


def predictor(model: Any) -> Callable[[Any], object]:
    """A function, or an estimator's `predict`. The second of a classifier's classes counts as 1."""
    function: Callable[[Any], object] = getattr(_owner(model), "predict", model)
    if not callable(function):
        raise InvalidInput(
            "the oracle must be a function of a batch of rows, or have a predict method"
        )
    classes = model_classes(model)
    if not classes:
        return function
    return lambda rows: as_bits(function(rows), classes)


def model_classes(model: Any) -> list[Any]:
    """A classifier's two classes, unless they are 0 and 1."""
    return _two(list(getattr(_owner(model), "classes_", [])))


def as_bits(labels: object, classes: Sequence[Any]) -> object:
    """Labels of two classes as bits. Anything else is left as it is, for the usual checks."""
    if not classes or not set(np.ravel(cast(Any, labels)).tolist()) <= set(classes):
        return labels
    return np.asarray(labels) == classes[1]


def _owner(model: Any) -> Any:
    """The model itself, if it was given as its `predict` method."""
    is_method = getattr(model, "__name__", "") == "predict"
    return getattr(model, "__self__", None) if is_method else model


def _two(classes: list[Any]) -> list[Any]:
    """The classes, which must be two; or none, if they are bits already."""
    if set(classes) <= {0, 1}:
        return []
    if len(classes) != 2:
        raise InvalidInput(
            f"the model has {len(classes)} classes, and a network has two; "
            "pass a function such as lambda rows: model.predict(rows) == one_class"
        )
    return classes


def _onnx_classes(path: str) -> list[Any]:
    """Those that the last of its classifier nodes lists."""
    graph = optional("onnx").load(path, load_external_data=False).graph
    lists = [
        [*each.ints, *(text.decode() for text in each.strings)]
        for node in graph.node
        for each in node.attribute
        if each.name.startswith("classlabels_")
    ]
    return _two(sorted(lists[-1])) if lists else []


class OnnxModel:
    """It takes one matrix of all columns, or an input to each. Its first output is the label."""

    def __init__(self, path: str) -> None:
        runtime = optional("onnxruntime")
        options = runtime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL
        try:
            self._session = runtime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise InvalidInput(f"{path}: onnxruntime cannot load this: {error}") from None
        self._path, self._inputs = path, self._session.get_inputs()
        self._classes = _onnx_classes(path)

    def names(self, columns: Sequence[str]) -> list[str]:
        """The columns that the model reads, in its order."""
        if len(self._inputs) > 1:
            return [each.name for each in self._inputs]
        if stored := self._session.get_modelmeta().custom_metadata_map.get("npn.inputs"):
            return list(json.loads(stored))
        width = self._inputs[0].shape[-1] if self._inputs and self._inputs[0].shape else None
        if isinstance(width, int) and width != len(columns):
            raise InvalidInput(
                f"{self._path} takes {width} columns, but the sample has {len(columns)}; "
                "leave some out with --label or --ignore"
            )
        return list(columns)

    @property
    def black_box(self) -> BlackBox:
        return by_batch(self._predict, lambda table: table)

    def _predict(self, table: Table) -> object:
        if self._inputs[0].shape[:1] == [1] and table.height > 1:  # exported for one row at a time
            return np.concatenate(
                [self._run(table.take(np.array([r]))) for r in range(table.height)]
            )
        return self._run(table)

    def _run(self, table: Table) -> Any:
        matrix = np.stack(list(table.columns.values()), axis=1)
        feeds = {}
        for each, part in zip(
            self._inputs, np.split(matrix, len(self._inputs), axis=1), strict=True
        ):
            kind = each.type.removeprefix("tensor(").removesuffix(")")
            feed = part.astype(_ONNX_TYPES.get(kind, kind))
            if feed.dtype.kind in "biu" and (feed != part).any():
                raise InvalidInput(f"the model's input {each.name!r} holds only {kind} values")
            feeds[each.name] = feed.ravel() if len(each.shape) == 1 else feed
        return np.asarray(as_bits(self._session.run(None, feeds)[0], self._classes))
