"""The inputs of an ONNX graph as raw columns, and onnxruntime as the judge of its answers."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from npn.errors import InvalidInput
from npn.extras import optional
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.onnx_columns import type_named
from npn.formats.fitted.onnx_values import FLOATS, TEXT, WHOLES, Answer
from npn.formats.fitted.sklearn_columns import RawColumn
from npn.model.library import Answers

GENERIC_NAME = re.compile(r"(?i)x\d*|.*(input|features|data).*")
"""That of an input which names no column."""
ONLY_FATAL = 4
"""The level of onnxruntime's log."""

_MOST_COLUMNS = 100_000


class Port(NamedTuple):
    """One input of the graph."""

    name: str
    type: str
    shape: tuple[int, ...]
    """Of one row."""
    batch: int
    """The number of rows that it must be given at once, or 0 for any."""
    columns: list[RawColumn]


def ports_of(file: Any) -> list[Port]:
    """Each column is named by its own input, or by our own export; or else goes by position."""
    constants = {each.name for each in file.graph.initializer}
    ports = [_port(each) for each in file.graph.input if each.name not in constants]
    widths = [math.prod(port.shape) for port in ports]
    if not 0 < sum(widths) <= _MOST_COLUMNS:
        raise InvalidInput(f"the graph must take from 1 to {_MOST_COLUMNS:,} columns")
    names = [port.name for port in ports]
    is_unnamed = max(widths) > 1 or (len(ports) == 1 and bool(GENERIC_NAME.fullmatch(names[0])))
    if is_unnamed:
        names = [f"f{k}" for k in range(sum(widths))]
    for each in file.metadata_props:
        if each.key == "npn.inputs":
            names, is_unnamed = list(map(str, json.loads(each.value))), False
    if not len(names) == len(set(names)) == sum(widths):
        raise InvalidInput("the graph does not name each of its columns once")
    columns = (RawColumn(name, is_unnamed) for name in names)
    return [
        port._replace(columns=[next(columns) for _ in range(width)])
        for port, width in zip(ports, widths, strict=True)
    ]


def _port(given: Any) -> Port:
    tensor = given.type.tensor_type
    sizes = [each.dim_value for each in tensor.shape.dim]
    if len(sizes) not in (1, 2) or math.prod(sizes[1:]) < 1:
        raise Unreadable(f"the ONNX input {given.name!r}, which has no fixed width,")
    type = type_named(tensor.elem_type)
    if type not in (*FLOATS, *WHOLES, TEXT):
        raise Unreadable(f"the ONNX input {given.name!r}, of the type {type},")
    return Port(given.name, type, tuple(sizes[1:]), max(sizes[0], 0), [])


def with_raw_scores(file: Any, answer: Answer) -> bytes:
    """The graph with one more output, for the scores. No label depends on a `post_transform`."""
    copy = type(file)()
    copy.CopyFrom(file)
    for node in copy.graph.node:
        for each in node.attribute:
            if each.name == "post_transform":
                each.s = b"NONE"
    if answer.scores.tensor not in (each.name for each in copy.graph.output):
        copy.graph.output.add().name = answer.scores.tensor
    return bytes(copy.SerializeToString())


@dataclass(frozen=True)
class Runtime:
    """A `Library.ask`. It runs on one thread, since several would add up in another order."""

    content: bytes
    ports: list[Port]
    tensor: str
    columns: list[int]
    """Those of the `tensor` that are the scores."""
    labels: tuple[object, ...]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "session"}

    @cached_property
    def session(self) -> Any:
        runtime = optional("onnxruntime")
        options = runtime.SessionOptions()
        options.log_severity_level = ONLY_FATAL
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # To fall back on another provider, it would print to standard output.
        return runtime.InferenceSession(
            self.content, options, ["CPUExecutionProvider"], enable_fallback=False
        )

    def __call__(self, cells: Mapping[str, NDArray[Any]]) -> Answers:
        feeds = {port.name: _fed(port, cells) for port in self.ports}
        height = len(feeds[self.ports[0].name])
        size = max(port.batch for port in self.ports) or max(height, 1)
        wanted = [self.session.get_outputs()[0].name, self.tensor]
        labels, scores = [], []
        # The first rows fill up the last batch.
        for rows in np.resize(np.arange(height), (math.ceil(height / size), size)):
            first, raw = self.session.run(wanted, {name: x[rows] for name, x in feeds.items()})
            labels += np.ravel(first).tolist()
            scores += np.reshape(raw, (size, -1))[:, self.columns].tolist()
        by_score = np.array(scores[:height], np.float64).reshape(height, len(self.columns)).T
        if not self.labels:
            return Answers(by_score, None)
        return Answers(by_score, np.array(list(map(self.labels.index, labels[:height])), np.intp))


def _fed(port: Port, cells: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    parts = []
    for column in port.columns:
        given = cells[column.name]
        if port.type == TEXT:
            (blank,) = column.blanks
            parts.append(np.array([blank if each is None else each for each in given], object))
            continue
        numbers = column.as_fitted(given)
        with np.errstate(all="ignore"):
            parts.append(numbers.astype(port.type))
        if port.type in WHOLES and (parts[-1] != numbers).any():
            raise InvalidInput(f"the model's input for {column.name!r} holds only {port.type}")
    return np.column_stack(parts).reshape(-1, *port.shape)
