"""Small models of LightGBM answer as the library does, at and beside every edge."""

import math
import pickle
from itertools import product

import lightgbm
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

from npn.errors import InvalidInput
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.floats import above, below
from npn.formats.fitted.lightgbm_model import lightgbm_estimator
from tests.npn.formats.by_hand import asked, exact, read, read_file
from tests.npn.formats.by_hand import lightgbm_set as by_set
from tests.npn.formats.by_hand import lightgbm_stump as stump
from tests.npn.formats.by_hand import lightgbm_text as text

pytestmark = pytest.mark.trusted

ZERO = float(np.float32(1e-35))
EDGES = [-1.0, -ZERO, -ZERO / 2, 0.0, ZERO / 2, ZERO, 0.5]
NO_WORDS = {"verbose": -1, "num_threads": 1}


def rows_around(edges):
    cells = [math.nan, *(x for edge in edges for x in (below(edge), edge, above(edge)))]
    return np.column_stack([cells, cells[::-1]])


def splits_on_numbers():
    """Each kind at each edge. The leaves are powers of 2, so a sum shows every side."""
    cases = product(EDGES, [0, 2, 4, 6, 8, 10])
    return [stump(0, 2**k, threshold=x, decision_type=kind) for k, (x, kind) in enumerate(cases)]


def hold(content, rows, folder):
    booster = lightgbm.Booster(model_str=content)
    wanted = booster.predict(rows, **NO_WORDS).tolist()
    model = read_file(content, folder)
    assert exact(model).score(rows).tolist() == wanted
    assert asked(model, rows) == (wanted, None)


def test_each_split_on_a_number(tmp_path):
    endless = [stump(0, 0.5, threshold="inf"), stump(0, 0.25, threshold="-inf")]
    hold(text(*splits_on_numbers(), *endless), rows_around(EDGES), tmp_path)


def test_each_split_on_codes(tmp_path):
    deep = {"num_leaves": 3, "num_cat": 2, "split_feature": "1 0", "threshold": "1 0"}
    deep |= {"decision_type": "1 11", "left_child": "-3 -1", "right_child": "1 -2"}
    deep |= {"leaf_value": "8 16 32", "cat_boundaries": "0 1 3", "cat_threshold": "6 0 3"}
    trees = by_set("5 2", left=0, right=1), by_set(str(2**32 - 1), left=0, right=2), deep
    hold(text(*trees), rows_around([-1, 0, 1, 2, 3, 31, 32, 33, 34, 64]), tmp_path)


def test_a_file_of_a_forest_with_categories(tmp_path):
    head = {"feature_infos": "-1:0:1:2 [0:9]", "average_output": ""}
    content = text(by_set("3"), stump(4, 8, split_feature=1), lists=[["z", "x", "y"]], **head)
    rows = pd.DataFrame({"a": pd.Categorical(["x", "y", "z", "w", None]), "b": [0, 1, 1, 0, 1]})
    hold(content, rows, tmp_path)


@pytest.mark.parametrize(
    ("objective", "trees"),
    [
        ("binary sigmoid:1", [stump(-1, 0.25), stump(1, 0, split_feature=1)]),
        ("multiclass num_class:2", [stump(0, 2), stump(1, 2, split_feature=1)]),
    ],
)
def test_classes_and_ties(objective, trees, tmp_path):
    content = text(*trees, objective=objective, scores=1 if "binary" in objective else 2)
    booster, rows = lightgbm.Booster(model_str=content), np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    margins, chances = (booster.predict(rows, raw_score=x, **NO_WORDS) for x in (True, False))
    classes = (chances > 0.5 if chances.ndim == 1 else chances.argmax(axis=1)).tolist()
    for model in read(booster), read_file(content, tmp_path):
        assert exact(model).predict(rows).tolist() == classes
        assert asked(model, rows) == (margins.tolist(), classes)
        assert asked(pickle.loads(pickle.dumps(model)), rows) == (margins.tolist(), classes)


def test_a_flat_sigmoid_rounds_a_small_margin_to_a_half(tmp_path):
    model = read_file(text(stump(1e-9, 1e9), objective="binary sigmoid:1e-10"), tmp_path)
    assert model.predict([[0, 0], [1, 0]]).tolist() == [0, 1]


ROWS = np.arange(12.0).reshape(6, 2)


def fitted(kind, labels=(0, 0, 0, 1, 1, 1), **settings):
    small = {"n_estimators": 1, "min_child_samples": 1, "min_data_in_bin": 1}
    return kind(n_jobs=1, verbose=-1, **small, **settings).fit(ROWS, list(labels))


@pytest.mark.parametrize("labels", ["yyynnn", "ccaabb", [1.5, 1.5, 2, 2, 4, 4]])
def test_an_estimator_is_read_as_it_was_then(labels):
    has_classes = isinstance(labels, str)
    estimator = fitted(lightgbm.LGBMClassifier if has_classes else lightgbm.LGBMRegressor, labels)
    model, booster = read(estimator), estimator.booster_
    margins = booster.predict(ROWS, raw_score=True, **NO_WORDS).tolist()
    estimator.fit(ROWS, list(labels)[::-1])
    assert exact(model).score(ROWS).tolist() == margins
    assert asked(model, ROWS) == (margins, list(labels) if has_classes else None)


def test_a_tiny_value_counts_as_zero_only_in_a_dense_matrix():
    estimator = fitted(lightgbm.LGBMRegressor)
    booster = estimator.booster_.model_from_string(text(*splits_on_numbers()))
    booster.model_to_string = lambda **_: text(*splits_on_numbers())  # it has no gains to save
    rows = rows_around(EDGES)
    sparse = lightgbm_estimator(estimator, is_sparse=True).alone(None)
    assert sparse.score(rows).tolist() == booster.predict(csr_matrix(rows), **NO_WORDS).tolist()
    for dense in read(estimator), read(booster):
        assert exact(dense).score(rows).tolist() == booster.predict(rows, **NO_WORDS).tolist()


def test_an_object_that_may_predict_otherwise_is_refused():
    class Booster(lightgbm.Booster):
        def predict(self, rows): ...

    class Regressor(lightgbm.LGBMRegressor):
        def predict(self, rows): ...

    for given, cause in [
        (Booster(model_str=text(stump())), "predict of its own"),
        (Regressor(), "predict of its own"),
        (fitted(lightgbm.LGBMClassifier, pred_early_stop=True), "pred_early_stop"),
        (fitted(lightgbm.LGBMRegressor, objective="binary"), "binary in LGBMRegressor"),
    ]:
        with pytest.raises(Unreadable, match=cause):
            read(given)
    with pytest.raises(InvalidInput, match="not been fitted"):
        read(lightgbm.LGBMRegressor())
    assert read(object()) is None


def test_an_ordered_category_is_not_given_to_a_declared_column_of_numbers():
    codes = np.arange(24)
    rows = pd.DataFrame({"n": codes % 3, "o": pd.Categorical(codes % 2 + 1, [2, 1, 0], True)})
    estimator = lightgbm.LGBMRegressor(n_estimators=1, min_child_samples=1, n_jobs=1, verbose=-1)
    with pytest.raises(Unreadable, match="'n' or 'o'"):
        read(estimator.fit(rows, codes % 6, categorical_feature=["n"]))
