"""What a fitted model says of its inputs, and what it is taken to answer."""

from types import SimpleNamespace

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost

from npn.data.table import Table
from npn.oracles.choice import python_oracle
from npn.oracles.fitted import FittedInputs, fitted_inputs, predictor

pytestmark = pytest.mark.trusted

ROWS = pd.DataFrame({"n": 8 * [1, 2, 3], "kind": pd.Categorical(12 * ["a", "b"])})
LOOSE = {"min_child_samples": 1, "min_data_in_bin": 1, "verbose": -1}


@pytest.fixture(params=["lightgbm", "xgboost"])
def library(request):
    return request.param


def fitted(library, rows, labels, kind="Classifier", **settings):
    """The estimator, and its booster."""
    settings |= {"n_estimators": 2, "learning_rate": 1, "n_jobs": 1}
    if library == "lightgbm":
        model = getattr(lightgbm, f"LGBM{kind}")(**settings, **LOOSE).fit(rows, labels)
        return model, model.booster_
    model = getattr(xgboost, f"XGB{kind}")(**settings, enable_categorical=True).fit(rows, labels)
    return model, model.get_booster()


def test_its_columns_and_categories_are_found_however_it_is_given(library):
    model, booster = fitted(library, ROWS, ROWS.n > 1)
    expected = FittedInputs(["n", "kind"], {"kind": ["a", "b"]}, takes_text=False)
    for oracle in (model, booster, model.predict, SimpleNamespace(best_estimator_=model)):
        assert fitted_inputs(oracle) == expected
    named = python_oracle(model, "box", [], batch=True)
    assert named.types == {"n": "number", "kind": "object"}
    assert named.tells_numbers_apart
    assert fitted_inputs(type(model)()) is None


def test_one_that_was_fitted_to_an_array_names_no_columns(library):
    assert fitted_inputs(fitted(library, ROWS[["n"]].to_numpy(), ROWS.n > 1)[0]) is None


def test_any_other_model_that_names_its_columns_may_read_texts():
    model = SimpleNamespace(feature_names_in_=["n"], predict=print)
    assert fitted_inputs(model) == FittedInputs(["n"], {}, takes_text=True)
    assert python_oracle(model, "box", [], batch=True).types == {}


@pytest.mark.parametrize(
    ("kind", "labels"),
    [("Classifier", ROWS.n > 1), ("Classifier", ROWS.n - 1), ("Regressor", ROWS.n * 5)],
)
def test_a_booster_answers_as_its_estimator_does(library, kind, labels):
    model, booster = fitted(library, ROWS, labels, kind)
    assert predictor(booster, in_bits=False)(ROWS).tolist() == model.predict(ROWS).tolist()


@pytest.mark.parametrize("objective", ["binary:logitraw", "multi:softmax"])
def test_a_booster_may_give_margins_or_classes(objective):
    settings = {"objective": objective, "nthread": 1, "eta": 0.2}
    settings |= {"num_class": 2, "eta": 1} if objective.startswith("multi") else {"base_score": 0}
    rows, labels = ROWS[["n"]], ROWS.n > 1
    booster = xgboost.train(settings, xgboost.DMatrix(rows, labels), 1)
    assert predictor(booster, in_bits=False)(rows).tolist() == labels.tolist()


def test_a_frame_keeps_the_models_categories_first_and_an_empty_cell_empty():
    cells = np.array(["new", None, "b"], object)
    frame = FittedInputs(["kind"], {"kind": ["a", "b"]}).frame(Table({"kind": cells}, 3))
    assert frame.kind.cat.categories.tolist() == ["a", "b", "new"]
    assert frame.kind.cat.codes.tolist() == [2, -1, 1]
