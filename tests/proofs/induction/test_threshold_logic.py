"""Induction proves basic facts of threshold logic with no aids, and none of their false twins."""

import pytest

from npn_proofs.engines.induction import engine
from npn_proofs.engines.outcomes import GaveUp, Held
from npn_proofs.smt.facts import over_its_domains
from npn_proofs.smt.solver import Tactic
from tests.proofs.induction.threshold_logic import TWINS
from tests.support import solver

TRUE, FALSE = zip(*TWINS, strict=True)


@pytest.mark.slow
@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: claim.id)
def test_it_is_proved_and_cvc5_agrees(claim):
    outcome = engine.prove(over_its_domains(claim), solver(Tactic.TRIGGERS_ONLY, cvc5=True))
    assert isinstance(outcome, Held)


@pytest.mark.slow
@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: claim.id)
def test_its_false_twin_is_not(claim):
    outcome = engine.prove(over_its_domains(claim), solver(Tactic.TRIGGERS_ONLY, seconds=1))
    assert isinstance(outcome, GaveUp)
