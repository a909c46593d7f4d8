"""Claims and witnesses as pytest tests."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from types import ModuleType

import pytest

from npn.errors import InvalidInput
from npn.files import FilePath
from npn_proofs import audit
from npn_proofs.learners.audit import Learner
from npn_proofs.pool import InProcess
from npn_proofs.report.document import report_document
from npn_proofs.report.reading import read_report
from npn_proofs.scope import LEAVES, Scope
from npn_proofs.solver import SolverSettings
from npn_proofs.witnesses.witness import from_json, stored_limits
from npn_spec import catalog
from npn_spec.claims import Claim

__all__ = ["claim_tests", "failed_clauses"]


def claim_tests(
    *sources: Claim | ModuleType | FilePath,
    leaves: int = LEAVES,
    real_leaves: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> Callable[[Claim], None]:
    """A test with one item to a claim: `test_claims = claim_tests(my_claims, "hgm.lemma-4")`.

    A source is a claim, a module or `.py` file of claims, or an id or prefix of the built-in ones.
    A slow claim must be given by itself.
    An item fails unless the verdict is as expected. `timeout` bounds the solvers in each.
    """
    scope = Scope.of(leaves, real_leaves, seed)
    if not (claims := [each for source in sources for each in _claims_of(source)]):
        raise InvalidInput("there are no claims to test")

    @pytest.mark.parametrize("claim", claims, ids=[each.id for each in claims])
    def test(claim: Claim) -> None:
        settings = SolverSettings(deadline=time.time() + (timeout or float("inf")))
        findings = audit.check([claim], scope, settings, InProcess())
        (entry,) = read_report(report_document(findings, scope)).entries
        if not entry.as_expected:
            witness = "" if entry.witness is None else f"\n\n{entry.witness.text}"
            pytest.fail(entry.headline + witness, pytrace=False)
        if entry.verdict == "cited":
            pytest.skip(f"cited: {entry.reason}")

    return test


def _claims_of(source: Claim | ModuleType | FilePath) -> list[Claim]:
    if isinstance(source, Claim):
        return [source]
    if isinstance(source, str) and not source.endswith(".py"):
        found = catalog.select(catalog.built_in_claims(), [source])
    else:
        path = str(source.__file__) if isinstance(source, ModuleType) else source
        found = catalog.claims_from([path])
    return [each for each in found if not each.slow or each.id == source]


def failed_clauses(
    witness: Mapping[str, object],
    *,
    claims: Sequence[FilePath] = (),
    learner: str | None = None,
) -> list[str]:
    """Replay the content of a witness file. The list is empty if it does not refute its claim."""
    known = [*catalog.built_in_claims(), *catalog.claims_from(claims)]
    with ExitStack() as stack:
        if learner is not None:
            own = Learner(learner, **stored_limits(witness))
            known.append(stack.enter_context(own).claim)
        replayed = from_json(witness, known)
        return replayed.failed_clauses if replayed.refutes() else []
