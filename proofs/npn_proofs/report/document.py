"""Writing the `npn-audit-report`, `npn-audit-claims` and `npn-obligations` JSON formats."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from npn_proofs.engines.nearby import SteadyRows
from npn_proofs.engines.outcomes import GaveUp, Verdict
from npn_proofs.report.formulas import formula_of
from npn_proofs.run.jobs import Engine
from npn_proofs.run.scope import Scope
from npn_proofs.run.verdicts import Finding, Judgement
from npn_proofs.witnesses.witness import Witness
from npn_spec.claims import Claim, SymbolicClaim
from npn_spec.language.stand_ins import stand_in_texts
from npn_spec.papers import ERRATA, VARIANTS
from npn_spec.questions import Question
from npn_spec.robustness import Robustness


def claims_document(claims: Sequence[Claim]) -> dict[str, Any]:
    return {"format": "npn-audit-claims", "version": 1, "claims": list(map(_claim, claims))}


def report_document(judgements: Sequence[Judgement], scope: Scope) -> dict[str, Any]:
    """It has no times, so the same run gives the same file."""
    return {
        "format": "npn-audit-report",
        "version": 1,
        "made_with": _versions(),
        "scope": asdict(scope),
        "claims": list(map(_judgement, judgements)),
    }


def _versions() -> dict[str, str]:
    """Of this package, and of the solvers that are installed. CBC comes with PuLP."""
    versions = {}
    for package in ("npn-audit", "z3-solver", "cvc5", "hypothesis", "pulp"):
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions


def obligations_document(findings: Sequence[Finding]) -> dict[str, Any]:
    """Which file of `--smt-dir` supports which other, and which claim."""
    obligations = [
        {
            "file": obligation.file,
            "claim": finding.inquiry.claim,
            "dropped": list(finding.inquiry.dropped),
            "engine": finding.inquiry.engine.value,
            "verdict": finding.verdict.value,
            "shows": obligation.shows,
            "rests_on": list(obligation.rests_on),
        }
        for finding in findings
        for obligation in finding.obligations
    ]
    return {"format": "npn-obligations", "version": 1, "obligations": obligations}


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "place": claim.place,
        "statement": claim.summary,
        "formula": formula_of(claim),
        "caveat": claim.caveat,
        **_about(claim),
        **_repair(claim),
        "expected": claim.expect,
        "uses": list(claim.uses),
        "premises": list(claim.premises),
    }


def _about(claim: Claim) -> dict[str, str]:
    """What must stand beside the verdict, if anything: the order of classes, and any stand-in."""
    parts = stand_in_texts(claim.statement) if isinstance(claim, SymbolicClaim) else []
    if isinstance(claim, Question) and claim.order:
        parts.insert(0, f"Order: {claim.order}")
    return {"about": "; ".join(parts)} if parts else {}


def _repair(claim: Claim) -> dict[str, Any]:
    repair = ERRATA.get(claim.id) or VARIANTS.get(claim.id)
    return {"repair": repair, "is_an_erratum": claim.id in ERRATA} if repair else {}


def _judgement(judgement: Judgement) -> dict[str, Any]:
    return _claim(judgement.claim) | {
        "location": judgement.claim.location,
        "source": judgement.claim.source,
        "verdict": judgement.verdict.value,
        "as_expected": judgement.as_expected,
        "reason": judgement.reason,
        "evidence": [_evidence(each) for each in judgement.evidence],
        **_advice(judgement),
        **_listed_rows(judgement),
        **_witness(judgement.witness),
        "necessity": {name: _necessity(each) for name, each in judgement.necessity.items()},
    }


def _advice(judgement: Judgement) -> dict[str, str]:
    """What an open proof has to say, unless the claim is refuted anyway."""
    failures = (each.failure for each in judgement.evidence)
    advice = "".join(each.advice for each in failures if isinstance(each, GaveUp))
    return {"advice": advice} if advice and judgement.verdict is Verdict.UNDECIDED else {}


def _listed_rows(judgement: Judgement) -> dict[str, list[int]]:
    """For `--robust`: a row flips only by a witness that was replayed."""
    if not isinstance(claim := judgement.claim, Robustness):
        return {}
    (finding,) = judgement.evidence
    originals = (each.case.choices["original"] for each in finding.witnesses)
    flipping = {number for row in originals for number in claim.numbers_of(row)}
    steady = finding.coverage.numbers if isinstance(finding.coverage, SteadyRows) else ()
    undecided = set(range(1, len(claim.rows) + 1)).difference(flipping, steady)
    return {"flipping_rows": sorted(flipping), "undecided_rows": sorted(undecided)}


def _evidence(finding: Finding) -> dict[str, Any]:
    inquiry, coverage = finding.inquiry, finding.coverage
    counts: Mapping[str, int] = {} if coverage is None else coverage.counts
    held = None
    if coverage is not None:
        held = coverage.reach if inquiry.engine is Engine.HUNT else coverage.text
    asked = dict(inquiry.asked)
    finished = counts.get(f"finished_{asked.get('domain')}_leaves")
    if finished is not None and finding.verdict is Verdict.BOUNDED:
        asked["leaves"] = finished  # fewer than were planned, after a proof
    return {
        "engine": inquiry.engine.value,
        **asked,
        **counts,
        "obligations": len(finding.obligations),
        "verdict": finding.verdict.value,
        "text": "stored witness" if inquiry.engine is Engine.REPLAY else held or "",
        "held": held,
        "left_out": None if coverage is None else coverage.left_out,
    }


def _witness(witness: Witness | None) -> dict[str, Any]:
    """With its text, so that a report can be shown without the claims at hand."""
    if witness is None:
        return {"witness": None, "witness_text": None}
    return {"witness": witness.to_json(), "witness_text": str(witness)}


def _necessity(finding: Finding) -> dict[str, Any]:
    if finding.witness is not None:
        return {"needed": True, "text": "needed", **_witness(finding.witness)}
    if finding.failure is not None or finding.coverage is None:
        return {"needed": None, "text": "undecided", "reason": finding.reason}
    if finding.verdict is Verdict.PROVED:
        return {"needed": False, "text": "not needed", "searched": None}
    text = f"not needed {finding.coverage.reach}"
    return {"needed": False, "text": text, "searched": dict(finding.inquiry.asked)}
