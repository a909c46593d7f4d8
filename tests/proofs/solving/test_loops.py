"""Hoare's rule: a sound invariant proves a claim about a loop, and no other does."""

from collections import Counter

import pytest

from npn_proofs.engines.bounded import engine
from npn_proofs.engines.bounded.coverage import Shapes
from npn_proofs.engines.bounded.shapes import Size
from npn_proofs.engines.bounded.solving import propose
from npn_proofs.engines.outcomes import GaveUp
from npn_proofs.smt.goals import has_loop, proof_goals
from npn_spec.language.base import NUMBERS
from npn_spec.language.logic import FALSE, TRUE
from npn_spec.language.loops import loop_completes
from npn_spec.language.networks import ONES, ZEROS, Monotone
from tests.proofs.solving.terms import PAIR, f, i, j, q, solver, statement, sweep

pytestmark = pytest.mark.trusted

SIZE = Size(2, "boolean", 1)
BATCH = engine.Batch(SIZE, [PAIR])
QUIET = [Monotone(), ~f(q)]
CONCLUSION, INVARIANT = "the conclusion", "the invariant of a loop"
NOT_PROVED = GaveUp("a loop's invariant is too weak, or is not kept")


def is_quiet(point, done):
    return ~f(point)


def is_quiet_and_raised(point, done):
    return ~f(point) & point.coincides(ONES, on=done)


def is_unchanged(point, done):
    return point.coincides(q, on=f.inputs)


def idle(stop):
    return loop_completes(
        over=f.inputs, start=ZEROS, stop=stop, step=lambda p, k: p, invariant=lambda p, done: TRUE
    )


def goals_that_can_be_met(claim):
    z3 = solver()
    return [goal.about for goal in proof_goals(claim) if propose(goal, PAIR, "boolean", z3)]


def test_the_rule_leaves_goals_without_loops_whose_symbols_are_all_chosen():
    claim = statement(sweep(0, is_quiet), given=[sweep(1, is_quiet)])
    goals = proof_goals(claim)
    assert has_loop(claim.conclusion)
    assert [goal.about for goal in goals] == [CONCLUSION, INVARIANT, INVARIANT]
    assert [len(goal.choices) for goal in goals] == [7, 3, 3]
    for goal in goals:
        assert not has_loop(goal.truth)
        assert goal.truth.free <= {NUMBERS, *(symbol.name for symbol in goal.choices)}


def test_a_clause_keeps_its_name_when_its_loop_is_replaced():
    goals = proof_goals(statement({"ends": sweep(0, is_quiet)}), by_clause=True)
    assert [goal.about for goal in goals] == ["the clause 'ends'", INVARIANT]


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param(statement(sweep(0, is_quiet), QUIET), id="it completes"),
        pytest.param(statement(~sweep(1, is_quiet_and_raised), [*QUIET, f(ONES)]), id="it stops"),
        pytest.param(statement(~f(ONES), [*QUIET, sweep(1, is_quiet_and_raised)]), id="a premise"),
    ],
)
def test_a_sound_invariant_proves_a_true_claim_for_every_order(claim):
    outcome = engine.prove(claim, BATCH, solver())
    assert outcome.coverage == Shapes(Counter({SIZE: 1}))
    assert [each.shows for each in outcome.obligations] == [
        f"{CONCLUSION}, on u1(x0, x1)",
        f"{INVARIANT}, on u1(x0, x1)",
    ]


@pytest.mark.parametrize(
    ("invariant", "left_open"),
    [
        pytest.param(lambda point, done: TRUE, CONCLUSION, id="too weak"),
        pytest.param(lambda point, done: FALSE, CONCLUSION, id="false at the start"),
        pytest.param(is_unchanged, INVARIANT, id="not kept"),
    ],
)
def test_an_unsound_invariant_does_not_prove_even_a_true_claim(invariant, left_open):
    claim = statement(sweep(0, invariant), QUIET)
    assert goals_that_can_be_met(claim) == [left_open]
    assert engine.prove(claim, BATCH, solver()) == NOT_PROVED


def test_a_false_claim_that_only_the_keeping_of_its_invariant_gives_away_is_refuted():
    no_input_suffices = f.inputs.all(lambda k: ~f(q.setting(k, 1)))
    claim = statement(sweep(1, is_unchanged), [no_input_suffices])
    assert goals_that_can_be_met(claim) == [INVARIANT]
    case = engine.prove(claim, BATCH, solver()).case
    assert (case.failed_premises(claim), case.failed_clauses(claim)) == ([], ["conclusion"])


def test_the_rule_allows_both_outcomes_that_a_loop_can_have():
    loop = sweep(1, is_quiet_and_raised)
    assert goals_that_can_be_met(statement(loop, QUIET)) == [CONCLUSION]
    assert goals_that_can_be_met(statement(~loop, QUIET)) == [CONCLUSION]


@pytest.mark.parametrize(
    "truth",
    [
        pytest.param(f.inputs.all(lambda x: idle(lambda p, k: x != x)), id="in a set"),
        pytest.param(idle(lambda p, k: ~idle(lambda p, k: FALSE)), id="in a loop"),
    ],
)
def test_a_loop_to_which_the_rule_does_not_apply_is_never_a_pass(truth):
    outcome = engine.prove(statement(truth), BATCH, solver())
    assert outcome == GaveUp("a loop inside a loop or a set is checked in one order only")


def test_a_claim_that_fails_in_another_order_is_not_proved_and_a_search_says_what_it_left_out():
    i_comes_before_j = loop_completes(
        over=f.inputs,
        start=ZEROS,
        stop=lambda point, k: (k == i) & ~point.coincides(ZEROS, on=[j]),
        step=lambda point, k: point.setting(k, 1),
        invariant=lambda point, done: TRUE,
    )
    claim = statement(i_comes_before_j)
    assert engine.prove(claim, BATCH, solver()) == NOT_PROVED
    in_one_order = Shapes(Counter({SIZE: 1}), in_one_order=True)
    assert engine.refute(claim, BATCH, solver()).coverage == in_one_order
    assert engine.refute_smallest(claim, [SIZE], solver()).coverage == in_one_order
