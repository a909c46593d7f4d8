"""The kernel's claims beside Theorem 1 are proved, and no copy with a fault in it is."""

import sys
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import pytest

from npn.reductions import set_splitting
from npn_proofs import counting
from npn_proofs.counting import proof, statements
from npn_proofs.engines.induction.engine import Discharger
from npn_proofs.report.formulas import formula_of
from npn_proofs.run.audit import Audit
from npn_proofs.smt.solver import NoAnswer, SolverSettings, Tactic
from npn_spec import catalog
from npn_spec.claims import KernelClaim
from tests.support import claim_named, solver

pytestmark = pytest.mark.trusted

UNITS, PROJECTION, REDUCTION = statements.STATEMENTS


def executed(module, old="", new=""):
    text = Path(module.__file__).read_text(encoding="utf-8")
    assert not old or text.count(old) == 1
    copy = ModuleType(module.__name__)
    exec(text.replace(old, new), vars(copy))
    return copy


def prove_a_copy(id, old="", new=""):
    """The same proof, of statements that are made anew, with `new` in place of `old`."""
    copy = executed(statements, old, new)
    with patch.dict(sys.modules, {copy.__name__: copy}), patch.object(counting, "statements", copy):
        theorem = executed(proof).THEOREMS[id]
    assert theorem.formula == copy.STATEMENTS[id]
    return Discharger(solver(Tactic.TRIGGERS_ONLY)).discharge(theorem)


@pytest.mark.parametrize("id", statements.STATEMENTS)
def test_it_is_proved_with_its_scope_and_cvc5_agrees(id):
    (found,) = Audit(settings=SolverSettings(cvc5=True)).check([claim_named(id)])
    assert (found.verdict, found.as_expected) == ("proved", True)
    assert found.evidence[0].coverage.text == f"all {statements.COVERED[id]}"
    assert formula_of(found.claim).endswith("npn_proofs/counting/statements.py")


def test_they_are_the_quick_claims_of_the_kernel():
    in_the_kernel = [each for each in catalog.built_in_claims() if isinstance(each, KernelClaim)]
    assert {each.id for each in in_the_kernel if not each.slow} == set(statements.STATEMENTS)


@pytest.mark.parametrize("id", statements.STATEMENTS)
def test_a_copy_without_a_fault_is_proved(id):
    assert prove_a_copy(id)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("LABEL_OF_THE_ORIGIN", False),
        ("LABEL_OF_AN_ELEMENT", True),
        ("LABEL_OF_A_SET", False),
        ("OWN_WEIGHT", 0),
        ("OWN_WEIGHT", -2),
        ("OTHER_WEIGHT", 0),
        ("THRESHOLD", 1),
        ("THRESHOLD", -1),
    ],
)
def test_a_fault_in_the_reductions_code_loses_the_proof(monkeypatch, name, wrong):
    monkeypatch.setattr(set_splitting, name, wrong)
    with pytest.raises(NoAnswer, match="leaves open"):
        prove_a_copy(REDUCTION)


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        (UNITS, "leaves(TREE) - ONE", "leaves(TREE) - ONE - ONE"),
        (UNITS, "body & ~is_unit(BODY)", "body"),
        (PROJECTION, "THRESHOLD - fixed_terms", "THRESHOLD + fixed_terms"),
        (PROJECTION, "ZERO, GAIN)", "GAIN, GAIN)"),
        (PROJECTION, "value(node(UNIT), HELD)", "GAIN"),
        (REDUCTION, "_NO_SET_IS_EMPTY & ", ""),
        (REDUCTION, "~(at(W_1, ELEMENT) >= THETA_1)", "at(W_1, ELEMENT) <= THETA_1"),
        (REDUCTION, " * leaves(TREE)\n", "\n"),
    ],
)
def test_a_false_statement_is_not_proved(id, old, new):
    with pytest.raises(NoAnswer, match="leaves open"):
        prove_a_copy(id, old, new)


def test_the_step_of_conjecture_1_brings_all_that_it_uses_and_cites_only_set_splitting():
    step = claim_named("lv.conjecture-1.every-k")
    brought = {each.id: each.expect for each in catalog.with_what_they_use([step])}
    assert brought == {
        step.id: "proved",
        "lv.conjecture-1.membership": "proved",
        "lv.theorem-2": "proved",
        "lv.theorem-1.reduction": "proved",
        "lv.theorem-1.source": "cited",
    }


@pytest.mark.parametrize("id", ["hgm.steps.lemma-5", "hgm.lemma-6", "lv.theorem-5"])
def test_a_claim_of_another_kind_brings_nothing(id):
    assert catalog.with_what_they_use([claim_named(id)]) == [claim_named(id)]
