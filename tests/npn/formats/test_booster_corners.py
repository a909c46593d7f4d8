"""Rare settings of XGBoost and LightGBM, and damage that could pass for another model."""

import lightgbm
import pandas as pd
import pytest
import xgboost

from tests.npn.formats.by_hand import (
    asked,
    exact,
    lightgbm_stump,
    lightgbm_text,
    read,
    read_file,
    refusal,
    xgboost_json,
    xgboost_tree,
)

pytestmark = pytest.mark.trusted


def test_lightgbm_takes_the_first_of_two_classes_whose_probabilities_round_alike(tmp_path):
    trees = lightgbm_stump(0, 0), lightgbm_stump(1e-20, 1)
    model = read_file(lightgbm_text(*trees, scores=2, objective="multiclass num_class:2"), tmp_path)
    assert model.predict([[0, 0], [1, 0]]).tolist() == [0, 1]


def test_an_estimator_of_a_frame_is_asked_without_a_warning():
    rows = pd.DataFrame({"a": [0.0, 1]})
    estimator = lightgbm.LGBMRegressor(n_estimators=1, n_jobs=1, verbose=-1).fit(rows, [1, 3])
    assert asked(read(estimator), rows) == ([2, 2], None)


def test_no_missing_value_means_nan():
    estimator = xgboost.XGBRegressor(n_jobs=1, missing=None)
    estimator.load_model(bytearray(xgboost_json(xgboost_tree()).encode()))
    assert exact(read(estimator)).score([[0, 0], [None, 0]]).tolist() == [1.5, 2.5]


ROOT_AS_A_CHILD = {"num_leaves": 3, "split_feature": "0 0", "threshold": "1 2"}
ROOT_AS_A_CHILD |= {"decision_type": "0 0", "left_child": "-1 -2", "right_child": "0 -3"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("tree\nversion=v4\n", "cut short"),
        (lightgbm_text(lightgbm_stump(**ROOT_AS_A_CHILD, leaf_value="1 2 3")), "form a tree"),
        (xgboost_json(xgboost_tree(), base_score="[5E-1]X"), "cannot be read"),
        (xgboost_json(xgboost_tree(), attributes={"best_iteration": "1"}), "none of the model's"),
        (xgboost_json(xgboost_tree(), attributes={"best_iteration": "-1"}), "none of the model's"),
    ],
    ids=["head", "root", "base", "late", "early"],
)
def test_damage_is_named(content, cause, tmp_path):
    assert cause in refusal(read_file, content, tmp_path)
