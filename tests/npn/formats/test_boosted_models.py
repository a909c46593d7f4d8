"""What the readers of boosters share: their columns, their sums of trees, and their classes."""

import math
import sys
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from npn.errors import InvalidInput
from npn.formats.fitted import boosted
from npn.formats.fitted.boosted import Boosted, Columns
from npn.formats.fitted.features import Unreadable, raw
from npn.formats.fitted.floats import rounding_of_sum
from npn.formats.fitted.trees import Tree, at_most
from npn.model.conditions import OTHERS, Field
from npn.model.scores import Amount, Greatest, Leaf

pytestmark = pytest.mark.trusted


def stump(left, right, nan_goes_left=True):
    return Tree(
        [at_most(0, 0.5, nan_goes_left), None, None], [1, 0, 0], [2, 0, 0], [0, left, right]
    )


def booster(columns, *trees):
    return Boosted("Lib", columns, [trees], [], Amount(), "float32", Fraction(0))


@pytest.mark.parametrize("takes_others", [False, True])
@pytest.mark.parametrize("names", [None, ["pay", "town", "size", "code"]])
def test_each_column_is_a_field_that_may_be_empty(names, takes_others):
    columns = Columns(names, 4, {1: ["b", 1], 2: [7, 0.5], 3: [4]}, takes_others)
    pay, town, size, code = names or ["f0", "f1", "f2", "f3"]
    others = (OTHERS,) * takes_others
    assert columns.fields() == [
        Field(pay, "real", (), True, is_unnamed=not names),
        Field(town, "category", ("b", "1", *others), True, takes_others, not names),
        Field(size, "category", ("7", "0.5", *others), True, takes_others, not names, True),
        Field(code, "category", ("4", *others), True, takes_others, not names, True),
    ]


@pytest.mark.parametrize(
    ("names", "width", "categories"),
    [(None, 0, {}), (None, 4, {}), (["a"], 2, {}), (["a", "a"], 2, {}), (None, 1, {1: ["x"]})],
)
def test_columns_that_do_not_add_up_are_refused(names, width, categories, monkeypatch):
    monkeypatch.setattr(boosted, "MOST_COLUMNS", 3)
    assert len(Columns(None, 3, {}, False).fields()) == 3
    with pytest.raises(InvalidInput):
        Columns(names, width, categories, False).fields()


@pytest.mark.parametrize("known", [[], ["", "x"], [1, "1"]])
def test_categories_must_be_told_apart_by_their_texts(known):
    with pytest.raises(Unreadable):
        Columns(None, 1, {0: known}, False).fields()


def test_numbers_are_given_as_an_array():
    cells = {"b": np.array([1.0, None]), "a": np.array([2.0, 3.0])}
    model = booster(Columns(["a", "b"], 2, {}, False), stump(1, 2)).alone(lambda rows: rows)
    assert isinstance(model.library.ask(cells), np.ndarray)
    np.testing.assert_array_equal(model.library.ask(cells), [[2, 1], [3, math.nan]])


def test_categories_are_given_in_a_frame_as_they_were_fitted():
    columns = Columns(["size"], 1, {0: [7, 5]}, True)
    model = booster(columns, stump(1, 2)).alone(lambda rows: rows)
    given = model.library.ask({"size": np.array(["5", "7", OTHERS, None])})["size"].cat
    assert (given.categories.tolist(), given.codes.tolist()) == ([7, 5], [1, 0, -1, -1])


@pytest.mark.parametrize(("categories", "can_ask"), [({}, True), ({0: ["x"]}, False)])
def test_only_categories_need_pandas(categories, can_ask, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    model = booster(Columns(None, 1, categories, False), stump(1, 2)).alone(lambda rows: rows)
    assert (model.library.ask is not None) == can_ask


def test_a_model_may_not_have_over_100000_columns():
    with pytest.raises(InvalidInput, match="columns"):
        Columns(None, 100_001, {}, False).fields()


def test_only_an_empty_number_is_missing():
    model = booster(Columns(None, 1, {}, True), stump(1, 2, nan_goes_left=False)).alone(None)
    assert model.predict([[0], [1], [None]]).tolist() == [1, 2, 2]


def test_an_unseen_category_goes_the_way_of_a_missing_one():
    model = booster(Columns(None, 1, {0: ["x", "y"]}, True), stump(1, 2)).alone(None)
    assert model.predict([["x"], ["y"], ["z"], [None]]).tolist() == [1, 2, 1, 1]


@pytest.mark.parametrize("bases", [[], [-8.0, 16.0]])
def test_each_score_has_its_own_base_trees_and_bound(bases):
    scores, slack = [[stump(1, -2), stump(0, 4)], [stump(32, 0)]], Fraction(1, 1000)
    read = Boosted(
        "Lib", Columns(None, 1, {}, False), scores, bases, Greatest("ab"), "float32", slack
    )
    model = replace(read, as_seen=lambda feature: feature.then("-", 1.0)).alone(None)
    first, second = bases or [0, 0]
    assert model.score([[1], [2]]).tolist() == [[first + 1, second + 32], [first + 2, second]]
    assert model.library.rounding == tuple(  # there is one more rounding than there are terms
        Leaf(rounding_of_sum(len(score) + 1, Fraction(size), "float32") + slack)
        for score, size in zip(model.scores, [abs(first) + 2 + 4, second + 32], strict=True)
    )


def test_a_booster_needs_a_feature_for_each_column():
    with pytest.raises(InvalidInput, match="gets 1"):
        booster(Columns(None, 2, {}, False), stump(1, 2)).model([raw(Field("a", "real"))], None)


def test_a_damaged_file_is_named_and_an_unreadable_part_stays_that():
    named = pytest.raises(InvalidInput, match=r"^m\.json: .*trees")
    with named, boosted.reading_file("m.json", "JSON"):
        raise KeyError("trees")
    with pytest.raises(Unreadable), boosted.reading_file("m.json", "JSON"):
        raise Unreadable("dart")


def test_a_class_is_known_only_if_its_library_has_been_imported():
    assert boosted.is_a(Fraction(1), "fractions", "Fraction")
    assert not boosted.is_a(Fraction(1), "no_such_library", "Fraction")


def test_predict_must_come_from_the_library():
    def estimator(module):
        return SimpleNamespace(predict=SimpleNamespace(__module__=module))

    boosted.refuse_another_predict(estimator("lib.sklearn"), "lib")
    for other in (estimator("library_of_mine"), SimpleNamespace(predict=[].append)):
        with pytest.raises(Unreadable):
            boosted.refuse_another_predict(other, "lib")


def test_classes_are_plain_values_and_0_and_1_are_a_truth():
    def classes_of(classes, count=2):
        return boosted.classes_of(SimpleNamespace(classes_=np.array(classes, object)), count)

    assert repr(classes_of([0, 1])) == repr(boosted.classes_of(object(), 2)) == "(False, True)"
    assert classes_of([2, 0.5, "x"], 3) == (2, 0.5, "x")
    for classes in ([0, 1, 2], [0, None]):
        with pytest.raises(Unreadable):
            classes_of(classes)


def test_margins_become_a_row_to_each_score():
    answers = boosted.answers_of(np.array([[1, 2, 3], [6, 5, 4]]), np.array([2.0, 0.0]))
    assert answers.scores.tolist() == [[1, 6], [2, 5], [3, 4]]
    assert repr(answers.positions.tolist()) == "[2, 0]"
    assert boosted.answers_of(np.array([1, 2]), None).positions is None


def test_an_estimator_and_xgboosts_booster_are_kept_to_one_thread(monkeypatch):
    class XGBModel:
        def get_booster(self):
            return SimpleNamespace(set_param=settings.__setitem__)

    settings, estimators = {}, [SimpleNamespace(), XGBModel()]
    monkeypatch.setitem(sys.modules, "xgboost", SimpleNamespace(XGBModel=XGBModel))
    for each in estimators:
        boosted.keep_to_one_thread(each)
        assert each.n_jobs == 1
    assert settings == {"nthread": 1}
