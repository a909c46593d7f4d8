"""A sum of points with a floor and a cap, and amounts that would be guesses."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import npn
from npn.model.conditions import ALWAYS, Field, Flag, cut
from npn.model.origin import Origin
from npn.model.rule.amounts import Limits, Line, Stretch
from npn.model.rule.rule import (
    Rule,
    elementary_conditions_of,
    rule_document,
    rule_from,
    with_replaced,
)
from npn.model.written import workings_text
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

FIELDS = (*(Field(name, "boolean") for name in "abc"), Field("n", "integer"))
A, B, C = map(Flag, "abc")
PARTS = (
    (Line(A, Fraction(3, 2)), Line(B, Fraction(-1))),
    (Line(C, Fraction(2, 3)),),
)
RATE = ((Line(ALWAYS, Fraction(2), Stretch("n", Fraction(1), Fraction(5))),),)


def card(least=None, most=None, parts=PARTS):
    limits = Limits(*(None if each is None else Fraction(each) for each in (least, most)))
    return Rule(FIELDS, (), 0, adds=parts, limits=limits)


def point(a, b, c, n=0):
    return dict(zip("abcn", map(Fraction, (a, b, c, n)), strict=True))


def lines(text):
    return [" ".join(each.split()) for each in text.splitlines()]


@pytest.mark.parametrize("least", [None, "-2/5", "0", "1/10"])
@pytest.mark.parametrize("most", [None, "3/5", "7/10", "2"])
def test_the_sum_is_held_between_its_limits(least, most):
    rule = card(least, most)
    for a, b, c in product((0, 1), repeat=3):
        total = (Fraction(3, 2) if a else -b) + Fraction(2, 3) * c
        expected = min(max(total, Fraction(least or -9)), Fraction(most or 9))
        assert npn.load_model(rule).outcome_at(point(a, b, c)) == expected
    assert rule_from(json.loads(json.dumps(rule_document(rule), default=str))) == rule
    assert rule.size == card().size + (least is not None) + (most is not None)


@pytest.mark.parametrize(
    ("least", "most", "parts"), [(1, 1, PARTS), (2, 1, PARTS), (0, 1, ()), (0, 1, PARTS + RATE)]
)
def test_limits_must_be_in_order_and_on_a_sum_without_rates(least, most, parts):
    with refused_naming("least"):
        card(least, most, parts)


@pytest.mark.parametrize(
    ("least", "most", "heading"),
    [(0, None, "at least 0"), (None, 2, "at most 2"), (0, 2, "at least 0 and at most 2")],
)
def test_the_card_shows_its_limits(least, most, heading):
    assert lines(str(card(least, most)))[0] == f"the sum, but {heading}, of:"


def test_the_workings_show_what_each_line_adds_before_the_limits():
    def workings(rule, *cells):
        return lines(workings_text(npn.load_model(rule), point(*cells)))[1:]

    assert workings(card(least=0), 0, 1, 0) == ["not a and b -1"]
    assert workings(card(least=0), 1, 1, 0) == ["a 1.5"]
    assert workings(card(), 0, 0, 0) == []
    assert workings(card(parts=RATE), 0, 0, 0, 4) == ["2 for each unit of n above 1 up to 5 6"]


def test_a_condition_is_replaced_in_every_line():
    assert elementary_conditions_of(with_replaced(card(), A, C)) == [C, B]


def test_a_recovered_amount_is_refused_where_a_fraction_decides_a_line():
    line = Line(cut("n", ">=", Fraction(3)), Fraction(10))
    rule = card(parts=(*RATE, (line,)))
    recovered = replace(rule, origin=Origin("recovered", "the-box"))
    assert recovered.predict([{"n": 3.5}, {"n": 2}]).tolist() == [15, 2]
    assert rule.predict([{"n": 2.5}]).tolist() == [3]
    with refused_naming("row 2", "2.5", "guess"):
        recovered.predict([{"n": 3.5}, {"n": 2.5}])
