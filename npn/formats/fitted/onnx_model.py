"""The reader of what skl2onnx and onnxmltools export: an ONNX file, or its `ModelProto`."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from npn.data.table import unused_name
from npn.errors import InvalidInput
from npn.extras import optional
from npn.files import parsing
from npn.formats.fitted.features import Feature, OfNumbers, Run, Unreadable
from npn.formats.fitted.onnx_graph import Graph
from npn.formats.fitted.onnx_runtime import Port, Runtime, ports_of, with_raw_scores
from npn.formats.fitted.onnx_values import FLOATS, TEXT, Cells, Notes
from npn.formats.fitted.sklearn_columns import RawColumn
from npn.formats.fitted.trees import Builder
from npn.formats.source import Source
from npn.model.conditions import OTHERS, Field
from npn.model.library import Library
from npn.model.model import Model
from npn.model.scores import Above


def read_onnx(source: Source) -> Model | None:
    given = source.given
    if type(given).__name__ == "ModelProto" and isinstance(given, optional("onnx").ModelProto):
        with parsing("ONNX"):
            return _model(given)
    if source.path is None or source.suffix != ".onnx":
        return None
    content = source.content
    try:
        with parsing("ONNX"):
            return _model(optional("onnx").load_model_from_string(content))
    except Unreadable:
        raise  # the loader tells it from damage by its type
    except InvalidInput as error:
        raise InvalidInput(f"{source.path}: {error}") from None


def _model(file: Any) -> Model:
    graph, ports = Graph(file), ports_of(file)
    columns = {column.name: column for port in ports for column in port.columns}
    # The first walk finds the texts that each column is searched for. The second follows them.
    survey, notes = Notes(), Notes()
    graph.answer({port.name: _cells(port, survey, survey) for port in ports}, survey)
    answer = graph.answer({port.name: _cells(port, survey, notes) for port in ports}, notes)
    for feature in notes.needed:
        columns[feature.field.name].refuse(_on_whole_codes(feature), math.isnan)
    fields = {x.name: _field(x, port.type) for port in ports for x in port.columns}

    scores, read_out = answer.scores, answer.read_out
    if len(set(read_out.classes)) < len(read_out.classes):
        raise InvalidInput("a class is listed twice")
    builder = Builder(
        [columns[x.field.name].restated(x, fields[x.field.name]) for x in scores.features]
    )
    numbers = [column.number for column in scores.columns]
    sums = scores.sums(builder)
    terms, errors = zip(*(sums[number] for number in numbers), strict=True)
    rounding = tuple(replace(each, constant=each.constant + answer.slack) for each in errors)

    ask = Runtime(with_raw_scores(file, answer), ports, scores.tensor, numbers, read_out.classes)
    _ = ask.session  # onnxruntime checks the types and shapes, which the walk takes on trust
    if isinstance(read_out, Above) and read_out.classes == (0, 1):
        read_out = replace(read_out, classes=(False, True))
    library = Library("onnxruntime", rounding, ask)
    return Model(tuple(fields.values()), builder.tests, (), read_out, terms, library=library)


def _cells(port: Port, survey: Notes, notes: Notes) -> Cells:
    features = np.empty(len(port.columns), object)
    for k, column in enumerate(port.columns):
        if port.type == TEXT:
            features[k] = _texts(column, list(survey.texts[column.name]), notes)
        else:
            numbers = column.numbers()
            features[k] = numbers.as_float32() if port.type == "float32" else numbers
            column.takes_empty = port.type in FLOATS
    return Cells(features.reshape(1, *port.shape), port.type)


def _texts(column: RawColumn, known: list[str], notes: Notes) -> Feature:
    """A tensor has no empty cells. One is fed as "", or as "nan" if the export has that instead."""
    blank = "nan" if "nan" in known and "" not in known else ""
    column.blanks = {blank}
    listed = [each for each in known if each]
    texts = [*listed, unused_name(OTHERS, listed), blank]
    return column.table(listed, list(map(notes.code, texts)))


def _on_whole_codes(feature: Feature) -> Feature:
    """An encoder that refuses unknown codes takes 2.5 for 2. Its field has only the codes."""
    if not isinstance(feature, OfNumbers):
        return feature

    def narrowed(run: Run) -> Run:
        code = float(math.ceil(run.first))
        return Run(code, code, run.value) if code == math.floor(run.last) else run

    return replace(feature, runs=tuple(map(narrowed, feature.runs)))


def _field(column: RawColumn, type: str) -> Field:
    field = column.settled()
    if field.type != "real" or type in FLOATS:
        return field
    if type == TEXT:  # no operator tells its texts apart
        return replace(field, type="category", categories=(OTHERS,), takes_others=True)
    if type == "bool":
        return replace(field, type="boolean")
    return replace(field, type="integer", refuses_fractions=True)
