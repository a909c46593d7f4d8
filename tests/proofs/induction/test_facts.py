"""A used claim and an induction hypothesis say what they should, and prove nothing false."""

from itertools import product

import pytest

from npn_proofs.engines.induction.engine import Lemma, prove
from npn_proofs.engines.outcomes import Everything, GaveUp, Held
from npn_proofs.smt.facts import (
    ONLY_BITS,
    cases_of_induction,
    fact_of,
    induction_hypothesis,
    over_its_domains,
)
from npn_proofs.smt.solver import Tactic
from npn_spec import ONES, ZEROS, claim
from npn_spec.language.case import record
from npn_spec.language.loops import loop_completes
from npn_spec.language.meaning import Meaning
from npn_spec.language.networks import InputsSymbol, UnitSymbol
from npn_spec.language.tree import Tree
from tests.support import network, solver

pytestmark = pytest.mark.trusted

UNITS = [("u", {"x": 1}, 1), ("v", {"y": 1}, 1), ("f", {"u": 1, "v": 1}, 1)]
FORK = Tree(network(*UNITS, x="boolean", y="real"))
SETS = [frozenset(members) for members in ("", "x", "y", "xy")]
UNSETTLED = "the facts at hand do not settle it"


def proof(body, *uses, domains=("boolean", "real")):
    statement = over_its_domains(claim("my", domains=domains)(body))
    return prove(statement, solver(Tactic.TRIGGERS_ONLY, seconds=10), uses)


def a_gives_b(case):
    case.network()
    case.unit("g"), case.inputs("W")
    case.given("a", case.bit("a"))
    return case.bit("b")


def says(fact, values, **outside):
    own = {symbol.name: value for symbol, value in zip(fact.symbols, values, strict=True)}
    return Meaning(FORK, own | outside)(fact.truth)


def test_a_used_claim_has_symbols_of_its_own_and_keeps_its_premises():
    fact = fact_of(record(a_gives_b))
    assert fact.names == ["g", "W", "a", "b"]
    assert not fact.truth.free & set(fact.names)
    rows = product((False, True), repeat=2)
    assert [says(fact, ["u", SETS[0], *row]) for row in rows] == [True, True, False, True]


def test_the_hypothesis_speaks_only_of_units_strictly_below():
    statement = record(a_gives_b)
    fact = induction_hypothesis(statement, statement.choices[0])
    pairs = product("uvf", repeat=2)
    spoken_of = [(h, g) for h, g in pairs if not says(fact, [h, SETS[0], True, False], g=g)]
    assert spoken_of == [("u", "f"), ("v", "f")]
    assert says(fact, ["u", SETS[0], True, True], g="f")
    assert fact.names == ["", "W", "a", "b"]


def test_the_hypothesis_speaks_only_of_proper_subsets():
    statement = record(a_gives_b)
    fact = induction_hypothesis(statement, statement.choices[1])
    for smaller, whole in product(SETS, repeat=2):
        assert says(fact, ["u", smaller, True, False], W=whole) == (not smaller < whole)


@pytest.mark.parametrize(
    ("on", "base", "step", "words"),
    [
        (UnitSymbol("g"), "u", "f", ["g reads only inputs", "g reads a unit"]),
        (InputsSymbol("W"), SETS[0], SETS[1], ["W is empty", "W is not empty"]),
    ],
)
def test_the_two_cases_leave_nothing_out(on, base, step, words):
    cases = dict(cases_of_induction(on))
    assert list(cases) == words
    for value, expected in [(base, [True, False]), (step, [False, True])]:
        assert list(map(Meaning(FORK, {on.name: value}), cases.values())) == expected


def is_a_bit(case):
    case.network()
    return case.input("x").is_boolean()


def test_only_a_boolean_claim_about_networks_gains_a_premise():
    def premises(body, *domains):
        return list(over_its_domains(claim("my", domains=domains)(body)).premises)

    assert premises(a_gives_b, "boolean") == [ONLY_BITS, "a"]
    assert premises(a_gives_b, "real") == ["a"]
    assert premises(lambda case: case.bit("b"), "boolean") == []


def test_a_boolean_claim_is_proved_for_boolean_networks_and_supports_no_other():
    assert proof(is_a_bit, domains=["boolean"]).coverage == Everything("boolean networks")
    on_bits = Lemma("bits", over_its_domains(claim("bits", domains=["boolean"])(is_a_bit)))
    assert proof(is_a_bit, on_bits).reason == f"induction leaves open the conclusion: {UNSETTLED}"


def test_an_open_proof_names_its_clause_its_case_and_each_unproved_lemma():
    def body(case):
        case.network()
        g = case.unit("G")
        case.by_induction(on=g)
        return {"true": g == g, "false": g.is_bottom_level()}

    false = Lemma("my.false", record(body))
    resting = Lemma("my.resting", record(is_a_bit), [Lemma("my.deeper", record(is_a_bit))])
    true = Lemma("my.true", record(lambda case: abs(case.number("n")) >= 0))
    assert proof(body, false, resting, true).reason == (
        "induction leaves open the clause 'false', in the case that G reads a unit: "
        f"{UNSETTLED}; not proved, and so not used: my.false, my.resting"
    )


def lowest_only(case):
    """The step holds, so only the base can tell."""
    case.network()
    g, x = case.unit("G"), case.input("x")
    case.by_induction(on=g)
    case.consider(g.toward(x))
    return ~g.inputs.has(x)


def at_most_one(case):
    case.network()
    some, x = case.inputs("W"), case.input("x")
    case.by_induction(on=some)
    case.consider(some - [x], some & [x], some)
    return some.size <= 1


def each_clause_is_the_others_lemma(case):
    case.network()
    g = case.unit("G")
    case.by_induction(on=g)
    case.consider(g.parent)
    return {"one": g(ONES), "other": g(ONES) & g(ONES)}


def a_loop_never_stops(case):
    f, some = case.network(), case.inputs("W")
    case.by_induction(on=some)
    case.consider(some - some)
    return loop_completes(
        over=some,
        start=ZEROS,
        stop=lambda p, k: f(p),
        step=lambda p, k: p,
        invariant=lambda p, done: ~f(p),
    )


@pytest.mark.parametrize(
    "body", [lowest_only, at_most_one, each_clause_is_the_others_lemma, a_loop_never_stops]
)
def test_a_false_claim_gains_nothing_from_its_own_induction(body):
    assert isinstance(proof(body), GaveUp)


def from_the_bottom(case, inducts=True):
    """Firing that each unit passes to its parent reaches every unit above."""
    case.network()
    g, x, p = case.unit("G"), case.input("x"), case.assignment("p")
    if inducts:
        case.by_induction(on=g)
    case.consider(g.toward(x))
    case.given("below", g.inputs.has(x))
    case.given("passed-up", g.all_units(lambda h: h(p).implies(h.parent(p))))
    case.given("starts", x.parent(p))
    return g(p)


def at_the_top(case):
    f, x, p = case.network(), case.input("x"), case.assignment("p")
    case.given("passed-up", f.all_units(lambda h: h(p).implies(h.parent(p))))
    return x.parent(p).implies(f(p))


def test_a_claim_that_needs_its_induction_is_proved_with_it_and_not_without_a_premise():
    assert isinstance(proof(from_the_bottom), Held)
    assert isinstance(proof(lambda case: from_the_bottom(case, inducts=False)), GaveUp)
    weaker = record(from_the_bottom).without(["starts"])
    assert isinstance(prove(weaker, solver(Tactic.TRIGGERS_ONLY, seconds=10)), GaveUp)


def test_a_proof_rests_on_the_obligations_of_the_claim_that_it_uses():
    assert isinstance(proof(at_the_top), GaveUp)
    *_, last = obligations = proof(at_the_top, Lemma("my.up", record(from_the_bottom))).obligations
    assert last.shows == "the conclusion"
    supports = [each.shows for each in obligations if each.file in last.rests_on]
    assert [each for each in supports if not each.startswith(("the fact", "a fact"))] == [
        "my.up: the conclusion, in the case that G reads only inputs",
        "my.up: the conclusion, in the case that G reads a unit",
    ]
