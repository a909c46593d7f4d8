"""ONNX in double precision: a matrix `rows` in, a vector `label` out."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from npn.data.numbers import WHOLE_FLOAT_LIMIT, exact
from npn.errors import InvalidInput
from npn.extras import optional
from npn.formats.exports.writing import (
    Export,
    origin_comment,
    rounding_warnings,
    score_scale,
    whole_columns,
)
from npn.model.conditions import Field, label_of
from npn.model.fast_units import nearest_float
from npn.model.model import Model
from npn.model.scores import Above, Amount, Branch, FirstThatHolds, Greatest, Term
from npn.model.text import condition_text, name_text
from npn.model.units import Unit, bit_names, in_whole_numbers

# Fixed, so that the file does not need as new a runtime as the library that wrote it.
_OPSET = 17
_IR_VERSION = 8


class _Doubles(NamedTuple):
    """A unit as ONNX will compute it."""

    weights: list[float]
    threshold: float
    is_exact: bool


def onnx_file(model: Model) -> Export:
    if not model.fields:
        raise InvalidInput("an ONNX model needs at least one input")
    for name in model.schema_read.with_categories:
        raise InvalidInput(f"ONNX takes numbers, but {name!r} has categories; write .py or .sql")
    labels = _labels(model)
    onnx = optional("onnx")
    helper, graph = onnx.helper, _Graph(onnx, model)
    graph.add("Reshape", graph.answer(labels), graph.constant([-1], np.int64), output="label")
    rows = helper.make_tensor_value_info("rows", onnx.TensorProto.DOUBLE, ["N", len(model.fields)])
    label_type = helper.np_dtype_to_tensor_dtype(labels.dtype)
    label = helper.make_tensor_value_info("label", label_type, ["N"])
    file = helper.make_model(
        helper.make_graph(graph.nodes, "npn", [rows], [label]),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        doc_string=origin_comment(model, "").strip(),
    )
    helper.set_model_props(file, {"npn.inputs": json.dumps(model.names)})
    return Export(file.SerializeToString(), rounding_warnings("ONNX", graph.rounded))


def _labels(model: Model) -> Any:
    """Those of the read-out, in an array of the output's type. For an amount it is empty."""
    labels = [label_of(each) for each in model.read_out.classes]
    if labels and all(isinstance(each, str) for each in labels):
        return np.array(labels, object)
    array = np.array(labels)
    if array.dtype.kind not in "if" or array.tolist() != labels:
        raise InvalidInput(f"no one type of ONNX holds the classes {labels}; write .py or .sql")
    return array


class _Graph:
    """The nodes so far. A method adds some, and returns the name of a column that they give."""

    def __init__(self, onnx: Any, model: Model) -> None:
        self._onnx, self._model = onnx, model
        self.nodes: list[Any] = []
        self.rounded: list[str] = []
        self._values: dict[str, str] = {}
        """The column of doubles of each input and signal."""
        shape = self.add("Shape", self._column(0))
        self._zeros = self._double(self.add("ConstantOfShape", shape))
        whole = whole_columns(model)
        for position, field in enumerate(model.fields):
            if field.name in model.schema_read.fields:
                self._read(field, self._column(position), must_be_whole=field.name in whole)
        bits = bit_names(model.schema.inputs, model.wiring)
        for unit in model.wiring:
            weights, threshold, is_exact = _in_doubles(unit, bits)
            if not is_exact:
                self.rounded.append(f"{name_text(unit.name)} = {condition_text(unit)}")
            total = self._sum(zip(unit.weights, weights, strict=True))
            fires = self.add("GreaterOrEqual", total, self.constant(threshold))
            self._values[unit.name] = self._double(fires)

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"t{len(self.nodes)}"
        self.nodes.append(self._onnx.helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: object, dtype: Any = np.float64) -> str:
        tensor = self._onnx.numpy_helper.from_array(np.array(value, dtype))
        return self.add("Constant", value=tensor)

    def answer(self, labels: Any) -> str:
        """Each class gets a column, and the first of the greatest wins."""
        scale, is_exact = score_scale(self._model)
        if not is_exact:
            self.rounded.append("the score")
        scores = [
            reduce(
                lambda a, b: self.add("Add", a, b),
                [self._term(x, scale) for x in score],
                self._zeros,
            )
            for score in self._model.scores
        ]
        match self._model.read_out:
            case Amount():
                return self.add("Div", scores[0], self.constant(scale))
            case FirstThatHolds(signals):
                rivals = [*(self._values[name] for name in signals), self._all(Fraction(1, 2))]
            case Above(cut_off):
                rivals = [self._all(cut_off * scale), *scores]
            case Greatest():
                rivals = scores
        position = self.add("ArgMax", self.add("Concat", *rivals, axis=1), axis=1)
        return self.add("Gather", self.constant(labels, labels.dtype), position)

    def _read(self, field: Field, cells: str, *, must_be_whole: bool) -> None:
        """ONNX cannot raise, so a cell that the model does not know gets an index out of range."""
        if field.may_be_empty:
            is_empty = self.add("IsNaN", cells)
            self._values[self._model.schema.marks[field.name]] = self._double(is_empty)
            cells = self.add("Where", is_empty, self._zeros, cells)
        nearest = self.add("Floor", cells) if must_be_whole else cells
        if field.type == "boolean":
            nearest = self._double(self.add("Greater", cells, self._zeros))
        # A difference, since it is NaN for NaN and for infinity.
        is_known = self.add("Equal", self.add("Sub", cells, nearest), self._zeros)
        index = self.add("Cast", self.add("Not", is_known), to=self._onnx.TensorProto.INT64)
        message = f"column {field.name!r} has a cell that the model does not know"
        checked = self.add("Gather", self.constant([0]), index, name=message)
        self._values[field.name] = self.add("Add", cells, checked)

    def _term(self, term: Term, scale: int) -> str:
        if isinstance(term, Branch):
            is_on = self.add("Greater", self._values[term.signal], self._zeros)
            sides = (self._term(side, scale) for side in (term.then, term.otherwise))
            return self.add("Where", is_on, *sides)
        constant = self.constant(nearest_float(term.constant * scale))
        weights = [(name, nearest_float(weight * scale)) for name, weight in term.weights]
        return self.add("Add", constant, self._sum(weights)) if weights else constant

    def _sum(self, weights: Iterable[tuple[str, float]]) -> str:
        pairs = list(weights)
        if not pairs:
            return self._zeros
        matrix = self.add("Concat", *(self._values[name] for name, _ in pairs), axis=1)
        return self.add("MatMul", matrix, self.constant([[weight] for _, weight in pairs]))

    def _all(self, value: Fraction) -> str:
        return self.add("Add", self._zeros, self.constant(nearest_float(value)))

    def _column(self, position: int) -> str:
        return self.add("Gather", "rows", self.constant([position], np.int64), axis=1)

    def _double(self, values: str) -> str:
        return self.add("Cast", values, to=self._onnx.TensorProto.DOUBLE)


def _in_doubles(unit: Unit, bits: Collection[str]) -> _Doubles:
    """Doubles are exact for bits with moderate weights, and for a cut-off, which adds nothing."""
    whole, threshold = in_whole_numbers(unit)
    weights = list(whole.values())
    if len(weights) == 1 and weights[0] != 0:
        sign = 1 if weights[0] > 0 else -1
        bound = Fraction(threshold, abs(weights[0]))
        return _Doubles([sign], _least_reaching(bound), is_exact=abs(bound) < WHOLE_FLOAT_LIMIT)
    largest_sum = sum(map(abs, [*weights, threshold]))
    is_moderate = largest_sum < WHOLE_FLOAT_LIMIT
    scale = 1 if is_moderate else largest_sum  # so that no double overflows
    is_exact = is_moderate and all(source in bits for source in whole)
    return _Doubles([weight / scale for weight in weights], threshold / scale, is_exact)


def _least_reaching(bound: Fraction) -> float:
    """The least double that prints as `bound` or more."""
    if abs(bound) > exact(sys.float_info.max):
        return math.inf if bound > 0 else -math.inf
    nearest = float(bound)
    return nearest if exact(nearest) >= bound else math.nextafter(nearest, math.inf)
