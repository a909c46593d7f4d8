"""A network or a rule as a network to each class."""

from dataclasses import replace
from fractions import Fraction

import pytest

import npn
from npn.model import classifier as models
from npn.model.conditions import Field, at_least
from npn.model.written import model_of
from tests.refusals import refused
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
    classifier = models.classifier(model)
    assert classifier.outcome(at) == outcome
    assert [each for each in classifier.outcomes if classifier.gives(each, at)] == [outcome]


def test_a_truth_has_both_outcomes_and_no_classes():
    always = replace(RISK, cases=(), otherwise=True)
    for model in (OLD, RISK, always):
        assert models.classifier(model).outcomes == [False, True]
        assert not models.has_classes(model)
    assert models.has_classes(TIERS)
    assert not models.classifier(TIERS).is_truth


def test_a_condition_is_judged_at_a_point():
    holds = models.classifier(RISK).holds
    assert [holds(each, point(age=65)) for each in SIGNS] == [False, True, False]


def test_a_model_has_its_fields_and_reads_some():
    assert models.fields_of(OLD) == (Field("u2", "integer"), Field("unread", "real"))
    assert models.fields_read(OLD) == (Field("u2", "integer"),)
    assert models.fields_read(RISK) == (SEX, AGE, PAO2)
    assert models.types_of([SEX, AGE]) == {"sex": "category", "age": "integer"}


def test_merged_fields_have_every_cell_of_either():
    other = replace(HOME, categories=("boat", "own"), may_be_empty=True)
    assert models.merged([HOME, AGE, PAO2], [Field("pao2", "real"), AGE, other]) == (
        replace(other, categories=("own", "rent", "other", "boat")),
        AGE,
        PAO2,
    )


def test_conditions_and_denominators_are_listed_once():
    assert models.elementary_conditions(TIERS) == list(SIGNS)
    assert models.denominators(affordable(Fraction(1, 2))) == ["income"]
    assert models.denominators(RISK) == models.denominators(OLD) == []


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
    for model, signal in [(TIERS, None), (RISK, "high"), (OLD, "high")]:
        assert models.with_signal(model, signal) is model
    some = models.classifier(models.with_signal(TIERS, "some"))
    assert (some.model.otherwise, some.fields) == (False, TIERS.fields)
    at = [point(), point(age=65), point(sex=0, age=65, pao2=59)]
    assert [some.outcome(each) for each in at] == [False, True, False]
    with refused("the rule has no class 'odd', only 'high', 'some', 'low'"):
        models.with_signal(TIERS, "odd")
