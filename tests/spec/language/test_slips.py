"""Slips of Python that would make a false claim true."""

import pytest

from npn_spec.language.case import record
from tests.spec.language.support import refused
from tests.spec.language.test_watching import body

pytestmark = pytest.mark.trusted

CHOOSE = "f, i = case.network(), case.input('i')\n"


@pytest.fixture
def recorded(load):
    return lambda lines: record(load(body(lines)).body).clauses["conclusion"]


@pytest.mark.parametrize(
    "line",
    [
        "return i.is_boolean and a",
        "return a | (f.is_bottom_level != True)",
        "return (i.parent.is_bottom_level).__call__()",
        "try:\n    raise KeyError\nexcept KeyError:\n    return i.is_boolean and a",
    ],
)
def test_a_method_needs_its_brackets(recorded, line):
    with refused("Python itself takes a method for true; call it, as in i.is_boolean()"):
        recorded(CHOOSE + line)


@pytest.mark.parametrize(
    "lines",
    [
        "f.inputs.where(f.inputs.has), i.is_boolean(), i.parent",
        "import fractions\nfractions.Fraction(1).conjugate",
        "import types\nholder = types.SimpleNamespace()\nholder.part = 1",
        "import math, decimal\nmatch 1:\n    case math.pi | decimal.Decimal() | {math.e: _}: pass",
    ],
)
def test_other_attributes_are_left_alone(recorded, lines):
    assert recorded(f"{CHOOSE}{lines}\nreturn a").name == "a"
    with pytest.raises(Exception, match="decides `is`"):  # so the body was watched
        recorded(f"{CHOOSE}{lines}\nreturn a is b")


def test_a_body_cannot_swallow_the_refusal_of_its_branch(recorded):
    with pytest.raises(Exception, match="cannot branch on a symbolic value"):
        recorded("try:\n    if a: return b\nexcept Exception:\n    return a")


@pytest.mark.parametrize("failing", ["{}[0]", "__import__('npn').Input('')"])
def test_a_body_may_catch_other_errors(recorded, failing):
    assert recorded(f"try:\n    {failing}\nexcept Exception:\n    return a").name == "a"


THROUGH_A_CLASS = """
import numpy
def same(a):
    return a is a
helpers = [numpy.zeros(2), same]
def body(case):
    class Parts:
        truth = helpers[1](case.bit("a"))
    return Parts.truth
"""


def test_a_helper_is_watched_though_only_a_class_in_the_body_names_it(load):
    with pytest.raises(Exception, match="decides `is`"):
        record(load(THROUGH_A_CLASS).body)
