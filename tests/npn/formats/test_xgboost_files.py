"""What XGBoost's JSON says, and which documents are refused, where the library is not installed."""

import math
import sys
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import pytest

from npn.formats.fitted.features import Unreadable
from npn.model.scores import Above, Amount, Greatest
from tests.npn.formats.by_hand import read_file, refusal, rounding, saved_by
from tests.npn.formats.by_hand import xgboost_categories as categories
from tests.npn.formats.by_hand import xgboost_json as document
from tests.npn.formats.by_hand import xgboost_tree as tree

pytestmark = pytest.mark.trusted

ONE, BY_SET = tree(), tree(sets={0: [1]})
TRUTHS = (False, True)


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    return partial(read_file, folder=tmp_path)


def stored(**entry):
    return document(ONE, cats={"enc": [entry]}, feature_types=["c", "float"])


def test_a_document_is_known_by_its_booster(load):
    model = load(document(ONE, feature_names=["a", "b"]))
    assert (model.names, model.library.name, model.library.ask) == (("a", "b"), "XGBoost", None)
    assert model.score([[0.4, 9], [0.5, 0], [None, 0]]).tolist() == [1.5, 2.5, 2.5]
    assert load('{"learner": {}}') is None


def test_what_older_versions_leave_out_is_not_needed(load):
    keys = "num_target attributes num_parallel_tree iteration_indptr feature_types feature_names"
    keys += " split_type categories categories_nodes categories_segments categories_sizes"
    content = document(tree(default_left=[True, False, False]), **dict.fromkeys(keys.split()))
    assert load(content).score([[0, 0], [1, 0], [None, 0]]).tolist() == [1.5, 2.5, 1.5]


def test_what_is_odd_but_sound_is_read(load):
    junk = {"split_indices": [0, 2**31 - 1, -1], "split_type": [0, 7, 7]}
    assert load(document(tree(**junk), version=[999, 0, 0])).score([[0, 0]]).tolist() == [1.5]
    assert load(document(tree([3]), num_feature="1")).score([[0]]).tolist() == [3.5]
    widest = tree([math.nan, 1.0, 2.0], sets={0: [0, 2**24 - 1]})
    rows = [[0, 0], [1, 0], [2**24 - 1, 0], [2**24, 0]]
    assert load(document(widest)).score(rows).tolist() == [2.5, 1.5, 2.5, 1.5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{L\0\0\0\0\0\0\0\7learner", "binary format"),
        (document(ONE, version=[3, 1]), "wrong length"),
        (document(ONE, version=[3, 1, "0"]), "wrong length"),
        (document(ONE, version=[3, -1, 0]), "out of range"),
        (document(ONE, version=[1000, 1, 0]), "out of range"),
        (document(ONE, tree_info=[1]), "out of range"),
        (document(ONE, tree_info=[-1]), "out of range"),
        (document(tree_info={}), "wrong length"),
        (document(), "no whole round"),
        (document(ONE, num_parallel_tree="0"), "no whole round"),
        (document(ONE, num_trees="2"), "trees lack"),
        (document(ONE, ONE, ONE, classes=2), "last round"),
        (document(ONE, base_score="[1,2]"), "a number is missing"),
        (document(ONE, base_score="1e39"), "a number is missing"),
        (document(ONE, feature_types=["c"]), "no type"),
        (document(ONE, num_feature="0"), "damaged: it must have from 1"),
        (document(ONE, num_feature="100001"), "damaged: it must have from 1"),
        (document(ONE, num_feature="100000", feature_types=["c"]), "no type"),
        (document(ONE, **categories([1], []) | {"feature_types": []}), "cannot be read as"),
        (document(ONE, **categories([1], []) | {"feature_types": [*"qc"]}), "has categories"),
        (stored(values=[1.5]), "wrong length"),
        (stored(values=[2**63]), "out of range"),
        (stored(values=[-(2**63) - 1]), "out of range"),
        (stored(values=[97], offsets=[0, 2]), "out of range"),
        (stored(values=[97], offsets=[-1, 1]), "out of range"),
        (document(tree(left_children=[3, -1, -1])), "out of range"),
        (document(tree(left_children=[1, -2, -1])), "out of range"),
        (document(tree(left_children=[0, -1, -1])), "form a tree"),
        (document(tree(right_children=[3, -1, -1])), "out of range"),
        (document(tree(right_children=[-2, -1, -1])), "out of range"),
        (document(tree(split_indices=[2, 0, 0])), "out of range"),
        (document(tree(split_type=[2, 0, 0])), "out of range"),
        (document(tree(default_left=[2, 0, 0])), "out of range"),
        (document(tree([math.nan, 1.0, 2.0])), "a number is missing"),
        (document(tree(["0.5", 1.0, 2.0])), "something else"),
        (document(tree(sets={0: [2**24]})), "out of range"),
        (document(tree(sets={0: []})), "no category"),
        (document(ONE, attributes={"best_iteration": "1"}), "best iteration"),
        (document(ONE, attributes={"best_iteration": "-1"}), "best iteration"),
    ],
    ids=lambda each: each if len(each) < 40 and each.isprintable() else "json",
)
def test_damage_is_named(content, cause, load):
    message = refusal(load, content)
    assert message.startswith("damaged")
    assert cause in message.partition("model: ")[2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (document(ONE, name="dart"), "booster dart"),
        (document(ONE, num_target="2"), "several targets"),
        (document(ONE, size_leaf_vector="2"), "multi_output_tree"),
        (document(ONE, ONE, iteration_indptr=[0, 2]), "differ in size"),
        (stored(values=[97, 128], offsets=[0, 2]), "not ASCII"),
        (stored(values=[97, -61], offsets=[0, 2]), "not ASCII"),
        (document(ONE, objective="binary:logistic", base_score="9e-7"), "base_score"),
        (document(ONE, objective="binary:logistic", base_score="0.9999995"), "base_score"),
    ],
    ids=lambda each: each if len(each) < 40 else "json",
)
def test_what_cannot_be_read_is_named(content, cause, load):
    with pytest.raises(Unreadable, match=cause):
        load(content)


def test_only_the_stored_categories_are_taken(load):
    texts, numbers = ["b\0", "\x7fa", "c"], [2**63 - 1, -(2**63)]
    model = load(document(BY_SET, **categories(texts, numbers)))
    assert [each.categories for each in model.fields] == [tuple(texts), tuple(map(str, numbers))]
    model = load(document(BY_SET, **categories([], ["x", "y"])))
    assert [each.categories for each in model.fields] == [(), ("x", "y")]


def test_the_objective_and_the_saver_say_what_is_read_off_the_scores(load):
    positive, half = Above(Fraction(0), TRUTHS), Above(Fraction(1, 2), TRUTHS)
    errors = [f"reg:{x}error" for x in ("squared", "squaredlog", "absolute", "pseudohuber")]
    amounts = [*errors, "reg:quantileerror", "reg:linear", "rank:pairwise", "rank:ndcg", "rank:map"]
    # By the objective and its classes: for a booster, a classifier and a regressor.
    table = {(name, 0): (Amount(), None, Amount()) for name in amounts} | {
        ("binary:logistic", 0): (positive, positive, None),
        ("binary:hinge", 0): (positive, positive, None),
        ("binary:logitraw", 0): (positive, half, None),
        ("reg:logistic", 0): (None, positive, None),
        ("count:poisson", 0): (None, None, None),
        ("multi:softmax", 2): (Greatest(TRUTHS), Greatest(TRUTHS), None),
        ("multi:softprob", 2): (Greatest(TRUTHS), Greatest(TRUTHS), None),
        ("binary:logistic", 2): (None, None, None),
    }
    savers = {}, saved_by("classifier"), saved_by("regressor")
    for (objective, classes), read_outs in table.items():
        for saver, wanted in zip(savers, read_outs, strict=True):
            content = document(ONE, ONE, objective=objective, classes=classes, attributes=saver)
            if wanted is None:
                with pytest.raises(Unreadable, match=objective + (" in a" if saver else " cannot")):
                    load(content)
            else:
                assert load(content).read_out == wanted


@pytest.mark.parametrize("objective", ["binary:logistic", "reg:logistic"])
def test_a_base_probability_becomes_a_margin(objective, load):
    changes = {"objective": objective, "attributes": saved_by("classifier")}
    model = load(document(ONE, base_score="0.2", **changes))
    assert model.score([[0, 0]]) == pytest.approx([1 + math.log(0.2 / 0.8)])


def test_the_rounding_allows_for_the_sum_and_for_the_way_to_a_probability(load):
    """A base of -3 and a tree of the size 2 lose 3 * 5 roundings; a link 16 * (1 + 3)."""
    for objective, roundings in ("reg:squarederror", 15), ("binary:hinge", 15 + 64):
        model = load(document(ONE, objective=objective, base_score="-3"))
        assert rounding(model)[0] * 2**24 == pytest.approx(roundings)


def test_only_an_estimators_file_stops_at_the_best_iteration(load):
    def score(best, saver):
        content = document(*[ONE] * 6, parallel=2, attributes={"best_iteration": best} | saver)
        return load(content).score([[0, 0]]).item()

    for best, trees in ("0", 2), ("1", 4):
        with pytest.warns(UserWarning, match="as the estimator"):
            assert score(best, saved_by("regressor")) == 0.5 + trees
    with pytest.warns(UserWarning, match="as the booster"):
        assert score("0", {}) == 6.5
    assert score("2", saved_by("regressor")) == 6.5


@pytest.mark.parametrize(
    ("installed", "saved", "is_asked"),
    [
        ("1.7.6", [1, 7, 6], False),
        ("2.0.0rc1", [1, 7, 6], True),
        ("2.0.3", [2, 0, 4], True),
        ("2.0.3", [2, 1, 0], False),
        ("3.0.5", [3, 1, 0], False),
        ("3.1.0", [4, 2, 0], True),
    ],
)
def test_a_library_that_would_misread_a_file_is_not_asked(installed, saved, is_asked, load):
    sys.modules["xgboost"] = SimpleNamespace(__version__=installed)  # `load` puts it back
    assert (load(document(ONE, version=saved)).library.ask is not None) == is_asked
