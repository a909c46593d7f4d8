"""Lemmas 4, 5, 7 and 10 as ordinary tests, and the proof that the engines can say no."""

import pytest

from npn_proofs.bounded import engine as bounded
from npn_proofs.bounded.shapes import shapes
from npn_proofs.induction import engine as induction
from npn_proofs.sampled.engine import sample
from npn_proofs.solver import GaveUp
from npn_proofs.witnesses.witness import Witness, stored_witnesses
from npn_spec import catalog
from npn_spec.claims import SymbolicClaim
from tests.proofs.truth_tables import LEMMAS, refuted_shapes
from tests.support import claim_named, solver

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
    assert (outcome.counterexample, outcome.vacuous) == (None, None)
    assert outcome.counts["cases"] >= 200
    assert outcome.counts["lively"] > 100


@pytest.mark.parametrize(("domain", "leaves"), [("boolean", 6), ("real", 4)])
@pytest.mark.parametrize("id", LEMMAS)
def test_z3_proves_every_shape(id, domain, leaves):
    statement = claim_named(id).statement
    every = [shape for batch in bounded.shape_batches(leaves, domain) for shape in batch]
    assert bounded.prove(statement, every, domain, solver()).counts["shapes"] == 54
    assert bounded.show_satisfiable(statement, leaves, domain, solver()).vacuous is None


@pytest.mark.parametrize("id", PROVED)
def test_induction_proves_it_and_cvc5_agrees(id):
    outcome = induction.prove(claim_named(id).statement, solver(patterns_only=True, cvc5=True))
    assert outcome.counts["obligations"] > 0


@pytest.mark.parametrize(("id", "premise"), NEEDED)
def test_both_engines_refute_it_without_a_needed_premise(id, premise):
    claim = claim_named(id)
    statement = claim.statement.without([premise])
    for outcome in (
        sample(statement, "boolean", seed=0),
        bounded.prove(statement, shapes(4, "boolean"), "boolean", solver()),
    ):
        assert Witness(claim, (premise,), outcome.counterexample).refutes()
        assert not Witness(claim, (), outcome.counterexample).refutes()


@pytest.mark.parametrize(
    "witness", [w for w in stored_witnesses() if w.claim.id in PROVED], ids=lambda w: w.title
)
def test_induction_proves_nothing_that_a_witness_refutes(witness):
    statement = witness.claim.statement.without(witness.dropped)
    with pytest.raises(GaveUp):
        induction.prove(statement, solver(patterns_only=True, seconds=0.5))


@pytest.mark.parametrize(("id", "premise"), [*NEEDED, *((id, None) for id in LEMMAS)])
def test_truth_tables_refute_the_same_shapes(id, premise):
    statement = claim_named(id).statement.without([premise])
    refuted = [
        shape
        for shape in shapes(4, "boolean")
        if bounded.prove(statement, [shape], "boolean", solver()).counterexample
    ]
    assert refuted == refuted_shapes(id, 4, premise)
    assert bool(refuted) == (premise is not None)


def test_z3_finds_lemma_9s_counterexample_from_its_statement():
    claim = claim_named("hgm.lemma-9")
    assert (
        bounded.hunt(claim.statement, [(4, "boolean"), (3, "real")], solver()).counterexample
        is None
    )
    found = bounded.hunt(claim.statement, [(4, "real")], solver()).counterexample
    assert Witness(claim, (), found).refutes()
    assert found.choices["i"] not in found.tree.booleans
