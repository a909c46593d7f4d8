"""Named parts beside other parts: long ones, projections, and those about another network."""

import pytest

from npn_spec.language.logic import TRUE
from npn_spec.language.notation import Notation
from npn_spec.language.statement import Statement
from tests.spec.language.support import symbols
from tests.spec.language.test_definitions import W, a, b, case, g, h, i, j, m, n, p, q, shown

pytestmark = pytest.mark.trusted

BIG = 10**30


def test_a_definition_counts_once_however_often_it_is_called():
    above = h(lambda t, name: t >= BIG)
    assert shown(lambda: above(m, "x") | above(n, "x"))[1:] == [f"h(t, 'x') is t >= {BIG}"]


def test_a_part_that_a_definition_uses_twice_gets_a_number():
    square = h(lambda t: (long := t + BIG) * long)
    assert shown(lambda: square(m)) == ["h(m)", f"#1(t) is t + {BIG}", "h(t) is #1(t)*#1(t)"]


def test_two_parameters_never_share_a_letter():
    assert shown(lambda: h(lambda self, x: self == x)(i, j)) == ["h(i, j)", "h(x, x2) is x = x2"]


def test_a_chain_of_ors_has_all_its_operands_as_sides():
    sides = Notation(Statement(False, (), {}, {}, TRUE)).sides_of(a | b | a)
    assert list(map(id, sides)) == [id(a), id(b), id(a)]


def test_a_name_is_kept_beside_a_part_about_another_network():
    other = symbols()["case"].another_network("o")
    assert shown(lambda: other.is_and() & h(lambda: ~a)())[0] == "(in o: is_and(o)) and h"


def test_a_part_of_a_projection_is_a_parameter_beside_the_others():
    fires = h(lambda s, t: s.unit(s.at) & t)
    first, second = (case.project(g, onto=W, at=values) for values in (p, q))
    assert shown(lambda: fires(first, a) | fires(second, b)) == [
        "h(p, a) or h(q, b)",
        "h(at, t) is g(at) and t",
    ]
