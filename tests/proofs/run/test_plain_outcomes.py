"""An outcome says no more than its engine put into it, and no less."""

import pytest

from npn_proofs.engines.outcomes import Counterexample, Everything, GaveUp

pytestmark = pytest.mark.trusted


def test_a_proof_says_what_cvc5_could_not_confirm():
    assert Everything("rows", "the leaves").left_out == "the leaves"


def test_a_counterexample_is_no_accident_and_is_the_same_however_it_was_met():
    found = Counterexample("case")
    assert (found.seed, found.is_accident) == (0, False)
    assert found == Counterexample("case", seed=7, is_accident=True)


def test_giving_up_asks_for_no_second_try_and_is_the_same_with_any_advice():
    outcome = GaveUp("too hard")
    assert not outcome.was_hurried
    assert not outcome.advice
    assert outcome == GaveUp("too hard", advice="Use a lemma.")
