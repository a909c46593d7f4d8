"""Claims and witnesses as pytest tests."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType

import pytest

from npn.errors import InvalidInput
from npn.files import FilePath
from npn_proofs.report.document import report_document
from npn_proofs.report.reading import read_report
from npn_proofs.run.audit import Audit
from npn_proofs.run.replay import Sources, replayed
from npn_proofs.run.scope import LEAVES, UNITS, Scope
from npn_proofs.run.verdicts import ACCIDENT
from npn_spec import catalog
from npn_spec.claims import Claim

__all__ = ["claim_tests", "failed_clauses"]


def claim_tests(
    *sources: Claim | ModuleType | FilePath,
    leaves: int = LEAVES,
    real_leaves: int | None = None,
    units: int = UNITS,
    seed: int = 0,
    timeout: float | None = None,
) -> Callable[[Claim], None]:
    """A pytest test with one item to a claim. An item fails unless the verdict is as expected.

    Args:
        sources: Each is a claim, a module or `.py` file of claims, or an id or prefix of the
            built-in ones. A relative path is looked for in the working folder, and then beside the
            file that calls this. A slow claim is left out unless it is given by itself.
        leaves: The largest tree over boolean inputs.
        real_leaves: The largest tree over real inputs; by default 4, or `leaves` if that is less.
        units: Up to so many units, one-input units may stand anywhere in a tree.
        seed: For Hypothesis.
        timeout: The seconds that the solvers get for each claim.

    Example:
        >>> from npn_proofs.testing import claim_tests
        >>> test_claims = claim_tests("hgm.lemma-4", "hgm.lemma-5", leaves=3)
    """
    audit = Audit(scope=Scope.of(leaves, real_leaves, units, seed), seconds=timeout or None)
    beside = Path(sys._getframe(1).f_code.co_filename).parent
    claims = [each for source in sources for each in _claims_of(source, beside)]
    if not claims:
        raise InvalidInput("there are no claims to test")

    @pytest.mark.parametrize("claim", claims, ids=[each.id for each in claims])
    def test(claim: Claim) -> None:
        (entry,) = read_report(report_document(audit.check([claim]), audit.scope)).entries
        if not entry.as_expected:
            details = f"\n\n{entry.details}" if entry.details else ""
            held = "".join(f"\n{line}" for line in entry.evidence_lines[1:])
            pytest.fail(entry.headline + held + details, pytrace=False)
        if entry.verdict == "cited":
            pytest.skip(f"cited: {entry.reason}")
        if entry.about:
            # Of an item that passes, pytest shows only warnings. No filter may make this an error.
            with warnings.catch_warnings(action="always"):
                warnings.warn(f"{entry.id} is {entry.verdict}: {entry.about}", stacklevel=1)

    return test


def _claims_of(source: Claim | ModuleType | FilePath, beside: Path) -> list[Claim]:
    if isinstance(source, Claim):
        return [source]
    if isinstance(source, ModuleType):
        found = catalog.claims_from([str(source.__file__)])
    elif isinstance(source, str) and not source.endswith(".py"):
        found = catalog.select(catalog.built_in_claims(), [source])
    else:
        is_only_beside = not Path(source).exists() and (beside / source).exists()
        found = catalog.claims_from([beside / source if is_only_beside else source])
    return [each for each in found if not each.slow or each.id == source]


def failed_clauses(
    witness: Mapping[str, object],
    *,
    claims: Sequence[FilePath] = (),
    learner: str | None = None,
    models: Sequence[FilePath] = (),
) -> list[str]:
    """Replay a witness in exact arithmetic, and name the clauses of its claim that it breaks.

    Args:
        witness: The content of an `npn-witness` file.
        claims: The `.py` files that define its claim, unless that is built in.
        learner: For a learner's witness, that function, as "FILE.py:FUNCTION".
        models: For a witness of `verify`, its model, and then the one that it should equal.

    Returns:
        The clauses. There are none if the witness does not refute its claim. If the claim expects
        "refuted", and its code breaks in a way that it does not name, the calling test fails.
    """
    sources = Sources(claims, learner, list(map(str, models)))
    replay, _ = replayed(witness, sources, {}, place="the witness")
    if replay.claim.expect == "refuted" and replay.is_accident:
        pytest.fail(f"{replay.title}: {ACCIDENT}\n\n{replay}", pytrace=False)
    return replay.failed_clauses if replay.refutes() else []
