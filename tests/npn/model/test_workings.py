"""A model is shown as its author wrote it, with the conditions and the scores of a row."""

from dataclasses import replace
from fractions import Fraction

import pytest

import npn
from npn.model.cells import having_text
from npn.model.conditions import Count, Field, Not, all_of, any_of, at_least, cut
from npn.model.model import Model
from npn.model.picture import lay_out
from npn.model.rule.picture import phrase_layout
from npn.model.rule.plain import network_phrase, plain_text
from npn.model.rule.rule import Rule, phrase_of
from npn.model.scores import Amount, Greatest, Leaf
from npn.model.written import (
    all_units,
    as_drawn,
    declared_inputs,
    elementary_conditions,
    model_from,
    model_layout,
    model_of,
    model_text,
    named_units,
    one_class,
    rule_boxes,
    stored_copy,
    workings_text,
)
from tests.refusals import refused_naming
from tests.small_rules import RISK, TIERS

pytestmark = pytest.mark.trusted

USED, IDLE = npn.Unit("used", {"x": 1}, 2), npn.Unit("idle", {"x": 1}, 5)
NETWORK = npn.Network([npn.Input("x")], [IDLE, USED], "used")
X = (Field("x", "real"),)
CUTS = [cut("x", ">=", Fraction(k)) for k in (1, 2, 5)]
UNWRITTEN = replace(model_of(RISK), written=None)


def workings(model):
    return [line.split() for line in workings_text(model, {"x": Fraction(3)}).splitlines()]


def test_a_network_is_shown_as_units_unless_it_is_made_plain():
    model = model_of(NETWORK)
    assert model_text(model) == str(NETWORK) != model_text(model, plain=True) == plain_text(NETWORK)
    assert model_layout(model) == lay_out(NETWORK.units, "used")
    assert model_layout(model, plain=True) == phrase_layout(network_phrase(NETWORK))
    assert rule_boxes(model) is None


def test_a_rule_is_always_shown_as_a_rule():
    model = model_of(RISK)
    assert model_text(model, plain=True) == str(RISK)
    assert model_layout(model) == phrase_layout(phrase_of(RISK))
    assert rule_boxes(model)
    assert as_drawn(model) is None


def test_a_model_that_nobody_wrote_has_no_picture_and_no_copy():
    with refused_naming("a network"):
        model_layout(UNWRITTEN)
    assert stored_copy(UNWRITTEN) is None
    assert elementary_conditions(UNWRITTEN) == elementary_conditions(model_of(RISK)) != []


def test_the_parts_that_a_reader_knows():
    network, rule = model_of(NETWORK), model_of(RISK)
    assert model_from(stored_copy(network)) == NETWORK
    assert declared_inputs(network) == NETWORK.inputs
    assert (all_units(network), all_units(rule)) == ((IDLE, USED), rule.wiring)
    assert (named_units(network), named_units(rule)) == ((USED,), ())
    assert as_drawn(network).units == (USED,)


def test_one_class_of_a_rule_is_a_rule_that_can_be_stored():
    chosen = model_of(model_from(stored_copy(one_class(model_of(TIERS), "some"))))
    rows = [["M", 40, 90, "own"], ["F", 40, 90, "own"], ["F", 70, 50, "own"]]
    assert chosen.predict(rows).tolist() == [0, 1, 0]


def test_the_workings_of_a_network_name_its_units():
    assert "used" in workings_text(model_of(NETWORK), {"x": Fraction(3)})


@pytest.mark.parametrize("case", [all_of(*CUTS), any_of(*CUTS), Not(all_of(*CUTS))])
def test_the_workings_of_a_gate_say_which_conditions_hold(case):
    lines = workings(model_of(Rule(X, ((case, True),), False)))
    assert lines == [["yes", "x", ">=", "1"], ["yes", "x", ">=", "2"], ["no", "x", ">=", "5"]]


def test_the_workings_of_a_points_table_add_up_its_points():
    points = Count(tuple(zip((3, 4, 9), CUTS, strict=True)), 8)
    assert workings(model_of(Rule(X, ((points, "in"),), "out")))[3:] == [
        ["score", "7;", "in", "needs", "8"]
    ]
    tiers = Rule(X, ((at_least(3, *CUTS), "high"), (at_least(1, *CUTS), "some")), "low")
    assert [line[-1] for line in workings(model_of(tiers))[3:]] == ["3", "1"]


def test_the_workings_of_scores_say_whose_each_is():
    four, five = (Leaf(Fraction(4)),), (Leaf(Fraction(5)),)
    assert workings(Model(X, {}, (), Amount(), (four,)))[0] == ["score", "4"]
    lines = workings(Model(X, {}, (), Greatest(("a", "b")), (four, five)))
    totals = [line for line in lines if line[0] == "score"]
    assert [(line[1], line[-1]) for line in totals] == [("4", "a"), ("5", "b")]


def test_the_workings_of_a_constant_are_not_blank():
    assert workings(model_of(Rule(X, ((all_of(), True),), False)))


def test_a_cell_in_words():
    assert (having_text("sex", "F"), having_text("pao2", None)) == ("sex = F", "pao2 is empty")
