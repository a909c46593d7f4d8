"""A query with a quantifier over the reals is settled, though no few instances of it would do."""

import pytest

from npn_proofs.smt.solver import NoAnswer, Tactic
from tests.support import solver

pytestmark = pytest.mark.trusted

SMALLEST_POSITIVE = """
(declare-const least Real)
(assert (> least 0.0))
(assert (forall ((x Real)) (=> (> x 0.0) (>= x least))))
"""


def test_there_is_no_smallest_positive_number():
    assert solver(seconds=5).solve(SMALLEST_POSITIVE, "that") is None


def test_an_induction_still_gets_only_the_instances_at_its_triggers():
    with pytest.raises(NoAnswer):
        solver(Tactic.TRIGGERS_ONLY, seconds=0.5).solve(SMALLEST_POSITIVE, "that")
