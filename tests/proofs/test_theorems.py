"""The theorems that the manual points to. A whole `check` of them is too slow for this suite."""

import pytest

from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.induction import engine as induction
from npn_proofs.engines.outcomes import Held
from npn_proofs.run.plan import lemmas_of
from npn_proofs.run.scope import Scope
from npn_proofs.smt.facts import over_its_domains
from npn_proofs.smt.solver import Tactic
from npn_proofs.theorem_1.statements import STATEMENTS
from npn_proofs.witnesses.witness import Witness
from npn_spec import catalog
from npn_spec.claims import KernelClaim
from tests.support import EXAMPLES, solver

CLAIMS = {each.id: each for each in catalog.claims_from([EXAMPLES / "theorems.py"])}


@pytest.mark.slow
@pytest.mark.parametrize("id", [id for id, each in CLAIMS.items() if each.expect == "proved"])
def test_induction_proves_it_and_cvc5_agrees(id):
    claim, both = CLAIMS[id], solver(Tactic.TRIGGERS_ONLY, cvc5=True)
    outcome = induction.prove(over_its_domains(claim), both, lemmas_of(claim))
    assert isinstance(outcome, Held), outcome.reason
    shown = [each.shows for each in outcome.obligations]
    assert shown
    for used in claim.uses:
        assert any(each.startswith(f"{used}: ") for each in shown)


def test_for_threshold_units_it_is_refuted():
    claim = CLAIMS["my.meet-once.thresholds"]
    found = bounded.refute_smallest(claim.statement, Scope(leaves=3).sizes(["boolean"]), solver())
    assert Witness(claim, (), found.case).refutes()


def test_each_statement_of_theorem_1_is_a_slow_claim_that_no_older_id_selects():
    known = catalog.built_in_claims()
    in_the_kernel = [each for each in known if isinstance(each, KernelClaim) and each.slow]
    assert {each.id for each in in_the_kernel} == set(STATEMENTS)
    assert {(each.slow, each.expect) for each in in_the_kernel} == {(True, "proved")}
    for id in ("hgm.theorem-1", "hgm.theorem-1.repaired"):
        assert [each.id for each in catalog.select(known, [id])] == [id]
