"""Nothing unfinished, vacuous or weaker than expected is green."""

from dataclasses import replace

import pytest

from npn_proofs import audit, plan
from npn_proofs.bounded import engine as bounded
from npn_proofs.outcome import Outcome
from npn_proofs.pool import InProcess
from npn_proofs.scope import Scope
from npn_proofs.solver import GaveUp, SolverSettings
from npn_proofs.witnesses.witness import stored_witnesses
from npn_spec import ONES, ZEROS, claim
from npn_spec.claims import Check, run_claim
from npn_spec.hgm import figures
from npn_spec.language import loops
from npn_spec.tasks import Task
from tests.support import claim_named, solver


def finding(claim, **settings):
    scope = Scope(leaves=3, real_leaves=2)
    return audit.check([claim], scope, SolverSettings(**settings), InProcess())[0]


def test_a_false_claim_is_refuted_with_a_smallest_witness():
    @claim("false", domains=["boolean"])
    def never_fires_at_zero(case):
        return ~case.network(given="monotone")(ZEROS)

    found = finding(never_fires_at_zero)
    assert (found.verdict, found.as_expected) == ("refuted", False)
    assert len(found.witness.case.tree.inputs) == 1


def test_premises_that_never_hold_are_vacuous_for_both_engines():
    @claim("vacuous", domains=["boolean"])
    def falls(case):
        f = case.network(given="monotone")
        case.given("falls", f(ZEROS) & ~f(ONES))
        return f(ONES)

    found = finding(falls)
    assert [each.verdict for each in found.evidence] == ["vacuous", "vacuous"]
    assert not found.as_expected


def test_a_proof_that_decays_is_red(monkeypatch):
    def give_up(*_):
        raise GaveUp("z3 answered unknown", "(assert true)")

    monkeypatch.setattr(plan.induction, "prove", give_up)
    found = finding(claim_named("hgm.lemma-4"))
    assert (found.verdict, found.as_expected, found.queries) == (
        "undecided", False, ["(assert true)"],
    )  # fmt: skip


def test_a_weaker_verdict_than_expected_is_red():
    found = finding(replace(claim_named("hgm.lemma-6.recurrence"), expect="proved"))
    assert (found.verdict, found.as_expected) == ("bounded", False)


def test_a_counterexample_that_does_not_replay_is_not_believed(monkeypatch):
    harmless = next(w for w in stored_witnesses() if w.claim.id == "hgm.lemma-4").case
    monkeypatch.setattr(bounded, "prove", lambda *_: Outcome(counterexample=harmless))
    found = finding(claim_named("hgm.lemma-4"))
    assert found.verdict == "undecided"
    assert "does not refute it" in found.reason


def test_a_run_claim_that_crashes_is_undecided():
    @run_claim("crashes", over=Task)
    def crashes(task):
        yield Check(1 / 0, "never reached")

    assert finding(crashes).verdict in ("undecided", "vacuous")


@pytest.mark.parametrize("invariant", [True, False])
def test_a_wrong_loop_invariant_proves_nothing(monkeypatch, invariant):
    def with_wrong_invariant(**parts):
        return loops.loop_completes(
            **parts | {"invariant": lambda p, done: (done == done) == invariant}
        )

    monkeypatch.setattr(figures, "loop_completes", with_wrong_invariant)
    statement = replace(claim_named("hgm.lemma-8")).statement
    every = [shape for batch in bounded.shape_batches(4, "boolean") for shape in batch]
    assert "invariant" in bounded.prove(statement, every, "boolean", solver()).undecided


def test_cvc5_must_agree(monkeypatch):
    monkeypatch.setattr("npn_proofs.solver._cvc5", lambda *_: "sat")
    with pytest.raises(GaveUp, match="cvc5 answered sat"):
        solver(cvc5=True).solve("(assert false)")


@pytest.mark.parametrize("witness", stored_witnesses(), ids=lambda witness: witness.title)
def test_each_stored_witness_refutes(witness):
    assert witness.refutes()
