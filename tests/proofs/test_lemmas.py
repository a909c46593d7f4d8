"""Lemmas 4, 5, 7 and 10 as ordinary tests, and the proof that the engines can say no."""

import pytest

from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.bounded.shapes import Size, shapes
from npn_proofs.engines.induction import engine as induction
from npn_proofs.engines.induction import instances
from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held
from npn_proofs.engines.sampled import sample
from npn_proofs.run.scope import Scope
from npn_proofs.smt.solver import Tactic
from npn_proofs.witnesses.witness import Witness, stored_witnesses
from npn_spec import catalog
from npn_spec.claims import SymbolicClaim
from tests.proofs.truth_tables import LEMMAS, refuted_shapes
from tests.support import claim_named, solver

FOUR_LEAVES = Size(4, "boolean", 2)
NEEDED = [
    ("hgm.lemma-4", "monotone"),
    ("hgm.lemma-5", "justifying"),
    ("hgm.lemma-7", "influence"),
    ("hgm.lemma-7", "siblings"),
    ("hgm.lemma-10", "non-constant"),
    ("hgm.lemma-10", "different"),
]
PROVED = [
    claim.id
    for claim in catalog.built_in_claims()
    if isinstance(claim, SymbolicClaim) and claim.expect == "proved" and claim.statement.has_network
]


@pytest.mark.parametrize("domain", ["boolean", "real"])
@pytest.mark.parametrize("id", LEMMAS)
def test_hypothesis_finds_no_counterexample(id, domain):
    outcome = sample(claim_named(id).statement, domain, seed=1)
    assert isinstance(outcome, Held)
    assert outcome.coverage.count >= 200
    assert outcome.coverage.lively > 100


@pytest.mark.parametrize("domain", ["boolean", "real"])
@pytest.mark.parametrize("id", LEMMAS)
def test_z3_proves_every_shape(id, domain):
    statement, sizes = claim_named(id).statement, Scope(units=2).sizes([domain])
    outcome = bounded.refute_smallest(statement, sizes, solver())
    assert outcome.coverage.finished == {domain: 6 if domain == "boolean" else 4}
    assert isinstance(bounded.show_satisfiable(statement, sizes, solver()), Held)


@pytest.mark.slow
@pytest.mark.parametrize("id", PROVED)
def test_induction_proves_it_and_cvc5_agrees(id):
    outcome = induction.prove(claim_named(id).statement, solver(Tactic.TRIGGERS_ONLY, cvc5=True))
    assert len(outcome.obligations) > 0


@pytest.mark.slow
@pytest.mark.parametrize(("id", "premise"), NEEDED)
def test_both_engines_refute_it_without_a_needed_premise(id, premise):
    claim = claim_named(id)
    statement = claim.statement.without([premise])
    for outcome in (
        sample(statement, "boolean", seed=0),
        bounded.prove(statement, bounded.Batch(FOUR_LEAVES, shapes(FOUR_LEAVES)), solver()),
    ):
        assert Witness(claim, (premise,), outcome.case).refutes()
        assert not Witness(claim, (), outcome.case).refutes()


@pytest.mark.slow
@pytest.mark.parametrize(
    "witness", [w for w in stored_witnesses() if w.claim.id in PROVED], ids=lambda w: w.title
)
def test_induction_proves_nothing_that_a_witness_refutes(witness, monkeypatch):
    monkeypatch.setattr(instances, "MOST_FACTS", 200)  # or each would take seconds to fail
    statement = witness.claim.statement.without(witness.dropped)
    assert isinstance(induction.prove(statement, solver(Tactic.TRIGGERS_ONLY, seconds=0.5)), GaveUp)


@pytest.mark.slow
@pytest.mark.parametrize(("id", "premise"), [*NEEDED, *((id, None) for id in LEMMAS)])
def test_truth_tables_refute_the_same_shapes(id, premise):
    statement = claim_named(id).statement.without([premise])

    def is_refuted(shape):
        outcome = bounded.prove(statement, bounded.Batch(FOUR_LEAVES, [shape]), solver())
        return isinstance(outcome, Counterexample)

    refuted = list(filter(is_refuted, shapes(FOUR_LEAVES)))
    assert refuted == refuted_shapes(id, FOUR_LEAVES, premise)
    assert bool(refuted) == (premise is not None)


def test_z3_finds_lemma_9s_counterexample_from_its_statement():
    claim = claim_named("hgm.lemma-9")
    smaller = [FOUR_LEAVES, Size(3, "real", 2)]
    assert isinstance(bounded.refute_smallest(claim.statement, smaller, solver()), Held)
    found = bounded.refute_smallest(claim.statement, [Size(4, "real", 2)], solver()).case
    assert Witness(claim, (), found).refutes()
    assert found.choices["i"] not in found.tree.booleans
