"""What scikit-learn's transformers make of the raw columns."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from npn.data.table import Floats, unused_name
from npn.formats.fitted.features import Feature, OfNumbers, Operation, Unreadable, mark_of
from npn.formats.fitted.sklearn_classes import known_class
from npn.formats.fitted.sklearn_columns import RawColumn, number_beyond
from npn.model.conditions import OTHERS

Columns: TypeAlias = Mapping[str, RawColumn]

MOST_HOT = 2_000
"""Each of a column's one-hot features is a table of all its categories."""


class Cells(NamedTuple):
    """A raw column as long as it may be text: no step has done more than fill in some cells."""

    column: RawColumn
    fills: tuple[tuple[str | float | None, Any], ...] = ()
    """Each cell, or `None` for the empty one, with what takes its place; one after another."""

    def filled(self, cell: str | None) -> Any:
        for old, new in self.fills:
            cell = new if cell == old else cell
        return cell

    def as_numbers(self) -> Feature:
        feature = self.column.numbers()
        for old, new in self.fills:
            if isinstance(old, str) or isinstance(new, str):
                raise Unreadable(f"text among the numbers of {self.column.name!r}")
            feature = feature.filled(new) if old is None else feature.replaced({old: new})
        return feature


@dataclass(frozen=True)
class Matrix:
    """What one step hands to the next."""

    inputs: Sequence[Feature | Cells]
    dtype: type = np.float64
    is_sparse: bool = False
    may_store_zeros: bool = False
    """Of a sparse one, whether an entry can be there and be 0."""

    @property
    def features(self) -> list[Feature]:
        return [each.as_numbers() if isinstance(each, Cells) else each for each in self.inputs]

    def take(self, positions: Sequence[int]) -> Matrix:
        return replace(self, inputs=[self.inputs[each] for each in positions])


def transformed(step: Any, matrix: Matrix, columns: Columns) -> Matrix:
    """What the step gives. What it reveals of the raw `columns` is noted in them."""
    if step in (None, "passthrough"):
        return matrix
    return _STEPS[known_class(step, _STEPS, "step")](step, matrix, columns)


def _pipeline(pipeline: Any, matrix: Matrix, columns: Columns) -> Matrix:
    for _, step in pipeline.steps:
        matrix = transformed(step, matrix, columns)
    return matrix


def _identity(step: Any, matrix: Matrix, _: Columns) -> Matrix:
    """A fitted `ColumnTransformer` holds one in place of "passthrough"."""
    if step.func is not None or step.validate:
        raise Unreadable("the step FunctionTransformer")
    return matrix


def _side_by_side(transformer: Any, matrix: Matrix, columns: Columns) -> Matrix:
    parts = []
    for name, step, _ in transformer.transformers_:
        positions = transformer._transformer_to_input_indices[name]
        if not len(positions) or step == "drop":
            continue
        part = transformed(step, matrix.take(positions), columns)
        if (weight := (transformer.transformer_weights or {}).get(name)) is not None:
            part = _scaled(part, ("*", [weight] * len(part.inputs)))
        parts.append(part)
    return Matrix(
        [each for part in parts for each in part.inputs],
        np.result_type(np.bool_, *(part.dtype for part in parts)).type,
        transformer.sparse_output_,
        transformer.sparse_output_ and any(part.may_store_zeros for part in parts),
    )


# Scalers


def _scaled(matrix: Matrix, *steps: tuple[Operation, Any]) -> Matrix:
    """Each step has an operand for each feature, or `None` if it is switched off."""
    if matrix.dtype in (np.float16, np.float32):
        raise Unreadable("a scaler of an encoder's short floats")
    features = matrix.features
    may_vanish = any(isinstance(x, OfNumbers) and not x.is_a_table for x in features)  # underflow
    for operation, operands in steps:
        if operands is None:
            continue
        may_vanish |= 0 in operands
        if operation == "/" and matrix.is_sparse:
            operation, operands = "*", 1 / operands
        features = [x.then(operation, float(y)) for x, y in zip(features, operands, strict=True)]
    may_store_zeros = matrix.is_sparse and (matrix.may_store_zeros or may_vanish)
    return Matrix(features, np.float64, matrix.is_sparse, may_store_zeros)


def _clipped(scaler: Any, matrix: Matrix, low: float, high: float) -> Matrix:
    if not getattr(scaler, "clip", False):
        return matrix
    return replace(matrix, inputs=[x.clipped(float(low), float(high)) for x in matrix.features])


def _standard(scaler: Any, matrix: Matrix, _: Columns) -> Matrix:
    return _scaled(matrix, ("-", scaler.mean_ if scaler.with_mean else None), ("/", scaler.scale_))


def _robust(scaler: Any, matrix: Matrix, _: Columns) -> Matrix:
    return _scaled(matrix, ("-", scaler.center_), ("/", scaler.scale_))


def _min_max(scaler: Any, matrix: Matrix, _: Columns) -> Matrix:
    scaled = _scaled(matrix, ("*", scaler.scale_), ("+", scaler.min_))
    return _clipped(scaler, scaled, *scaler.feature_range)


def _max_abs(scaler: Any, matrix: Matrix, _: Columns) -> Matrix:
    return _clipped(scaler, _scaled(matrix, ("/", scaler.scale_)), -1, 1)


# The imputer


def _imputer(imputer: Any, matrix: Matrix, columns: Columns) -> Matrix:
    missing = imputer.missing_values
    old = None if _is_blank(missing) else missing if isinstance(missing, str) else float(missing)
    fill_type = getattr(imputer, "_fill_dtype", imputer.statistics_.dtype)
    inputs: list[Feature | Cells] = []
    for each, statistic in zip(matrix.inputs, imputer.statistics_, strict=True):
        if isinstance(each, Cells):
            each.column.is_seen = True
        if old is None and isinstance(each, Cells) and each.filled(None) is None:
            each.column.blanks.add(_blank_of(missing))
        elif isinstance(each, Cells):
            each.column.takes_empty &= each.filled(None) is not None
        elif old is not None:
            columns[each.field.name].refuse(each, math.isnan)
        if _is_nan(statistic):  # it saw no value there, and drops the column
            continue
        new = statistic if isinstance(statistic, str) else float(fill_type.type(statistic))
        if isinstance(each, Cells):
            inputs.append(each._replace(fills=(*each.fills, (old, new))))
        elif isinstance(old, str) or isinstance(new, str) or missing is None:
            raise Unreadable(f"text among the numbers of {each.field.name!r}")
        else:
            inputs.append(each.filled(new) if old is None else each.replaced({old: new}))
    if imputer.add_indicator:
        inputs += [_indicator(matrix.inputs[k], old) for k in imputer.indicator_.features_]
    has_gaps = matrix.is_sparse and 0 in imputer.statistics_
    return replace(matrix, inputs=inputs, may_store_zeros=matrix.may_store_zeros or has_gaps)


def _indicator(given: Feature | Cells, missing: str | float | None) -> Feature:
    if isinstance(given, Cells) and isinstance(missing, str):
        texts = [missing, *(old for old, _ in given.fills if isinstance(old, str))]
        cells = [*texts, unused_name(OTHERS, texts), None]
        return given.column.table(texts, [float(given.filled(x) == missing) for x in cells])
    if isinstance(given, Cells) and missing is None:
        is_marked = given.filled(None) is None
        return given.column.numbers().coded({}, 0.0, missing=float(is_marked))
    feature = given.as_numbers() if isinstance(given, Cells) else given
    return mark_of(feature) if missing is None else feature.coded({float(missing): 1.0}, 0.0, 0.0)


def _is_nan(cell: object) -> bool:
    return type(cell).__name__ == "NAType" or (
        isinstance(cell, float | np.floating) and math.isnan(cell)
    )


def _is_blank(cell: object) -> bool:
    return cell is None or _is_nan(cell) or (isinstance(cell, str) and not cell)


def _blank_of(cell: object) -> object:
    return math.nan if _is_nan(cell) else cell


# Encoders. They are asked for each category's codes, so their many options need no reading.


def _one_hot(encoder: Any, matrix: Matrix, columns: Columns) -> Matrix:
    if max(encoder._n_features_outs) > MOST_HOT:
        raise Unreadable(f"a OneHotEncoder with more than {MOST_HOT:,} categories in one column")
    features = _encoded(encoder, encoder._n_features_outs, matrix, columns)
    return Matrix(features, np.dtype(encoder.dtype).type, encoder.sparse_output)


def _ordinal(encoder: Any, matrix: Matrix, columns: Columns) -> Matrix:
    features = _encoded(encoder, [1] * len(matrix.inputs), matrix, columns)
    return Matrix(features, np.dtype(encoder.dtype).type)


def _encoded(encoder: Any, widths: list[int], matrix: Matrix, columns: Columns) -> list[Feature]:
    features: list[Feature] = []
    for position, (start, end) in enumerate(pairwise(np.cumsum([0, *widths]))):
        given = matrix.inputs[position]
        column = given.column if isinstance(given, Cells) else columns[given.field.name]
        known = encoder.categories_[position].tolist()
        listed = [each for each in known if not _is_blank(each)]
        blanks = [each for each in known if _is_blank(each)]
        if isinstance(given, Cells):
            column.blanks.update(map(_blank_of, blanks))
        is_text = bool(listed) and all(isinstance(x, str) for x in listed)
        if not (isinstance(given, Cells) if is_text else all(map(_is_a_double, listed))):
            raise Unreadable(f"an encoder of such categories as those of {column.name!r}")
        other = unused_name(OTHERS, listed) if is_text else number_beyond(listed)
        cells = [*listed, other, *(blanks or [math.nan])[:1]]
        is_strict = encoder.handle_unknown == "error"
        are_refused = [False] * len(listed) + [is_strict, is_strict and not blanks]
        asked = [known[0] if no else cell for cell, no in zip(cells, are_refused, strict=True)]
        codes = _codes(encoder, position, asked, slice(start, end))
        tables = [np.array(are_refused, float), *codes.T]
        if isinstance(given, Cells) and is_text:
            outputs = _of_texts(given, listed, tables)
        else:
            outputs = _of_numbers(given, listed, tables)
        column.refuse(outputs[0], bool)
        features += outputs[1:]
    return features


def _is_a_double(cell: object) -> bool:
    return isinstance(cell, int | float | np.number | np.bool_) and abs(float(cell)) < 2**52


def _codes(encoder: Any, position: int, cells: list[Any], outputs: slice) -> Floats:
    """These outputs for each cell, with some known cell in each other position."""
    rows = np.array([[each[0] for each in encoder.categories_]] * len(cells), object)
    rows[:, position] = cells
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of unknown cells, and of columns without names
        codes = encoder.transform(rows)
    codes = codes[:, outputs] if hasattr(codes, "toarray") else np.asarray(codes)[:, outputs]
    return np.asarray(codes.toarray() if hasattr(codes, "toarray") else codes, np.float64)


def _of_texts(given: Cells, listed: list[str], tables: list[Floats]) -> list[Feature]:
    """A table has a code for each that is listed, then for any other, then for the empty cell."""
    places = {text: k for k, text in enumerate(listed)} | {None: len(listed) + 1}
    texts = list(dict.fromkeys([*listed, *(x for x, _ in given.fills if isinstance(x, str))]))
    cells = [*texts, unused_name(OTHERS, texts), None]
    rows = [places.get(given.filled(cell), len(listed)) for cell in cells]
    return [given.column.table(texts, table[rows].tolist()) for table in tables]


def _of_numbers(given: Feature | Cells, listed: list[Any], tables: list[Floats]) -> list[Feature]:
    feature = given.as_numbers() if isinstance(given, Cells) else given
    features: list[Feature] = []
    for *codes, other, empty in (each.tolist() for each in tables):
        own = {float(cell): code for cell, code in zip(listed, codes, strict=True) if code != other}
        features.append(feature.coded(own, other, missing=empty))
    return features


_STEPS: dict[str, Callable[[Any, Matrix, Columns], Matrix]] = {
    "Pipeline": _pipeline,
    "ColumnTransformer": _side_by_side,
    "FunctionTransformer": _identity,
    "StandardScaler": _standard,
    "RobustScaler": _robust,
    "MinMaxScaler": _min_max,
    "MaxAbsScaler": _max_abs,
    "SimpleImputer": _imputer,
    "OneHotEncoder": _one_hot,
    "OrdinalEncoder": _ordinal,
}
