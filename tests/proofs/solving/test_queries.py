"""Which queries a goal leads to, and how the solver is asked for advice."""

from collections import Counter

import pytest

from npn_proofs.engines.bounded.coverage import Shapes
from npn_proofs.engines.bounded.shapes import Size, placements, skeleton
from npn_proofs.engines.bounded.solving import rule_out
from npn_proofs.smt import solver as solver_module
from npn_proofs.smt.goals import has_loop, proof_goals
from npn_proofs.smt.solver import Solver, SolverSettings
from npn_spec.language.logic import TRUE
from npn_spec.language.loops import loop_completes
from npn_spec.language.networks import NetworkSymbol
from npn_spec.language.quantifiers import some_assignment
from tests.proofs.solving.terms import ONE, PAIR, a, f, goal, i, p, q, solver, statement, sweep

pytestmark = pytest.mark.trusted

XY = "(declare-const x Real) (declare-const y Real)"
IMPOSSIBLE = f"{XY} (assert (distinct (* x (+ y 1.0)) (+ (* x y) x)))"


@pytest.mark.parametrize(
    ("truth", "domain", "expected"),
    [
        (f(p) & (p[i] >= 0), "real", True),
        (f(p) & (p[i] >= 0), "boolean", False),
        (f(p), "real", False),
        (~some_assignment(f) & (p[i] >= 0), "real", False),
    ],
)
def test_only_products_with_real_inputs_and_no_quantifier_are_expanded(truth, domain, expected):
    asked = []

    class Spy:
        def solve(self, query, shows, *, expands):
            asked.append(expands)

    assert rule_out(goal(truth), ONE, domain, Spy()) is None
    assert asked == [expected]


def test_a_query_that_cancels_out_within_a_second_is_an_obligation_with_no_search(options):
    asked = solver()
    assert asked.solve(IMPOSSIBLE, "something", expands=True) is None
    assert options == [{"timeout": 1000, "ctrl_c": False}]
    assert [each.shows for each in asked.obligations] == ["something"]


def test_a_query_that_does_not_cancel_out_gets_the_usual_search():
    query = f"{XY} (assert (= (* x y) 6.0)) (assert (= y 2.0))"
    assert solver().solve(query, "nothing", ["x"], expands=True) == {"x": 3}


def test_unless_asked_a_solver_expands_nothing_and_needs_no_cvc5(options, monkeypatch):
    monkeypatch.setattr(solver_module, "_ask_cvc5", lambda *_: pytest.fail("cvc5 was asked"))
    assert Solver(SolverSettings(), "test").solve("(assert false)", "something") is None
    assert options == [{"timeout": 600_000, "mbqi": True, "ctrl_c": False}]


def test_each_probe_adds_its_own_formula_and_keeps_none():
    is_possible = solver().probing(f"{XY} (assert (> x 0.0))")
    formulas = ["(< x 0.0)", "(> x 1.0)", "(< x 1.0)", False]
    assert list(map(is_possible, formulas)) == [False, True, True, False]


def test_a_candidate_gives_the_values_of_the_first_equations_if_z3_has_any():
    bits = " ".join(f"(declare-const {name} Bool)" for name in "ab")
    query = f"{XY} {bits} (assert (= a (> x 0.0))) (assert (= b (> x 2.0))) (assert (= x 1.0))"
    assert solver().candidate(query, 2) == [True, False]
    assert solver().candidate(f"{query} (assert b)", 2) is None


def test_hoares_rule_takes_a_loop_that_reads_only_some_of_the_choices():
    goals = proof_goals(statement(sweep(1, lambda *_: TRUE) | a))
    assert [has_loop(each.truth) for each in goals] == [False, False]


def test_hoares_rule_leaves_alone_a_loop_that_holds_another():
    def loop(start, stop):
        return loop_completes(
            over=f.inputs, start=start, stop=stop, step=lambda *_: q, invariant=lambda *_: TRUE
        )

    nested = loop(q, lambda outer, _: loop(outer, lambda inner, _: f(inner)))
    assert [has_loop(each.truth) for each in proof_goals(statement(nested))] == [True]


def test_another_network_is_placed_in_every_way_that_the_domain_needs():
    tree, choices = skeleton(PAIR), [NetworkSymbol("other")]
    assert len(list(placements(tree, choices, "boolean"))) == 1
    assert len(list(placements(tree, choices))) == 4  # each real input may have a unit to itself


def test_what_is_left_out_of_another_network_is_said_if_any_job_had_one():
    plain = Shapes(Counter({Size(1, "boolean", 1): 1}))
    with_another = Shapes(has_another_network=True)
    assert "another network" not in plain.plus(plain).left_out
    assert "another network" in plain.plus(with_another).left_out
    assert "another network" in with_another.plus(plain).left_out
