"""Checking claims whose statement is a formula of the kernel, and whose proof is written in it."""

from __future__ import annotations

from collections.abc import Sequence

from npn_proofs.engines.induction.engine import Discharger
from npn_proofs.engines.induction.expressions import Expression
from npn_proofs.engines.induction.kernel import Theorem
from npn_proofs.engines.outcomes import Everything, GaveUp, Held, Outcome
from npn_proofs.smt.solver import NoAnswer, Solver

_COVERED = Everything("networks and samples, for the model of the algorithm")


def prove(ids: Sequence[str], solver: Solver) -> list[Outcome]:
    """An outcome for each claim. An obligation that several rest on is solved once."""
    # Not at the top, since they take a while to build. Nor can a theorem be sent to a worker.
    from npn_proofs.theorem_1.proof import THEOREMS
    from npn_proofs.theorem_1.statements import STATEMENTS

    discharger = Discharger(solver)
    return [_outcome(STATEMENTS[id], THEOREMS.get(id), discharger) for id in ids]


def _outcome(statement: Expression, theorem: Theorem | None, discharger: Discharger) -> Outcome:
    if type(theorem) is not Theorem:
        return GaveUp("the proof has no theorem for it")
    if theorem.formula != statement:
        return GaveUp("the proof's theorem is not the claim's statement")
    try:
        return Held(_COVERED, list(dict.fromkeys(discharger.discharge(theorem))))
    except NoAnswer as error:
        return GaveUp(str(error), error.query)
