"""ONNX in double precision: a matrix `rows` in, a vector `label` out."""

from __future__ import annotations

import json
import math
import sys
from fractions import Fraction
from typing import Any

import numpy as np

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.extras import optional
from npn.network.model import Network, used_units
from npn.network.parts import Unit, in_whole_numbers


def onnx_bytes(network: Network) -> tuple[bytes, list[str]]:
    """The file, and a warning if some unit's sum may be rounded."""
    if not network.inputs:
        raise InvalidInput("an ONNX model needs at least one input")
    onnx = optional("onnx")
    helper, types = onnx.helper, onnx.TensorProto
    nodes: list[Any] = []

    def node(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operator, inputs, [f"t{len(nodes)}"], **attributes))
        return f"t{len(nodes) - 1}"

    def constant(value: object, dtype: type = np.float64) -> str:
        return node("Constant", value=onnx.numpy_helper.from_array(np.array(value, dtype)))

    columns = {
        name: node("Gather", "rows", constant([k], np.int64), axis=1)
        for k, name in enumerate(network.names)
    }
    numbers = {each.name for each in network.inputs if each.type != "boolean"}
    inexact = []
    for unit in used_units(network):
        weights, threshold, is_exact = _in_doubles(unit, numbers)
        inexact += [] if is_exact else [unit.name]
        sources = [columns[source] for source in unit.weights] or [columns[network.names[0]]]
        total = node(
            "MatMul", node("Concat", *sources, axis=1), constant([[w] for w in weights or [0]])
        )
        columns[unit.name] = node(
            "Cast", node("GreaterOrEqual", total, constant(threshold)), to=types.DOUBLE
        )
    flat = node("Reshape", columns[network.output], constant([-1], np.int64))
    nodes.append(helper.make_node("Cast", [flat], ["label"], to=types.INT64))
    graph = helper.make_graph(
        nodes,
        "npn",
        [helper.make_tensor_value_info("rows", types.DOUBLE, ["N", len(network.inputs)])],
        [helper.make_tensor_value_info("label", types.INT64, ["N"])],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, {"npn.inputs": json.dumps(network.names)})
    warning = (
        f"the export is not exact: ONNX adds in floating point, so {', '.join(map(repr, inexact))} "
        "may differ on a row whose sum is within rounding of the threshold"
    )
    return model.SerializeToString(), [warning] * bool(inexact)


def _in_doubles(unit: Unit, numbers: set[str]) -> tuple[list[float], float, bool]:
    weights, threshold = in_whole_numbers(unit)
    if len(weights) == 1 and (weight := next(iter(weights.values()))):
        bound = Fraction(threshold, abs(weight))
        return [weight // abs(weight)], _least_reaching(bound), abs(bound) < 2**53
    mass = sum(map(abs, [*weights.values(), threshold]))
    scale = 1 if mass < 2**53 else mass
    is_exact = scale == 1 and numbers.isdisjoint(weights)
    return [weight / scale for weight in weights.values()], threshold / scale, is_exact


def _least_reaching(bound: Fraction) -> float:
    """The least double that prints as `bound` or more."""
    if abs(bound) > exact(sys.float_info.max):
        return math.inf if bound > 0 else -math.inf
    nearest = float(bound)
    return nearest if exact(nearest) >= bound else math.nextafter(nearest, math.inf)
