"""Checking claims whose statement is a formula of the kernel, and whose proof is written in it."""

from __future__ import annotations

from collections.abc import Sequence

from npn_proofs.engines.induction.engine import Discharger
from npn_proofs.engines.induction.expressions import Expression
from npn_proofs.engines.induction.kernel import Theorem
from npn_proofs.engines.outcomes import Everything, GaveUp, Held, Outcome
from npn_proofs.smt.solver import NoAnswer, Solver

_COVERED_BY_THEOREM_1 = "networks and samples, for the model of the algorithm"


def written(id: str) -> tuple[Expression, str]:
    """A claim's statement, and the file that defines its words."""
    # No package of proofs is imported at the top, since they take a while to build.
    from npn_proofs.counting import statements as counting

    if id in counting.STATEMENTS:
        return counting.STATEMENTS[id], "npn_proofs/counting/statements.py"
    from npn_proofs.theorem_1.statements import STATEMENTS

    return STATEMENTS[id], "npn_proofs/theorem_1/statements.py"


def prove(ids: Sequence[str], solver: Solver) -> list[Outcome]:
    """An outcome for each claim. An obligation that several rest on is solved once."""
    discharger = Discharger(solver)
    return [_outcome(id, discharger) for id in ids]


def _proof_of(id: str) -> tuple[Theorem | None, str]:
    """The theorem that is offered for a claim, and what the claim's statement ranges over."""
    from npn_proofs.counting import proof, statements

    if id in statements.STATEMENTS:
        return proof.THEOREMS.get(id), statements.COVERED[id]
    from npn_proofs.theorem_1.proof import THEOREMS

    return THEOREMS.get(id), _COVERED_BY_THEOREM_1


def _outcome(id: str, discharger: Discharger) -> Outcome:
    statement, _ = written(id)
    theorem, covered = _proof_of(id)
    if type(theorem) is not Theorem:
        return GaveUp("the proof has no theorem for it")
    if theorem.formula != statement:
        return GaveUp("the proof's theorem is not the claim's statement")
    try:
        return Held(Everything(covered), list(dict.fromkeys(discharger.discharge(theorem))))
    except NoAnswer as error:
        return GaveUp(str(error), error.query)
