"""Writing the `npn-audit-report` and `npn-audit-claims` JSON formats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from npn_proofs.scope import Scope
from npn_proofs.verdicts import Evidence, Finding
from npn_proofs.witnesses.witness import Witness
from npn_spec.claims import Claim


def claims_document(claims: Sequence[Claim]) -> dict[str, Any]:
    return {"format": "npn-audit-claims", "version": 1, "claims": list(map(_claim, claims))}


def report_document(findings: Sequence[Finding], scope: Scope) -> dict[str, Any]:
    claims = list(map(_finding, findings))
    return {"format": "npn-audit-report", "version": 1, "scope": asdict(scope), "claims": claims}


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.id,
        "place": claim.place,
        "statement": claim.summary,
        "expected": claim.expect,
        "uses": list(claim.uses),
        "premises": list(claim.premises),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return _claim(finding.claim) | {
        "location": finding.claim.location,
        "source": finding.claim.source,
        "verdict": finding.verdict,
        "as_expected": finding.as_expected,
        "reason": finding.reason,
        "evidence": [_evidence(each) for each in finding.evidence],
        **_witness(finding.witness),
        "necessity": {name: _necessity(each) for name, each in finding.necessity.items()},
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    inquiry = evidence.inquiry
    return {
        "engine": inquiry.engine,
        **dict(inquiry.scope),
        **evidence.counts,
        "verdict": evidence.verdict,
        "text": evidence.scope_text,
    }


def _witness(witness: Witness | None) -> dict[str, Any]:
    """With its text, so that a report can be shown without the claims at hand."""
    return {"witness": witness and witness.to_json(), "witness_text": witness and str(witness)}


def _necessity(evidence: Evidence) -> dict[str, Any]:
    if evidence.witness is not None:
        return {"needed": True, "text": "needed", **_witness(evidence.witness)}
    if evidence.undecided is not None:
        return {"needed": None, "text": "undecided", "reason": evidence.undecided}
    if evidence.is_unbounded:
        return {"needed": False, "text": "not needed", "searched": None}
    searched = dict(evidence.inquiry.scope)
    return {"needed": False, "text": f"not needed {evidence.scope_text}", "searched": searched}
