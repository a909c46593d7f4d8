"""Small models of XGBoost answer as the library does, at and beside every edge."""

import json
import math
import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
import xgboost

from npn.errors import InvalidInput
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.floats import above, below
from npn.formats.fitted.xgboost_document import Document
from tests.npn.formats.by_hand import asked, exact, read, read_file, saved_by
from tests.npn.formats.by_hand import xgboost_categories as categories
from tests.npn.formats.by_hand import xgboost_json as document
from tests.npn.formats.by_hand import xgboost_tree as tree

pytestmark = pytest.mark.trusted

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
ON_B = {"split_indices": [1, 0, 0]}


def booster_of(content):
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(content.encode()))


def estimator_of(kind, content, **settings):
    estimator = kind(n_jobs=1, **settings)
    estimator.load_model(bytearray(content.encode()))
    return estimator


def hold(content, rows, folder):
    booster = booster_of(content)
    wanted = booster.inplace_predict(rows).tolist()
    for model in read(booster), read_file(content, folder):
        assert exact(model).score(rows).tolist() == wanted
        assert asked(model, rows) == (wanted, None)


def test_splits_on_numbers_and_on_codes(tmp_path):
    sides = {"split_indices": [1, 0, 1, 0, 0, 0, 0], "default_left": [1, 1, 0, 0, 0, 0, 0]}
    deep = tree([1.0, 0.0, 0.0, 8.0, 16.0, 32.0, 64.0], sets={1: [0, 2], 2: [1]}, **sides)
    halfway = 1 - 2.0**-25  # to the float32 below 1
    cells = [math.nan, -0.5, 0, 0.5, below(halfway), halfway, above(halfway), 1, 1.5, 2, 3]
    content = document(deep, tree([1.0, 1.0, 2.0]), feature_types=["c", "c"])
    hold(content, np.array([*product(cells, cells)]), tmp_path)


@pytest.mark.parametrize("known", [["Ulm", "Aue", "Kiel"], [300, -5, 2**40]])
def test_categories_in_any_order(known, tmp_path):
    content = document(tree(sets={0: [0, 2]}, **ON_B), tree(), **categories([], known))
    rows = pd.DataFrame({"f0": [0.0, 1, 0, 1], "f1": pd.Categorical([*known, None])})
    hold(content, rows, tmp_path)


def test_the_library_is_given_the_same_model_without_what_no_prediction_needs():
    """It saves again what it has loaded, and so shows how it has understood it."""
    deep = tree([1.0, 0.0, 0.0, 8.0, 16.0, 32.0, 64.0], sets={1: [0, 2], 2: [1]})
    for content in [
        document(deep, tree(), parallel=2, **categories(["b", "c", "a"], [7, 5])),
        document(tree(), **categories([], [7])),
        document(tree(), tree(), objective="multi:softmax", classes=2, base_score="[1,2]"),
        document(tree(), objective="reg:logistic"),
    ]:
        clean = Document(content.encode()).clean().decode()
        again, wanted = (json.loads(booster_of(x).save_raw("json")) for x in (clean, content))
        assert again == wanted


@pytest.mark.parametrize(
    ("objective", "classes"),
    [
        ("binary:logistic", 0),
        ("binary:hinge", 0),
        ("binary:logitraw", 0),
        ("multi:softmax", 2),
        ("multi:softprob", 2),
        ("multi:softprob", 3),
    ],
)
def test_classes_and_ties(objective, classes, tmp_path):
    trees = [tree([0.5, -0.25, 0.25]), tree([0.5, 0.25, 0.5], **ON_B), tree([0.5, 0.0, 0.375])]
    changes = {"objective": objective, "classes": classes}
    changes["base_score"] = "0.5" if objective == "binary:logistic" else "0"
    trees = trees[: max(classes, 2)]
    own = document(*trees, attributes=saved_by("classifier"), **changes)
    estimator = estimator_of(xgboost.XGBClassifier, own)
    margins = estimator.predict(CORNERS, output_margin=True)
    labels = estimator.predict(CORNERS)
    labels = (labels.argmax(axis=1) if labels.ndim == 2 else labels).tolist()
    by_margin = (margins.argmax(axis=1) if classes else margins > 0).tolist()
    for model, wanted in [
        (read(estimator), labels),
        (read_file(own, tmp_path), labels),
        (read(estimator.get_booster()), by_margin),
        (read_file(document(*trees, **changes), tmp_path), by_margin),
    ]:
        assert exact(model).predict(CORNERS).tolist() == wanted
        assert asked(model, CORNERS) == (margins.tolist(), wanted)


def test_a_file_stops_at_its_best_iteration_in_another_process_too(tmp_path):
    content = document(tree(), tree(), attributes={"best_iteration": "0"} | saved_by("regressor"))
    estimator = estimator_of(xgboost.XGBRegressor, content)
    wanted = estimator.predict(CORNERS).tolist()
    with pytest.warns(UserWarning, match="best iteration"):
        model = read_file(content, tmp_path)
    assert asked(model, CORNERS) == (wanted, None)
    assert asked(pickle.loads(pickle.dumps(model)), CORNERS) == (wanted, None)
    assert exact(read(estimator)).score(CORNERS).tolist() == wanted


@pytest.mark.parametrize("missing", [0.1, math.nan])
def test_an_estimators_own_missing_value(missing):
    content = document(tree(), feature_names=["a", "b"], feature_types=["float", "int"])
    estimator = estimator_of(xgboost.XGBRegressor, content, missing=missing)
    rows = np.array([[cell, 0] for cell in (0.1, above(0.1), 0.11, 1, math.nan)])
    model, wanted = read(estimator), estimator.predict(rows).tolist()
    assert exact(model).score(rows).tolist() == wanted
    assert asked(model, rows) == (wanted, None)


def test_the_users_object_is_left_alone_and_may_change_later():
    estimator = estimator_of(xgboost.XGBRegressor, document(tree())).set_params(n_jobs=2)
    models = read(estimator), read(estimator.get_booster())
    settings = json.loads(estimator.get_booster().save_config())["learner"]["generic_param"]
    assert (estimator.n_jobs, settings["nthread"]) == (2, "2")
    estimator.load_model(bytearray(document(tree([9.0])).encode()))
    assert [asked(each, CORNERS[:1]) for each in models] == [([1.5], None)] * 2


def test_an_object_that_cannot_be_read_is_refused():
    class Booster(xgboost.Booster):
        def predict(self, rows): ...

    class Regressor(xgboost.XGBRegressor):
        def predict(self, rows): ...

    with_codes = document(tree(sets={0: [1]}), feature_types=["c", "float"])
    with_a_link = document(tree(), objective="binary:logistic")
    for given, cause in [
        (Booster(), "predict of its own"),
        (Regressor(), "predict of its own"),
        (estimator_of(xgboost.XGBRegressor, with_codes, missing=0), "beside categories"),
        (estimator_of(xgboost.XGBRegressor, with_a_link), "in a regressor cannot"),
    ]:
        with pytest.raises(Unreadable, match=cause):
            read(given)
    with pytest.raises(InvalidInput, match="not been fitted"):
        read(xgboost.XGBRegressor())
    assert read(object()) is None
