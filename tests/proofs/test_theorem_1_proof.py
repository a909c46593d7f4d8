"""The proof of Theorem 1 holds of the model, and of no copy of it that has a fault planted in it.

An open obligation shows that the proof needs the line. That the algorithm needs each repair is
shown by the stored witnesses.
"""

import re
import shutil
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from unittest.mock import patch

import pytest

from npn_proofs import theorem_1
from npn_proofs.engines.induction.engine import Discharger
from npn_proofs.smt.solver import NoAnswer, Tactic
from npn_proofs.theorem_1.proof import THEOREMS
from npn_proofs.theorem_1.statements import STATEMENTS
from npn_spec import catalog
from tests.support import solver

THE_THEOREM = "hgm.theorem-1.repaired.proof"

# The file, its text, what replaces that, and the first lemma that is then left open.
FAULTS = {
    "no first repair": (
        "figures.py",
        "by_or | by_and | shows(ONLY_I, i, j, justifying(j))",
        "by_or | by_and",
        "in Figure 7, just the members join",
    ),
    "no pairs": (
        "figures.py",
        " | partner.exists(i, w)",
        "",
        "a unit of two members is found as a pair",
    ),
    "no Figure 8": (
        "figures.py",
        " | equal(w, figure_8(i, only(i)))",
        "",
        "Figure 8 finds a decomposition",
    ),
    "a trivial split": (
        "figures.py",
        " & ~is_trivial(i, w)",
        "",
        "W holds x_i and only variables, and is not trivial",
    ),
    "an invalid split": (
        "figures.py",
        "~is_trivial(i, w) & ~violation.exists(i, w)",
        "~is_trivial(i, w)",
        "a row gives one to each half",
    ),
    "a loop that stands still": (
        "figures.py",
        "without(to_move, only(k))",
        "to_move",
        "a turn of or_sibling_test makes progress",
    ),
    "the graft's offset is added": (
        "recursion.py",
        "THRESHOLD - ite(",
        "THRESHOLD + ite(",
        "a graft computes the same, if the subtree gives what x gave, for a unit node",
    ),
    "the graft's gain keeps the offset": (
        "recursion.py",
        "with_gain(inner, on - off)",
        "with_gain(inner, on)",
        "the joined network gives a row its label",
    ),
    "too few steps": (
        "statements.py",
        "leaves(TARGET) + leaves(TARGET)",
        "leaves(TARGET)",
        "the repaired algorithm ends, and its network fits the sample",
    ),
    "a target that overlaps": (
        "statements.py",
        " & read_once(TARGET)",
        "",
        "a label that both ends give holds between them",
    ),
}


@pytest.fixture(scope="module")
def discharger():
    """It remembers its answers, so a copy costs only the obligations that have changed."""
    return Discharger(solver(Tactic.TRIGGERS_ONLY))


def theorem_of_a_copy(folder, file, old, new):
    """The theorem that the same proof gives when the model has `new` in place of `old`."""
    name, copy = theorem_1.__name__, folder / "theorem_1"
    original = Path(theorem_1.__file__).parent
    shutil.copytree(original, copy, ignore=shutil.ignore_patterns("__pycache__"))
    text = (copy / file).read_text(encoding="utf-8")
    assert text.count(old) == 1
    (copy / file).write_text(text.replace(old, new), encoding="utf-8")
    others = {key: each for key, each in sys.modules.items() if not key.startswith(name)}
    package = module_from_spec(spec_from_file_location(name, copy / "__init__.py"))
    with patch.dict(sys.modules, {**others, name: package}, clear=True):
        return import_module(f"{name}.proof").THEOREMS[THE_THEOREM]


def behind(theorem):
    found, to_visit = set(), [theorem]
    while to_visit:
        new = set(to_visit.pop().premises) - found
        found |= new
        to_visit += new
    return found


@pytest.mark.parametrize("id", STATEMENTS)
def test_each_statement_is_proved_from_the_steps_that_its_claim_names(discharger, id):
    (claim,) = (each for each in catalog.built_in_claims() if each.id == id)
    assert THEOREMS[id].formula == STATEMENTS[id]
    assert {THEOREMS[used] for used in claim.uses} <= behind(THEOREMS[id])
    assert discharger.discharge(THEOREMS[id])


def test_a_copy_with_a_harmless_change_is_proved_too(discharger, tmp_path):
    copy = theorem_of_a_copy(tmp_path, "figures.py", "by_or | by_and", "by_and | by_or")
    assert discharger.discharge(copy) != discharger.discharge(THEOREMS[THE_THEOREM])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_model_leaves_its_lemma_open(discharger, tmp_path, fault):
    *change, lemma = FAULTS[fault]
    copy = theorem_of_a_copy(tmp_path, *change)
    # Not for want of time: z3 has tried every instance.
    is_open = f"leaves open {re.escape(lemma)}: the facts at hand do not settle it"
    with pytest.raises(NoAnswer, match=is_open):
        discharger.discharge(copy)
