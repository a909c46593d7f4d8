"""The last step of a pipeline: which are known, how each rounds, and how it is asked."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, model_selection, tree
from sklearn.compose import make_column_transformer
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, OneHotEncoder

from npn.errors import InvalidInput
from npn.formats.fitted import sklearn as reader
from npn.formats.fitted.checking import check_against_library
from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.floats import above, rounded_up, rounding_of_sum
from npn.formats.fitted.sklearn import read_estimator, read_sklearn
from npn.model.conditions import Field

pytestmark = pytest.mark.trusted

ROWS = np.array([[0.0], [1.0], [2.0], [3.0]])


def agreeing_model(fitted, rows=ROWS):
    model = read_estimator(fitted)
    check_against_library(model, rows=20)
    assert model.predict(rows).tolist() == fitted.predict(rows).tolist()
    return model


def bound_of(fitted):
    return read_estimator(fitted).rounding(0).constant


def sum_bound(count, size):
    return rounding_of_sum(count, Fraction(size), "float64")


# Which are known


def test_each_kind_of_tree_and_of_search_is_known_but_must_be_fitted():
    kinds = [(tree, "DecisionTree"), (tree, "ExtraTree"), (ensemble, "RandomForest")]
    kinds += [(ensemble, x) for x in ("ExtraTrees", "GradientBoosting", "HistGradientBoosting")]
    unfitted = [
        getattr(x, name + job)() for x, name in kinds for job in ("Classifier", "Regressor")
    ]
    for name in ("Grid", "Randomized", "HalvingGrid", "HalvingRandom"):
        unfitted.append(getattr(model_selection, f"{name}SearchCV")(linear_model.Ridge(), {}))
    for each in unfitted:
        with pytest.raises(InvalidInput, match=r"not been fitted|no best estimator"):
            read_estimator(each)


def test_only_an_estimator_is_for_this_reader():
    def source(given):
        return type("Source", (), {"given": given})

    assert read_sklearn(source("model.json")) is None
    assert read_sklearn(source(linear_model.Ridge().fit(ROWS, ROWS))).names == ("f0",)


def test_a_first_step_must_know_its_columns():
    steps = FunctionTransformer(), linear_model.Ridge().fit(ROWS, ROWS)
    with pytest.raises(Unreadable, match="knows no columns"):
        read_estimator(make_pipeline(*steps))


def test_another_estimator_or_a_pipeline_that_predicts_otherwise_is_named():
    pipeline = make_pipeline(linear_model.Ridge())
    pipeline.predict = abs
    for each in (pipeline, linear_model.Lars()):
        with pytest.raises(Unreadable, match=f"the estimator {type(each).__name__}"):
            read_estimator(each)


def test_steps_may_be_left_out_and_pipelines_may_nest():
    inner = make_pipeline(MaxAbsScaler(), linear_model.Ridge())
    agreeing_model(make_pipeline(None, "passthrough", inner).fit(ROWS, [0, 1, 1, 5]))


# How they round


def forest_with(*votes):
    """Each tree is a stump, and has these votes in its two leaves."""
    forest = ensemble.RandomForestClassifier(len(votes), bootstrap=False).fit(ROWS, [0, 0, 1, 1])
    for each, leaves in zip(forest.estimators_, votes, strict=True):
        each.tree_.value[:, 0] = [[9, 9], *leaves]  # those of the root do not count
    return forest


def test_one_tree_does_not_round_but_a_mean_does():
    def forest(count):
        return ensemble.RandomForestRegressor(count, bootstrap=False).fit(ROWS, [0, 0, -0.5, -0.5])

    assert bound_of(forest(1)) == 0
    assert bound_of(forest(2)) == sum_bound(2, 0.5)


def test_the_votes_of_two_classes_are_both_rounded_and_need_not_add_up_to_1():
    sure, odd = [[1, 0], [0, 1]], [[1, 0], [0.1, 0.9]]
    excess = rounded_up(abs(Fraction(0.1) + Fraction(0.9) - 1))
    assert bound_of(forest_with(sure, sure)) == sum_bound(2, 2)
    assert bound_of(forest_with(sure, odd)) == sum_bound(2, 2) + excess > sum_bound(2, 2)


def test_one_trees_votes_matter_only_if_a_half_would_part_them_otherwise():
    assert bound_of(forest_with([[0.5, 0.5], [0.1, 0.9]])) == 0
    assert bound_of(forest_with([[0.5, 0.5], [above(0.5)] * 2])) >= 2**-52


@pytest.mark.parametrize("rate", [0.5, 1e-30])
def test_gradient_boosting_gives_the_second_class_from_a_margin_of_0(rate):
    settings = {"n_estimators": 1, "learning_rate": rate, "init": "zero"}
    fitted = ensemble.GradientBoostingClassifier(**settings)
    model = agreeing_model(fitted.fit([[0], [1], [1], [2]], [0, 0, 1, 1]))
    assert [model.outcome_at({"f0": x}) for x in range(3)] == [False, True, True]
    assert model.rounding(0).constant == sum_bound(3, 2 * rate)  # start, product and sum


@pytest.mark.parametrize("classes", [2, 3])
def test_histogram_boosting_splits_its_categories_into_sets(classes):
    rows = np.arange(12.0).reshape(-1, 1)
    settings = {"max_iter": 1, "max_depth": 1, "min_samples_leaf": 1, "categorical_features": [0]}
    fitted = ensemble.HistGradientBoostingClassifier(**settings)
    agreeing_model(fitted.fit(np.tile(rows, (20, 1)), np.tile(rows[:, 0] % classes, 20)), rows)
    fitted._baseline_prediction[0, 0] = math.inf
    with pytest.raises(Unreadable, match="initial score"):
        read_estimator(fitted)


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], ["a", "b", "c", "c"]])
def test_a_linear_classifier_may_have_sparse_weights(labels):
    fitted = linear_model.Perceptron().fit(ROWS - 1.25, labels)
    dense = agreeing_model(fitted)
    assert dense.fields == (Field("f0", "real", is_unnamed=True),)
    assert agreeing_model(fitted.sparsify()).works_as(dense)


# How it is asked


def test_a_sparse_matrix_cannot_hand_a_tree_an_empty_cell():
    for threshold in (0, 1):
        parts = (OneHotEncoder(handle_unknown="ignore"), [0]), ("passthrough", [0])
        steps = make_column_transformer(*parts, sparse_threshold=threshold)
        fitted = make_pipeline(steps, tree.DecisionTreeRegressor()).fit(ROWS, ROWS)
        assert agreeing_model(fitted).fields[0].may_be_empty == (threshold == 0)


def test_only_named_columns_are_given_in_a_frame(monkeypatch):
    rows = pd.DataFrame([["x", 1.0], ["y", 2.0]]).astype({0: object})
    steps = OneHotEncoder(), linear_model.Ridge()
    agreeing_model(make_pipeline(*steps).fit(rows, [0, 1]), rows)
    frame = pd.DataFrame({"a": [0.0, 1.0], "b": [5.0, 2.0]})
    assert agreeing_model(linear_model.Ridge().fit(frame, [0, 1]), frame).names == ("a", "b")
    monkeypatch.setattr(reader, "optional", lambda name: name != "pandas" and __import__(name))
    agreeing_model(linear_model.Ridge().fit(ROWS, [0, 1, 1, 5]))


def test_the_library_does_not_warn_of_an_unseen_category():
    steps = OneHotEncoder(handle_unknown="ignore", drop="first"), linear_model.Ridge()
    model = read_estimator(make_pipeline(*steps).fit([["x"], ["y"]], [0, 1]))
    assert model.predict([["z"]]) == model.predict([["x"]])


def test_many_codes_become_categories():
    rows = np.tile(ROWS, 3)
    steps = OneHotEncoder(handle_unknown="ignore"), linear_model.Ridge()
    model = agreeing_model(make_pipeline(*steps).fit(rows, [0, 1, 1, 5]), rows)
    assert {each.listed for each in model.fields} == {("0", "1", "2", "3")}
