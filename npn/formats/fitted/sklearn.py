"""A fitted scikit-learn estimator, pipeline or search, as a model over the user's raw columns."""

from __future__ import annotations

import copy
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from npn.errors import InvalidInput
from npn.extras import optional
from npn.formats.fitted import sklearn_estimators as own
from npn.formats.fitted.boosted import Boosted, answers_of, is_a, keep_to_one_thread
from npn.formats.fitted.features import Feature, Unreadable
from npn.formats.fitted.lightgbm_model import lightgbm_answers, lightgbm_estimator
from npn.formats.fitted.sklearn_classes import known_class
from npn.formats.fitted.sklearn_columns import RawColumn, codes_as_categories
from npn.formats.fitted.sklearn_steps import Cells, Columns, Matrix, transformed
from npn.formats.fitted.xgboost_model import xgboost_answers, xgboost_estimator
from npn.formats.source import Source
from npn.model.library import Answers
from npn.model.model import Model

EstimatorReader: TypeAlias = Callable[[Any, Sequence[Feature]], Model]

_SEARCHES = ("GridSearchCV", "RandomizedSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV")
_LINEAR = """
    LogisticRegression LogisticRegressionCV LinearRegression Ridge RidgeCV Lasso LassoCV ElasticNet
    ElasticNetCV RidgeClassifier RidgeClassifierCV SGDClassifier SGDRegressor LinearSVC LinearSVR
    Perceptron
"""
_OF_TREES: dict[str, EstimatorReader] = {
    "DecisionTree": own.read_forest,
    "ExtraTree": own.read_forest,
    "RandomForest": own.read_forest,
    "ExtraTrees": own.read_forest,
    "GradientBoosting": own.read_gradient_boosting,
    "HistGradientBoosting": own.read_histogram_boosting,
}
ESTIMATORS: dict[str, EstimatorReader] = {
    **{name + job: read for name, read in _OF_TREES.items() for job in ("Classifier", "Regressor")},
    **dict.fromkeys(_LINEAR.split(), own.read_linear),
}
"""The reader of each last step, by the name of its class."""
_BOOSTERS = (xgboost_estimator, xgboost_answers), (lightgbm_estimator, lightgbm_answers)


def read_sklearn(source: Source) -> Model | None:
    """The `Reader` of every object that scikit-learn takes for an estimator."""
    is_an_estimator = is_a(source.given, "sklearn.base", "BaseEstimator")
    return read_estimator(source.given) if is_an_estimator else None


def read_estimator(given: Any) -> Model:
    """The exact model.

    Raises:
        Unreadable: One of its steps is of another kind.
        InvalidInput: It has not been fitted.
    """
    steps, last = copy.deepcopy(_steps_of(given))  # the user may fit them anew
    for read_booster, ask_booster in _BOOSTERS:
        if (boosted := read_booster(last)) is not None:
            return _with_booster(steps, last, boosted, partial(ask_booster, last))
    read_last = ESTIMATORS[known_class(last, ESTIMATORS, "estimator")]
    _check_fitted(last)
    columns, matrix = _through(steps, last)
    if read_last is own.read_linear and np.result_type(matrix.dtype, last.coef_.dtype) == "float32":
        read_last = partial(own.read_linear, precision="float32")
    features = _features_for(last, matrix, columns)
    ask = _Asking(steps, partial(_answers, last), columns)
    return _on_raw_columns(partial(read_last, last), features, ask)


def _with_booster(
    steps: list[Any], last: Any, boosted: Boosted, answers: Callable[[Any], Answers]
) -> Model:
    keep_to_one_thread(last)
    if not steps:
        return boosted.alone(answers)
    if boosted.columns.categories:
        raise Unreadable(f"a pipeline that hands {boosted.library} a frame with categories")
    columns, matrix = _through(steps, last)
    features = matrix.features
    if matrix.is_sparse and (on_sparse := lightgbm_estimator(last, is_sparse=True)):
        boosted = on_sparse
    elif matrix.is_sparse:  # XGBoost takes an absent entry for missing
        if matrix.may_store_zeros:
            raise Unreadable("a step that changes a sparse matrix before XGBoost")
        features = [each.replaced({0.0: math.nan}) for each in features]
    ask = _Asking(steps, answers, columns)
    return _on_raw_columns(partial(boosted.model, ask=None), features, ask)


def _through(steps: list[Any], last: Any) -> tuple[Columns, Matrix]:
    """The raw columns, and what the steps make of them."""
    columns = _raw_columns(next(iter(steps), last))
    matrix = Matrix([Cells(each) for each in columns.values()])
    for step in steps:
        matrix = transformed(step, matrix, columns)
    return columns, matrix


def _on_raw_columns(
    read_last: Callable[[list[Feature]], Model], features: list[Feature], ask: _Asking
) -> Model:
    columns = ask.columns
    for name, codes in codes_as_categories(features).items():
        columns[name].codes = codes
    fields = {name: column.settled() for name, column in columns.items()}
    model = read_last([columns[x.field.name].restated(x, fields[x.field.name]) for x in features])
    assert model.library is not None
    return replace(model, fields=tuple(fields.values()), library=replace(model.library, ask=ask))


def _steps_of(given: Any) -> tuple[list[Any], Any]:
    """The transformers, and the estimator after them."""
    if not {"Pipeline", *_SEARCHES} & {each.__name__ for each in type(given).__mro__}:
        return [], given
    if known_class(given, ("Pipeline", *_SEARCHES), "estimator") == "Pipeline":
        *before, (_, inner) = given.steps
        steps, last = _steps_of(inner)
        return [x for _, x in before if x is not None and x != "passthrough"] + steps, last
    if not hasattr(given, "best_estimator_"):
        raise InvalidInput(f"the {type(given).__name__} has no best estimator; fit it with `refit`")
    return _steps_of(given.best_estimator_)


def _check_fitted(estimator: Any) -> None:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(estimator)
    except NotFittedError:
        raise InvalidInput(f"the {type(estimator).__name__} has not been fitted") from None


def _raw_columns(first: Any) -> dict[str, RawColumn]:
    if hasattr(first, "feature_names_in_"):
        return {str(name): RawColumn(str(name), False) for name in first.feature_names_in_}
    if not hasattr(first, "n_features_in_"):
        raise Unreadable(f"the step {type(first).__name__}, which knows no columns,")
    return {f"f{k}": RawColumn(f"f{k}", True) for k in range(first.n_features_in_)}


def _features_for(estimator: Any, matrix: Matrix, columns: Columns) -> list[Feature]:
    """What its splits or weights read. The cells that it refuses are noted in the `columns`."""
    from sklearn.utils import get_tags

    if getattr(estimator, "_preprocessor", None) is not None:
        return _with_own_categories(estimator, matrix, columns)
    features = matrix.features
    if matrix.is_sparse or not get_tags(estimator).input_tags.allow_nan:
        for feature in features:
            columns[feature.field.name].refuse(feature, math.isnan)
    return features


def _with_own_categories(boosting: Any, matrix: Matrix, columns: Columns) -> list[Feature]:
    """HistGradientBoosting encodes its categories, and puts them first."""
    encoder = boosting._preprocessor.named_transformers_["encoder"]
    coded = matrix.take(np.flatnonzero(boosting.is_categorical_).tolist())
    numbers = matrix.take(np.flatnonzero(~boosting.is_categorical_).tolist())
    return transformed(encoder, coded, columns).features + numbers.features


@dataclass(frozen=True)
class _Asking:
    """`Library.ask`."""

    steps: list[Any]
    answers: Callable[[Any], Answers]
    columns: Columns

    def __call__(self, cells: Mapping[str, NDArray[Any]]) -> Answers:
        # Threads would add up a forest's votes in any order.
        with warnings.catch_warnings(), optional("joblib").parallel_config("sequential"):
            warnings.simplefilter("ignore")  # of unknown categories
            rows = self._rows(cells)
            for step in self.steps:
                rows = step.transform(rows)
            return self.answers(rows)

    def _rows(self, cells: Mapping[str, NDArray[Any]]) -> Any:
        given = {name: column.as_fitted(cells[name]) for name, column in self.columns.items()}
        if next(iter(self.columns.values())).is_unnamed:
            return np.column_stack(list(given.values()))
        pandas = optional("pandas")
        series = {name: pandas.Series(each, dtype=each.dtype) for name, each in given.items()}
        return pandas.DataFrame(series)


def _answers(estimator: Any, rows: Any) -> Answers:
    given = estimator.predict(rows)
    if not hasattr(estimator, "classes_"):
        return answers_of(given, None)
    if hasattr(estimator, "decision_function"):
        scores = estimator.decision_function(rows)
    else:
        scores = estimator.predict_proba(rows)[:, len(estimator.classes_) == 2 :]
    return answers_of(scores, (given[:, None] == estimator.classes_).argmax(axis=1))
