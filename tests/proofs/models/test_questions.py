"""Each option of `verify` is the claim that its help describes."""

import pytest

import npn
from npn.formats.load import Loader
from npn_proofs.witnesses.questions import questions
from npn_spec.questions import effect_question, equality_question
from tests.proofs.models.examples import given, unbounded

pytestmark = pytest.mark.trusted

KEPT = {"signal": "y", "within": "", "ranges": {}}


@pytest.mark.parametrize(
    ("effect", "column", "formula", "summary"),
    [
        (
            "rises",
            "age",
            'for every row original; integer higher\n  given [raised] original["age"] < higher\n'
            '  then  old(original) implies old(original["age" := higher])',
            "Raising age, with all else fixed, never turns the label off.",
        ),
        (
            "falls",
            "dose",
            'for every row original; number higher\n  given [raised] original["dose"] < higher\n'
            '  then  old(original["dose" := higher]) implies old(original)',
            "Raising dose, with all else fixed, never turns the label on.",
        ),
        (
            "ignores",
            "sick",
            'for every row original\n  given [raised] not original["sick"]\n'
            '  then  old(original) = old(original["sick" := true])',
            "Changing sick, with all else fixed, never changes the label.",
        ),
    ],
)
def test_an_effect_compares_a_row_with_one_that_is_higher_in_that_cell(
    effect, column, formula, summary
):
    claim = effect_question(given(), effect, column.upper(), {"signal": "y"})
    assert claim.formula == f"{formula}\n  where old is old.json"
    assert (claim.id, claim.place, claim.summary) == (f"{effect}.{column}", "old.json", summary)
    assert (claim.expect, claim.source, claim.location) == ("proved", "", "")
    assert claim.kept == {"question": {**KEPT, "asks": effect, "of": column}}
    assert claim.domains == ("boolean", "real")


def test_equality_is_of_the_labels_of_one_row():
    claim = equality_question(given(), given("v2/new.json"), unbounded, {"signal": "y"})
    assert claim.formula == (
        "for every row example\n  then  old(example) = new(example)\n"
        "  where old is old.json\n  where new is v2/new.json"
    )
    assert (claim.id, claim.place, claim.expect) == ("equals.new", "old.json", "proved")
    assert claim.domains == ("boolean", "real")
    assert claim.summary == "It gives every row the label that v2/new.json does."
    assert claim.kept == {"question": {**KEPT, "asks": "equals", "of": "v2/new.json"}}


def test_each_question_has_an_id_of_its_own_that_can_name_a_file():
    names = ["A[0]/b", "a 0 b", "a.0.b", "%", "x" * 99]
    inputs = [npn.Input(name, "real") for name in names]
    model = given(inside=npn.Network(inputs, [npn.Unit("u", {}, 0)], "u"))
    others = [given(name, model.inside) for name in ("a/m.json", "b/m.json")]
    made = questions(model, [("rises", name) for name in names], others, unbounded, Loader())
    assert [each.id for each in made] == [
        "rises.A-0-b",
        "rises.a-0-b.2",
        "rises.a-0-b.3",
        "rises.unnamed",
        "rises." + "x" * 54,
        "equals.m",
        "equals.m.2",
    ]


def test_a_question_is_asked_once_and_keeps_how_its_model_was_read():
    model = given(age=(18, None), dose=(None, "1/3"))
    asked = [("rises", "age"), ("rises", "Age")]
    effect, equality = questions(
        model, asked, [given("new.json")], lambda _: model.bounds, Loader("y", "hex")
    )
    kept = {
        "signal": "y",
        "truth_digits": "hex",
        "within": "ends.csv",
        "ranges": {"age": [18, None], "dose": [None, "1/3"]},
    }
    assert effect.asked == {**kept, "asks": "rises", "of": "age"}
    assert equality.asked == {**kept, "asks": "equals", "of": "new.json"}
