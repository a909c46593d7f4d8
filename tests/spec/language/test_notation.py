"""Each operation builds the term that it stands for, and that term is printed as it is."""

import pytest

from npn_spec.language.case import record
from npn_spec.language.logic import TRUE
from npn_spec.language.notation import statement_text
from npn_spec.language.statement import Statement
from tests.spec.language.support import NAMES, term

pytestmark = pytest.mark.trusted


def shown(expression):
    """Its text, and that of each named part."""
    statement = Statement(False, (), {}, {"conclusion": term(expression)}, TRUE)
    return statement_text(statement, is_boolean=False).removeprefix("  then  ")


def printed(source, is_boolean=False):
    return statement_text(record(eval(f"lambda case: {source}", NAMES)), is_boolean=is_boolean)


TRUTHS = [
    ("a & b & c", "a and b and c"),
    ("a | (b | c)", "a or b or c"),
    ("(a | b) & ~c", "(a or b) and not c"),
    ("a | b & c | ~a", "a or (b and c) or not a"),
    ("True & a", "a and true"),
    ("0 | a", "a or false"),
    ("(a & 1) | False", "(a and true) or false"),
    ("all_of([a | b])", "a or b"),
    ("~any_of([a])", "not a"),
    ("~all_of([a])", "not a"),
    ("~~a", "not (not a)"),
    ("~(a & b)", "not (a and b)"),
    ("a.implies(b | c)", "a implies b or c"),
    ("a.implies(b).implies(c)", "(a implies b) implies c"),
    ("a.implies(b.implies(c))", "a implies (b implies c)"),
    ("a | b.implies(c)", "a or (b implies c)"),
    ("a == b", "a = b"),
    ("a != True", "a != true"),
    ("(a == b) == ~c", "(a = b) = (not c)"),
    ("a & (m == n)", "a and m = n"),
]
NUMBERS = [
    ("m >= n", "m >= n"),
    ("m <= n", "n >= m"),
    ("m > n", "n < m"),
    ("m < n", "m < n"),
    ("m > 1", "m > 1"),
    ("m <= 0.5", "m <= 0.5"),
    ("m != 2", "m != 2"),
    ("(m >= n) & (n >= 1)", "m >= n and n >= 1"),
    ("(m >= n) & (1 >= m)", "m >= n and m <= 1"),
    ("m + n + 1", "m + n + 1"),
    ("m + (n + 1)", "m + (n + 1)"),
    ("m + 2 * n", "m + 2*n"),
    ("m - (n - 1)", "m - (n - 1)"),
    ("m - 2 * n", "m - 2*n"),
    ("1 - m", "-m + 1"),
    ("-(2 * m)", "-(2*m)"),
    ("-m * n", "n*(-m)"),
    ("-2 * (m + 1)", "(-2)*(m + 1)"),
    ("Fraction(1, 3) * m", "(1/3)*m"),
    ("2 * (3 * m)", "2*3*m"),
    ("2 * abs(m - n)", "2*abs(m - n)"),
    ("a.pick(1, m) + n", "(1 if a else m) + n"),
    ("a.implies(b).pick(c.pick(1, 2), m + 3)", "(1 if c else 2) if a implies b else m + 3"),
    ("(m >= 0).pick(m, -n)", "m if m >= 0 else -n"),
    ("(m >= 0).pick(n, -m)", "n if m >= 0 else -m"),
    ("(m >= 1).pick(m, -m)", "m if m >= 1 else -m"),
]
PLACES = [
    ("i.parent == g", "parent(i) = g"),
    ("i != j", "i != j"),
    ("i.weight", "weight(i)"),
    ("i.is_boolean()", "boolean(i)"),
    ("i.is_sibling_of(j)", "i != j and parent(i) = parent(j)"),
    ("i.is_most_influential()", "for all x in children(parent(i)): weight(i) >= weight(x)"),
    ("g.is_bottom_level()", "inputs(g) subset of children(g)"),
    ("g.is_justified(i, by=p)", "g(p[i := 1]) != g(p[i := 0])"),
    ("~Monotone()", "not (no weight is negative)"),
    ("a & Monotone()", "a and no weight is negative"),
]
SETS = [
    ("W.has(i)", "i in W"),
    ("~W.has(i)", "i not in W"),
    ("W <= [i, j]", "W subset of {i, j}"),
    ("W >= []", "{} subset of W"),
    ("W == V", "W = V"),
    ("W != [i]", "W != {i}"),
    ("(W <= V) & (V <= [i])", "W subset of V and V subset of {i}"),
    ("(W <= V) & (W >= [i])", "W subset of V and {i} subset of W"),
    ("(W | V) & [i]", "(W union V) intersect {i}"),
    ("W - (V - [i])", "W - (V - {i})"),
    ("(W & V) | [i]", "(W intersect V) union {i}"),
    ("W.where(lambda x: x != i)", "{x : x in W and x != i}"),
    ("W.where(lambda x: V.has(i))", "{x : x in W and i in V}"),
    ("W.where(lambda x: ~V.has(i))", "{x : x in W and i not in V}"),
    ("W.where(lambda x: x.parent.inputs.has(x))", "{x : x in W and x in inputs(parent(x))}"),
    ("inputs_where(lambda x: W.has(i) | V.has(x))", "{x : i in W or x in V}"),
    ("inputs_where(lambda x: W.has(x) | V.has(i))", "{x : x in W or i in V}"),
    ("inputs_where(lambda x: W.has(i) & V.has(x))", "{x : i in W and x in V}"),
    ("inputs_where(lambda x: W.has(i) & ~V.has(x))", "{x : i in W and x not in V}"),
    ("(W | V).all(lambda x: True) & a", "(for all x in W union V: true) and a"),
    (
        "W.all(lambda x: V.all(lambda y: W.all(lambda z: (x == y) | (y == z))))",
        "for all x in W: for all x2 in V: for all x3 in W: x = x2 or x2 = x3",
    ),
    (
        "W.all(lambda x: x == i) | V.all(lambda y: y == j)",
        "(for all x in W: x = i) or (for all x in V: x = j)",
    ),
    ("(lambda U: (W <= U) & U.has(i))(V - W)", "W subset of V - W and i in V - W"),
]
ASSIGNMENTS = [
    ("f(ZEROS) | g(ONES)", "f(zeros) or g(ones)"),
    ("Uniform(a & b)", "all(a and b)"),
    ("A[i]", "A[i]"),
    ("p.taking(W, q).taking([i, j], ZEROS)", "p[W := q][{i, j} := 0]"),
    ("p.taking(W - V, ONES)", "p[W - V := 1]"),
    ("p.setting(i, a | b)", "p[i := a or b]"),
    ("p.setting(i, True).setting(j, False)", "p[i := 1][j := 0]"),
    ("f(p.when(a, otherwise=q))", "f(p if a else q)"),
    ("p.when(a, otherwise=q).setting(i, 1)", "(p if a else q)[i := 1]"),
    ("a & p.coincides(q, on=W | V)", "a and (p = q on the weighted inputs of (W union V))"),
    ("case.project(g, onto=W, at=p)(q)", "g(p[W := q])"),
    (
        "a & case.project(g, onto=[i], at=p).is_constant()",
        "a and (for all v: g(p[{i} := v]) = g(p))",
    ),
    ("case.project(g, onto=W, at=p).equals(f)", "for all v: g(p[W := v]) = f(p[W := v])"),
    (
        "case.project(g, onto=W, at=p).equals(case.project(f, onto=W, at=p.when(a, otherwise=q)))",
        "for all v: g(p[W := v]) = f((p if a else q)[W := v])",
    ),
    (
        "type(case.project(g, onto=W, at=p).is_constant())(case.project(g, onto=W, at=p), a | b)",
        "for all v: g(p[W := v]) = (a or b)",
    ),
    (
        "case.project(g, onto=W, at=p).depends_on(i)",
        "i in W and not (for all v: g(p[i := 0][W - {i} := v]) = g(p[i := 1][W - {i} := v]))",
    ),
    (
        "case.project(g, onto=W, at=p.setting(i, case.project(f, onto=V, at=q).is_constant()))"
        ".equals(case.project(g, onto=W, at=q))",
        "for all v: g(p[i := for all v2: f(q[V := v2]) = f(q)][W := v]) = g(q[W := v])",
    ),
]
NAMED_PARTS = [
    ("(lambda t: t + t)(m + 10**25)", f"m + {10**25} + (m + {10**25})"),
    ("(lambda t: t + t)(m + 10**26)", f"#1 + #1\n  where #1 is m + {10**26}"),
    ("m + 10**26 == n", f"m + {10**26} = n"),
    ("(lambda t: t & (t | c))(a & b)", "(a and b) and ((a and b) or c)"),
    ("(lambda t: t & t)(m + 10**23 >= n)", f"#1 and #1\n  where #1 is m + {10**23} >= n"),
    ("(lambda t: t & t)(m + 10**26 >= n)", f"#1 and #1\n  where #1 is m + {10**26} >= n"),
    (
        "(lambda s, t: s * t + s * t)(m + 10**26, n + 10**26)",
        f"#1*#2 + #1*#2\n  where #1 is n + {10**26}\n  where #2 is m + {10**26}",
    ),
    (
        "W.all(lambda x: V.all(lambda y: (lambda t: t & t)(x.weight + 1000000 >= y.weight)))",
        "for all x in W: for all x2 in V: #1(x, x2) and #1(x, x2)\n"
        "  where #1(x, x2) is weight(x) + 1000000 >= weight(x2)",
    ),
    (
        "(lambda t: W.all(lambda x: x.weight >= t) & (t >= 0))(m + 10**26)",
        f"(for all x in W: weight(x) >= #1) and #1 >= 0\n  where #1 is m + {10**26}",
    ),
    (
        "~loop_completes(over=W, start=p, stop=lambda s, k: f(s), "
        "step=lambda s, k: s.setting(k, 1), invariant=lambda s, done: a)",
        "not #1\n  where #1 is never_stops(s := p; for k in W: stop if f(s); s := s[k := 1])",
    ),
]


@pytest.mark.parametrize(
    "table",
    [TRUTHS, NUMBERS, PLACES, SETS, ASSIGNMENTS, NAMED_PARTS],
    ids=["truths", "numbers", "places", "sets", "assignments", "named parts"],
)
def test_a_term_is_printed_as_it_was_built(table):
    for expression, text in table:
        assert shown(expression) == text


def test_a_statement_lists_its_choices_by_kind_and_then_its_premises_and_clauses():
    source = """[
        case.network(given="monotone"), a := case.bit("a"), b := case.bit("b"), case.number("m"),
        case.assignment_for_each_input("A"), case.assignment("p"), case.inputs("W"),
        case.input("i"), case.unit("g"), case.given("either", a | b),
        {"first": a, "conclusion": b},
    ][-1]"""
    assert printed(source).splitlines() == [
        "for every network f; unit g; input i; set of inputs W; assignment p; "
        "assignment for each input A; number m; truth a, b",
        "  given [monotone] no weight is negative",
        "  given [either] a or b",
        "  then  [first] a",
        "  then  b",
    ]


def test_a_network_is_mentioned_only_if_there_is_one_and_called_boolean_if_it_is():
    assert printed("case.bit('a')", is_boolean=True) == "for every truth a\n  then  a"
    text = printed("case.network()(ONES)", is_boolean=True)
    assert text == "for every boolean network f\n  then  f(ones)"


def test_the_network_and_the_variables_avoid_the_names_of_choices():
    source = """[f := case.network(), x := case.input("x"), p := case.assignment("f"),
        f.inputs.all(lambda y: f(p) | (x == y))][-1]"""
    assert printed(source).endswith("for all x2 in inputs(f2): f2(f) or x = x2")


def test_a_choice_cannot_pass_for_a_word_of_the_notation():
    source = "[f := case.network(), f(case.assignment('ones')) == f(ONES)][-1]"
    assert printed(source) == "for every network f; assignment 'ones'\n  then  f('ones') = f(ones)"


def test_a_name_cannot_pass_for_a_part_of_the_statement():
    source = r"[a := case.bit('a'), case.given('x\n  then  false', a), {'y] not': a}][-1]"
    assert printed(source).splitlines()[1:] == [
        r"  given ['x\n  then  false'] a",
        "  then  ['y] not'] a",
    ]
