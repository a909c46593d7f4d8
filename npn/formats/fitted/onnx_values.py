"""What flows along the edges of an ONNX graph, when it is walked for all rows at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.formats.fitted.features import Feature, Unreadable
from npn.formats.fitted.trees import Builder
from npn.model.scores import Leaf, ReadOut, Score

FLOATS = ("float32", "float64")
WHOLES = ("bool", "int32", "int64")
TEXT = "object"
TRUNCATED = "truncated"
"""The type of floats that were cast to integers. Their features are still the floats."""


@dataclass(frozen=True)
class Node:
    """One operator of the graph. Its attributes are numbers, texts, and lists of those."""

    operator: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    attributes: Mapping[str, Any]
    finds_nan: bool
    """Whether a key may be NaN. Before version 4 of `ai.onnx.ml`, onnxruntime never finds it."""

    def get(self, name: str, default: Any = None) -> Any:
        """An attribute, which may also be stored as a tensor."""
        return self.attributes.get(f"{name}_as_tensor", self.attributes.get(name, default))

    def unreadable(self, use: str = "") -> Unreadable:
        return Unreadable(f"the ONNX operator {self.operator} {use}".rstrip())


@dataclass(frozen=True)
class Cells:
    """A tensor of features. Its first axis is that of the rows, and has the length 1 here."""

    features: NDArray[Any]
    type: str
    """numpy's name for it, or `TRUNCATED`. A feature gives a text as its `Notes.code`."""

    def mapped(self, new: Callable[..., Feature], *operands: Any, type: str = "") -> Cells:
        """With each feature changed. Constant `operands` are broadcast, as ONNX does."""
        spread = [np.broadcast_to(each, self.features.shape) for each in operands]
        features = np.frompyfunc(new, 1 + len(spread), 1)(self.features, *spread)
        return Cells(features, type or self.type)


class Sum(NamedTuple):
    """One score of the model, and the bound on its error."""

    terms: Score
    rounding: Leaf


class Column(NamedTuple):
    """A column of an estimator's output, and the operations that it has been through since."""

    number: int
    path: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scores:
    """The raw output of an estimator. Its terms are made only when the fields are settled."""

    tensor: str
    """The name of the tensor that has it."""
    sums: Callable[[Builder], dict[int, Sum]]
    """It makes the scores, by their columns in that tensor."""
    features: tuple[Feature, ...]
    columns: tuple[Column, ...]
    add: Callable[[str, list[float]], Scores] | None = None
    """For a product that awaits its constants: it takes them, and the name of the result."""


@dataclass(frozen=True)
class Answer:
    """A class or an amount, which is read off the `columns` of some scores."""

    scores: Scores
    read_out: ReadOut
    slack: Fraction = Fraction(0)
    """What the way from the scores to the class adds to their rounding."""


Value: TypeAlias = NDArray[Any] | Cells | Scores | Answer
"""An array is a constant."""


@dataclass
class Notes:
    """What a walk learns about the raw columns, of which a file states only the types."""

    texts: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    """By column, the texts that some operator looks for, in order."""
    needed: list[Feature] = field(default_factory=list)
    """Where one of these is NaN, onnxruntime gives no answer."""
    _codes: dict[str, float] = field(default_factory=dict)

    def code(self, value: str | float) -> float:
        """A number stands for itself, and each text has a number of its own."""
        if isinstance(value, str):
            return self._codes.setdefault(value, float(len(self._codes)))
        if isinstance(value, int) and float(value) != value:
            raise Unreadable(f"the code {value}, which is no double,")
        return float(value)


Operator: TypeAlias = Callable[..., Value]
"""It takes the node, the `Notes` and the node's inputs, and gives the node's first output."""
