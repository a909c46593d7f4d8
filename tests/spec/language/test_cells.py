"""Cells that are categories or may be empty: comparing them, setting them, and who takes them."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import npn
from npn.model.conditions import OTHERS, Field, OneOf
from npn.model.model import Model
from npn.model.origin import Origin
from npn.model.scores import FirstThatHolds
from npn_spec.language.bounds import Guards
from npn_spec.language.case import record
from npn_spec.language.given import point_of
from npn_spec.language.rows import ModelHandle, RowSymbol
from npn_spec.language.stand_ins import origin_of, stand_in_texts
from tests.refusals import refused_naming
from tests.spec.small_models import AGE, AGES, at, case_of, given, steps

pytestmark = pytest.mark.trusted

KIND = Field("kind", "category", ("a", "b"), may_be_empty=True)
DOSE, SICK = Field("dose", "real", may_be_empty=True), Field("sick", "boolean")
ROW = {"kind": "a", "dose": 1, "age": 0, "sick": 0}


def row_of(*fields, name="p"):
    return RowSymbol(name, given(Model(fields, {}, (), FirstThatHolds((), (False,)))))


def is_a(field):
    return npn.Rule([field], [(OneOf("kind", ("a",)), True)], False)


def test_an_empty_cell_differs_from_every_category():
    p = row_of(KIND)
    meanings = [case_of(p.of, p={"kind": kind}).meaning() for kind in ("a", "b", None)]
    assert [each(p["kind"] != "a") for each in meanings] == [False, True, True]


def test_cells_that_may_be_any_other_text_are_compared_only_if_they_list_the_same():
    open_ended = Field("kind", "category", ("a", OTHERS), takes_others=True)
    p, q, closed = row_of(open_ended), row_of(open_ended, name="q"), row_of(KIND, name="r")
    assert case_of(p.of, p={"kind": "a"}, q={"kind": "a"}).meaning()(p["kind"] == q["kind"])
    for one, other in [(p, closed), (closed, p)]:
        with refused_naming("other text"):
            one["kind"].__eq__(other["kind"])


def test_a_class_that_is_a_number_goes_by_that_number():
    model = given(steps(0.5, 2))
    tier = ModelHandle(model)(RowSymbol("p", model))
    for age, value in enumerate([0.5, 2]):
        meaning = case_of(model, p=at(age)).meaning()
        assert [meaning(tier == 0.5), meaning(tier.is_in([2]))] == [value == 0.5, value == 2]
    with refused_naming("one of 0.5, 2, and never 3"):
        tier.__eq__(3)


def test_the_classes_0_and_1_are_no_truths():
    assert [given(steps(*x)).is_truth for x in [(0, 1), (False, True)]] == [False, True]


def class_at(p, *classes):
    return ModelHandle(given(replace(steps(*classes), fields=p.of.inside.fields)))(p)


@pytest.mark.parametrize(
    ("say", "reason"),
    [
        (lambda p: p["kind"] == "c", "never 'c'"),
        (lambda p: p["kind"] == ["a"], r"never \['a'\]"),
        (lambda p: p["kind"].is_in("ab"), "takes a list"),
        (lambda p: p["kind"] < 1, "neither a truth nor a number"),
        (lambda p: p.setting("age", None), "cannot be empty"),
        (lambda p: p.setting("age", p["kind"]), "not a category$"),
        (lambda p: p.setting("age", p["sick"]), "not a truth$"),
        (lambda p: p.setting("age", class_at(p, 0.5, 2)), "whole"),
        (lambda p: p.setting("kind", class_at(p, "a", "b")), "same categories"),
        (
            lambda p: p.setting("kind", row_of(replace(KIND, categories=("b", "a")))["kind"]),
            "same categories",
        ),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(say, reason):
    with pytest.raises(npn.InvalidInput, match=reason):
        say(row_of(KIND, DOSE, AGE, SICK))


def test_a_cell_takes_the_value_or_the_emptiness_of_another():
    p = row_of(KIND, DOSE, AGE, SICK)
    q = RowSymbol("q", p.of)
    copy = p.setting("kind", q["kind"]).setting("dose", q["dose"])
    copy = copy.setting("age", class_at(p, 7, 8))
    for kind, dose in product(["b", None], [5, None]):
        other = ROW | {"kind": kind, "dose": dose}
        meaning = case_of(p.of, p=ROW, q=other).meaning()
        assert p.of.schema.cells(meaning(copy)) == other | {"age": 7}
        assert meaning(copy["dose"] >= 0) == (dose is not None)


@pytest.mark.parametrize("cell", [{"sick": 2}, {"age": Fraction(1, 2)}])
def test_a_stored_cell_must_be_of_its_type(cell):
    schema = row_of(AGE, SICK).of.schema
    assert point_of({"age": 2, "sick": 1}, schema) == {"age": 2, "sick": 1}
    with refused_naming(*cell):
        point_of({"age": 2, "sick": 1} | cell, schema)


def test_a_label_is_unknown_on_a_derived_row_with_a_cell_that_its_model_refuses():
    p = row_of(replace(KIND, categories=("a", "b", "c")))
    label = ModelHandle(given(is_a(replace(KIND, may_be_empty=False))))(
        p.setting("kind", p["kind"])
    )
    guards = Guards()
    guards.surely(label)
    (is_known,) = guards.all
    meanings = [case_of(p.of, p={"kind": kind}).meaning() for kind in ("a", "b", "c", None)]
    assert [each(is_known) for each in meanings] == [True, True, False, False]


def test_a_part_that_reads_two_labels_is_sure_only_if_both_are_known():
    p = row_of(AGE)
    young, old = (ModelHandle(given(steps(True), {"age": ends})) for ends in [(0, 2), (1, 3)])
    sure = Guards().surely(young(p) == old(p))
    assert [age for age in AGES if case_of(p.of, p=at(age)).meaning()(sure)] == [1, 2]


@pytest.mark.parametrize(
    ("ages", "new_age", "reaches_past"),
    [
        ((0, 9), lambda p: 5, False),
        ((0, 9), lambda p: p["age"] + 1, True),
        ((0, 10), None, True),
        ((-1, 9), None, True),
    ],
)
def test_a_stand_in_reaches_past_its_ranges_if_either_end_does(ages, new_age, reaches_past):
    origin = Origin("recovered", "box", ranges={"age": (Fraction(0), Fraction(9))})

    def body(case):
        model = case.model(replace(steps(False, True), origin=origin), within={"age": ages})
        p = case.row("p", of=model)
        case.given("born", p["age"] >= -5)
        return model(p.setting("age", new_age(p)) if new_age else p)

    (text,) = stand_in_texts(record(body))
    assert text.endswith("(age)") == reaches_past


def test_a_black_box_stands_in_for_nothing():
    assert origin_of(given(lambda age: age > 1)) is None
