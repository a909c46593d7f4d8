import pickle
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest

from npn import Input, Network, Unit
from npn.data.table import Table
from npn.model import units as parts
from tests.refusals import refused

pytestmark = pytest.mark.trusted

UNIT = Unit("u", {"a": "1/2", "b": "-1/3", "c": 0}, "1/4")


def test_a_unit_fires_from_its_threshold_on():
    at_threshold = {"a": Fraction(5, 2), "b": 3, "c": 9}
    assert UNIT.fires(at_threshold)
    assert not UNIT.fires(at_threshold | {"b": 3 + Fraction(1, 10**30)})


def test_whole_numbers_are_the_least_multiples():
    assert parts.in_whole_numbers(Unit("u", UNIT.weights, "1/4")) == ({"a": 6, "b": -4, "c": 0}, 3)


def test_a_unit_is_a_value():
    assert pickle.loads(pickle.dumps(UNIT)) == UNIT
    assert repr(UNIT) == "Unit('u', {'a': '1/2', 'b': '-1/3', 'c': '0'}, '1/4')"
    assert hash(UNIT) == hash(Unit("u", dict(reversed(UNIT.weights.items())), 0.25))
    assert hash(UNIT) != hash(Unit("u", {}, 0))


def test_units_that_are_made_from_others():
    assert parts.constant_unit("u", fires=True) == Unit("u", {}, 0)
    assert parts.constant_unit("u", fires=False) == Unit("u", {}, 1)
    assert parts.negated(Unit("u", {"a": 2}, 3), 1) == Unit("u", {"a": -2}, -2)
    assert parts.without_zeros(UNIT) == Unit("u", {"a": "1/2", "b": "-1/3"}, "1/4")


def test_inputs_take_their_types_from_a_table():
    columns = {"a": np.array([0, 1]), "b": np.array([0, 2]), "c": np.array([0, 0.5])}
    inputs = parts.observed_inputs(Table(columns, 2))
    assert inputs == [Input("a", "boolean"), Input("b", "integer"), Input("c", "real")]
    assert parts.boolean_inputs("a") == inputs[:1]
    assert parts.bit_names(inputs, [UNIT]) == {"a", "u"}


@pytest.mark.parametrize(
    ("taken", "names"),
    [
        (["u", "unit", "7"], ["u1", "u2"]),
        (["u7"], ["uu1", "uu2"]),
        (["u7", "uu1"], ["uuu1", "uuu2"]),
    ],
)
def test_made_up_names_avoid_those_that_are_taken(taken, names):
    assert list(islice(parts.unit_names(taken), 2)) == names


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Input(""), "a name must be a non-empty string, not ''"),
        (lambda: Unit(3, {}, 0), "a name must be a non-empty string, not 3"),
        (lambda: Input("\ud800"), r"the name '\ud800' is not valid Unicode"),
        (lambda: Input("a\udfff"), r"the name 'a\udfff' is not valid Unicode"),
        (lambda: Input("a", "bit"), "the type 'bit' is none of boolean, integer and real"),
        (lambda: Unit("u", {"a": "x"}, 0), "the weight of 'a': 'x' is not a number"),
        (lambda: Unit("u", {}, "x"), "the threshold: 'x' is not a number"),
    ],
)
def test_a_bad_part_is_refused(build, message):
    with refused(message):
        build()


def test_a_name_may_hold_any_letter():
    assert Input("Z \ud7ff\ue000").name == "Z \ud7ff\ue000"


@pytest.mark.parametrize(
    ("wiring", "output", "message"),
    [
        ({"a": ""}, "a", "the name 'a' is defined twice"),
        ({"u": "z"}, "u", "unit 'u' reads 'z', which is not defined"),
        (
            {"u": "v", "v": "a"},
            "u",
            "unit 'u' reads 'v', which does not stand before it; "
            "units go in evaluation order, without cycles",
        ),
        ({"u": "a"}, "z", "the output 'z' is not defined"),
        ({}, "a", "the output 'a' is an input that is not boolean"),
    ],
)
def test_bad_wiring_is_refused(wiring, output, message):
    units = [Unit(name, dict.fromkeys(sources, 1), 1) for name, sources in wiring.items()]
    with refused(message):
        Network([Input("a")], units, output)


def test_a_boolean_input_may_be_the_output():
    assert Network([Input("a"), Input("b", "boolean")], [], "b").predict([[0, 1]]).tolist() == [1]
