"""What LightGBM's text says, and which texts are refused, where the library is not installed."""

import sys
from functools import partial
from itertools import combinations, product

import pytest

from npn.formats.fitted.features import Unreadable
from npn.formats.fitted.lightgbm_text import Text
from npn.model.scores import Amount
from tests.npn.formats.by_hand import exact, read_file, refusal, rounding
from tests.npn.formats.by_hand import lightgbm_set as by_set
from tests.npn.formats.by_hand import lightgbm_stump as stump
from tests.npn.formats.by_hand import lightgbm_text as text

pytestmark = pytest.mark.trusted

ONE = stump()


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    return partial(read_file, folder=tmp_path)


def test_a_text_is_known_by_its_start_with_either_end_of_line(load):
    for content in text(ONE), text(ONE).replace("\n", "\r\n"):
        model = load(content)
        assert model.library.ask is None
        assert model.library.name == "LightGBM"
        assert model.score([[0.5, 9], [0.6, 0], [None, 9]]).tolist() == [1, 2, 1]
    assert load("tree\nof life") is None


def test_columns_have_names_unless_lightgbm_made_them_up(load):
    assert load(text(ONE)).names == ("a", "b")
    fields = load(text(ONE, feature_names="Column_0 Column_1")).fields
    assert [each.is_unnamed for each in fields] == [True, True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text(ONE).partition("end of trees")[0], "cut short"),
        (text(ONE).replace("end of trees\n", ""), "cut short"),
        (text(ONE, end="parameters:\n"), "cut short"),
        (text(), "no whole round"),
        (text(ONE, scores=0), "no whole round"),
        (text(ONE, ONE, ONE, scores=2), "last round"),
        (text(ONE, tree_sizes="90 90"), "trees are missing"),
        (text(ONE, feature_names="a"), "a column is missing"),
        (text(ONE, max_feature_idx=2), "a column is missing"),
        (text(ONE, lists=["ab"]), "no lists"),
        (text(ONE, lists=[[None]]), "no lists"),
        (text(stump(split_feature=2)), "split_feature"),
        (text(stump(split_feature=-1)), "split_feature"),
        (text(stump(threshold="nan")), "threshold"),
        (text(stump(threshold="1 2")), "threshold"),
        (text(stump(decision_type=12)), "decision_type"),
        (text(stump(decision_type=-1)), "decision_type"),
        (text(stump(left_child=1)), "left_child"),
        (text(stump(left_child=-3)), "left_child"),
        (text(stump(right_child=1)), "right_child"),
        (text(stump(right_child=-3)), "right_child"),
        (text(stump(left_child=0)), "form a tree"),
        (text(stump(right_child=0)), "form a tree"),
        (text(stump(left=1.5e300)), "leaf_value"),
        (text(stump(left=-1.5e300)), "leaf_value"),
        (text(by_set(cat_boundaries="1 1")), "cat_boundaries"),
        (text(by_set(cat_boundaries="0 2 1", num_cat=2)), "cat_boundaries"),
        (text(by_set(str(2**32))), "cat_threshold"),
        (text(by_set("-1")), "cat_threshold"),
        (text(by_set(threshold=1)), "a set is missing"),
        (text(by_set(threshold=0.5)), "a set is missing"),
    ],
    ids=lambda each: each if len(each) < 30 else "text",
)
def test_damage_is_named(content, cause, load):
    message = refusal(load, content)
    assert message.startswith("damaged")
    assert cause in message.rpartition("model: ")[2]


def test_what_is_odd_but_sound_is_read(load):
    leaf = {"num_leaves": 1, "num_cat": 0, "leaf_value": 3, "is_linear": 0}
    assert load(text(leaf, ONE, tree_sizes="9 9")).score([[0, 0]]).tolist() == [4]
    assert load(text(ONE, end="parameters:\nend of parameters\n")).score([[0, 0]]).tolist() == [1]
    assert load(text(stump(-1e300, 1e300))).score([[0, 0], [1, 0]]).tolist() == [-1e300, 1e300]


def test_an_objective_without_a_link_gives_an_amount(load):
    names = "regression regression_l1 huber fair quantile mape lambdarank rank_xendcg"
    for name in names.split():
        assert load(text(ONE, objective=name)).read_out == Amount()


@pytest.mark.parametrize(
    ("objective", "scores", "named"),
    [
        (None, 1, "custom cannot"),
        ("poisson", 1, "poisson"),
        ("regression sqrt", 1, "regression sqrt"),
        ("regression", 2, "regression"),
        ("binary sigmoid:1", 2, "binary"),
        ("binary sigmoid:1e-30", 1, "sigmoid"),
        ("binary sigmoid:1e30", 1, "sigmoid"),
        ("multiclass num_class:3", 2, "multiclass"),
        ("multiclassova num_class:2", 2, "multiclassova"),
    ],
)
def test_another_objective_is_named(objective, scores, named, load):
    with pytest.raises(Unreadable, match=named):
        load(text(ONE, ONE, objective=objective, scores=scores))


def test_a_linear_tree_is_named(load):
    with pytest.raises(Unreadable, match="linear_tree"):
        load(text(stump(is_linear=1)))


def test_the_rounding_allows_for_the_sum_and_for_the_way_to_a_probability(load):
    """Two trees of the size 2 lose 3 * 4 roundings of 2**-53, and a link of slope 1 loses 32."""
    for trees, changes, roundings in [
        (2, {}, 12),
        (2, {"objective": "binary sigmoid:1"}, 12 + 32),
        (2, {"objective": "binary sigmoid:0.25"}, 12 + 32 * 4),
        (4, {"objective": "multiclass num_class:2", "scores": 2}, 12 + 32),
        (4, {"objective": "multiclass num_class:2", "scores": 2, "average_output": ""}, 12 + 64),
    ]:
        model = load(text(*[ONE] * trees, **changes))
        assert rounding(model)[0] * 2**53 == pytest.approx(roundings)


def test_a_forest_gives_the_mean_of_amounts_but_the_sum_of_margins(load):
    trees = stump(1, 2), stump(4, 8)
    assert exact(load(text(*trees, average_output=""))).score([[0, 0]]).tolist() == [2.5]
    votes = load(text(*trees, average_output="", objective="binary sigmoid:1"))
    assert exact(votes).score([[0, 0]]).tolist() == [5]


def categories(seen, lists, declared=""):
    names = " ".join("abcd"[: len(seen)])
    head = {"feature_names": names, "feature_infos": " ".join(seen)}
    content = text(ONE, lists=lists, max_feature_idx=len(seen) - 1, **head)
    setting = f"[categorical_feature: {declared}]\n\npandas_categorical"
    return Text(content.replace("pandas_categorical", setting)).columns.categories


def test_numeric_categories_are_given_a_column_only_if_no_other_can_have_them():
    # What LightGBM notes of a column, and the least number of categories that can give that.
    least = {"-1:0:1": 2, "-1:2:0": 3, "[0:1]": 2, "[1:2]": 3, "none": 0}
    least |= {"[-1:1]": 9, "[0:1.5]": 9}
    all_lists = [[[0, 1]], [[5.5, 7.5, 6.5]], [[True, False], [3, 2, 1]]]
    for seen, lists in product(product(least, repeat=3), all_lists):
        choices = [
            dict(zip(positions, lists, strict=True))
            for positions in combinations(range(3), len(lists))
            if all(least[seen[k]] <= len(x) for k, x in zip(positions, lists, strict=True))
        ]
        if len(choices) == 1:
            assert categories(seen, lists) == choices[0]
        else:
            with pytest.raises(Unreadable, match="leaves open" if choices else "fit none"):
                categories(seen, lists)


def test_both_columns_are_named_that_may_have_some_categories():
    """As where `a` was declared, and `c` is an ordered category whose last one never occurred."""
    with pytest.raises(Unreadable, match=r"'a' or 'c' .*\[30, 10, 20\]"):
        categories(["-1:0:1:2", "[0:9]", "[0:1]"], [[30, 10, 20]])


def test_texts_go_to_the_declared_columns_if_they_fit_there():
    two, three = ["x", "y"], ["p", "q", "r"]
    assert categories(["[0:1]", "-1:0:1", "none"], [two]) == {1: two}
    assert categories(["none", "[0:1]", "none"], [two, three], declared="0,2") == {0: two, 2: three}
    assert categories(["[0:1]", "-1:0:1:2"], [two]) == {0: two}
    assert categories(["[0:1]", "-1:0:1:2"], [two, three]) == {0: two, 1: three}
    for seen, lists in [
        (["-1:0:1", "[0:1]", "[0:1]"], [two, two]),
        (["-1:0:1", "-1:0:1:2:3", "[0:1]"], [two]),
        (["-1:0:1", "-1:0:1:2:3", "[0:1]", "[0:1]"], [two, three]),
        (["-1:0:1", "-1:0:1", "[0:1]"], [two, [7, 8]]),
    ]:
        with pytest.raises(Unreadable, match="leaves open"):
            categories(seen, lists)


def test_an_unseen_category_counts_as_missing(load):
    model = load(text(by_set("5"), feature_infos="-1:0:1:2 [0:9]", lists=[["x", "y", "z"]]))
    assert model.score([[cell, 0] for cell in [*"xyzw", None]]).tolist() == [1, 2, 1, 2, 2]
