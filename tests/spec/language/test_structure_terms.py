"""The terms about structure, values and derived networks: their meaning, text and misuse."""

from fractions import Fraction

import pytest

from npn_spec.language.meaning import Meaning
from tests.spec.language.support import refused, term, tree
from tests.spec.language.test_case import FOREIGN, recorded
from tests.spec.language.test_meaning import CHOICES, HALF, example, loop
from tests.spec.language.test_notation import printed, shown

pytestmark = pytest.mark.trusted

# In the example, top = [low + z + 0*o >= 2] and g = low = [2*x + y >= 2]. i is x, and j is z.
TERMS = [
    ("g.parent", "parent(g)", "top"),
    ("f.parent", "parent(f)", "top"),
    ("g.threshold", "threshold(g)", 2),
    ("f.weight", "weight(f)", 1),
    ("i.lowest_common_ancestor(j)", "lca(i, j)", "top"),
    ("i.lowest_common_ancestor(i)", "lca(i, i)", "low"),
    ("j.lowest_common_ancestor(j)", "lca(j, j)", "top"),
    ("f.toward(i)", "toward(f, i)", "low"),
    ("f.toward(j)", "toward(f, j)", "top"),
    ("g.toward(j)", "toward(g, j)", "low"),
    ("f.holds(g)", "g in units(f)", True),
    ("g.holds(g)", "g in units(g)", True),
    ("~g.holds(f)", "not (f in units(g))", True),
    ("g.is_and() | g.is_or()", "is_and(g) or is_or(g)", False),
    ("g.all_units(lambda h: h == g)", "for all u in units(g): u = g", True),
    ("f.all_units(lambda h: h == g) & a", "(for all u in units(f): u = g) and a", False),
    ("f.any_unit(lambda h: h(p))", "not (for all u in units(f): not u(p))", True),
    ("g.any_unit(lambda h: h == f)", "not (for all u in units(g): u != f)", False),
    ("W.any(V.has)", "for some x in W: x in V", True),
    ("W.any(lambda x: x == j) & a", "(for some x in W: x = j) and a", False),
    ("(W | V).size", "size(W union V)", 3),
    ("p[i]", "p[i]", HALF),
    ("p.setting(i, b)[i]", "p[i := b][i]", 0),
    ("p.setting(i, 1)[i]", "p[i := 1][i]", 1),
    ("p.setting(i, 0)[i]", "p[i := 0][i]", 0),
    ("p.setting(i, 0.25)[i]", "p[i := nearest(0.25)][i]", Fraction(1, 4)),
    ("p.setting(i, m)[i]", "p[i := nearest(m)][i]", 1),
    ("p.setting(i, n)[i]", "p[i := nearest(n)][i]", 0),
    ("p.setting(j, 0.5)[j]", "p[j := nearest(0.5)][j]", 1),
    ("q.setting(j, 0.4)[j]", "q[j := nearest(0.4)][j]", 0),
    ("f.fixing(j, 1)(p)", "f(p[j := 1])", True),
    ("f.fixing(j, 1).fixing(j, 0)(p)", "f(p[j := 0][j := 1])", True),
    ("g.with_weight(i, 1)(p)", "g[weight(i) := 1](p)", False),
    ("f.with_weight(g, m)(p)", "f[weight(g) := m](p)", True),
    ("f.with_weight(f, m)(p)", "f[weight(f) := m](p)", False),
    ("f.with_threshold(g, 1)(q)", "f[threshold(g) := 1](q)", True),
    ("g.with_threshold(f, 1)(q)", "g[threshold(f) := 1](q)", False),
    ("g.sum(p)", "sum(g, p)", 2),
    ("f.sum(ONES)", "sum(f, ones)", 2),
    ("g.inputs.weight", "weight(inputs(g))", 3),
    ("g.dual()(ONES)", "not g(1 - ones)", True),
    ("g.dual().fixing(i, 0)(ONES)", "not g(1 - ones[i := 0])", False),
    (
        "g.with_weight(i, 0).with_threshold(g, 1)(ONES)",
        "g[weight(i) := 0][threshold(g) := 1](ones)",
        True,
    ),
    (
        "g.with_weight(i, 5).with_weight(i, 0)(ONES)",
        "g[weight(i) := 5][weight(i) := 0](ones)",
        False,
    ),
    ("some_inputs(lambda S: S.weight == 4)", "for some set S: weight(S) = 4", True),
    ("some_inputs(lambda S: S.weight > 4)", "for some set S: weight(S) > 4", False),
    ("count_assignments(g)", "count(boolean v: g(v))", 8),
    ("some_assignment(f)", "for some v: f(v)", True),
    ("some_assignment(lambda v: f(v) & ~g(v)) | b", "(for some v: f(v) and not g(v)) or b", False),
    ("some_assignment(lambda v: 3 * v[i] == 1)", "for some v: 3*v[i] = 1", True),
    ("some_assignment(lambda v: 3 * v[i] + v[j] < 1)", "for some v: 3*v[i] + v[j] < 1", True),
    ("some_assignment(lambda v: 3 * v[j] == 1)", "for some v: 3*v[j] = 1", False),
    (
        "some_assignment(lambda v: f(v) & (v[i] < 1))",
        "for some v: f(v) and v[i] < 1",
        True,
    ),
]


@pytest.mark.parametrize(("expression", "text", "value"), TERMS, ids=[each[0] for each in TERMS])
def test_a_term_has_its_text_and_its_value(expression, text, value):
    assert shown(expression) == text
    assert Meaning(example(), CHOICES)(term(expression)) == value


@pytest.mark.parametrize(
    ("weights", "threshold", "strict", "kinds"),
    [
        ((1, 2), 1, (), "or"),
        ((1, 2), 1, "u", ""),
        ((1, 2), 0, (), ""),
        ((1, 2), 0, "u", "or"),
        ((1, 2), 2, (), ""),
        ((1, 2), 2, "u", "and"),
        ((1, 2), 3, (), "and"),
        ((1, 2), 3, "u", ""),
        ((1, 2), 4, (), ""),
        ((-1, 2), 1, (), ""),
    ],
)
def test_a_gate_is_known_by_what_it_computes(weights, threshold, strict, kinds):
    unit = ("u", dict(zip("xy", weights, strict=True)), threshold)
    for y, expected in [("boolean", kinds), ("real", "")]:
        meaning = Meaning(tree(unit, strict=strict, x="boolean", y=y), {})
        assert "".join(k for k in ("and", "or") if meaning(term(f"f.is_{k}()"))) == expected


def test_a_gate_may_read_a_unit_of_real_inputs_and_a_changed_unit_stays_strict():
    net = tree(("u", {"x": 1}, 0), ("top", {"u": 2}, 1), strict="u", x="real")
    meaning = Meaning(net, {"g": "u", "i": "x"})
    assert meaning(term("f.is_and() & f.is_or() & (g.weight == 2)"))
    assert not meaning(term("g.with_threshold(g, 1)(ONES) | g.with_weight(i, 0)(ONES)"))


FURTHER = "under a further quantifier over assignments"
AS_A_NUMBER = "for a weight, a threshold, or the value of an input"


@pytest.mark.parametrize(
    ("condition", "why"),
    [
        ("case.project(f, onto=W, at=v).is_constant()", FURTHER),
        ("some_assignment(lambda w: f(w) == f(v))", FURTHER),
        (loop("W", "f(v)"), "in a loop"),
        ("v[i] * v[j] >= 0", "on both sides of a product"),
        ("f.with_weight(i, v[i])(p)", AS_A_NUMBER),
        ("f.with_threshold(g, v[i])(p)", AS_A_NUMBER),
        ("f(p.setting(j, v[i]))", AS_A_NUMBER),
    ],
)
def test_some_assignment_refuses_what_it_could_not_decide(condition, why):
    with refused(f"inside some_assignment, its assignment cannot be used {why}"):
        term(f"some_assignment(lambda v: {condition})")


def test_some_assignment_takes_all_of_that_where_its_own_assignment_has_no_part():
    linear = "(m * v[i] >= v[j] * m) & f.with_weight(i, m)(v) & some_assignment(f)"
    assert Meaning(example(), CHOICES)(term(f"some_assignment(lambda v: {linear})"))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("f.fixing(i, 1) == f", "compare two networks at an assignment, as in g(p) == h(p)"),
        ("not f.fixing(i, 1)", "a network is not true or false; call it with an assignment"),
    ],
)
def test_a_derived_network_is_no_term(expression, message):
    with refused(message):
        term(expression)


ON_A_CHOICE = "induction is on a choice of case.unit() or of case.inputs()"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("case.by_induction(on=f)", ON_A_CHOICE),
        ("case.by_induction(on=case.input('i'))", ON_A_CHOICE),
        ("case.unit('g'), case.by_induction(on=other['g'])", ON_A_CHOICE),
        (
            "case.by_induction(on=case.unit('g')), case.by_induction(on=case.inputs('W'))",
            "a claim has one induction; make the inner one a claim that it uses",
        ),
        (
            "case.consider(f, f(ONES))",
            "a proof can consider units, inputs, sets, assignments and numbers",
        ),
        ("case.consider(other['p'])", FOREIGN),
    ],
)
def test_faulty_help_for_a_proof_is_refused(source, message):
    with refused(message):
        recorded(f"[f := case.network(), {source}, f(ONES)][-1]")


def test_help_for_a_proof_is_kept_beside_the_statement():
    source = (
        "[f := case.network(), g := case.unit('g'), case.by_induction(on=g),"
        " case.consider(g, ONES), case.consider(f), g(ONES)][-1]"
    )
    statement = recorded(source)
    assert statement.inducts_on is statement.choices[0]
    assert [type(each).__name__ for each in statement.considered] == [
        "UnitSymbol",
        "Uniform",
        "Root",
    ]
    assert printed(source).splitlines()[1:] == ["  then  g(ones)", "  by induction on g"]
    assert recorded("case.bit('a')").inducts_on is None
