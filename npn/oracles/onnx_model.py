"""ONNX files as black boxes."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.data.column import gaps_in
from npn.data.labels import as_bits, two_classes
from npn.data.table import Table, simple_name
from npn.errors import InvalidInput
from npn.extras import optional
from npn.formats.fitted.onnx_runtime import GENERIC_NAME, ONLY_FATAL
from npn.oracles.black_box import BlackBox, by_batch
from npn.oracles.classes import Classes, wants_bits

_ONNX_TYPES = {"float": "float32", "double": "float64", "string": "object"}


def _onnx_classes(path: str) -> NDArray[Any] | None:
    """Those that the last of its classifier nodes lists, or else its constant named `classes`."""
    onnx = optional("onnx")
    graph = onnx.load(path, load_external_data=False).graph
    lists = [
        onnx.numpy_helper.to_array(each, str(Path(path).parent)).ravel().tolist()
        for each in graph.initializer
        if each.name.endswith("classes")
    ]
    lists += [
        [*each.ints, *(text.decode() for text in each.strings)]
        for node in graph.node
        for each in node.attribute
        if each.name.startswith("classlabels_")
    ]
    return two_classes(lists[-1]) if lists else None


def _element_type(onnx_input: Any) -> str:
    kind: str = onnx_input.type.removeprefix("tensor(").removesuffix(")")
    return _ONNX_TYPES.get(kind, kind)


class OnnxModel:
    """It takes one matrix of all columns, or an input to each. Its first output is the label."""

    def __init__(
        self, path: str, warn: Callable[[str], None], classes: Classes | None = None
    ) -> None:
        runtime = optional("onnxruntime")
        options = runtime.SessionOptions()
        options.log_severity_level = ONLY_FATAL
        try:
            self._session = runtime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise InvalidInput(f"{path}: onnxruntime cannot load this: {error}") from None
        self._path, self._inputs = path, self._session.get_inputs()
        if not self._inputs:
            raise InvalidInput(f"{path}: this model has no input")
        self._classes = classes
        self._two_classes = _onnx_classes(path) if wants_bits(classes) else None
        self._warn = warn

    def names(self, columns: Sequence[str]) -> list[str]:
        """The columns that the model reads, in its order."""
        if len(self._inputs) > 1:
            return [each.name for each in self._inputs]
        if stored := self._session.get_modelmeta().custom_metadata_map.get("npn.inputs"):
            return list(json.loads(stored))
        width = self._inputs[0].shape[-1] if self._inputs[0].shape else None
        if width == 1 or len(self._inputs[0].shape) == 1:
            own = self._inputs[0].name
            if simple_name(own) in map(simple_name, columns):
                return [own]
            if len(columns) == 1 and not GENERIC_NAME.fullmatch(own):
                self._warn(f"{self._path}: the input {own!r} is given the column {columns[0]!r}")
        if isinstance(width, int) and width != len(columns):
            raise InvalidInput(
                f"{self._path} takes {width} columns, but the sample has {len(columns)}; "
                "leave some out with --label or --ignore"
            )
        return list(columns)

    def types(self, names: Sequence[str]) -> dict[str, str]:
        """numpy's name for the type in which the model takes each of the columns `names`."""
        inputs = self._inputs * len(names) if len(self._inputs) == 1 else self._inputs
        return {name: _element_type(each) for name, each in zip(names, inputs, strict=True)}

    @property
    def black_box(self) -> BlackBox:
        return by_batch(self._predict, lambda table: table, self._classes)

    def _predict(self, table: Table) -> object:
        shape = self._inputs[0].shape
        size = shape[0] if shape and isinstance(shape[0], int) else table.height
        # A model may be exported for batches of one size. The first rows fill up the last batch.
        rows = np.resize(np.arange(table.height), (math.ceil(table.height / size), size))
        return np.concatenate([self._run(table.take(batch)) for batch in rows])[: table.height]

    def _run(self, table: Table) -> Any:
        columns = []
        for name, kind in self.types(table.names).items():
            cells = table.columns[name]
            if (gaps := gaps_in(cells)).any():
                if np.dtype(kind).kind in "biu":
                    raise InvalidInput(f"the model's input for {name!r} holds no empty cells")
                cells = np.where(gaps, np.array("" if kind == "object" else np.nan, object), cells)
            columns.append(cells.astype(kind))
            if columns[-1].dtype.kind in "biu" and (columns[-1] != table.columns[name]).any():
                raise InvalidInput(f"the model's input for {name!r} holds only {kind} values")
        parts = [column[:, None] for column in columns]
        feeds = {
            each.name: part.ravel() if len(each.shape) == 1 else part
            for each, part in zip(
                self._inputs, parts if len(self._inputs) > 1 else [np.hstack(parts)], strict=True
            )
        }
        return np.asarray(as_bits(self._session.run(None, feeds)[0], self._two_classes))
