"""Nothing unfinished, vacuous or weaker than expected is green."""

from dataclasses import replace

import pytest
import z3

from npn_proofs.engines.bounded import engine as bounded
from npn_proofs.engines.bounded.shapes import Size, shapes
from npn_proofs.engines.outcomes import Counterexample
from npn_proofs.report.document import report_document
from npn_proofs.report.reading import read_report
from npn_proofs.run.audit import Audit
from npn_proofs.run.jobs import Engine
from npn_proofs.run.scope import Scope
from npn_proofs.smt.solver import NoAnswer
from npn_proofs.strategies import tasks
from npn_proofs.witnesses.witness import stored_witnesses
from npn_spec import ONES, ZEROS, claim
from npn_spec.hgm import figures
from npn_spec.language import loops
from npn_spec.run_claims import Check, run_claim
from tests.proofs.run.made_up import as_ours
from tests.support import claim_named, solver

SMALL = Scope(leaves=3, real_leaves=2, units=3)


def judged(claim):
    return Audit(scope=SMALL).check([claim])[0]


def test_a_false_claim_is_refuted_with_a_smallest_witness():
    @claim("false", domains=["boolean"])
    def never_fires_at_zero(case):
        return ~case.network(given="monotone")(ZEROS)

    found = judged(never_fires_at_zero)
    assert (found.verdict, found.as_expected) == ("refuted", False)
    assert len(found.witness.case.tree.inputs) == 1
    assert [each.inquiry.engine for each in found.findings] == [Engine.BOUNDED]  # nothing else ran


def test_premises_that_never_hold_are_vacuous_for_both_engines():
    @claim("vacuous", domains=["boolean"])
    def falls(case):
        f = case.network(given="monotone")
        case.given("falls", f(ZEROS) & ~f(ONES))
        return f(ONES)

    found = judged(falls)
    assert [each.verdict for each in found.evidence] == ["vacuous", "vacuous"]
    assert not found.as_expected


def test_an_open_proof_is_red_and_says_what_is_open_and_what_held(monkeypatch):
    monkeypatch.setattr("npn_proofs.engines.induction.instances.offered_facts", lambda *_: [])

    @claim("open", expect="proved", domains=["boolean"])
    def rises(case):
        f, p = case.network(given="monotone"), case.assignment("p")
        return {"easy": f(p) | ~f(p), "rises": f(p).implies(f(ONES))}

    found = judged(rises)
    assert (found.verdict, found.as_expected) == ("undecided", False)
    assert "(assert" in found.evidence[-1].query
    assert "not f(ones)" in read_report(report_document([found], SMALL)).entries[0].details
    assert read_report(report_document([found], SMALL)).entries[0].lines == [
        "induction leaves open the clause 'rises': the facts at hand do not settle it",
        "Held so far: Hypothesis: 200 boolean cases",
        "Held so far: z3: 22 boolean shapes up to 3 leaves",
    ]


def test_a_bounded_verdict_says_what_it_leaves_out():
    @claim("rises", expect="bounded", domains=["boolean"])
    def rises(case):
        f, p = case.network(given="monotone"), case.assignment("p")
        return f(p).implies(f(ONES))

    (entry,) = read_report(report_document([judged(rises)], SMALL)).entries
    assert entry.lines[-1].startswith("Left out: more leaves; and past 3 units,")


def test_a_check_changes_none_of_z3s_global_options():
    options = ["smt.mbqi", "ctrl_c", "timeout", "unsat_core"]
    before = list(map(z3.get_param, options))
    assert judged(claim_named("hgm.lemma-4")).verdict == "proved"
    assert list(map(z3.get_param, options)) == before == ["true", "true", "4294967295", "false"]


def test_a_weaker_verdict_than_expected_is_red():
    found = judged(replace(claim_named("hgm.lemma-6.recurrence"), expect="proved"))
    assert (found.verdict, found.as_expected) == ("bounded", False)


def test_a_counterexample_that_does_not_replay_is_not_believed(monkeypatch):
    harmless = next(w for w in stored_witnesses() if w.claim.id == "hgm.lemma-4").case
    monkeypatch.setattr(bounded, "prove", lambda *_: Counterexample(harmless))
    found = judged(claim_named("hgm.lemma-4"))
    assert found.verdict == "undecided"
    assert "does not refute it" in found.reason


def test_a_run_claim_of_our_own_that_crashes_is_undecided():
    @as_ours
    @run_claim("crashes", over=tasks())
    def crashes(task):
        yield Check(1 / 0, "never reached")

    assert judged(crashes).verdict == "undecided"


@pytest.mark.parametrize("invariant", [True, False])
def test_a_wrong_loop_invariant_proves_nothing(monkeypatch, invariant):
    def with_wrong_invariant(**parts):
        return loops.loop_completes(
            **parts | {"invariant": lambda p, done: (done == done) == invariant}
        )

    monkeypatch.setattr(figures, "loop_completes", with_wrong_invariant)
    statement = replace(claim_named("hgm.lemma-8")).statement
    size = Size(4, "boolean", 1)
    assert (
        "invariant" in bounded.prove(statement, bounded.Batch(size, shapes(size)), solver()).reason
    )


def test_cvc5_must_agree(monkeypatch):
    monkeypatch.setattr("npn_proofs.smt.solver._ask_cvc5", lambda *_: "sat")
    with pytest.raises(NoAnswer, match="cvc5 answered sat"):
        solver(cvc5=True).solve("(assert false)", "nothing")


@pytest.mark.parametrize("witness", stored_witnesses(), ids=lambda witness: witness.title)
def test_each_stored_witness_refutes(witness):
    assert witness.refutes()


def test_no_stored_witness_drops_two_premises_since_no_verdict_would_count_it():
    assert max(len(witness.dropped) for witness in stored_witnesses()) == 1
