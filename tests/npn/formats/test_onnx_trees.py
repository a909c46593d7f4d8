"""ONNX's ensembles of trees give what onnxruntime gives."""

from itertools import product
from math import inf, nan

import numpy as np
import pytest
from onnx import numpy_helper

from tests.npn.formats.by_hand import read, rounding
from tests.npn.formats.onnx_by_hand import Input, ensemble, file_of, hold, refusal_of, stumps

pytestmark = pytest.mark.trusted

A, PAIR = Input("a"), Input("x", shape=(None, 2))
STUMP = [(0, 0, "BRANCH_LEQ", 0, 0.5, 1, 2, 0), (0, 1), (0, 2)]
TWO_VOTES = [(0, 1, 0, -1.0), (0, 2, 0, 2.0)]
ALL_VOTES = [(0, leaf, k, float((k + leaf) % 3)) for leaf in (1, 2) for k in range(3)]
ROWS = [[0], [1], [nan]]


def equal(id, code, if_true, if_false, feature=0, tracks=0):
    return 0, id, "BRANCH_EQ", feature, float(code), if_true, if_false, tracks


def tree(cells, splits, leaves):
    """Each leaf gives its own id."""
    return ensemble(
        cells, [*splits, *((0, x) for x in leaves)], [(0, x, 0, x + 0.0) for x in leaves]
    )


@pytest.mark.parametrize("mode", ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"])
def test_each_mode_at_every_kind_of_bound(mode):
    """A cell that is too large for a float32 becomes infinite."""
    for tracks in 0, 1:
        output = stumps(A, [-inf, 0.5, inf], mode=f"BRANCH_{mode}", tracks=tracks)
        hold(output, [[-1e39], [0.5], [1e39], [nan]])


def test_bounds_may_be_a_tensor_of_doubles_and_nan_need_have_no_side():
    bounds = numpy_helper.from_array(np.array([0.1, 0, 0]))
    changes = {"nodes_values": None, "nodes_missing_value_tracks_true": None}
    hold(stumps(Input("a", "float64"), nodes_values_as_tensor=bounds, **changes), ROWS)


@pytest.mark.parametrize(
    ("splits", "leaves"),
    [
        ([equal(0, 1, 3, 1), equal(1, 3, 3, 2), equal(2, 4, 3, 4)], [3, 4]),
        ([equal(0, 1, 2, 1, tracks=1), equal(1, 3, 2, 3, tracks=1)], [2, 3]),
        ([equal(0, 1, 2, 1), equal(1, 3, 3, 4)], [2, 3, 4]),
        ([equal(0, 1, 1, 2), equal(1, 1, 3, 4, feature=1), equal(2, 3, 5, 6)], [3, 4, 5, 6]),
    ],
)
def test_a_chain_of_codes_is_one_split_only_if_they_share_a_side(splits, leaves):
    hold(tree(PAIR, splits, leaves), product([1, 2, 3, 4, nan], [0, 1]))


@pytest.mark.parametrize(
    ("classes", "votes", "changes"),
    [
        ([3, 7], TWO_VOTES, {"post_transform": "LOGISTIC"}),
        ([3, 7], [(0, 1, 0, -0.25), (0, 2, 0, 0.25)], {"base_values": [0.25]}),
        (["n", "y"], [(0, 1, 0, 0.5), (0, 2, 0, 0.625)], {}),
        ([0, 1], [(0, 1, 0, 0.0), (0, 2, 0, 0.25)], {}),
        ([5, 3, 4], ALL_VOTES, {"post_transform": "SOFTMAX"}),
        ([5, 3, 4], [(0, 1, 0, 4.0), (0, 2, 2, -1.0)], {"base_values": [0.5, 1.0, 1.5]}),
    ],
)
def test_classes(classes, votes, changes):
    hold(ensemble(A, STUMP, votes, classes, **changes), ROWS)


def test_a_class_needs_only_one_tree_in_which_each_leaf_votes_for_it():
    nodes = [*STUMP, *((1, *node[1:]) for node in STUMP)]
    hold(ensemble(A, nodes, [*ALL_VOTES, (1, 1, 0, 8.0)], [0, 1, 2]), ROWS)


def test_an_amount_may_have_a_base_and_leaves_without_a_vote():
    hold(ensemble(A, STUMP, [(0, 1, 0, 3.0)]), ROWS)
    usual = {"post_transform": "NONE", "aggregate_function": "SUM"}
    hold(stumps(A, mode="BRANCH_LT", base_values=[0.25], **usual), ROWS)


def test_only_an_export_of_xgboost_has_a_term_for_a_base_of_zero():
    for mode, terms in ("BRANCH_LT", 2), ("BRANCH_LEQ", 1):
        assert len(read(file_of(stumps(A, mode=mode))).scores[0]) == terms


def test_the_rounding_is_that_of_a_sum_of_float32():
    """A base of -4 and trees of the sizes 1 and 2 go through three roundings."""
    model = read(file_of(stumps(A, [0, 1], base_values=[-4.0])))
    assert rounding(model)[0] * 2**24 == pytest.approx(3 * 7)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (stumps(A, n_targets=2), "n_targets 2"),
        (stumps(A, post_transform="PROBIT"), "PROBIT"),
        (stumps(A, aggregate_function="MAX"), "MAX"),
        (stumps(A, target_ids=[0, 1]), "such votes"),
        (stumps(A, base_values=[1.0, 2.0]), "such votes"),
        (stumps(A, target_nodeids=[1, 1]), "two votes"),
        (stumps(A, [nan]), "such a split"),
        (stumps(A, tracks=2), "such a split"),
        (stumps(A, mode="BRANCH_MEMBER"), "BRANCH_MEMBER"),
        (stumps(A, nodes_truenodeids=[0, 0, 0]), "do not form a tree"),
        (ensemble(A, STUMP, TWO_VOTES, [1]), "such votes"),
        (ensemble(A, STUMP, TWO_VOTES, [1, 2], class_ids=[0, 1]), "such votes"),
        (ensemble(A, STUMP, TWO_VOTES, [1, 2], base_values=[1.0, 2.0]), "such votes"),
        (ensemble(A, STUMP, TWO_VOTES, [1, 2, 3], base_values=[1.0]), "such votes"),
        (ensemble(A, STUMP, [*ALL_VOTES, (0, 1, 3, 1.0)], [1, 2, 3]), "such votes"),
        (ensemble(A, STUMP, ALL_VOTES[1:], [1, 2, 3]), "may get no vote"),
        (tree(A, [equal(0, 1, 5, 1), equal(1, 3, 5, 6, tracks=1)], [5, 6]), "such a chain"),
        (tree(A, [equal(0, 1, 5, 1), equal(1, 3, 5, 0)], [5]), "such a chain"),
    ],
    ids=lambda each: getattr(each, "operator", None),
)
def test_another_ensemble_is_named(output, cause):
    message = refusal_of(output)
    assert message.startswith("unreadable")
    assert cause in message


def test_the_nodes_of_a_tree_stand_together_and_each_once():
    for nodes in [*STUMP, (0, 2)], [*STUMP[:2], (1, 0), STUMP[2]]:
        assert "not listed together" in refusal_of(ensemble(A, nodes, TWO_VOTES))
