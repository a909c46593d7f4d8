"""What all terms share, and the operations that are refused."""

from types import SimpleNamespace

import pytest

from npn_spec.language.base import NUMBERS, fresh_name, node, substitute, subterms
from npn_spec.language.logic import Number, Truth, TruthSymbol, conjuncts
from tests.spec.language.support import refused, term

pytestmark = pytest.mark.trusted

BRANCH = (
    "a claim cannot branch on a symbolic value; write & | ~ and .implies() "
    "for and, or, not and if, and W.has(x) for x in W"
)
LOOP = "a claim cannot loop over a symbolic value; use .all() or .where()"
PLACES = "an input compares only with an input, and a unit with a unit"


def ids(terms):
    return [id(each) for each in terms]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("a and b", BRANCH),
        ("0 <= m <= 1", BRANCH),
        ("j in [i]", BRANCH),
        ("list(W)", LOOP),
        ("list(A)", LOOP),
        ("{i, j}", "write [x, y], not {x, y}: a Python set would take them to differ"),
        ("i == g", PLACES),
        ("g != i", PLACES),
        ("g == W", PLACES),
        ("p == q", "compare assignments with a.coincides(b, on=inputs)"),
        ("p != q", "compare assignments with a.coincides(b, on=inputs)"),
        ("A == A", "a FamilySymbol cannot be compared"),
        ("case.project(f, onto=W, at=p) == f", "compare projections with f_p.equals(f_q)"),
        (
            "case.project(f, onto=W, at=p).equals(case.project(f, onto=V, at=p))",
            "projections can be compared only if made onto the same set",
        ),
        ("a & 2", "expected something true or false, but got int"),
        ("a | ~True", "expected something true or false, but got int"),
        ("a & 1.0", "expected something true or false, but got float"),
        ("a == m", "expected something true or false, but got NumberSymbol"),
        ("p.setting(i, 2)", "an input lies between 0 and 1, and cannot be 2"),
        ("p.setting(i, -0.5)", "an input lies between 0 and 1, and cannot be -1/2"),
        ("m + None", "None is not a number"),
        ("f(i)", "expected Assignment, but got Input"),
        ("W.has(g)", "expected Input, but got Unit"),
        ("W <= [i, p]", "expected Input, but got Assignment"),
        ("f(1)", "expected Assignment, but got int"),
        ("f((p, q))", "expected Assignment, but got tuple"),
        ("W.has(())", "expected Input, but got tuple"),
        ("A[i, j]", "expected Input, but got tuple"),
    ],
)
def test_what_has_no_meaning_is_refused(expression, message):
    with refused(message):
        term(expression)


def test_a_new_class_of_terms_is_frozen_checks_its_parts_and_keeps_its_operators():
    @node
    class Both(Truth):
        first: Truth | Number
        others: tuple[Truth, ...]

    a, b, m, i = term("a, b, m, i")
    both = Both(m, (a, b))
    assert ids(both.parts) == ids([m, a, b])
    assert repr(both) == "<Both of a, b, m>"
    assert ids((both == a).parts) == ids([both, a])
    with pytest.raises(AttributeError):
        both.first = a
    with refused("expected Truth or Number, but got Input"):
        Both(i, ())
    with refused("expected Truth, but got Number"):
        Both(a, (a, m))


@pytest.mark.parametrize(
    ("expression", "free"),
    [
        ("a", {"a"}),
        ("(m + 1 >= n) | a", {"m", "n", "a"}),
        ("i.parent == f", {"i"}),
        ("f(p)", {"p", NUMBERS}),
        ("W.where(lambda x: x != i)", {"W", "i"}),
        (
            "loop_completes(over=W, start=q, stop=lambda s, k: s.coincides(p, on=[k]),"
            " step=lambda s, k: s.setting(k, a), invariant=lambda s, done: f(s) & (done <= V))",
            {"V", "W", "p", "q", "a", NUMBERS},
        ),
    ],
)
def test_the_free_symbols_are_those_that_nothing_binds(expression, free):
    assert term(expression).free == free


def test_a_term_is_shown_briefly():
    shown = []
    term("f(p) & a")._repr_pretty_(SimpleNamespace(text=shown.append), False)
    assert shown == ["<And of a, p>"]


def test_fresh_names_differ_and_are_no_choices_names():
    first, second = fresh_name(), fresh_name()
    assert first < second
    assert not first.isidentifier()


def test_subterms_come_once_each_from_left_to_right():
    a, b, c = term("a, b, c")
    both = a & b
    either = both | a
    assert ids(subterms(either, c, both)) == ids([either, both, a, b, c])


def test_conjuncts_ignore_brackets():
    a, b, c = term("a, b, c")
    either = a | b
    assert ids(conjuncts((a & either) & (b & c))) == ids([a, either, b, c])


def test_substitution_replaces_every_use_and_shares_the_rest():
    a, b, untouched = term("a, b, m >= 1")
    shared, new = ~a, TruthSymbol("new")
    left, right = substitute((shared & untouched) | (shared == b), (a, new), (b, a)).operands
    assert left.operands[0].operand is new
    assert left.operands[1] is untouched
    assert right.left is left.operands[0]
    assert right.right is a


def test_a_loop_hands_its_own_symbols_to_each_part():
    over, start, a, b, q = term("W, p, a, b, q")
    seen = []

    def part(result):
        return lambda *symbols: seen.extend(symbols) or result

    loop = term("loop_completes")(
        over=over, start=start, stop=part(a), step=part(q), invariant=part(b)
    )
    assert ids(seen) == ids([loop.p, loop.k, loop.p, loop.k, loop.p, loop.done])
    assert ids(loop.parts) == ids([over, start, loop.p, loop.k, loop.done, a, q, b])
