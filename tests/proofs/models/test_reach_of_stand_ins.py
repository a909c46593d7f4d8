"""Which columns a claim takes past what a stand-in's oracle was asked about."""

from fractions import Fraction

import pytest

import npn
from npn.model.conditions import Field
from npn.model.origin import Agreement, Origin, origin_text, stand_in_notes
from npn_spec.language.case import record
from npn_spec.language.stand_ins import stand_in_texts

pytestmark = pytest.mark.trusted

DIGITS = (Fraction(0), Fraction(9))


def stand_in(**types):
    origin = Origin("recovered", "box", ranges=dict.fromkeys(types, DIGITS))
    return npn.Rule([Field(*each) for each in types.items()], [], False, origin=origin)


def columns_past(body):
    (text,) = stand_in_texts(record(body))
    return text.partition("(")[2].removesuffix(")")


@pytest.mark.parametrize(
    ("types", "listed"),
    [
        ({"a": "integer", "b": "real", "c": "boolean"}, "a, b"),
        (dict.fromkeys("abc", "real"), "a, b, c"),
        (dict.fromkeys("abcd", "real"), "a, b, c, ..."),
    ],
)
def test_the_first_few_columns_of_numbers_are_named(types, listed):
    def body(case):
        model = case.model(stand_in(**types))
        return model(case.row("p", of=model))

    assert columns_past(body) == listed


def test_a_derived_row_keeps_the_bounds_of_its_other_columns():
    def body(case):
        model = case.model(stand_in(a="real", b="real"), within={"a": DIGITS, "b": DIGITS})
        return model(case.row("p", of=model).setting("b", 10))

    assert columns_past(body) == "b"


def test_a_row_that_only_another_model_labels_reaches_past_nothing():
    def body(case):
        model = case.model(stand_in(a="real"), within={"a": DIGITS})
        other = case.model(npn.Rule([Field("a", "real")], [], True))
        row = case.row("p", of=model)
        return model(row) | other(row.setting("a", 10))

    assert columns_past(body) == ""


def test_a_fidelity_on_no_rows_is_not_given():
    unmeasured = Origin("learned", "box")
    assert origin_text(Origin("learned", "box", Agreement(0, 0))) == origin_text(unmeasured)
    assert "fidelity" not in origin_text(unmeasured)


def test_each_stand_in_gets_one_note():
    origin = Origin("learned", "box")
    (note,) = stand_in_notes([("one", origin), ("real", None), ("one", origin)])
    assert note.startswith("one ")
    assert origin_text(origin) in note


def test_a_fidelity_is_added_in_brackets_with_its_kind_of_rows():
    plain = origin_text(Origin("learned", "box"))
    measured = origin_text(Origin("learned", "box", None, Agreement(1, 2)))
    assert measured.startswith(f"{plain} (")
    assert {"1/2", "mixed"} <= set(measured.split())
