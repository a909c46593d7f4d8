"""What a rule refuses, from Python and from its file, and what it keeps."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import npn
from npn.model.conditions import Compare, Field, Flag, IsEmpty, Not
from npn.model.origin import Origin
from npn.model.rule.amounts import Line, Stretch
from npn.model.rule.rule import Rule, class_condition, rule_document, rule_from
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

ONE = Fraction(1)
FIELDS = tuple(Field(name, "boolean") for name in "abc")
A, B, C = map(Flag, "abc")
RULE = Rule(FIELDS, ((A, "x"),), 0.5)
CARD = Rule(FIELDS, (), 0, adds=((Line(A, ONE),),))


@pytest.mark.parametrize(
    ("field", "fault"),
    [
        (Field("b", "boolean"), "'b'"),
        (Field("\ud800", "real"), "name"),
        (Field("k", "text"), "'text'"),
        (Field("k", "category"), "categories"),
        (Field("k", "real", is_unnamed=True), "name"),
        (Field("k", "category", ("p", "p")), "twice"),
        *[(Field("k", "category", (x,)), "valid text") for x in (3, "p\ud800", "\udfff")],
    ],
)
def test_a_bad_field_is_refused(field, fault):
    with refused_naming(fault):
        replace(RULE, fields=(*FIELDS, field))


@pytest.mark.parametrize("outcome", [None, math.nan, ONE, "\ud800"])
def test_a_bad_class_is_refused_with_its_place(outcome):
    with refused_naming("case 1:"):
        replace(RULE, cases=((A, outcome),))
    with refused_naming("otherwise:"):
        replace(RULE, otherwise=outcome)


@pytest.mark.parametrize(
    ("condition", "fault"),
    [
        (Not("a"), "not a condition"),
        (IsEmpty("k"), "'k'"),
        (Compare((("a", ONE), ("a", ONE)), ">", ONE), "twice"),
        (Compare((("a", ONE),), ">", ONE, ""), "case 1"),
    ],
)
def test_a_bad_condition_is_refused(condition, fault):
    with refused_naming(fault):
        replace(RULE, cases=((condition, 1),))


def nested(depth, inner, wrap):
    for _ in range(depth - 1):
        inner = wrap(inner)
    return inner


def test_conditions_may_be_nested_60_deep():
    for build in (
        lambda when: replace(RULE, cases=((when, 1),)),
        lambda when: replace(CARD, adds=((Line(when, ONE),),)),
    ):
        build(nested(60, A, Not))
        with refused_naming("nested"):
            build(nested(61, A, Not))


@pytest.mark.parametrize(
    "wrap", [lambda x: {"not": x}, lambda x: {"at_least": 1, "score": [{"points": 2, "for": x}]}]
)
def test_a_file_that_is_nested_too_deep_is_refused_before_python_gives_up(wrap):
    for build in (
        lambda when: rule_from(rule_document(RULE) | {"cases": [{"class": 1, "when": when}]}),
        lambda when: rule_from(rule_document(CARD) | {"adds": [{"points": 1, "when": when}]}),
    ):
        build(nested(60, {"flag": "a"}, wrap))
        with refused_naming("nested"):
            build(nested(1000, {"flag": "a"}, wrap))


@pytest.mark.parametrize(
    ("rule", "change", "fault"),
    [
        (RULE, {"version": 2}, "version"),
        (RULE, {"fields": [3]}, "field 1:"),
        (RULE, {"fields": [{"name": "a", "type": "boolean", "may_be_empty": 1}]}, "may_be_empty"),
        (RULE, {"fields": [{"name": "a", "type": "category", "categories": [1]}]}, "strings"),
        (RULE, {"otherwise": None}, "otherwise: a class is true"),
        (CARD, {"adds": [3]}, "part 1:"),
        (CARD, {"adds": [{"first_of": [3]}]}, "line 1:"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(rule, change, fault):
    with refused_naming(fault):
        rule_from(rule_document(rule) | change)


def test_a_file_is_an_object_of_the_lowest_version_that_holds_its_rule():
    assert [rule_document(each)["version"] for each in (RULE, CARD)] == [1, 2]
    assert rule_from(rule_document(RULE)) == RULE
    assert rule_from(rule_document(CARD) | {"adds": [], "most": 1}).predict([[1, 1, 1]]) == [0]
    with pytest.raises(npn.InvalidInput):
        rule_from(3)


def test_a_rule_is_a_value_whatever_held_its_parts_and_wherever_it_came_from():
    same = Rule(list(FIELDS), [(A, "x")], 0.5, origin=Origin("recovered", "the-box"))
    assert (same, repr(same)) == (RULE, repr(RULE))
    assert replace(CARD, adds=list(CARD.adds)) == CARD
    assert RULE.names == ("a", "b", "c")
    with pytest.raises(TypeError):
        Rule(FIELDS, (), 0, CARD.adds)


def test_the_condition_of_a_class_holds_just_on_its_rows():
    rows = list(product((0, 1), repeat=3))
    for *classes, last in ("xyxz", "xyyx", "xxyx"):
        rule = Rule(FIELDS, tuple(zip((A, B, C), classes, strict=True)), last)
        for outcome in {*classes, last}:
            alone = Rule(FIELDS, ((class_condition(rule, outcome), True),), False)
            assert alone.predict(rows).tolist() == (rule.predict(rows) == outcome).tolist()


def test_the_condition_of_a_class_has_no_needless_gate():
    assert [class_condition(RULE, each) for each in ("x", 0.5)] == [A, Not(A)]


@pytest.mark.parametrize(("low", "high"), [*product([None, Fraction(2)], [None, Fraction(5)])])
def test_a_rate_counts_the_units_between_its_ends(low, high):
    line = Line(Not(IsEmpty("m")), Fraction(3), Stretch("n", low, high))
    fields = Field("n", "integer", may_be_empty=True), Field("m", "integer")
    model = npn.load_model(Rule(fields, (), 0, adds=((line,),)))
    for n in range(-1, 8):
        reach = min(n, high or n)
        expected = 3 * (reach if low is None else max(reach - low, 0))
        assert model.outcome_at({"n": n, "n is empty": 0, "m": 0}) == expected
        assert model.outcome_at({"n": n, "n is empty": 1, "m": 0}) == 0
