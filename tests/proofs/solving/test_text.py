"""SMT-LIB text for truths and numbers."""

from fractions import Fraction

import pytest

from npn_proofs.smt.encoder import Encoder
from npn_proofs.smt.text import Script, and_, equal, implies, ite, not_, or_, share_of, text, total
from npn_spec.language.logic import FALSE, TRUE
from tests.proofs.solving.terms import a, b, x, y

pytestmark = pytest.mark.trusted

BETWEEN = "(or (<= 0.0 c w) (<= w c 0.0))"
AT_AN_END = "(or (= c 0.0) (= c w))"
FOLDED = {
    text: [(["a"], "a"), (["A"], "A"), ([True], "true"), ([False], "false")],
    and_: [
        ([[]], True),
        ([[True, "a"]], "a"),
        ([["a", False]], False),
        ([["a", True, "b"]], "(and a b)"),
    ],
    or_: [
        ([[]], False),
        ([[False, "a"]], "a"),
        ([["a", True]], True),
        ([["a", False, "b"]], "(or a b)"),
    ],
    not_: [(["a"], "(not a)"), ([True], False), ([False], True)],
    implies: [
        (["a", "b"], "(or (not a) b)"),
        ([True, "b"], "b"),
        ([False, "b"], True),
        (["a", False], "(not a)"),
    ],
    equal: [
        (["a", "b"], "(= a b)"),
        (["a", "a"], True),
        ([True, "b"], "b"),
        ([False, "b"], "(not b)"),
        (["a", True], "a"),
        (["a", False], "(not a)"),
        ([False, False], True),
        ([True, False], False),
    ],
    ite: [
        (["a", "x", "y"], "(ite a x y)"),
        (["a", "x", "x"], "x"),
        ([True, "x", "y"], "x"),
        ([False, "x", "y"], "y"),
    ],
    total: [([[]], "0.0"), ([["0.0", "x"]], "x"), ([["x", "0.0", "y"]], "(+ x y)")],
    share_of: [
        (["c", "w", False], BETWEEN),
        (["c", "w", True], f"(and {BETWEEN} {AT_AN_END})"),
        (["c", "w", "bit"], f"(and {BETWEEN} (or (not bit) {AT_AN_END}))"),
    ],
}


@pytest.mark.parametrize("function", FOLDED, ids=lambda function: function.__name__)
def test_constants_are_folded_and_the_rest_is_written_out(function):
    for arguments, expected in FOLDED[function]:
        assert function(*arguments) == expected


def test_the_parts_after_a_decisive_one_are_never_built():
    parts = iter(["a", False, "b"])
    assert and_(parts) is False
    assert list(parts) == ["b"]


def test_a_script_gives_fresh_names_and_defines_each_formula_once():
    script = Script()
    assert [script.declare("x", "Real"), script.fresh("x")] == ["x_1", "x_2"]
    assert [script.named(each) for each in ("one", "other", "one")] == ["d_3", "d_4", "d_3"]
    for formula in (True, "d_3", False):
        script.require(formula)
    assert str(script).splitlines() == [
        "(declare-const x_1 Real)",
        "(define-fun d_3 () Bool one)",
        "(define-fun d_4 () Bool other)",
        "(assert d_3)",
        "(assert false)",
    ]


def test_each_term_about_truths_and_numbers_has_its_text():
    encoder = Encoder({name: name for name in "abxy"})
    for term, expected in [
        (TRUE, True),
        (FALSE, False),
        (a & b, "(and a b)"),
        (a | ~b, "(or a (not b))"),
        (a == b, "(= a b)"),
        (x >= y, "(>= x y)"),
        (x < 1, "(not (>= x 1.0))"),
        (x + y, "(+ x y)"),
        (x * Fraction(-1, 3), "(* (- (/ 1.0 3.0)) x)"),
        (a.pick(x, y), "(ite a x y)"),
    ]:
        assert encoder(term) == expected


def test_a_symbol_is_declared_once_and_not_by_the_name_that_a_user_gave():
    encoder = Encoder({})
    assert encoder(a.pick(x, y) >= x) == "(>= (ite bit_1 number_2 number_3) number_2)"
    assert encoder.script.lines == [
        "(declare-const bit_1 Bool)",
        "(declare-const number_2 Real)",
        "(declare-const number_3 Real)",
    ]
