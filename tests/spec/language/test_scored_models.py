"""A claim about a model with scores: which it reads, its columns' names, and sending it away."""

import pickle
from dataclasses import replace
from fractions import Fraction

import cloudpickle
import pytest

from npn.formats.load import Loader
from npn.model.conditions import Field
from npn_spec.language.case import record
from npn_spec.language.models import read_model, with_names
from npn_spec.language.notation import statement_text
from npn_spec.language.rows import ModelHandle, RowSymbol
from tests.refusals import refused_naming
from tests.spec.small_models import (
    SAMPLE,
    amount,
    at,
    case_of,
    given,
    steps,
    three_classes,
    two_classes,
)

pytestmark = pytest.mark.trusted

THREE = three_classes((1, 0), (0, 1), (0, -2))
UNNAMED = amount(0, 1).over([Field("x0", "real", is_unnamed=True)], {"age": "x0"})


@pytest.mark.parametrize(
    ("source", "signal", "of", "score", "text"),
    [
        (amount(1, 3), None, None, 7, "model(p)"),
        (two_classes(-1, 2), None, None, 3, "model.score(p)"),
        (THREE, None, "c", -4, "model.score(p, 'c')"),
        (THREE, "b", None, 2, "model.score(p, True)"),
        (three_classes((1, 0), (5, 0), classes=(0, 1)), None, 1, 5, "model.score(p, 1)"),
    ],
)
def test_a_score_is_the_only_one_or_that_of_a_class(source, signal, of, score, text):
    model = given(source, signal=signal)
    handle = ModelHandle(model)
    assert case_of(model, p=at(2)).meaning()(handle.score(RowSymbol("p", model), of)) == score
    statement = record(lambda case: handle.score(case.row("p", of=handle), of) >= 0)
    assert f"then  {text} >= 0" in statement_text(statement, is_boolean=False)


@pytest.mark.parametrize(
    ("source", "signal", "of", "reason"),
    [
        (steps(1, 2), None, None, "no score"),
        (lambda age: age, None, None, "no score"),
        (two_classes(0, 1), None, True, "one score"),
        (THREE, None, "d", "name one of 'a', 'b', 'c'"),
        (THREE, "a", "b", "name one of"),
        (three_classes((1, 0), (5, 0), classes=(0, 1)), None, None, "name one of"),
    ],
)
def test_a_score_that_is_missing_or_not_named_is_refused(source, signal, of, reason):
    model = given(source, signal=signal)
    with refused_naming(reason):
        ModelHandle(model).score(RowSymbol("p", model), of)


@pytest.mark.parametrize(
    ("names", "column"),
    [
        (["age"], "age"),
        (["age", "label"], "age"),
        (["age", "dose", "label"], "x0"),
        (["age", "x0"], "x0"),
        (["x0"], "x0"),
        ([], "x0"),
    ],
)
def test_a_model_without_names_takes_those_of_a_table_that_fits(names, column):
    model = with_names(given(UNNAMED), names)
    assert (list(model.schema.fields), model.column("x0")) == ([column], column)
    assert model.score({column: Fraction(2)}, 0) == 2
    assert bool(model.schema.unnamed) == (column == "x0")


def test_the_sample_of_a_claim_names_only_columns_that_have_no_name():
    assert list(given(UNNAMED, [{"age": 3}]).bounds.ranges) == ["age"]
    named = given(amount(0, 1))
    assert with_names(named, ["years"]) is named


def test_an_error_in_the_rows_says_that_they_are_those_of_within():
    with refused_naming("within:"):
        given(amount(0, 1), [[1], [1, 2]])


def test_a_column_of_0_and_1_is_a_truth_only_for_a_fitted_object(monkeypatch, here):
    class Fitted:
        def predict(self, rows):
            raise AssertionError

    fields = (Field("age", "real"), Field("flag", "real"), Field("count", "integer"))
    model = replace(amount(0, 1), fields=fields)
    monkeypatch.setattr(Loader, "model", lambda loader, source: model)
    sample = [{"age": 0, "flag": 0, "count": 0}, {"age": 2, "flag": 1, "count": 1}]
    types = [list(given(x, sample).types.values()) for x in (Fitted(), model, "m.txt", here / "m")]
    assert types == [["real", "boolean", "integer"], *[["real", "real", "integer"]] * 3]


def test_a_signal_chooses_a_class_of_a_models_file(here):
    steps("a", "b").save("tiers.json")
    model = read_model("tiers.json", Loader("b"))
    assert (model.signal, [model.outcome(at(age)) for age in (0, 1)]) == ("b", [False, True])


@pytest.mark.parametrize("source", [THREE, steps("a", "b"), lambda age: "ab"[age % 2]])
def test_another_process_gets_the_same_model_and_two_alike_stay_two(source):
    model = given(source, SAMPLE, "b")
    copy, again, twin = pickle.loads(cloudpickle.dumps([model, model, replace(model)]))
    assert (copy is again, copy is twin) == (True, False)
    assert (copy.name, copy.bounds, copy.signal) == (model.name, model.bounds, "b")
    assert copy.answer(at(2)) == model.answer(at(2))


def test_only_a_model_with_scores_is_unpacked_once_for_all_jobs():
    for source, is_shared in [(THREE, True), (steps("a", "b"), False)]:
        packed = pickle.dumps(given(source))
        assert (pickle.loads(packed) is pickle.loads(packed)) == is_shared
