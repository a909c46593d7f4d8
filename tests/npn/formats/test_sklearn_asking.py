"""scikit-learn is asked with rows as it was fitted to them, and its answers are read as scores."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, tree
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from npn.formats.fitted.checking import check_against_library
from npn.formats.fitted.sklearn import read_estimator

pytestmark = pytest.mark.trusted

ROWS = np.array([[0.0], [1.0], [2.0], [3.0]])


@pytest.mark.parametrize("names", [["a", "b"], [0, 1]])
@pytest.mark.parametrize("first", [[7.0, 8.0], ["x", "y"]])
def test_columns_keep_their_names_and_types(names, first):
    rows = pd.DataFrame({names[0]: first, names[1]: [1.0, np.nan]})
    parts = (OneHotEncoder(), names[:1]), (OneHotEncoder(), names[1:])
    fitted = make_pipeline(make_column_transformer(*parts), linear_model.Ridge()).fit(rows, [0, 1])
    model = read_estimator(fitted)
    assert [each.is_unnamed for each in model.fields] == [names == [0, 1]] * 2
    check_against_library(model, rows=10)


def test_an_array_of_objects_may_hold_both_texts_and_numbers():
    rows = np.array([["x", 1.0], ["y", 2.0]], object)
    fitted = make_pipeline(OneHotEncoder(), linear_model.Ridge()).fit(rows, [0, 1])
    check_against_library(read_estimator(fitted), rows=10)


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [0, 1, 2, 2]])
def test_the_best_tree_of_a_search_scores_by_its_votes(labels):
    everything = [(np.arange(4), np.arange(4))]
    search = GridSearchCV(tree.DecisionTreeClassifier(), {}, cv=everything).fit(ROWS, labels)
    votes = search.predict_proba(ROWS)
    wanted = votes[:, 1] if max(labels) == 1 else votes
    assert read_estimator(search).score(ROWS).tolist() == wanted.tolist()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_linear_model_rounds_as_its_numbers_do(dtype):
    steps = OneHotEncoder(dtype=dtype, sparse_output=False), linear_model.Ridge()
    model = read_estimator(make_pipeline(*steps).fit([["x"], ["y"]], [0, 1]))
    assert 0.1 < model.rounding(0).constant / float(np.finfo(dtype).eps) < 10


def test_histogram_boosting_puts_its_categories_before_its_numbers():
    rows = np.array([[0.5, 7.0], [1.5, 7.0], [0.5, 9.0], [1.5, 9.0]])
    settings = {"max_iter": 1, "min_samples_leaf": 1, "categorical_features": [1]}
    fitted = ensemble.HistGradientBoostingRegressor(**settings).fit(rows, [0, 9, 0, 9])
    check_against_library(read_estimator(fitted), rows=20)
