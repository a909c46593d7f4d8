"""The ONNX operators that pick, scale, fill and encode columns, in onnxruntime's own floats."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.extras import optional
from npn.formats.fitted.features import Feature, OfCategories, OfNumbers, Operation, Run
from npn.formats.fitted.floats import above, below
from npn.formats.fitted.onnx_values import (
    FLOATS,
    TEXT,
    TRUNCATED,
    WHOLES,
    Cells,
    Node,
    Notes,
    Operator,
)

# For a LabelEncoder: by the attribute with its values, their type and that of a key without one.
_LABELS = {
    "values_int64s": ("int64", "default_int64", -1),
    "values_floats": ("float32", "default_float", -0.0),
    "values_strings": (TEXT, "default_string", "_Unused"),
}


def type_named(number: int) -> str:
    """numpy's name for one of ONNX's types."""
    return str(optional("onnx").helper.tensor_dtype_to_np_dtype(number).name)


def as_floats(node: Node, cells: Cells, type: str) -> Cells:
    if cells.type not in FLOATS + WHOLES:
        raise node.unreadable(f"on {'texts' if cells.type == TEXT else 'truncated numbers'}")
    if type == "float32" != cells.type:
        return cells.mapped(lambda feature: feature.as_float32(), type=type)
    return Cells(cells.features, type)


def _identity(node: Node, notes: Notes, cells: Cells) -> Cells:
    return cells


def _concat(node: Node, notes: Notes, *parts: Cells) -> Cells:
    if len({part.type for part in parts}) > 1:
        raise node.unreadable("on truncated numbers")
    joined = np.concatenate([part.features for part in parts], _axis(node, parts[0]))
    return Cells(joined, parts[0].type)


def _gather(node: Node, notes: Notes, cells: Cells, positions: NDArray[Any]) -> Cells:
    return Cells(np.take(cells.features, positions, _axis(node, cells)), cells.type)


def _extract(node: Node, notes: Notes, cells: Cells, positions: NDArray[Any]) -> Cells:
    if cells.features.ndim == 1:
        raise node.unreadable("across rows")
    return Cells(np.take(cells.features, positions.ravel(), -1), cells.type)


def _axis(node: Node, cells: Cells) -> int:
    axis: int = node.get("axis", 0) % cells.features.ndim
    if axis == 0:
        raise node.unreadable("across rows")
    return axis


def _reshape(node: Node, notes: Notes, cells: Cells, shape: NDArray[Any]) -> Cells:
    rows, *others = shape.tolist()
    if rows != -1 or math.prod(others) != cells.features.size:
        raise node.unreadable("across rows")
    return Cells(cells.features.reshape(1, *others), cells.type)


def _cast(node: Node, notes: Notes, cells: Cells) -> Cells:
    type = type_named(node.get("to"))
    if type == cells.type or (type, cells.type) == ("int64", TRUNCATED):
        return cells
    if type in FLOATS:
        return as_floats(node, cells, type)
    if type == "int64" and cells.type in FLOATS + WHOLES:
        notes.needed += list(cells.features.flat)  # C leaves the cast of NaN undefined
        return Cells(cells.features, TRUNCATED if cells.type in FLOATS else type)
    if type == "bool" and cells.type in WHOLES:
        return cells.mapped(lambda feature: feature.coded({0.0: 0.0}, 1.0, 1.0), type=type)
    raise node.unreadable(f"from {cells.type} to {type}")


def _arithmetic(
    operation: Operation, node: Node, notes: Notes, cells: Cells, operands: NDArray[Any]
) -> Cells:
    if cells.type not in FLOATS:
        raise node.unreadable("on integers")
    # A double has so many digits that to round it again is the same as to work in float32.
    results = cells.mapped(lambda x, y: x.then(operation, float(y)), operands, type="float64")
    return as_floats(node, results, cells.type)


def _scaler(node: Node, notes: Notes, cells: Cells) -> Cells:
    cells = as_floats(node, cells, "float64" if cells.type == "float64" else "float32")
    cells = _arithmetic("-", node, notes, cells, np.array(node.get("offset")))
    cells = _arithmetic("*", node, notes, cells, np.array(node.get("scale")))
    return as_floats(node, cells, "float32")


def _clip(node: Node, notes: Notes, cells: Cells, low: NDArray[Any], high: NDArray[Any]) -> Cells:
    if cells.type not in FLOATS or not low.item() <= high.item():
        raise node.unreadable("with such bounds")
    return cells.mapped(lambda feature: feature.clipped(low.item(), high.item()))


def _imputer(node: Node, notes: Notes, cells: Cells) -> Cells:
    if cells.type == TRUNCATED:
        raise node.unreadable("on truncated numbers")
    kind = "float" if cells.type in FLOATS else "int64"
    old = notes.code(node.get(f"replaced_value_{kind}", 0))
    fills = np.array([notes.code(each) for each in node.get(f"imputed_value_{kind}s")])
    if math.isnan(old):
        return cells.mapped(lambda feature, fill: feature.filled(fill), fills)
    return cells.mapped(lambda feature, fill: feature.replaced({old: fill}), fills)


def _one_hot(node: Node, notes: Notes, cells: Cells) -> Cells:
    keys = node.get("cats_strings" if cells.type == TEXT else "cats_int64s")
    if cells.type in FLOATS:
        notes.needed += list(cells.features.flat)
        cells = Cells(cells.features, TRUNCATED)
    if not node.get("zeros", 1):
        notes.needed += list(_looked_up(node, notes, cells, keys, [0] * len(keys), math.nan).flat)
    positions = Cells(_looked_up(node, notes, cells, keys, list(range(len(keys))), -1), "int64")
    marks = [
        positions.mapped(lambda feature, key: feature.coded({key: 1.0}, 0.0, 0.0), float(k))
        for k in range(len(keys))
    ]
    return Cells(np.stack([each.features for each in marks], -1), "float32")


def _label_encoder(node: Node, notes: Notes, given: Cells | NDArray[Any]) -> Cells | NDArray[Any]:
    keys = next((x for name, x in node.attributes.items() if name.startswith("keys_")), None)
    kind = next((name for name in _LABELS if name in node.attributes), None)
    if keys is None or kind is None or "default_tensor" in node.attributes:
        raise node.unreadable("with such attributes")
    type, name_of_default, default = _LABELS[kind]
    values, others = node.get(kind), node.get(name_of_default, default)
    if isinstance(given, Cells):
        return Cells(_looked_up(node, notes, given, keys, values, others), type)
    table = dict(zip(keys, values, strict=True))
    return np.array([table.get(x, others) for x in given.flat], type).reshape(given.shape)


def _looked_up(
    node: Node, notes: Notes, cells: Cells, keys: list[Any], values: list[Any], others: Any
) -> NDArray[Any]:
    """The features with each key's value in its place."""
    pairs = list(zip(map(notes.code, keys), map(notes.code, values), strict=True))
    table = {key: value for key, value in pairs if not math.isnan(key)}
    for_nan = [value for key, value in pairs if math.isnan(key)]
    if len(table) + bool(for_nan) < len(keys):
        raise node.unreadable("with a key that stands twice")
    default = notes.code(others)
    missing = for_nan[0] if for_nan and node.finds_nan else default

    def look_up(feature: Feature) -> Feature:
        if cells.type == TEXT:
            notes.texts[feature.field.name].update(dict.fromkeys(keys))
        if cells.type == TRUNCATED:
            feature = _truncated(feature, list(table))
        return feature.coded(table, default, missing)

    return cells.mapped(look_up).features


def _truncated(feature: Feature, keys: list[float]) -> Feature:
    """With each value rounded toward 0, wherever that gives one of the keys."""
    if isinstance(feature, OfNumbers):
        runs = [Run(k if k > 0 else above(k - 1), k if k < 0 else below(k + 1), k) for k in keys]
        return feature.levelled(runs)
    return feature.mapped(lambda value: float(np.trunc(value)))


def _where(node: Node, notes: Notes, marks: Cells, fills: NDArray[Any], cells: Cells) -> Cells:
    """It fills the empty cells of a column of texts."""

    def filled(feature: Feature, mark: Feature, fill: Any) -> Feature:
        if not (isinstance(feature, OfCategories) and isinstance(mark, OfCategories)):
            raise node.unreadable("on numbers")
        if feature.field != mark.field:
            raise node.unreadable("on two columns")
        pairs = zip((mark.empty, *mark.values), (feature.empty, *feature.values), strict=True)
        empty, *values = (notes.code(fill) if is_marked else old for is_marked, old in pairs)
        return OfCategories(feature.field, empty, tuple(values))

    if cells.type != TEXT:
        raise node.unreadable("on numbers")
    return cells.mapped(filled, marks.features, fills)


_CONSTANT = np.ndarray
OPERATORS: dict[tuple[str, *tuple[type, ...]], Operator] = {
    ("Identity", Cells): _identity,
    ("Concat", Cells): _concat,
    ("Gather", Cells, _CONSTANT): _gather,
    ("ArrayFeatureExtractor", Cells, _CONSTANT): _extract,
    ("Reshape", Cells, _CONSTANT): _reshape,
    ("Cast", Cells): _cast,
    ("Add", Cells, _CONSTANT): partial(_arithmetic, "+"),
    ("Sub", Cells, _CONSTANT): partial(_arithmetic, "-"),
    ("Mul", Cells, _CONSTANT): partial(_arithmetic, "*"),
    ("Div", Cells, _CONSTANT): partial(_arithmetic, "/"),
    ("Scaler", Cells): _scaler,
    ("Clip", Cells, _CONSTANT): _clip,
    ("Imputer", Cells): _imputer,
    ("OneHotEncoder", Cells): _one_hot,
    ("LabelEncoder", Cells): _label_encoder,
    ("LabelEncoder", _CONSTANT): _label_encoder,
    ("Where", Cells, _CONSTANT, Cells): _where,
}
"""By an operator's name and the kinds of its inputs, where a run of one kind counts once."""
