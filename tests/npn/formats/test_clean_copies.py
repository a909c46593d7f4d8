"""The copy of a file that a library is given has the same model, in a form that old ones read."""

import json

import pytest

from npn.formats.fitted.lightgbm_text import Text
from npn.formats.fitted.xgboost_document import Document
from tests.npn.formats.by_hand import (
    lightgbm_set,
    lightgbm_stump,
    lightgbm_text,
    xgboost_json,
    xgboost_tree,
)

pytestmark = pytest.mark.trusted


def test_lightgbms_copy_reads_back_as_the_same_trees_and_categories():
    lists = [["x", 2, 2.5, True], ["y", "z"]]
    trees = lightgbm_set(), lightgbm_stump(0.1, 1e-300)
    text = Text(lightgbm_text(*trees, scores=2, lists=lists, feature_infos="-1:0:3 -1:0:1"))
    copy = text.clean("multiclass num_class:2")
    again = Text(copy)
    assert copy.startswith("tree\n")
    assert (again.objective, again.options, again.scores) == ("multiclass", ["num_class:2"], 2)
    assert again.trees(is_sparse=False) == text.trees(is_sparse=False)
    assert again.columns.categories == dict(enumerate(lists))


def clean(content):
    return json.loads(Document(content.encode()).clean())


def test_an_xgboost_document_with_nothing_to_spare_is_its_own_copy():
    """Before 3.1, XGBoost takes only a plain number for the base score."""
    order = {"left_children": [2, -1, 1, -1, -1], "right_children": [3, -1, 4, -1, -1]}
    shuffled = xgboost_tree([0.5, 1, 1.5, 2, 3], **order, parents=[2**31 - 1, 2, 0, 0, 2])
    for base in "0.5", "[1.0,2.0]":
        changes = {"objective": "multi:softmax", "classes": 2, "base_score": base}
        content = xgboost_json(shuffled, xgboost_tree(), **changes)
        assert clean(content) == json.loads(content)


def test_an_old_or_special_xgboost_document_is_copied_as_a_plain_one():
    """The copy has the layout of 2.0, and lacks the settings that other objectives need."""
    old = xgboost_json(xgboost_tree(), objective="reg:quantileerror", version=[1, 7, 6])
    plain = xgboost_json(xgboost_tree(), base_score="0.5", version=[2, 0, 0])
    assert clean(old) == json.loads(plain)
