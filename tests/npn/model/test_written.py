"""What a network or a rule lowers to."""

from dataclasses import replace
from fractions import Fraction

import pytest

import npn
from npn.model.common_rows import common_fields
from npn.model.conditions import Field, at_least
from npn.model.written import elementary_conditions, model_of, with_signal
from tests.refusals import refused_naming
from tests.small_rules import AGE, HOME, PAO2, RISK, SEX, SIGNS, TIERS, affordable

pytestmark = pytest.mark.trusted

INPUTS = [npn.Input("u2", "integer"), npn.Input("unread")]
OLD = npn.Network(INPUTS, [npn.Unit("u1", {"u2": 1}, 65)], "u1")


def point(sex=1, age=40, pao2=90):
    return {"sex": sex, "age": age, "pao2": pao2, "pao2 is empty": 0, "home": 0}


@pytest.mark.parametrize(
    ("model", "at", "outcome"),
    [
        (OLD, {"u2": 65, "unread": 0}, True),
        (OLD, {"u2": 64, "unread": 0}, False),
        (RISK, point(sex=0, age=65), True),
        (RISK, point(sex=0), False),
        (TIERS, point(sex=0, age=65, pao2=59), "high"),
        (TIERS, point(age=65), "some"),
        (TIERS, point(), "low"),
    ],
)
def test_a_point_has_exactly_one_class(model, at, outcome):
    assert model_of(model).outcome_at(at) == outcome


def test_a_truth_has_both_classes_though_it_gives_only_one():
    always = replace(RISK, cases=(), otherwise=True)
    for model in map(model_of, (OLD, RISK, always)):
        assert (model.is_truth, model.classes) == (True, [False, True])
    assert not model_of(TIERS).is_truth


def test_a_model_has_its_fields_and_reads_some():
    assert model_of(OLD).fields == (Field("u2", "integer"), Field("unread", "real"))
    assert list(model_of(OLD).schema_read.fields) == ["u2"]
    assert list(model_of(RISK).schema_read.fields.values()) == [SEX, AGE, PAO2]


def test_common_fields_have_every_cell_of_either_under_the_firsts_names():
    other = replace(HOME, name="Home", categories=("boat", "own"), may_be_empty=True)
    assert common_fields([HOME, AGE, PAO2], [Field("pao2", "integer"), SEX, other]) == (
        replace(HOME, categories=("own", "rent", "other", "boat"), may_be_empty=True),
        AGE,
        PAO2,
        SEX,
    )
    with refused_naming("'age'", "integer", "category"):
        common_fields([AGE], [replace(SEX, name="age")])


def test_conditions_and_denominators_are_listed_once():
    assert elementary_conditions(model_of(TIERS)) == list(SIGNS)
    assert model_of(affordable(Fraction(1, 2))).denominators == ["income"]
    assert model_of(RISK).denominators == model_of(OLD).denominators == []


@pytest.mark.parametrize(
    ("cases", "tiers"),
    [
        (TIERS.cases, ["high", "some", "low"]),
        (TIERS.cases[:1], None),
        (TIERS.cases[::-1], None),
        (((at_least(1, *SIGNS), "high"), TIERS.cases[1]), None),
        (((at_least(3, *SIGNS), "low"), TIERS.cases[1]), None),
        (((at_least(2, *SIGNS[:2]), "high"), TIERS.cases[1]), None),
        (((SIGNS[1], "high"), TIERS.cases[1]), None),
        ((TIERS.cases[0], (SIGNS[1], "some")), None),
    ],
)
def test_tiers_are_falling_cut_offs_of_one_score(cases, tiers):
    assert model_of(replace(TIERS, cases=cases)).order == (tiers and tuple(tiers[::-1]))
    assert model_of(OLD).order is None


def test_a_signal_makes_a_truth_of_one_class():
    for written, signal in [(TIERS, None), (RISK, "high"), (OLD, "high")]:
        assert with_signal(model_of(written), signal) is model_of(written)
    at = [point(), point(age=65), point(sex=0, age=65, pao2=59)]
    for model in (model_of(TIERS), replace(model_of(TIERS), written=None)):
        some = with_signal(model, "some")
        assert (some.is_truth, some.order, some.fields) == (True, None, TIERS.fields)
        assert [some.outcome_at(each) for each in at] == [False, True, False]
    with refused_naming("'odd'", "'high', 'some', 'low'"):
        with_signal(model_of(TIERS), "odd")
