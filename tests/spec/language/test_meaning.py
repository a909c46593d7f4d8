"""What each term means on one network, worked out by hand."""

from fractions import Fraction

import pytest

import npn
from npn_spec.language.interpreter import Interpreter
from npn_spec.language.logic import TRUE, Or
from npn_spec.language.meaning import Instance, Meaning
from npn_spec.language.statement import Statement
from tests.spec.language.support import term, tree

pytestmark = pytest.mark.trusted

HALF = Fraction(1, 2)
P, Q = {"x": HALF, "y": 1, "z": 0, "o": 0}, {"x": 0, "y": 1, "z": 1, "o": 1}
CHOICES = {
    "a": True,
    "b": False,
    "m": Fraction(3),
    "n": Fraction(-2),
    "g": "low",
    "i": "x",
    "j": "z",
    "W": frozenset("xy"),
    "V": frozenset("yo"),
    "p": P,
    "q": Q,
    "A": {"x": Q, "z": P},
}


def example():
    low, top = ("low", {"x": 2, "y": 1}, 2), ("top", {"low": 1, "z": 1, "o": 0}, 2)
    return tree(low, top, x="real", y="boolean", z="boolean", o="boolean")


def loop(over, stop):
    return (
        f"loop_completes(over={over}, start=ZEROS, stop=lambda s, k: {stop},"
        " step=lambda s, k: s.setting(k, 1), invariant=lambda s, done: b)"
    )


LOGIC = [
    ("a & a", True),
    ("a & b", False),
    ("b | a", True),
    ("b | b", False),
    ("~b", True),
    ("a == b", False),
    ("b == b", True),
    ("m >= 3", True),
    ("m > 3", False),
    ("n >= m", False),
    ("m + n", 1),
    ("m * n", -6),
    ("1 - m", -2),
    ("abs(n)", 2),
    ("abs(m)", 3),
]
NETWORK = [
    ("f", "top"),
    ("i.parent", "low"),
    ("i.parent == g", True),
    ("i == j", False),
    ("i.weight", 2),
    ("Monotone()", True),
    ("i.is_boolean()", False),
    ("j.is_boolean()", True),
    ("as_inputs([i, j])", {"x", "z"}),
    ("f.inputs", {"x", "y", "z", "o"}),
    ("f.children", {"z", "o"}),
    ("W - V", {"x"}),
    ("W <= W", True),
    ("W <= V", False),
    ("ONES", {"x": 1, "y": 1, "z": 1, "o": 1}),
    ("p.taking(V, q)", {"x": HALF, "y": 1, "z": 0, "o": 1}),
    ("A[i]", Q),
    ("p.coincides(q, on=V)", True),
    ("p.coincides(q, on=W)", False),
    ("p.coincides(q, on=[j])", False),
    ("g(p)", True),
    ("f(p)", False),
]
PROJECTIONS = [
    ("case.project(f, onto=W, at=p).is_constant()", True),
    ("case.project(f, onto=W, at=q).is_constant()", False),
    ("case.project(g, onto=[j], at=p).is_constant()", True),
    ("case.project(f, onto=W, at=q).equals(g)", True),
    ("case.project(f, onto=W, at=p).equals(g)", False),
    (
        "(lambda U: case.project(g, onto=U, at=p).equals(case.project(g, onto=U, at=ZEROS)))"
        "(as_inputs([i]))",
        False,
    ),
]
LOOPS = [
    (loop("f.inputs", "f(s)"), False),
    (loop("W", "f(s)"), True),
    (loop("W", "k == j"), True),
    (loop("f.inputs", "k == j"), False),
]


@pytest.mark.parametrize(
    "table", [LOGIC, NETWORK, PROJECTIONS, LOOPS], ids=["logic", "network", "projections", "loops"]
)
def test_a_term_has_its_value(table):
    meaning = Meaning(example(), CHOICES)
    for expression, value in table:
        assert meaning(term(expression)) == value, expression


@pytest.mark.parametrize(("x_type", "depends"), [("real", True), ("boolean", False)])
def test_dependence_ranges_over_the_whole_interval(x_type, depends):
    net = tree(("u", {"x": 2, "y": 1}, "3/2"), x=x_type, y="real")
    on_y = term("case.project(f, onto=f.inputs, at=ZEROS).depends_on(i)")
    assert Meaning(net, {"i": "y"})(on_y) == depends


def test_one_negative_weight_makes_a_network_not_monotone():
    mixed = tree(("u", {"x": 1, "y": "-1/2"}, 0), x="real", y="real")
    assert not Meaning(mixed, {})(term("Monotone()"))


def test_an_instance_names_the_premises_and_the_clauses_that_fail():
    a, b, fires = term("a, b, f(p)")
    statement = Statement(True, (), {"x": a, "y": b}, {"s": fires, "t": a}, TRUE)
    instance = Instance(example(), CHOICES)
    assert instance.failed_premises(statement) == ["y"]
    assert instance.failed_clauses(statement) == ["s"]


class Counting(Interpreter):
    refuses = {Or: "no disjunctions"}  # noqa: RUF012

    def __init__(self, values):
        super().__init__(values)
        self.asked = []

    def Not(self, term):
        self.asked.append(term.operand.name)
        return not self(term.operand)

    def TruthSymbol(self, term):
        return False


def test_a_term_is_worked_out_again_only_where_one_of_its_symbols_is_bound_anew():
    not_a, not_b, not_c, both = term("~a, ~b, ~c, a & b")
    outer = Counting({"a": True, "b": True})
    inner = outer.bind({"b": False})
    assert [inner(not_a), outer(not_a), inner(not_a)] == [False, False, False]
    assert [outer(not_b), inner(not_b), outer(not_b), inner(not_b)] == [False, True, False, True]
    assert outer(not_c) is True
    assert outer.asked == ["a", "b", "b", "c"]
    assert Meaning(None, {"a": True}).bind({"b": True})(both) is True


def test_a_refused_class_of_term_is_undecided_with_its_reason():
    with pytest.raises(npn.Undecided, match=r"^no disjunctions$"):
        Counting({})(term("a | b"))
