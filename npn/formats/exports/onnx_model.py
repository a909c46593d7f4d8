"""ONNX in double precision: a matrix `rows` in, a vector `label` out."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Collection
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from npn.data.numbers import WHOLE_FLOAT_LIMIT, exact
from npn.errors import InvalidInput
from npn.extras import optional
from npn.formats.exports.rounding import rounding_warnings
from npn.formats.exports.stand_ins import origin_lines
from npn.model.network.network import Network, used_units
from npn.model.rule.rule import Rule, class_network, is_truth, used_fields
from npn.model.text import condition_text
from npn.model.units import Unit, bit_names, in_whole_numbers

# Fixed, so that the file does not need as new a runtime as the library that wrote it.
_OPSET = 17
_IR_VERSION = 8


class _Doubles(NamedTuple):
    """A unit as ONNX will compute it."""

    weights: list[float]
    threshold: float
    is_exact: bool


class _Nodes:
    """The nodes of a graph so far. Each method adds one, and returns the name of its output."""

    def __init__(self, onnx: Any) -> None:
        self._onnx = onnx
        self.all: list[Any] = []

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"t{len(self.all)}"
        self.all.append(self._onnx.helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, value: object, dtype: type = np.float64) -> str:
        tensor = self._onnx.numpy_helper.from_array(np.array(value, dtype))
        return self.add("Constant", value=tensor)


def onnx_bytes(model: Network | Rule) -> tuple[bytes, list[str]]:
    """The file, and a warning if some sum may be rounded."""
    network = model if isinstance(model, Network) else _network_of(model)
    content, inexact = _graph(network, " ".join(origin_lines(model, ".onnx")))
    sums = [each.name if isinstance(model, Network) else condition_text(each) for each in inexact]
    return content, rounding_warnings("ONNX", sums)


def _network_of(rule: Rule) -> Network:
    """With an input to each field."""
    used = used_fields(rule)
    obstacles = [] if is_truth(rule) else ["this rule gives classes"]
    obstacles += [f"{field.name!r} has categories" for field in used if field.categories]
    obstacles += [f"{field.name!r} may be empty" for field in used if field.may_be_empty]
    if obstacles:
        raise InvalidInput(
            f"an ONNX export takes numbers and gives 0 or 1, but {obstacles[0]}; write .py or .sql"
        )
    network = class_network(rule, True)
    inputs = [each for each in network.inputs if each.name in rule.names]
    return Network(inputs, network.units, network.output)


def _graph(network: Network, comment: str) -> tuple[bytes, list[Unit]]:
    """The file, and the units whose sums may be rounded."""
    if not network.inputs:
        raise InvalidInput("an ONNX model needs at least one input")
    onnx = optional("onnx")
    helper, types = onnx.helper, onnx.TensorProto
    nodes = _Nodes(onnx)
    columns = {
        name: nodes.add("Gather", "rows", nodes.constant([position], np.int64), axis=1)
        for position, name in enumerate(network.names)
    }
    bits = bit_names(network.inputs, network.units)
    inexact = []
    for unit in used_units(network):
        doubles = _in_doubles(unit, bits)
        if not doubles.is_exact:
            inexact.append(unit)
        sources, weights = [columns[source] for source in unit.weights], doubles.weights
        if not sources:  # a constant gets its number of rows from a column, with the weight 0
            sources, weights = [columns[network.names[0]]], [0]
        matrix = nodes.add("Concat", *sources, axis=1)
        total = nodes.add("MatMul", matrix, nodes.constant([[weight] for weight in weights]))
        fires = nodes.add("GreaterOrEqual", total, nodes.constant(doubles.threshold))
        columns[unit.name] = nodes.add("Cast", fires, to=types.DOUBLE)
    flat = nodes.add("Reshape", columns[network.output], nodes.constant([-1], np.int64))
    nodes.add("Cast", flat, output="label", to=types.INT64)

    graph = helper.make_graph(
        nodes.all,
        "npn",
        [helper.make_tensor_value_info("rows", types.DOUBLE, ["N", len(network.inputs)])],
        [helper.make_tensor_value_info("label", types.INT64, ["N"])],
    )
    opsets = [helper.make_opsetid("", _OPSET)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
    helper.set_model_props(model, {"npn.inputs": json.dumps(network.names)})
    if comment:
        model.doc_string = comment
    return model.SerializeToString(), inexact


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
