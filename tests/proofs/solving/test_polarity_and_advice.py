"""A set that exists passes on which way its condition helps; a candidate may rest on a guess."""

import pytest

from npn_proofs.smt.solver import Tactic
from npn_spec.language.quantifiers import some_inputs
from tests.proofs.solving.terms import goal, i, solver

pytestmark = pytest.mark.trusted


def test_the_condition_on_a_set_that_must_exist_helps_only_by_being_true():
    exists = some_inputs(lambda members: members.has(i))
    assert [goal(exists).can_help(exists.condition, way) for way in (True, False)] == [True, False]


def test_a_candidate_gives_a_value_to_a_quantifier_that_z3_did_not_settle():
    always = "(forall ((n Int)) (! (> (h n) 0) :pattern ((h n))))"
    query = f"(declare-fun h (Int) Int) (declare-const a Bool) (assert (= a {always})) (assert a)"
    assert solver(Tactic.TRIGGERS_ONLY).candidate(query, 1) == [True]
