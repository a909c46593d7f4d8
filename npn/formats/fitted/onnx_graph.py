"""A walk through an ONNX graph, from its inputs to its first output, by a table of operators."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np

from npn.deadline import check_time
from npn.extras import optional
from npn.formats.fitted import onnx_columns, onnx_scores, onnx_trees
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.onnx_values import Answer, Node, Notes, Scores, Value
from npn.model.scores import Amount

_OPERATORS = onnx_columns.OPERATORS | onnx_scores.OPERATORS | onnx_trees.OPERATORS
_NAMES = {key[0] for key in _OPERATORS}
_DOMAINS = ("", "ai.onnx", "ai.onnx.ml")


class Graph:
    """The nodes that the first output needs. What only makes probabilities is left out."""

    def __init__(self, file: Any) -> None:
        if file.functions:
            raise Unreadable(f"the ONNX function {file.functions[0].name}")
        self._output = file.graph.output[0].name
        self._constants = {each.name: _array(each) for each in file.graph.initializer}
        self._nodes: list[Node] = []
        needed = {self._output}
        finds_nan = any(x.domain == "ai.onnx.ml" and x.version >= 4 for x in file.opset_import)
        for node in reversed(file.graph.node):
            if needed.intersection(node.output):
                needed.update(node.input)
                self._nodes.append(_node(node, finds_nan))
        self._nodes.reverse()
        # A later operator may be strange only because of an earlier one, so the first is named.
        for each in self._nodes:
            if each.operator not in _NAMES:
                raise each.unreadable()
        made = {name for each in self._nodes for name in each.outputs}
        if unknown := needed - made - {"", *self._constants, *(x.name for x in file.graph.input)}:
            raise ValueError(f"nothing makes the tensor {min(unknown)!r}")

    def answer(self, inputs: Mapping[str, Value], notes: Notes) -> Answer:
        values: dict[str, Value] = {**self._constants, **inputs}
        for node in self._nodes:
            check_time()
            given = [values.get(name) for name in node.inputs]
            kinds = (kind for kind, _ in groupby(map(type, given)))
            operator = _OPERATORS.get((node.operator, *kinds))
            if operator is None:
                raise node.unreadable("on such inputs")
            values[node.outputs[0]] = operator(node, notes, *given)
        match values.get(self._output):
            case Answer() as answer:
                return answer
            case Scores(columns=(column,)) as scores if not column.path:
                return Answer(scores, Amount())
            case Scores(columns=(column,)):
                raise Unreadable(f"the ONNX operator {column.path[0].split()[0]} on a score")
        raise Unreadable("an ONNX graph whose first output is no label and no single amount")


def _node(node: Any, finds_nan: bool) -> Node:
    helper = optional("onnx").helper
    name = node.op_type if node.domain in _DOMAINS else f"{node.domain}.{node.op_type}"
    attributes = {each.name: _plain(helper.get_attribute_value(each)) for each in node.attribute}
    return Node(name, tuple(node.input), tuple(node.output), attributes, finds_nan)


def _plain(value: Any) -> Any:
    if isinstance(value, list) and value and isinstance(value[0], bytes):
        return [each.decode() for each in value]
    if isinstance(value, optional("onnx").TensorProto):
        return _array(value).ravel().tolist()
    return value.decode() if isinstance(value, bytes) else value


def _array(tensor: Any) -> Any:
    if tensor.external_data or tensor.data_location:
        raise Unreadable(f"the ONNX tensor {tensor.name!r}, which is kept in another file,")
    return np.asarray(optional("onnx").numpy_helper.to_array(tensor))
