"""A query with a quantifier over the reals is settled, though no few instances of it would do."""

import pytest

from npn_proofs.smt.solver import NoAnswer, Solver, Tactic
from tests.support import solver

pytestmark = pytest.mark.trusted

SMALLEST_POSITIVE = """
(declare-const least Real)
(assert (> least 0.0))
(assert (forall ((x Real)) (=> (> x 0.0) (>= x least))))
"""


def test_there_is_no_smallest_positive_number():
    assert solver(seconds=0.3).solve(SMALLEST_POSITIVE, "that") is None


@pytest.mark.parametrize(
    ("query", "seconds", "tries"),
    [
        (SMALLEST_POSITIVE, 50, [(1, "PLAIN"), (10, "PREPROCESSED"), (50, "PLAIN")]),
        (SMALLEST_POSITIVE, 2, [(1, "PLAIN"), (2, "PREPROCESSED"), (2, "PLAIN")]),
        ("(assert true)", 50, [(50, "PLAIN")]),
    ],
)
def test_instances_come_first_and_last_and_no_answer_is_no_pass(query, seconds, tries, monkeypatch):
    made = []

    def give_up(_solver, query, _wanted, seconds, tactic):
        made.append((seconds, tactic.name))
        raise NoAnswer("unknown", query)

    monkeypatch.setattr(Solver, "_solution", give_up)
    with pytest.raises(NoAnswer):
        solver().propose(query, seconds=seconds)
    assert made == tries


def test_an_induction_still_gets_only_the_instances_at_its_triggers():
    with pytest.raises(NoAnswer):
        solver(Tactic.TRIGGERS_ONLY, seconds=0.3).solve(SMALLEST_POSITIVE, "that")
