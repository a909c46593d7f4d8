"""What a fitted model of scikit-learn, LightGBM or XGBoost says of its inputs, and how to ask it.

LightGBM and XGBoost read a frame's columns by position, or refuse another order. So each is given
exactly the columns that it names, in its order, and its categories as pandas' categories.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.data.column import gaps_in
from npn.data.labels import as_bits, two_classes
from npn.data.numbers import WHOLE_FLOAT_LIMIT
from npn.data.table import Column, Table
from npn.errors import InvalidInput
from npn.extras import optional

Predict: TypeAlias = Callable[[Any], Any]
Categories: TypeAlias = Mapping[str, Sequence[object]]
"""For some columns, the categories that a model was fitted to."""


@dataclass(frozen=True)
class FittedInputs:
    """The columns of the frame that a model was fitted to."""

    names: list[str]
    categories: Categories = field(default_factory=dict)
    takes_text: bool = True
    """Whether it may read a text in a column that has no `categories`, as a pipeline does."""

    def frame(self, table: Table) -> Any:
        """The table, which has these columns, as the model takes it."""
        pandas, columns = optional("pandas"), _with_nans(table)
        for name, known in self.categories.items():
            cells = table.columns[name].tolist()
            # What to do with a category that it has never seen is left to the model.
            categories = [each for each in dict.fromkeys([*known, *cells]) if each is not None]
            codes = {each: code for code, each in enumerate(categories)}
            columns[name] = pandas.Categorical.from_codes(
                [codes.get(cell, -1) for cell in cells], categories
            )
        return pandas.DataFrame(columns)


def fitted_inputs(oracle: Any) -> FittedInputs | None:
    """Those of a model, or of one of its methods; `None` if it was not fitted to a frame."""
    model = getattr(oracle, "__self__", oracle)
    model = getattr(model, "best_estimator_", model)  # a search over settings asks this one
    if _is_a(model, "lightgbm", "LGBMModel") and model.__sklearn_is_fitted__():
        model = model.booster_
    if _is_a(model, "xgboost", "XGBModel") and model.__sklearn_is_fitted__():
        model = model.get_booster()
    if _is_a(model, "lightgbm", "Booster"):
        return _lightgbm_inputs(model)
    if _is_a(model, "xgboost", "Booster"):
        return _xgboost_inputs(model)
    names = getattr(model, "feature_names_in_", None)
    return None if names is None else FittedInputs(list(names))


def _is_a(model: object, library: str, kind: str) -> bool:
    """Whoever has such a model has imported its library, so we never need to."""
    return isinstance(model, getattr(sys.modules.get(library), kind, ()))


def _lightgbm_inputs(booster: Any) -> FittedInputs | None:
    names = booster.feature_name()
    if names == [f"Column_{k}" for k in range(len(names))]:
        return None
    settings, lists = booster.params, booster.pandas_categorical or []
    chosen = settings.get("categorical_column") or settings.get("categorical_feature") or []
    columns = [name for k, name in enumerate(names) if k in chosen or name in chosen]
    # It keeps a list for an ordered category too, but not to which column that belongs.
    categories = dict(zip(columns, lists, strict=True)) if len(columns) == len(lists) else {}
    return FittedInputs(names, categories, takes_text=False)


def _xgboost_inputs(booster: Any) -> FittedInputs | None:
    if booster.feature_names is None:
        return None
    categories = {}
    can_list_them = hasattr(booster, "get_categories") and find_spec("pyarrow")
    if "c" in (booster.feature_types or ()) and can_list_them:
        lists = booster.get_categories(export_to_arrow=True).to_arrow() or ()
        categories = {name: each.to_pylist() for name, each in lists if each is not None}
    return FittedInputs(list(booster.feature_names), categories, takes_text=False)


def predictor(oracle: Any, *, in_bits: bool) -> Predict:
    """A function, or a model's `predict`. `in_bits`, a classifier's second class is 1."""
    model = _owner(oracle)
    function: Predict = getattr(model, "predict", oracle)
    if not callable(function):
        raise InvalidInput("the oracle must be a function, or have a predict method")
    numbers = function
    if _is_a(model, "xgboost", "Booster"):
        matrix = sys.modules["xgboost"].DMatrix
        numbers = lambda rows: function(matrix(rows, enable_categorical=True))  # noqa: E731
    # A booster stands for its classes, as its estimator does; its `predict` for its numbers.
    if (objective := _objective(oracle)) is not None:
        return lambda rows: _decided(numbers(rows), objective)
    classes = model_classes(model) if in_bits else None
    return numbers if classes is None else lambda rows: as_bits(numbers(rows), classes)


def _objective(model: Any) -> str | None:
    """What a booster was trained for, in its library's words. Other models have none."""
    if _is_a(model, "lightgbm", "Booster"):
        return str(model.dump_model(num_iteration=1).get("objective"))
    if _is_a(model, "xgboost", "Booster"):
        return str(json.loads(model.save_config())["learner"]["objective"]["name"])
    return None


def _decided(numbers: NDArray[Any], objective: str) -> NDArray[Any]:
    if objective.startswith("binary"):
        return numbers > (0 if objective == "binary:logitraw" else 0.5)
    if objective.startswith("multi"):
        return np.asarray(numbers.argmax(axis=1) if numbers.ndim == 2 else numbers, np.int64)
    return numbers


def model_classes(model: Any) -> NDArray[Any] | None:
    """A classifier's two classes, if it lists them."""
    classes = getattr(_owner(model), "classes_", None)
    return None if classes is None else two_classes(classes)


def _owner(model: Any) -> Any:
    """The model itself, if it was given as its `predict` method."""
    is_method = getattr(model, "__name__", "") == "predict"
    return getattr(model, "__self__", None) if is_method else model


def _with_nans(table: Table) -> dict[str, Column]:
    """The columns as pandas would read them, with NaN for an empty cell."""
    columns = dict(table.columns)
    for name, cells in table.columns.items():
        if (gaps := gaps_in(cells)).any():
            are_numbers = all(isinstance(cell, int | float) for cell in cells[~gaps])
            columns[name] = np.where(gaps, np.nan, cells).astype(float if are_numbers else object)
    return columns


def as_array(table: Table) -> NDArray[Any]:
    """The rows as one array, of a type that changes no value."""
    # Booleans become 0 and 1, since numpy would add them as an OR.
    columns = [
        column.astype(np.int64) if column.dtype == np.bool_ else column
        for column in _with_nans(table).values()
    ]
    is_mixed = len({column.dtype for column in columns}) > 1
    floats_would_round = any(
        column.dtype == np.int64 and np.abs(column).max() >= WHOLE_FLOAT_LIMIT for column in columns
    )
    return np.stack(columns, axis=1, dtype=object if is_mixed and floats_would_round else None)
