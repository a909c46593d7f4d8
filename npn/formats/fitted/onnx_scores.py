"""The ONNX operators that make a linear model's scores, and that get a class from scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npn.formats.fitted.features import Feature
from npn.formats.fitted.floats import Precision
from npn.formats.fitted.linear import weighted_sum
from npn.formats.fitted.onnx_columns import as_floats, type_named
from npn.formats.fitted.onnx_values import (
    FLOATS,
    TEXT,
    Answer,
    Cells,
    Column,
    Node,
    Notes,
    Operator,
    Scores,
    Sum,
)
from npn.formats.fitted.trees import Builder
from npn.model.conditions import Outcome
from npn.model.scores import Above, Greatest

_LOGISTIC = ("Sigmoid",)
_HUBER = ("Clip -1.0 1.0", "Add 1.0", "Div 2.0")
_NEAR_A_HALF = Fraction(1, 2**18)
"""A probability that is a few roundings off 1/2 belongs to a margin that is less than this."""

# The two columns that an export makes of one margin, so that the second is the greater where the
# margin is positive; each with the margin up to which rounding may upset that.
_RIVALS: dict[tuple[tuple[str, ...], ...], Fraction] = {
    (("Mul -1.0",), ()): Fraction(0),
    ((*_LOGISTIC, "Sub from 1.0"), _LOGISTIC): _NEAR_A_HALF,
    ((*_HUBER, "Sub from 1.0"), _HUBER): _NEAR_A_HALF,
}


def matrix(node: Node, cells: Cells) -> tuple[Feature, ...]:
    """The features that an estimator is given."""
    if cells.features.ndim != 2:
        raise node.unreadable("on what is no matrix")
    return tuple(cells.features[0])


def class_labels(node: Node) -> tuple[Outcome, ...]:
    return tuple(next(x for k, x in node.attributes.items() if k.startswith("classlabels_") and x))


def _linear(
    tensor: str,
    features: tuple[Feature, ...],
    weights: NDArray[Any],
    constants: Sequence[float],
    precision: Precision,
) -> Scores:
    """The `weights` have a row to each of the `constants`."""

    def sums(builder: Builder) -> dict[int, Sum]:
        rows = zip(weights.tolist(), constants, strict=True)
        return {k: Sum(*weighted_sum(builder, *row, precision)) for k, row in enumerate(rows)}

    columns = tuple(map(Column, range(len(constants))))
    rows = np.column_stack([weights, constants])
    if len(rows) == 2 and np.array_equal(rows[0], -rows[1]):  # so two classes are exported
        columns = (Column(1, ("Mul -1.0",)), Column(1))
    return Scores(tensor, sums, features, columns)


def _linear_regressor(node: Node, notes: Notes, cells: Cells) -> Scores:
    for name, usual in ("targets", 1), ("post_transform", "NONE"):
        if node.get(name, usual) != usual:
            raise node.unreadable(f"with the {name} {node.get(name)}")
    return _from_attributes(node, notes, cells, node.get("intercepts", [0.0]))


def _linear_classifier(node: Node, notes: Notes, cells: Cells) -> Answer:
    classes, constants = class_labels(node), node.get("intercepts")
    if len(constants) != len(classes) or len(classes) < 2:
        raise node.unreadable("without a score to each of several classes")
    return _greatest(node, _from_attributes(node, notes, cells, constants), classes)


def _from_attributes(node: Node, notes: Notes, cells: Cells, constants: list[float]) -> Scores:
    features = matrix(node, as_floats(node, cells, "float32"))
    notes.needed += features
    weights = np.reshape(node.get("coefficients"), (len(constants), len(features)))
    return _linear(node.outputs[-1], features, weights, constants, "float32")


def _product(node: Node, notes: Notes, cells: Cells, by: NDArray[Any]) -> Scores:
    if cells.type not in FLOATS or by.ndim > 2:
        raise node.unreadable("on such tensors")
    features = matrix(node, cells)
    notes.needed += features
    weights = by.reshape(len(features), -1).T
    precision: Precision = "float32" if cells.type == "float32" else "float64"

    def plus(tensor: str, constants: list[float]) -> Scores:
        return _linear(tensor, features, weights, constants, precision)

    return replace(plus(node.outputs[0], [0.0] * len(weights)), add=plus)


def _add(node: Node, notes: Notes, scores: Scores, constants: NDArray[Any]) -> Scores:
    if scores.add is None or constants.shape[-1:] not in [(), (len(scores.columns),)]:
        return _followed(node, notes, scores, constants)
    if constants.size != len(scores.columns):
        raise node.unreadable("with such constants")
    return scores.add(node.outputs[0], constants.ravel().tolist())


def _followed(node: Node, notes: Notes, scores: Scores, *operands: NDArray[Any]) -> Scores:
    """The operation is only noted. `_greatest` knows which of them keep the class."""
    return _after(" ".join([node.operator, *(str(x.squeeze().tolist()) for x in operands)]), scores)


def _taken_from(node: Node, notes: Notes, whole: NDArray[Any], scores: Scores) -> Scores:
    return _after(f"Sub from {whole.squeeze().tolist()}", scores)


def _after(operation: str, scores: Scores) -> Scores:
    columns = tuple(Column(number, (*path, operation)) for number, path in scores.columns)
    return replace(scores, columns=columns, add=None)


def _concat(node: Node, notes: Notes, *parts: Scores) -> Scores:
    if node.get("axis") not in (1, -1) or len({part.tensor for part in parts}) > 1:
        raise node.unreadable("on several models")
    return replace(parts[0], columns=tuple(x for part in parts for x in part.columns), add=None)


def _arg_max(node: Node, notes: Notes, scores: Scores) -> Answer:
    if node.get("axis", 0) not in (1, -1) or node.get("select_last_index", 0):
        raise node.unreadable("with such attributes")
    return _greatest(node, scores, tuple(range(len(scores.columns))))


def _greatest(node: Node, scores: Scores, classes: tuple[Outcome, ...]) -> Answer:
    numbers, paths = zip(*scores.columns, strict=True)
    if paths in _RIVALS:  # only copies of one column can differ in their paths
        margin = replace(scores, columns=(Column(numbers[1]),))
        return Answer(margin, Above(Fraction(0), classes), _RIVALS[paths])
    if any(paths) or len(classes) < 2:
        raise node.unreadable("on probabilities")
    return Answer(scores, Greatest(classes))


def _named(node: Node, notes: Notes, labels: NDArray[Any], answer: Answer) -> Answer:
    positions = answer.read_out.classes
    if labels.ndim != 1 or not positions or not set(positions) <= set(range(len(labels))):
        raise node.unreadable("on such labels")
    return _with_classes(answer, labels[np.array(positions)].tolist())


def _cast(node: Node, notes: Notes, answer: Answer) -> Answer:
    type, classes = type_named(node.get("to")), answer.read_out.classes
    if not classes and type in FLOATS:  # the bound on an ensemble's rounding allows for it
        return answer
    cast = np.array(classes, object).astype(type).tolist()
    if not classes or cast != list(classes) or (type == TEXT) != isinstance(classes[0], str):
        raise node.unreadable(f"of an answer to {type}")
    return _with_classes(answer, cast)


def _with_classes(answer: Answer, classes: list[Outcome]) -> Answer:
    return replace(answer, read_out=replace(answer.read_out, classes=tuple(classes)))


def _reshape(node: Node, notes: Notes, value: Scores | Answer, shape: NDArray[Any]) -> Any:
    """With one value to a row, the shape does not matter."""
    is_wide = isinstance(value, Scores) and len(value.columns) > 1
    if is_wide or shape.tolist() not in ([-1], [-1, 1]):
        raise node.unreadable("across rows")
    return value


def _identity(node: Node, notes: Notes, value: Scores | Answer) -> Scores | Answer:
    return value


_CONSTANT = np.ndarray
OPERATORS: dict[tuple[str, *tuple[type, ...]], Operator] = {
    ("LinearRegressor", Cells): _linear_regressor,
    ("LinearClassifier", Cells): _linear_classifier,
    ("MatMul", Cells, _CONSTANT): _product,
    ("Add", Scores, _CONSTANT): _add,
    ("Mul", Scores, _CONSTANT): _followed,
    ("Div", Scores, _CONSTANT): _followed,
    ("Clip", Scores, _CONSTANT): _followed,
    ("Sigmoid", Scores): _followed,
    ("Sub", _CONSTANT, Scores): _taken_from,
    ("Concat", Scores): _concat,
    ("ArgMax", Scores): _arg_max,
    ("ArrayFeatureExtractor", _CONSTANT, Answer): _named,
    ("Cast", Answer): _cast,
    ("Reshape", Scores, _CONSTANT): _reshape,
    ("Reshape", Answer, _CONSTANT): _reshape,
    ("Identity", Scores): _identity,
    ("Identity", Answer): _identity,
}
